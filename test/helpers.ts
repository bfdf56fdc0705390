import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";
import { seeded } from "../src/random.js";
import { compile } from "../src/tensor/program.js";
import { compileStep } from "../src/training/step.js";

export const inRepo = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const TINY_BERT = inRepo("test/fixtures/tiny-bert");
export const TINY_ROBERTA = inRepo("test/fixtures/tiny-roberta");
export const TINY_BART = inRepo("test/fixtures/tiny-bart");
export const MAIN = inRepo("dist/cli/main.js");

/** A folder that goes when the file's tests end. `scratch(name, content)` is a path in it, written if given content. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "docevents-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name, content = undefined) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A corpus of short stories that all differ, some much longer than their neighbours. */
export const briefs = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `brief-${index}`,
    text: `Police arrested ${index + 2} men in Lyon. `.repeat(index % 9 === 0 ? 6 : 1),
  }));

export function docevents(args, input = "") {
  return spawnSync(process.execPath, [MAIN, ...args], { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

export async function valuesOf(tensor, feeds = {}) {
  const program = await compile({ result: tensor }, { threads: 1 });
  const { result } = await program.run(feeds);
  await program.release();
  return result;
}

export function largestGap(a, b) {
  expect(a.length).toBe(b.length);
  return Array.from(a).reduce((gap, value, index) => Math.max(gap, Math.abs(value - b[index])), 0);
}

/**
 * Compares each weight's gradient with the loss's measured slope. The direction is half the gradient's own, which
 * keeps the signal above fp32 noise, and half random, which finds entries that were wrongly left at zero.
 */
export async function checkGradients(loss, weights, feeds, { step = 1e-2, tolerance = 0.01, floor = 1e-3 } = {}) {
  const random = seeded(7);
  const program = await compileStep({ loss }, weights, { isTrained: () => true, dropout: 0, random, threads: 1 });
  const { gradients } = await program.run(feeds, random);
  for (const { name, values, rows } of gradients) {
    const { data } = weights.get(name);
    const dense = rows ? new Float32Array(data.length) : values;
    const width = rows ? values.length / rows.length : 0;
    if (rows)
      for (const [at, value] of values.entries()) dense[rows[Math.floor(at / width)] * width + (at % width)] += value;

    const unit = (vector) => {
      const length = Math.hypot(...vector) || 1;
      return vector.map((value) => value / length);
    };
    const noise = unit(dense.map(() => random() - 0.5));
    const direction = unit(dense).map((value, at) => value + 0.7 * noise[at]);
    const original = data.slice();
    const lossAt = async (distance) => {
      data.set(original.map((value, at) => value + distance * direction[at]));
      return (await program.run(feeds, random)).loss;
    };
    const measured = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step);
    data.set(original);
    const derived = dense.reduce((total, value, at) => total + value * direction[at], 0);
    expect(Math.abs(measured - derived), `${name}: measured ${measured}, derived ${derived}`).toBeLessThan(
      floor + tolerance * Math.abs(measured),
    );
  }
  await program.release();
  return gradients.map(({ name }) => name);
}
