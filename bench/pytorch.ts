import { execFileSync } from "node:child_process";
import type { EncoderConfig } from "../src/backbones/encoder.js";
import { sumBy } from "../src/collections.js";
import { defaultThreads } from "../src/tensor/runtime.js";
import { here } from "./measure.js";

export const PRECISIONS = ["fp32", "bf16", "int8"];
export type Size = Pick<EncoderConfig, "layers" | "width" | "heads" | "feedForwardWidth">;

/** Runs one of the Python scripts, which take their job and give their result as JSON. */
export function python<Result>(script: string, job: object): Result {
  const input = JSON.stringify({ ...job, threads: defaultThreads() });
  return JSON.parse(execFileSync(process.env.PYTHON ?? "python3", [here(script)], { input, encoding: "utf8" }));
}

/**
 * The seconds that PyTorch needs for the encoder passes alone over each list of window lengths, at the better of the
 * batch sizes. An even sample of `sampleTokens` is timed, and scaled by its share of the tokens.
 */
export function encoderSeconds(
  size: Size,
  precision: string,
  workloads: readonly number[][],
  { sampleTokens = 8000, batches = [1, 4] } = {},
): number[] {
  const tokensOf = (lengths: readonly number[]): number => sumBy(lengths, (length) => length);
  const samples = workloads.map((lengths) => {
    const step = Math.ceil(tokensOf(lengths) / sampleTokens);
    return lengths.toSorted((a, b) => a - b).filter((_, index) => index % step === step >> 1);
  });
  const seconds = python<number[]>("encoder.py", { ...size, precision, batches, samples });
  return seconds.map((ofSample, index) => (ofSample * tokensOf(workloads[index])) / tokensOf(samples[index]));
}
