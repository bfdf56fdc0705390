// Training speed beside PyTorch: the same backbone, head, batch shape, dropout, clipping and optimiser on both sides.
import { execFileSync } from "node:child_process";
import { defaultThreads } from "../src/tensor/runtime.js";
import { here, middle, report } from "./measure.js";
import { python } from "./pytorch.js";

export const TRAINING_JOB = {
  backbone: "FacebookAI/roberta-base",
  ...{ batch: 4, tokens: 256, labels: 113, rank: 16, warmUp: 2, steps: 7 },
};

export interface Timing {
  /** Of each step after the warm-up. */
  seconds: number[];
  peakBytes: number;
}

/** Each contender gets a process of its own, so that its peak memory is its own. */
export async function training(): Promise<void> {
  const torch = (method: string, precision: string): Timing =>
    python("training.py", { ...TRAINING_JOB, method, precision });
  const ours = (method: string): Timing => {
    const input = JSON.stringify({ ...TRAINING_JOB, method, threads: defaultThreads() });
    return JSON.parse(
      execFileSync(process.execPath, [...process.execArgv, here("training-step.ts")], { input, encoding: "utf8" }),
    );
  };
  const { backbone, batch, tokens } = TRAINING_JOB;
  const results = Object.entries({
    "PyTorch, full, fp32": torch("full", "fp32"),
    "PyTorch, full, bf16": torch("full", "bf16"),
    "PyTorch, LoRA, fp32": torch("lora", "fp32"),
    "PyTorch, LoRA, bf16": torch("lora", "bf16"),
    "docevents, full, fp32": ours("full"),
    "docevents, LoRA, int8": ours("lora"),
  }).map(([name, { seconds, peakBytes }]) => ({ name, speed: (batch * tokens) / middle(seconds), peakBytes }));
  const bestFull = Math.max(results[0].speed, results[1].speed);
  report(
    `Training ${backbone} on ${batch} x ${tokens} tokens a step`,
    results.map(({ name, speed, peakBytes }) => ({
      "": name,
      "tokens/s": speed,
      "x PyTorch's best full fine-tuning": speed / bestFull,
      "peak GB": peakBytes / 1e9,
    })),
  );
}
