import { describe, expect, test } from "vitest";
import { seeded } from "../src/random.js";
import { gradients, RULES } from "../src/tensor/gradients.js";
import { dequantize, quantize } from "../src/tensor/int8.js";
import { linear } from "../src/tensor/layers.js";
import * as op from "../src/tensor/operators.js";
import { Parameters, uniform } from "../src/tensor/parameters.js";
import { constant, input, topologicalOrder, variable } from "../src/tensor/tensor.js";
import { checkGradients, largestGap, valuesOf } from "./helpers.js";

const noise = (shape, seed = 1) => uniform(1)(shape, seeded(seed));
const indices = constant({ shape: [2, 3], data: Int32Array.of(0, 2, 2, 3, 0, 2) });
const products = [false, true].flatMap((transposeLeft) =>
  [false, true].map((transposeRight) => (w) => {
    const [a, b] = [w(transposeLeft ? [2, 2, 4, 3] : [2, 2, 3, 4]), w(transposeRight ? [2, 5, 4] : [2, 4, 5])];
    return op.matmul(a, b, { transposeLeft, transposeRight, scale: 0.5 });
  }),
);

/** For each rule, graphs that use it; `w` makes a variable. */
const CASES = {
  add: [(w) => op.add(w([2, 1, 4]), w([3, 1]))],
  sub: [(w) => op.sub(w([3, 4]), w([4]))],
  mul: [(w) => op.mul(w([2, 3, 4]), w([3, 1]))],
  div: [(w) => op.div(w([3, 4]), op.add(w([3, 1]), 3))],
  tanh: [(w) => op.tanh(w([3, 4]))],
  gelu: [(w) => op.gelu(op.mul(w([3, 8]), 3))],
  softmax: [(w) => op.softmax(w([2, 3, 4]))],
  logSoftmax: [(w) => op.logSoftmax(w([3, 4]))],
  layerNorm: [(w) => op.layerNorm(w([2, 3, 5]), w([5]), w([5]), 1e-5)],
  sum: [(w) => op.sum(w([2, 3, 4]), [0, 2])],
  max: [(w) => op.max(w([3, 4]), 1), (w) => op.max(op.gather(w([4]), indices), 1)],
  matmul: products,
  affine: [(w) => op.affine(w([3, 4]), w([5, 4]), w([5])), (w) => op.affine(w([3, 4]), w([5, 4]), w([3, 5]))],
  reshape: [(w) => op.reshape(w([2, 6]), [3, 4])],
  transpose: [(w) => op.transpose(w([2, 3, 4]), [1, 2, 0])],
  concat: [(w) => op.concat([w([2, 3]), w([2, 1]), w([2, 2])], 1)],
  slice: [(w) => op.slice(w([4, 5]), [2, 3], [1, 2])],
  pad: [(w) => op.pad(w([2, 3]), [4, 5], [1, 2])],
  gather: [(w) => op.gather(w([4, 3]), indices), (w) => op.gather(op.tanh(w([4, 3])), indices)],
};

describe("gradient rules", () => {
  test("each has a check", () => {
    expect([...Object.keys(CASES), "int8Product"].sort()).toEqual(Object.keys(RULES).sort());
  });

  test.each(Object.entries(CASES))("%s agrees with finite differences", async (kind, graphs) => {
    for (const graph of graphs) {
      const weights = new Map();
      const loss = (p) => {
        const y = graph((shape) => p.get(`w${weights.size}`, shape, uniform(1)));
        expect(topologicalOrder([y]).map((tensor) => tensor.kind)).toContain(kind);
        return op.sum(op.mul(y, constant(noise(y.shape))));
      };
      expect(await checkGradients(loss, weights, {}, { tolerance: 0.003 })).toHaveLength(weights.size);
    }
  });

  test("int8Product agrees with finite differences, in steps wider than its rounding", async () => {
    const frozen = new Map([
      ["layer.weight", noise([24, 16], 2)],
      ["layer.bias", noise([24], 3)],
    ]);
    quantize(frozen, "layer.weight");
    const loss = (p) => {
      const y = linear(new Parameters(frozen), "layer", p.get("x", [5, 16], uniform(1)), 24);
      return op.sum(op.mul(y, constant(noise(y.shape))));
    };
    expect(await checkGradients(loss, new Map(), {}, { step: 4 })).toEqual(["x"]);
  });

  test("gradients flow through axes whose length is known only at run time", async () => {
    const loss = (p) => {
      const x = op.mul(input("x", ["batch", "tokens", 3]), p.get("w", [3], uniform(1)));
      const head = op.slice(x, ["batch", "kept", 3]);
      return op.sum(op.tanh(op.asRows(op.mul(head, input("keep", ["kept", 1])))));
    };
    expect(await checkGradients(loss, new Map(), { x: noise([2, 5, 3]), keep: noise([4, 1]) })).toEqual(["w"]);
  });
});

describe("int8", () => {
  const weights = new Map([
    ["layer.weight", noise([48, 64], 2)],
    ["layer.bias", noise([48], 3)],
    ["layer.weight.smoothing", { shape: [64], data: noise([64], 4).data.map((value) => 1 + value / 2) }],
  ]);
  const rounded = new Map(weights);
  quantize(rounded, "layer.weight");
  const run = (from, x) => valuesOf(linear(new Parameters(from), "layer", input("x", ["rows", 64]), 48), { x });

  test("follows fp32", async () => {
    const x = noise([9, 64]);
    expect(largestGap((await run(rounded, x)).data, (await run(weights, x)).data)).toBeLessThan(0.1);
  });

  test("gives a row the same result beside a huge row and a row of zeros", async () => {
    const { data } = noise([1, 64]);
    const crowd = { shape: [3, 64], data: Float32Array.of(...data, ...data.map((v) => v * 1e6), ...data.map(() => 0)) };
    const together = (await run(rounded, crowd)).data;
    expect(together.slice(0, 48)).toEqual((await run(rounded, { shape: [1, 64], data })).data);
    expect(together.slice(96)).toEqual(weights.get("layer.bias").data);
  });

  test("converts back to within a step", () => {
    const restored = new Map(rounded);
    dequantize(restored, "layer.weight");
    expect(largestGap(restored.get("layer.weight").data, weights.get("layer.weight").data)).toBeLessThan(0.012);
  });
});

describe("a shape mistake is told in the model's terms", () => {
  const hidden = input("hidden", ["batch", "tokens", 8]);

  test("when the graph is built", () => {
    expect(() => op.matmul(op.tanh(hidden), variable("selector", noise([4, 2])))).toThrow(
      "cannot multiply hidden [batch, tokens, 8] by selector [4, 2]: 8 is not 4",
    );
    expect(() => op.add(hidden, input("mask", ["batch", "slots", 1]))).toThrow(
      /hidden .* and mask \[batch, slots, 1\]/,
    );
    expect(() => op.reshape(hidden, ["batch", 8])).toThrow("cannot reshape hidden [batch, tokens, 8] to [batch, 8]");
    expect(() => gradients(hidden)).toThrow("a loss must be one number, not hidden");
  });

  test("when it runs", async () => {
    const masked = op.mul(hidden, input("mask", ["tokens", 1]));
    await expect(valuesOf(masked, { hidden: noise([1, 3, 8]), mask: noise([4, 1]) })).rejects.toThrow(
      "tokens is 3 in hidden but 4 in mask",
    );
    await expect(valuesOf(masked, { hidden: noise([1, 3, 8]) })).rejects.toThrow("no values were given for mask");
  });
});

test("the runtime's telemetry is off", async () => {
  await valuesOf(op.tanh(input("x", [1])), { x: noise([1]) });
  expect(process.env.ORT_DISABLE_TELEMETRY).toBe("1");
});
