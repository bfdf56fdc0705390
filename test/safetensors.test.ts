import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../src/errors.js";
import { decodeSafetensors, encodeSafetensors } from "../src/tensor/safetensors.js";

const array = fc
  .oneof(fc.float32Array({ noNaN: true }), fc.int8Array(), fc.int32Array())
  .map((data) => ({ shape: [1, data.length], data }));
const arrays = fc.dictionary(fc.stringMatching(/^[a-z][a-z.é]*$/), array).map((all) => new Map(Object.entries(all)));

test("arrays and metadata come back as they were", async () => {
  await fc.assert(
    fc.property(arrays, fc.string(), (arrays, note) => {
      const stored = { arrays, metadata: { note } };
      expect(decodeSafetensors(encodeSafetensors(stored))).toEqual(stored);
    }),
  );
});

test("a file cut short anywhere is refused", async () => {
  await fc.assert(
    fc.property(arrays, fc.nat(), (arrays, cut) => {
      const file = encodeSafetensors({ arrays, metadata: {} });
      expect(() => decodeSafetensors(file.subarray(0, cut % file.length))).toThrow(InputError);
    }),
  );
});

test("halving rounds matrices and leaves vectors alone", () => {
  const data = Float32Array.of(1 / 3, -2);
  const arrays = new Map([
    ["matrix", { shape: [1, 2], data }],
    ["vector", { shape: [2], data }],
  ]);
  const read = decodeSafetensors(encodeSafetensors({ arrays, metadata: {} }, { halve: true })).arrays;
  expect([...read.get("matrix").data]).toEqual([0.333251953125, -2]);
  expect(read.get("vector").data).toEqual(data);
});

test("bfloat16 is read", () => {
  const header = JSON.stringify({ w: { dtype: "BF16", shape: [2], data_offsets: [0, 4] } });
  const file = Buffer.concat([Buffer.alloc(8), Buffer.from(header), Buffer.from([0x80, 0x3f, 0x20, 0xc0])]);
  file.writeBigUInt64LE(BigInt(header.length));
  expect([...decodeSafetensors(file).arrays.get("w").data]).toEqual([1, -2.5]);
});
