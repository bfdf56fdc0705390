import { setFloat16 } from "@petamoriken/float16";
import { z } from "zod";
import { InputError } from "../errors.js";
import { decodeJson } from "../validation.js";
import { bytesOf, type NdArray, sizeOf, type Weights } from "./array.js";

const count = z.number().int().nonnegative();
const entryShape = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const headerShape = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(entryShape);

type Place = [buffer: ArrayBufferLike, byteOffset: number, length: number];

let halves: Float32Array | undefined;

/** By a table of all 65,536 values: a library call for each weight would add a second to start-up. */
function fromHalves(...place: Place): Float32Array {
  halves ??= new Float32Array(1 << 16).map((_, bits) => {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    const size =
      exponent === 0 ? fraction * 2 ** -14 : exponent === 31 ? Infinity : (1 + fraction) * 2 ** (exponent - 15);
    return bits >> 15 ? -size : size;
  });
  const stored = new Uint16Array(...place);
  const values = new Float32Array(stored.length);
  for (let index = 0; index < values.length; index++) values[index] = halves[stored[index]];
  return values;
}

function toHalves(values: Float32Array): Uint16Array {
  const view = new DataView(new ArrayBuffer(2 * values.length));
  for (let index = 0; index < values.length; index++) setFloat16(view, 2 * index, values[index], true);
  return new Uint16Array(view.buffer);
}

function fromBrainFloats(...place: Place): Float32Array {
  return new Float32Array(new Uint32Array(new Uint16Array(...place)).map((bits) => bits << 16).buffer);
}

const READERS = new Map<string, { bytes: number; read: (...place: Place) => NdArray["data"] }>([
  ["F32", { bytes: 4, read: (...place) => new Float32Array(...place) }],
  ["F16", { bytes: 2, read: fromHalves }],
  ["BF16", { bytes: 2, read: fromBrainFloats }],
  ["I32", { bytes: 4, read: (...place) => new Int32Array(...place) }],
  ["I8", { bytes: 1, read: (...place) => new Int8Array(...place) }],
]);

export interface Safetensors {
  arrays: Weights;
  metadata: Record<string, string>;
}

/** Reads the arrays whose names pass `wanted`. Half-precision values become fp32; the rest are views of `file`. */
export function decodeSafetensors(file: Uint8Array, wanted: (name: string) => boolean = () => true): Safetensors {
  const bodyStart =
    file.length < 8 ? Infinity : 8 + Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  if (bodyStart > file.length) throw new InputError("not a safetensors file, or one cut short. Get a fresh copy.");
  const { __metadata__: metadata = {}, ...entries } = decodeJson(file.subarray(8, bodyStart), headerShape);
  const arrays: Weights = new Map();
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
    if (!wanted(name)) continue;
    const reader = READERS.get(dtype);
    if (!reader) throw new InputError(`${name} is stored as ${dtype}. Save it as F32, F16 or BF16.`);
    const [start, end] = data_offsets.map((offset) => bodyStart + offset);
    if (end > file.length || end - start !== sizeOf(shape) * reader.bytes) {
      throw new InputError(`${name} is cut short. Get a fresh copy of the file.`);
    }
    const stored = file.subarray(start, end);
    const aligned = stored.byteOffset % reader.bytes === 0 ? stored : new Uint8Array(stored);
    arrays.set(name, { shape, data: reader.read(aligned.buffer, aligned.byteOffset, sizeOf(shape)) });
  }
  return { arrays, metadata };
}

function dtypeOf(data: ArrayBufferView): string {
  if (data instanceof Float32Array) return "F32";
  if (data instanceof Uint16Array) return "F16";
  return data instanceof Int32Array ? "I32" : "I8";
}

/** With `halve`, fp32 matrices are stored as fp16. Vectors are small, and scales need the range, so they stay. */
export function encodeSafetensors({ arrays, metadata }: Safetensors, { halve = false } = {}): Buffer {
  const header: Record<string, unknown> = { __metadata__: metadata };
  const entries = [...arrays]
    .map(([name, { shape, data }]) => {
      const halved = halve && shape.length > 1 && data instanceof Float32Array;
      return [name, { shape, data: halved ? toHalves(data) : data }] as const;
    })
    // Widest first, so that every array is aligned.
    .sort(([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  let offset = 0;
  for (const [name, { shape, data }] of entries) {
    header[name] = { dtype: dtypeOf(data), shape, data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const json = JSON.stringify(header);
  const head = Buffer.alloc(8 + Math.ceil(Buffer.byteLength(json) / 8) * 8, " ");
  head.writeBigUInt64LE(BigInt(head.length - 8));
  head.write(json, 8);
  return Buffer.concat([head, ...entries.map(([, array]) => bytesOf(array))]);
}
