// Decoding with a key-value cache: the text's keys and values are computed once, and each token's once.
import { floats, type NdArray } from "../tensor/array.js";
import { concat } from "../tensor/operators.js";
import type { Parameters } from "../tensor/parameters.js";
import type { Feeds } from "../tensor/program.js";
import { input, type Tensor } from "../tensor/tensor.js";
import { decode, decoderInputs, decoderLayerName } from "./decoder.js";
import type { EncoderConfig } from "./encoder.js";

type Cache = Record<string, Tensor>;
const AFTER = "after ";

/** The keys and values that each decoder layer reads the text by, named as the inputs of `decodeNext`. */
export function memoryCache(p: Parameters, config: EncoderConfig, memory: Tensor): Cache {
  const cache: Cache = {};
  const record = (name: string, fresh: Tensor): Tensor => {
    cache[name] = fresh;
    return fresh;
  };
  decode(p, config, decoderInputs("unread"), { memory, memoryCache: record });
  return cache;
}

/** The hidden states of the newest tokens of `sequence`, and the cache of all of its tokens. */
export function decodeNext(p: Parameters, config: EncoderConfig, sequence: string): { hidden: Tensor; cache: Cache } {
  const cache: Cache = {};
  const hidden = decode(p, config, decoderInputs(sequence, "seen"), {
    memory: input("unread", ["batch", "tokens", config.width]),
    memoryCache: (name, { shape }) => input(name, shape),
    ownCache(name, fresh) {
      cache[AFTER + name] = concat([input(name, fresh.shape.with(2, "cached")), fresh], 2, "seen");
      return cache[AFTER + name];
    },
  });
  return { hidden, cache };
}

/** The cache of the first `kept` of the decoder's own tokens, from the last run of `decodeNext`. */
export function ownCacheFeeds(
  { decoderLayers = 0, heads, width }: EncoderConfig,
  kept: number,
  lastRun?: Feeds,
): Feeds {
  const names = Array.from({ length: decoderLayers }, (_, index) =>
    ["key", "value"].map((part) => `${decoderLayerName(index)}.${part}`),
  ).flat();
  const keep = (whole?: NdArray): NdArray => {
    const cache = floats([1, heads, kept, width / heads]);
    for (let head = 0; whole && head < heads; head++) {
      const start = (head * whole.data.length) / heads;
      cache.data.set(whole.data.subarray(start, start + cache.data.length / heads), (head * cache.data.length) / heads);
    }
    return cache;
  };
  return Object.fromEntries(names.map((name) => [name, keep(lastRun?.[AFTER + name])]));
}
