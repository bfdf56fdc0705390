"""PyTorch's side of generation.ts. The weights are random, which takes the same time as trained ones."""

import json
import sys
import time
import warnings

import torch
from transformers import BartConfig, BartForConditionalGeneration

warnings.simplefilter("ignore")
job = json.load(sys.stdin)
torch.set_num_threads(job["threads"])
sizes = dict(attention_heads=job["heads"], ffn_dim=job["feedForwardWidth"])
config = BartConfig(
    d_model=job["width"],
    encoder_layers=job["layers"],
    decoder_layers=job["decoderLayers"],
    **{f"{stack}_{name}": size for stack in ["encoder", "decoder"] for name, size in sizes.items()},
)
model = BartForConditionalGeneration(config).eval()
if job["precision"] == "bf16":
    model = model.bfloat16()
if job["precision"] == "int8":
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, dtype=torch.qint8)


def tokens(count):
    return torch.randint(4, config.vocab_size, (1, count))


def generate(part):
    count = part["steps"][-1]["cached"] + part["steps"][-1]["tokens"] - 1
    model.generate(tokens(part["tokens"]), min_new_tokens=count, max_new_tokens=count, num_beams=1, do_sample=False)


def same_passes(part):
    memory = model.model.encoder(input_ids=tokens(part["tokens"])).last_hidden_state
    cache = None
    for step in part["steps"]:
        if cache is not None and cache.get_seq_length() > step["cached"]:
            cache.crop(step["cached"] - cache.get_seq_length())
        read = tokens(step["tokens"])
        cache = model.model.decoder(read, encoder_hidden_states=memory, past_key_values=cache).past_key_values


@torch.inference_mode()
def seconds(write):
    write(job["parts"][0])
    started = time.perf_counter()
    for part in job["parts"]:
        write(part)
    return time.perf_counter() - started


print(json.dumps([seconds(generate), seconds(same_passes)]))
