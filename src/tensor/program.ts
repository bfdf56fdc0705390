import type { Tensor as RuntimeTensor } from "onnxruntime-web";
import { type Floats, floats, type NdArray } from "./array.js";
import { toOnnx } from "./onnx.js";
import { int8Product } from "./operators.js";
import { defaultThreads, loadRuntime } from "./runtime.js";
import { ShapeError, showShape } from "./shape.js";
import { constant, input, type Tensor, topologicalOrder } from "./tensor.js";

export type Feeds = Record<string, NdArray>;

export const DEVICES = ["cpu", "webgpu", "cuda", "coreml", "dml"] as const;
export type Device = (typeof DEVICES)[number];

export interface RuntimeOptions {
  /** What computes. The default is the CPU. */
  device?: Device;
  /** Threads for each matrix product. The default is one for each core, up to eight. */
  threads?: number;
}

/** A compiled graph. Variables are read from their arrays at each run, so an optimiser's updates show at once. */
export interface Program<Name extends string> {
  run(feeds: Feeds): Promise<Record<Name, Floats>>;
  release(): Promise<void>;
}

let loading: ReturnType<typeof loadRuntime> | undefined;

/** Checks the feeds against the inputs, so that a mistake is told in the model's names and not the runtime's. */
function checkFeeds(inputs: readonly Tensor<"input">[], feeds: Feeds): void {
  const seen = new Map<string, { length: number; name: string }>();
  for (const tensor of inputs) {
    const { name } = tensor.settings;
    const shape = feeds[name]?.shape;
    if (!shape) throw new ShapeError(`no values were given for ${tensor}`);
    const misfits = tensor.shape.some((dim, axis) => typeof dim === "number" && dim !== shape[axis]);
    if (misfits || shape.length !== tensor.shape.length)
      throw new ShapeError(`${tensor} was given ${showShape(shape)}`);
    tensor.shape.forEach((dim, axis) => {
      if (typeof dim === "number") return;
      const first = seen.get(dim) ?? { length: shape[axis], name };
      if (first.length !== shape[axis]) {
        throw new ShapeError(`${dim} is ${first.length} in ${first.name} but ${shape[axis]} in ${name}`);
      }
      seen.set(dim, first);
    });
  }
}

async function createProgram<Name extends string>(
  outputs: Record<Name, Tensor>,
  { threads = defaultThreads(), device = "cpu" }: RuntimeOptions,
  avoidSaturation: boolean,
): Promise<Program<Name>> {
  loading ??= loadRuntime();
  const runtime = await loading;
  const order = topologicalOrder(Object.values(outputs));
  const inputs = order.filter((tensor) => tensor.is("input"));
  const wrap = ({ data, shape }: NdArray): RuntimeTensor => new runtime.Tensor(data as Float32Array, shape);
  const variables = order
    .filter((tensor) => tensor.is("variable"))
    .map(({ settings }) => [settings.name, wrap(settings.value)]);

  const { graph, externalData } = toOnnx(outputs, avoidSaturation);
  const session = await runtime.InferenceSession.create(graph, {
    externalData,
    executionProviders: [device],
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    // Memory patterns are kept for each input shape, and ours rarely repeat.
    enableMemPattern: false,
    extra: {
      session: {
        // Several programs take turns, so an idle one must not hold on to the cores.
        force_spinning_stop: "1",
      },
    },
  });

  return {
    async run(feeds) {
      checkFeeds(inputs, feeds);
      const given = inputs.map(({ settings: { name } }) => [name, wrap(feeds[name])]);
      const results = await session.run(Object.fromEntries([...given, ...variables]));
      return Object.fromEntries(
        Object.entries(results).map(([name, { dims, data }]) => [name, { shape: dims, data }]),
      ) as Record<Name, Floats>;
    },
    release: () => session.release(),
  };
}

/**
 * On x86 processors without VNNI the fast int8 product overflows and gives wrong sums. Unsigned weights are safe, but
 * halve the speed everywhere else, so one product of extreme values decides which is used. The runtime's own switch
 * for this, x64quantprecision, fails on a matrix that two products share.
 */
async function probeSaturation(): Promise<boolean> {
  const width = 64;
  const values = constant({ shape: [width, width], data: new Int8Array(width * width).fill(127) });
  const product = int8Product(input("x", ["rows", width]), values, constant(floats([], 1 / 127)), {});
  const program = await createProgram({ product }, { threads: 1 }, false);
  const result = await program.run({ x: floats([4, width], 1) });
  await program.release();
  return Math.abs(result.product.data[0] - width) > 0.01;
}

let saturates: Promise<boolean> | undefined;

export async function compile<Name extends string>(
  outputs: Record<Name, Tensor>,
  options: RuntimeOptions = {},
): Promise<Program<Name>> {
  saturates ??= probeSaturation();
  return createProgram(outputs, options, await saturates);
}
