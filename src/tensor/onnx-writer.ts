import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import { bytesOf, type NdArray } from "./array.js";
import { type Dim, factorsOf, type Shape, ShapeError } from "./shape.js";

export const DATA_TYPES = {
  float32: DataType.FLOAT,
  int32: DataType.INT32,
  int8: DataType.INT8,
  uint8: DataType.UINT8,
  int64: DataType.INT64,
} as const;

type DataTypeName = keyof typeof DATA_TYPES;

/** Plain numbers are integers. */
type Attribute = number | readonly number[] | string | { float: number };
type Attributes = Record<string, Attribute>;

function attribute([name, value]: [string, Attribute]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === "string") return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if ("float" in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
}

function valueInfo(name: string, dtype: DataTypeName, shape?: Shape): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape?.map((length) => ({
    value:
      typeof length === "number"
        ? ({ case: "dimValue", value: BigInt(length) } as const)
        : ({ case: "dimParam", value: length } as const),
  }));
  return {
    name,
    type: { value: { case: "tensorType", value: { elemType: DATA_TYPES[dtype], shape: dim && { dim } } } },
  };
}

/** A larger array is handed to the runtime beside the graph: copying it in and out would triple the start-up time. */
const INLINE_BYTES = 8192;

/** An ONNX model, and the arrays that it names as external data. */
export interface OnnxModel {
  graph: Uint8Array;
  externalData: { path: string; data: Uint8Array }[];
}

/** Collects the nodes of one ONNX graph. Methods return the name of the value that they add; repeats are shared. */
export class OnnxWriter {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly initializers: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly inputs = new Map<string, { dtype: DataTypeName; shape: Shape }>();
  private readonly externalData: OnnxModel["externalData"] = [];
  private readonly written = new Map<string, string>();

  /** With `unsignedWeights`, int8 products take their weights as uint8, which no processor overflows on. */
  constructor(readonly unsignedWeights = false) {}

  input(name: string, dtype: DataTypeName, shape: Shape): string {
    this.inputs.set(name, { dtype, shape });
    return name;
  }

  constant(dtype: DataTypeName, value: NdArray<ArrayBufferView>): string {
    const name = `constant${this.initializers.length}`;
    const data = bytesOf(value);
    const isExternal = data.length > INLINE_BYTES;
    if (isExternal) this.externalData.push({ path: name, data });
    this.initializers.push({
      name,
      dataType: DATA_TYPES[dtype],
      dims: value.shape.map(BigInt),
      ...(isExternal
        ? { dataLocation: DataLocation.EXTERNAL, externalData: [{ key: "location", value: name }] }
        : { rawData: data }),
    });
    return name;
  }

  float(value: number): string {
    return this.once(["float", value], () => this.constant("float32", { shape: [], data: Float32Array.of(value) }));
  }

  byte(value: number): string {
    return this.once(["byte", value], () => this.constant("uint8", { shape: [], data: Uint8Array.of(value) }));
  }

  /** A vector of lengths or axes; named lengths are read off the inputs at run time. */
  vector(dims: Shape): string {
    if (dims.some((dim) => typeof dim === "string")) {
      const lengths = dims.map((dim) => this.length(dim));
      return this.node("Concat", lengths, { axis: 0 });
    }
    const data = BigInt64Array.from(dims, BigInt);
    return this.once(["vector", dims], () => this.constant("int64", { shape: [dims.length], data }));
  }

  /** `operator` may carry a domain ("com.microsoft:Gelu"). Further outputs are named `<result>.1` and so on. */
  node(operator: string, input: string[], attributes: Attributes = {}, outputs = 1): string {
    return this.once([operator, input, attributes], () => {
      const [opType, domain = ""] = operator.split(":").reverse();
      const name = `#${opType}${this.nodes.length}`;
      const output = Array.from({ length: outputs }, (_, index) => (index === 0 ? name : `${name}.${index}`));
      this.nodes.push({ name, opType, domain, input, output, attribute: Object.entries(attributes).map(attribute) });
      return name;
    });
  }

  finish(outputs: { name: string; value: string; dtype: DataTypeName }[]): OnnxModel {
    const renames = outputs.map(({ name, value }) => ({ opType: "Identity", input: [value], output: [name] }));
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      opsetImport: [
        { domain: "", version: 21n },
        { domain: "com.microsoft", version: 1n },
      ],
      graph: {
        name: "docevents",
        node: [...this.nodes, ...renames],
        initializer: this.initializers,
        input: [...this.inputs].map(([name, { dtype, shape }]) => valueInfo(name, dtype, shape)),
        output: outputs.map(({ name, dtype }) => valueInfo(name, dtype)),
      },
    });
    return { graph: toBinary(ModelProtoSchema, model), externalData: this.externalData };
  }

  private length(dim: Dim): string {
    if (typeof dim === "number") return this.vector([dim]);
    const factors = factorsOf(dim);
    if (factors.length > 1) {
      return factors.map((factor) => this.length(factor)).reduce((a, b) => this.node("Mul", [a, b]));
    }
    for (const [name, { shape }] of this.inputs) {
      const start = shape.indexOf(dim);
      if (start >= 0) return this.node("Shape", [name], { start, end: start + 1 });
    }
    throw new ShapeError(`no input has an axis named ${dim}, so its length cannot be known`);
  }

  private once(key: unknown, write: () => string): string {
    const text = JSON.stringify(key);
    const name = this.written.get(text) ?? write();
    this.written.set(text, name);
    return name;
  }
}
