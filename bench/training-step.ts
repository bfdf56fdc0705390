// Our side of training.ts, which passes the job as JSON on standard input.
import { json } from "node:stream/consumers";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { encode } from "../src/backbones/encoder.js";
import { addAdapters, isPretrained } from "../src/backbones/lora.js";
import { calibrate, withInt8Backbone } from "../src/backbones/quantize.js";
import { tokenFeeds, tokenInputs } from "../src/backbones/token-batch.js";
import { labelFeeds, labelLoss } from "../src/models/label-loss.js";
import { seeded } from "../src/random.js";
import { linear } from "../src/tensor/layers.js";
import { asRows, logSoftmax } from "../src/tensor/operators.js";
import type { Parameters } from "../src/tensor/parameters.js";
import type { Tensor } from "../src/tensor/tensor.js";
import { AdamW } from "../src/training/adamw.js";
import { compileStep } from "../src/training/step.js";
import type { Timing, TRAINING_JOB } from "./training.js";

const job = (await json(process.stdin)) as typeof TRAINING_JOB & { method: string; threads: number };

async function timeOurs(method: string): Promise<Timing> {
  const random = seeded(1);
  const draw = (count: number, limit: number): number[] =>
    Array.from({ length: count }, () => Math.floor(random() * limit));
  const { config, weights: pretrained } = await loadBackbone(job.backbone);
  const sequence = () => draw(job.tokens, config.vocabulary).map((id, position) => ({ id, position, tag: 0 }));
  const lora = method === "lora";
  if (lora) {
    await calibrate(config, pretrained, [sequence()]);
    addAdapters(pretrained, job.rank, random);
  }
  const weights = lora ? withInt8Backbone(pretrained) : pretrained;
  const loss = (p: Parameters): Tensor =>
    labelLoss("tags", logSoftmax(linear(p, "head", asRows(encode(p, config, tokenInputs(true))), job.labels)));
  const isTrained = (name: string): boolean => !lora || !isPretrained(name);
  const step = await compileStep({ loss }, weights, { isTrained, dropout: 0.1, random, threads: job.threads });
  const optimizer = new AdamW(weights);

  const rows = job.batch * job.tokens;
  const seconds: number[] = [];
  while (seconds.length < job.warmUp + job.steps) {
    const started = performance.now();
    const tokens = tokenFeeds(Array.from({ length: job.batch }, sequence));
    const labels = labelFeeds("tags", draw(rows, job.labels), job.labels, 1 / rows);
    optimizer.step((await step.run({ ...tokens, ...labels }, random)).gradients, () => 1e-5);
    seconds.push((performance.now() - started) / 1000);
  }
  return { seconds: seconds.slice(job.warmUp), peakBytes: process.resourceUsage().maxRSS * 1024 };
}

console.log(JSON.stringify(await timeOurs(job.method)));
