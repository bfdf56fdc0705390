"""PyTorch's side of pytorch.ts. The weights are random, which takes the same time as trained ones."""

import json
import sys
import time
import warnings

import torch
from transformers import RobertaConfig, RobertaModel

warnings.simplefilter("ignore")
job = json.load(sys.stdin)
torch.set_num_threads(job["threads"])
config = RobertaConfig(
    num_hidden_layers=job["layers"],
    hidden_size=job["width"],
    num_attention_heads=job["heads"],
    intermediate_size=job["feedForwardWidth"],
    max_position_embeddings=514,
)
model = RobertaModel(config, add_pooling_layer=False).eval()
if job["precision"] == "bf16":
    model = model.bfloat16()
if job["precision"] == "int8":
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, dtype=torch.qint8)


@torch.inference_mode()
def seconds(lengths, batch):
    """The lengths are sorted, and a batch takes their mean, so PyTorch pays nothing for padding."""
    started = time.perf_counter()
    for first in range(0, len(lengths), batch):
        group = lengths[first : first + batch]
        model(input_ids=torch.randint(4, config.vocab_size, (len(group), round(sum(group) / len(group)))))
    return time.perf_counter() - started


def best(lengths):
    seconds(lengths[:2], 1)
    repeats = 5 if sum(lengths) < 1000 else 1
    return min(seconds(lengths, batch) for batch in job["batches"] * repeats)


print(json.dumps([best(lengths) for lengths in job["samples"]]))
