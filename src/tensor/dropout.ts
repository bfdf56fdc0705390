import { type Random, seeded } from "../random.js";
import { floats, ints, sizeOf } from "./array.js";
import { gather, lastDim, mul } from "./operators.js";
import type { Feeds } from "./program.js";
import { constant, input, type Tensor, topologicalOrder } from "./tensor.js";

const MASK_ROWS = 256;

/**
 * Dropout whose noise comes from our seed. Each row of activations draws one row of a fixed table of masks,
 * which costs one random number for the row where the runtime's own operator costs one for every value.
 */
export class Dropout {
  private readonly tables = new Map<number, Tensor>();
  private readonly draws: Tensor[] = [];

  constructor(private readonly rate: number) {}

  readonly apply = (x: Tensor): Tensor => {
    if (this.rate === 0) return x;
    const rows = input(`dropout${this.draws.length}`, x.shape.slice(0, -1), "int32");
    this.draws.push(rows);
    return mul(x, gather(this.table(Number(lastDim(x))), rows));
  };

  /** A function that adds fresh noise to the other feeds of `loss`. */
  feeder(loss: Tensor): (feeds: Feeds, random: Random) => Feeds {
    const inputs = topologicalOrder([loss]).filter((tensor) => tensor.is("input") && !this.draws.includes(tensor));
    return (feeds, random) => {
      const lengths = new Map(
        inputs.flatMap(({ shape, label }) => shape.map((dim, axis) => [dim, feeds[label].shape[axis]] as const)),
      );
      const noise = this.draws.map(({ label, shape: dims }) => {
        const shape = dims.map((dim) => lengths.get(dim) ?? Number(dim));
        return [label, { shape, data: ints([sizeOf(shape)]).data.map(() => random() * MASK_ROWS) }];
      });
      return { ...feeds, ...Object.fromEntries(noise) };
    };
  }

  private table(width: number): Tensor {
    let table = this.tables.get(width);
    if (!table) {
      const random = seeded(width);
      const { shape, data } = floats([MASK_ROWS, width]);
      table = constant({ shape, data: data.map(() => (random() < this.rate ? 0 : 1 / (1 - this.rate))) });
      this.tables.set(width, table);
    }
    return table;
  }
}
