import { DATA_TYPES, type OnnxModel, OnnxWriter } from "./onnx-writer.js";
import { type Kind, type Tensor, topologicalOrder } from "./tensor.js";

/** Writes the ONNX nodes for `y`, given the names of its inputs' values. */
type Lowering<K extends Kind> = (onnx: OnnxWriter, y: Tensor<K>, ...inputs: string[]) => string;

const direct =
  (operator: string) =>
  (onnx: OnnxWriter, _y: unknown, ...inputs: string[]): string =>
    onnx.node(operator, inputs);

const GELU_STEP = 1 / 64;

const LOWERINGS: { [K in Kind]: Lowering<K> } = {
  input: (onnx, y) => onnx.input(y.settings.name, y.dtype, y.shape),
  variable: (onnx, y) => onnx.input(y.settings.name, y.dtype, y.shape),
  constant: (onnx, y) => onnx.constant(y.dtype, y.settings.value),
  add: direct("Add"),
  sub: direct("Sub"),
  mul: direct("Mul"),
  div: direct("Div"),
  exp: direct("Exp"),
  tanh: direct("Tanh"),
  gelu: direct("Gelu"),
  softmax: direct("Softmax"),
  logSoftmax: direct("LogSoftmax"),
  gather: direct("Gather"),
  toFloat: (onnx, _y, x) => onnx.node("Cast", [x], { to: DATA_TYPES.float32 }),
  equal: (onnx, _y, a, b) => onnx.node("Cast", [onnx.node("Equal", [a, b])], { to: DATA_TYPES.float32 }),
  // A central difference, good to 1e-4, takes six passes over the widest activations; the closed form takes ten.
  geluSlope: (onnx, _y, x) => {
    const [above, below] = [GELU_STEP, -GELU_STEP].map((step) =>
      onnx.node("Gelu", [onnx.node("Add", [x, onnx.float(step)])]),
    );
    return onnx.node("Mul", [onnx.node("Sub", [above, below]), onnx.float(0.5 / GELU_STEP)]);
  },
  layerNorm: (onnx, y, ...inputs) =>
    onnx.node("LayerNormalization", inputs, { epsilon: { float: y.settings.epsilon } }, 3),
  layerNormStatistic: (_onnx, y, norm) => `${norm}.${y.settings.which === "mean" ? 1 : 2}`,
  sum: (onnx, y, x) => onnx.node("ReduceSum", [x, onnx.vector(y.settings.axes)]),
  max: (onnx, y, x) => onnx.node("ReduceMax", [x, onnx.vector([y.settings.axis])]),
  matmul: (onnx, { settings: { transposeLeft, transposeRight, scale } }, a, b) =>
    onnx.node("com.microsoft:FusedMatMul", [a, b], {
      transA: Number(transposeLeft),
      transB: Number(transposeRight),
      alpha: { float: scale },
    }),
  affine: (onnx, _y, ...inputs) => onnx.node("Gemm", inputs, { transB: 1 }),
  int8Product: (onnx, y, x, values, scales) => {
    const { zeroPoint, transposeRight } = y.settings;
    const columns = onnx.vector([1]);
    const stepFor = (extreme: string, steps: number): string =>
      onnx.node("Mul", [onnx.node(extreme, [x, columns], { keepdims: 0 }), onnx.float(1 / steps)]);
    // The floor keeps a row of zeros from dividing by zero.
    const floor = onnx.float(1e-20);
    const rowScales = onnx.node("Max", [
      stepFor("ReduceMax", 255 - zeroPoint),
      stepFor("ReduceMin", -zeroPoint),
      floor,
    ]);
    const zeroPoints = onnx.node("Expand", [onnx.byte(zeroPoint), onnx.vector([y.shape[0]])]);
    const rounded = onnx.node("QuantizeLinear", [x, rowScales, zeroPoints], { axis: 0 });
    const right = transposeRight ? onnx.node("Transpose", [values]) : values;
    // Flipping the top bit adds 128, which the weights' own zero point takes off again.
    const [matrix, ...offset] = onnx.unsignedWeights
      ? [
          onnx.node("BitwiseXor", [onnx.node("Cast", [right], { to: DATA_TYPES.uint8 }), onnx.byte(128)]),
          onnx.byte(128),
        ]
      : [right];
    const operands = [rounded, matrix, onnx.float(1), scales, onnx.byte(zeroPoint), ...offset];
    const unscaled = onnx.node("com.microsoft:MatMulIntegerToFloat", operands);
    return onnx.node("Mul", [unscaled, onnx.node("Unsqueeze", [rowScales, columns])]);
  },
  reshape: (onnx, y, x) => onnx.node("Reshape", [x, onnx.vector(y.shape)]),
  broadcast: (onnx, y, x) => onnx.node("Expand", [x, onnx.vector(y.shape)]),
  transpose: (onnx, y, x) => onnx.node("Transpose", [x], { perm: y.settings.order }),
  concat: (onnx, y, ...parts) => onnx.node("Concat", parts, { axis: y.settings.axis }),
  slice: (onnx, y, x) => {
    const starts = onnx.vector(y.settings.starts);
    return onnx.node("Slice", [x, starts, onnx.node("Add", [starts, onnx.vector(y.shape)])]);
  },
  pad: (onnx, y, x) => {
    const before = onnx.vector(y.settings.starts);
    const ends = onnx.node("Add", [before, onnx.vector(y.inputs[0].shape)]);
    const after = onnx.node("Sub", [onnx.vector(y.shape), ends]);
    return onnx.node("Pad", [x, onnx.node("Concat", [before, after], { axis: 0 })]);
  },
  // ScatterND's threads race where an index repeats; ScatterElements adds in order.
  scatterAdd: (onnx, y, updates, indices) => {
    const rowShape = y.shape.slice(1);
    const rows = onnx.node("Reshape", [updates, onnx.vector([-1, ...rowShape])]);
    const column = onnx.node("Reshape", [indices, onnx.vector([-1, ...rowShape.map(() => 1)])]);
    const targets = onnx.node("Expand", [column, onnx.vector([1, ...rowShape])]);
    const zeros = onnx.node("Expand", [onnx.float(0), onnx.vector(y.shape)]);
    return onnx.node("ScatterElements", [zeros, targets, rows], { axis: 0, reduction: "add" });
  },
};

/** An ONNX model that computes `outputs`. */
export function toOnnx(outputs: Record<string, Tensor>, unsignedWeights: boolean): OnnxModel {
  const onnx = new OnnxWriter(unsignedWeights);
  const order = topologicalOrder(Object.values(outputs));
  const values = new Map<Tensor, string>();
  const nameOf = (tensor: Tensor): string => values.get(tensor) as string;
  // Inputs go first, since any node may need the length of one of their axes.
  for (const tensor of [...order.filter(({ kind }) => kind === "input"), ...order]) {
    const lower = LOWERINGS[tensor.kind] as Lowering<Kind>;
    values.set(tensor, lower(onnx, tensor, ...tensor.inputs.map(nameOf)));
  }
  return onnx.finish(
    Object.entries(outputs).map(([name, tensor]) => ({ name, value: nameOf(tensor), dtype: tensor.dtype })),
  );
}
