import { longest } from "../../backbones/token-batch.js";
import type { Schema } from "../../document/schema.js";
import { indicesOf } from "../../document/words.js";
import { type Floats, floats, type Ints } from "../../tensor/array.js";
import type { Feeds } from "../../tensor/program.js";
import { CORE_FEATURES, type Standing } from "./core.js";
import { type Feature, oneHot } from "./features.js";
import { PAIR_FEATURES, type Relation, SENTENCE_POSITIONS } from "./global.js";
import type { Mention } from "./mentions.js";

/** A longer span, or a larger event, is pooled over its first and last few members. */
const POOLED = 6;

/** Every list of inputs has at least one row, since the runtime takes no empty axis. */
function intVector(values: readonly number[]): Ints {
  const data = Int32Array.from(values.length > 0 ? values : [0]);
  return { shape: [data.length], data };
}

export function pooled<T>(members: readonly T[]): readonly T[] {
  return members.length <= POOLED ? members : [...members.slice(0, POOLED / 2), ...members.slice(-POOLED / 2)];
}

function groupRows(groups: readonly (readonly number[])[]): Ints {
  const width = longest(groups);
  const rows = groups.flatMap((group) => Array.from({ length: width }, (_, index) => group[index % group.length]));
  return { ...intVector(rows), shape: [Math.max(1, groups.length), width] };
}

/** The inputs of `interact`. Its rows are the triggers, then the entities. `rowOf` finds a word's vector. */
export function spanFeeds(
  schema: Schema,
  triggers: readonly Mention[],
  entities: readonly Mention[],
  rowOf: (word: number) => number,
): Feeds {
  const spans = [...triggers, ...entities];
  return {
    spanWords: groupRows(spans.map((span) => pooled(indicesOf(span)).map(rowOf))),
    spanTypes: intVector([
      ...triggers.map(({ type }) => 1 + schema.entityTypes.length + type),
      ...entities.map(({ type }) => 1 + type),
    ]),
    // Past the table's end, positions go round its second half, so that late sentences still differ.
    spanSentences: intVector(
      spans.map(({ sentence }) => {
        const half = SENTENCE_POSITIONS / 2;
        return sentence < half ? sentence : half + (sentence % half);
      }),
    ),
  };
}

export function pairFeeds<T extends Mention>(
  relation: Relation,
  pairs: readonly [T, T][],
  rowOf: (mention: Mention) => number,
): Feeds {
  return {
    [`${relation}Left`]: intVector(pairs.map(([left]) => rowOf(left))),
    [`${relation}Right`]: intVector(pairs.map(([, right]) => rowOf(right))),
    [`${relation}Features`]: oneHot(PAIR_FEATURES[relation] as Feature<[Mention, Mention]>[], pairs),
  };
}

/** `rowsOf` gives the rows of an event's triggers. */
export function coreFeeds(standings: readonly Standing[], rowsOf: (standing: Standing) => readonly number[]): Feeds {
  const items = standings.map((standing): [Standing] => [standing]);
  return { eventSpans: groupRows(standings.map(rowsOf)), coreFeatures: oneHot(CORE_FEATURES, items) };
}

/** Numbers the rows that a graph's inputs ask for, and then gathers just those into one table. */
export class RowTable<Key> {
  private readonly rows = new Map<Key, number>();

  constructor(
    private readonly vectors: ReadonlyMap<Key, Float32Array>,
    private readonly width: number,
  ) {}

  readonly rowOf = (key: Key): number => {
    if (!this.rows.has(key)) this.rows.set(key, this.rows.size);
    return this.rows.get(key) as number;
  };

  values(): Floats {
    const table = floats([Math.max(1, this.rows.size), this.width]);
    for (const [key, row] of this.rows) table.data.set(this.vectors.get(key) as Float32Array, row * this.width);
    return table;
  }
}
