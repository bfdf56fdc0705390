import { z } from "zod";
import { InputError } from "../errors.js";
import { decodeJson } from "../validation.js";
import { bytesOf, type NdArray, sizeOf, type Weights } from "./array.js";

const count = z.number().int().nonnegative();
const entryShape = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const headerShape = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(entryShape);

type Place = [buffer: ArrayBufferLike, byteOffset: number, length: number];

function fromBrainFloats(...place: Place): Float32Array {
  return new Float32Array(new Uint32Array(new Uint16Array(...place)).map((bits) => bits << 16).buffer);
}

const READERS = new Map<string, { bytes: number; read: (...place: Place) => NdArray["data"] }>([
  ["F32", { bytes: 4, read: (...place) => new Float32Array(...place) }],
  ["F16", { bytes: 2, read: (...place) => new Float32Array(new Float16Array(...place)) }],
  ["BF16", { bytes: 2, read: fromBrainFloats }],
  ["I32", { bytes: 4, read: (...place) => new Int32Array(...place) }],
  ["I8", { bytes: 1, read: (...place) => new Int8Array(...place) }],
]);

export interface Safetensors {
  arrays: Weights;
  metadata: Record<string, string>;
}

/** Where an array lies in its file, and how to read those bytes. */
export interface Entry {
  name: string;
  start: number;
  end: number;
  decode(stored: Uint8Array): NdArray;
}

/** The length of the header, from a file's first 8 bytes. */
export function headerLength(opening: Uint8Array, fileLength: number): number {
  const length =
    fileLength < 8 ? Infinity : 8 + Number(new DataView(opening.buffer, opening.byteOffset).getBigUint64(0, true));
  if (length > fileLength) throw new InputError("not a safetensors file, or one cut short. Get a fresh copy.");
  return length;
}

/** The metadata, and the entries whose names pass `wanted`. Half-precision values will become fp32. */
export function decodeHeader(
  header: Uint8Array,
  fileLength: number,
  wanted: (name: string) => boolean = () => true,
): { entries: Entry[]; metadata: Safetensors["metadata"] } {
  const { __metadata__: metadata = {}, ...stated } = decodeJson(header.subarray(8), headerShape);
  const entries = Object.entries(stated)
    .filter(([name]) => wanted(name))
    .map(([name, { dtype, shape, data_offsets }]): Entry => {
      const reader = READERS.get(dtype);
      if (!reader) throw new InputError(`${name} is stored as ${dtype}. Save it as F32, F16 or BF16.`);
      const [start, end] = data_offsets.map((offset) => header.length + offset);
      if (end > fileLength || end - start !== sizeOf(shape) * reader.bytes) {
        throw new InputError(`${name} is cut short. Get a fresh copy of the file.`);
      }
      const decode = (stored: Uint8Array): NdArray => {
        const aligned = stored.byteOffset % reader.bytes === 0 ? stored : new Uint8Array(stored);
        return { shape, data: reader.read(aligned.buffer, aligned.byteOffset, sizeOf(shape)) };
      };
      return { name, start, end, decode };
    });
  return { entries, metadata };
}

/** Reads the arrays whose names pass `wanted`. Where they can be, they are views of `file`. */
export function decodeSafetensors(file: Uint8Array, wanted?: (name: string) => boolean): Safetensors {
  const { entries, metadata } = decodeHeader(file.subarray(0, headerLength(file, file.length)), file.length, wanted);
  const arrays = new Map(entries.map(({ name, start, end, decode }) => [name, decode(file.subarray(start, end))]));
  return { arrays, metadata };
}

function dtypeOf(data: ArrayBufferView): string {
  if (data instanceof Float32Array) return "F32";
  if (data instanceof Float16Array) return "F16";
  return data instanceof Int32Array ? "I32" : "I8";
}

/** A file's header, then each array's bytes. With `halve`, fp32 matrices become fp16; vectors are small and need the range. */
export function safetensorsPieces({ arrays, metadata }: Safetensors, { halve = false } = {}): Uint8Array[] {
  const header: Record<string, unknown> = { __metadata__: metadata };
  const entries = [...arrays]
    .map(([name, { shape, data }]) => {
      const halved = halve && shape.length > 1 && data instanceof Float32Array;
      return [name, { shape, data: halved ? new Float16Array(data) : data }] as const;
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
  return [head, ...entries.map(([, array]) => bytesOf(array))];
}

export function encodeSafetensors(...content: Parameters<typeof safetensorsPieces>): Buffer {
  return Buffer.concat(safetensorsPieces(...content));
}
