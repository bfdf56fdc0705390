// Training speed beside PyTorch: the same backbone, head, batch shape, dropout, clipping and optimiser on both sides.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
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

const JOB = {
  backbone: "FacebookAI/roberta-base",
  ...{ batch: 4, tokens: 256, labels: 113, rank: 16, warmUp: 2, steps: 7 },
  threads: Math.min(8, availableParallelism()),
};

interface Timing {
  /** Of each step after the warm-up. */
  seconds: number[];
  peakBytes: number;
}

async function timeOurs(method: string): Promise<Timing> {
  const random = seeded(1);
  const draw = (count: number, limit: number): number[] =>
    Array.from({ length: count }, () => Math.floor(random() * limit));
  const { config, weights: pretrained } = await loadBackbone(JOB.backbone);
  const sequence = () => draw(JOB.tokens, config.vocabulary).map((id, position) => ({ id, position, tag: 0 }));
  const lora = method === "lora";
  if (lora) {
    await calibrate(config, pretrained, [sequence()]);
    addAdapters(pretrained, JOB.rank, random);
  }
  const weights = lora ? withInt8Backbone(pretrained) : pretrained;
  const loss = (p: Parameters): Tensor =>
    labelLoss("tags", logSoftmax(linear(p, "head", asRows(encode(p, config, tokenInputs(true))), JOB.labels)));
  const isTrained = (name: string): boolean => !lora || !isPretrained(name);
  const step = await compileStep({ loss }, weights, { isTrained, dropout: 0.1, random, threads: JOB.threads });
  const optimizer = new AdamW(weights);

  const rows = JOB.batch * JOB.tokens;
  const seconds: number[] = [];
  while (seconds.length < JOB.warmUp + JOB.steps) {
    const started = performance.now();
    const tokens = tokenFeeds(Array.from({ length: JOB.batch }, sequence));
    const labels = labelFeeds("tags", draw(rows, JOB.labels), JOB.labels, 1 / rows);
    optimizer.step((await step.run({ ...tokens, ...labels }, random)).gradients, () => 1e-5);
    seconds.push((performance.now() - started) / 1000);
  }
  return { seconds: seconds.slice(JOB.warmUp), peakBytes: process.resourceUsage().maxRSS * 1024 };
}

/** Each contender gets a process of its own, so that its peak memory is its own. */
function race(): void {
  const ours = (method: string) => [process.execPath, ...process.execArgv, fileURLToPath(import.meta.url), method];
  const script = fileURLToPath(new URL("training.py", import.meta.url));
  const torch = (method: string, precision: string) => [
    process.env.PYTHON ?? "python3",
    script,
    JSON.stringify({ ...JOB, method, precision }),
  ];
  const contenders = {
    "PyTorch, full, fp32": torch("full", "fp32"),
    "PyTorch, full, bf16": torch("full", "bf16"),
    "PyTorch, LoRA, fp32": torch("lora", "fp32"),
    "PyTorch, LoRA, bf16": torch("lora", "bf16"),
    "docevents, full, fp32": ours("full"),
    "docevents, LoRA, int8": ours("lora"),
  };
  const results = Object.entries(contenders).map(([name, [command, ...args]]) => {
    const { seconds, peakBytes }: Timing = JSON.parse(execFileSync(command, args, { encoding: "utf8" }));
    const median = seconds.sort((a, b) => a - b)[seconds.length >> 1];
    return { name, speed: (JOB.batch * JOB.tokens) / median, peakBytes };
  });
  const bestFull = Math.max(results[0].speed, results[1].speed);
  console.log(`${JOB.backbone}, ${JOB.batch} x ${JOB.tokens} tokens, ${JOB.threads} threads of ${cpus()[0].model}`);
  console.table(
    results.map(({ name, speed, peakBytes }) => ({
      name,
      "tokens/s": Math.round(speed),
      "x PyTorch's best full": Number((speed / bestFull).toFixed(2)),
      "peak GB": Number((peakBytes / 1e9).toFixed(1)),
    })),
  );
}

const [method] = process.argv.slice(2);
if (method) console.log(JSON.stringify(await timeOurs(method)));
else race();
