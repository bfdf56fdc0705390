"""PyTorch's side of training.ts, which passes the job as JSON."""

import json
import resource
import sys
import time

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForTokenClassification, logging

job = json.load(sys.stdin)
logging.set_verbosity_error()
logging.disable_progress_bar()
torch.set_num_threads(job["threads"])
bf16 = job["precision"] == "bf16"

# We have no attention dropout, and without it PyTorch can use its fused attention.
model = AutoModelForTokenClassification.from_pretrained(
    job["backbone"], num_labels=job["labels"], attention_probs_dropout_prob=0.0
)
if job["method"] == "lora":
    layers = ["query", "key", "value", "dense"]
    model = get_peft_model(model, LoraConfig(r=job["rank"], target_modules=layers, task_type="TOKEN_CLS"))
    for weight in model.parameters():
        if bf16 and not weight.requires_grad:
            weight.data = weight.data.bfloat16()
model.train()
trained = [weight for weight in model.parameters() if weight.requires_grad]
optimizer = torch.optim.AdamW(trained, lr=1e-5, fused=True)

seconds = []
shape = (job["batch"], job["tokens"])
for _ in range(job["warmUp"] + job["steps"]):
    started = time.perf_counter()
    with torch.autocast("cpu", dtype=torch.bfloat16, enabled=bf16):
        ids = torch.randint(4, model.config.vocab_size, shape)
        loss = model(input_ids=ids, labels=torch.randint(job["labels"], shape)).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(trained, 1.0)
    optimizer.step()
    optimizer.zero_grad()
    seconds.append(time.perf_counter() - started)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": seconds[job["warmUp"] :], "peakBytes": peak}))
