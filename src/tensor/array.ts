import { sumBy } from "../collections.js";

/** Concrete values, in row-major order. */
export interface NdArray<Data = Float32Array | Int32Array | Int8Array> {
  readonly shape: readonly number[];
  readonly data: Data;
}

export type Floats = NdArray<Float32Array>;
export type Ints = NdArray<Int32Array>;

/** A model's arrays by name. */
export type Weights = Map<string, NdArray>;

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function floats(shape: readonly number[], fill = 0): Floats {
  return { shape, data: new Float32Array(sizeOf(shape)).fill(fill) };
}

export function ints(shape: readonly number[]): Ints {
  return { shape, data: new Int32Array(sizeOf(shape)) };
}

export function bytesOf({ data }: NdArray<ArrayBufferView>): Uint8Array<ArrayBuffer> {
  return new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
}

export function joined(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(sumBy(parts, ({ length }) => length));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
