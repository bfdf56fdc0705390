import { type Floats, floats, type NdArray, type Weights } from "./array.js";

/** An int8 matrix `name` keeps one scale for each row under this name. */
export const scalesName = (name: string): string => `${name}.scales`;
/** In int8, its inputs are multiplied by this vector, if present, and its columns are divided by it. */
export const smoothingName = (name: string): string => `${name}.smoothing`;

/** The first name of the smoothing that a matrix has. Layers with equal input and smoothing then share its rounding. */
export function smoothingOf(weights: Weights, name: string): string | undefined {
  const own = weights.get(smoothingName(name))?.data;
  if (!own) return undefined;
  const isSame = (other: string): boolean =>
    other.endsWith(smoothingName("")) && !!weights.get(other)?.data.every((factor, index) => factor === own[index]);
  return [...weights.keys()].find(isSame);
}

/** Replaces the matrix `name` by its int8 form. */
export function quantize(weights: Weights, name: string): void {
  const { shape, data } = weights.get(name) as Floats;
  const [rows, columns] = shape;
  const factors = (weights.get(smoothingName(name)) ?? floats([columns], 1)).data;
  const values = new Int8Array(data.length);
  const scales = floats([rows]);
  const smoothed = new Float32Array(columns);
  for (let row = 0; row < rows; row++) {
    const offset = row * columns;
    let peak = 1e-20;
    for (let column = 0; column < columns; column++) {
      smoothed[column] = data[offset + column] / factors[column];
      peak = Math.max(peak, Math.abs(smoothed[column]));
    }
    scales.data[row] = peak / 127;
    const inverse = 127 / peak;
    for (let column = 0; column < columns; column++) {
      values[offset + column] = Math.floor(smoothed[column] * inverse + 0.5);
    }
  }
  weights.set(name, { shape, data: values });
  weights.set(scalesName(name), scales);
}

/** Replaces the int8 matrix `name` by the fp32 values that it stands for. */
export function dequantize(weights: Weights, name: string): void {
  const { shape, data } = weights.get(name) as NdArray;
  const columns = shape[1];
  const scales = (weights.get(scalesName(name)) as Floats).data;
  const factors = (weights.get(smoothingName(name)) ?? floats([columns], 1)).data;
  const values = new Float32Array(data.length);
  for (let index = 0; index < values.length; index++) {
    values[index] = data[index] * scales[Math.floor(index / columns)] * factors[index % columns];
  }
  weights.set(name, { shape, data: values });
  weights.delete(scalesName(name));
}

export function isInt8(array: NdArray | undefined): boolean {
  return array?.data instanceof Int8Array;
}

/** How many times larger than the median channel each channel is, and at least 1. */
function excess(squares: Float32Array): Float32Array {
  const median = squares.toSorted()[squares.length >> 1];
  return squares.map((square) => Math.max(1, Math.sqrt(square / (median + 1e-12))));
}

/**
 * A few channels of a Transformer's activations, or of its weights, dwarf the rest and would take all 8 bits.
 * These factors share each such channel's size evenly between the two sides.
 */
export function smoothingFor(inputSquares: Floats, matrix: Float32Array): Floats {
  const columns = inputSquares.data.length;
  const weightSquares = new Float32Array(columns);
  for (let index = 0; index < matrix.length; index++) weightSquares[index % columns] += matrix[index] ** 2;
  const ofWeights = excess(weightSquares);
  const data = excess(inputSquares.data).map((ofInput, column) => Math.sqrt(ofWeights[column] / ofInput));
  return { shape: [columns], data };
}
