import type { Schema } from "../document/schema.js";
import { indicesOf, type Range } from "../document/words.js";
import { decodeSpans, encodeWords, SPAN_KINDS, type Tagged, tag } from "../models/extractive/tagger.js";
import type { TaggerConfig } from "../models/extractive/tagger-config.js";
import { TRAIT_LABELS, tagTraits, traitsOf } from "../models/extractive/traits.js";
import { cutBlocks, cutTaggerWindows, taggerFeeds } from "../models/extractive/windows.js";
import type { Passage } from "../models/passage.js";
import { type Floats, joined } from "../tensor/array.js";
import { exp } from "../tensor/operators.js";
import type { Runner } from "./runner.js";

/** Windows are decoded a stretch at a time, so that a long document's word vectors are never all held at once. */
const WINDOWS_AT_ONCE = 32;

/** Finds a passage's triggers and entity mentions. Word vectors are kept for them and for the `wanted` ranges. */
export async function findSpans(
  runner: Runner,
  passage: Passage,
  config: TaggerConfig,
  schema: Schema,
  wanted: readonly Range[],
): Promise<Tagged> {
  const tagged: Tagged = { triggers: [], entities: [], vectors: new Map(), traits: {} };
  const kept = new Set(wanted.flatMap(indicesOf));
  for (const block of cutBlocks(passage, WINDOWS_AT_ONCE * config.windowTokens)) {
    const outputs: Record<string, Floats>[] = [];
    for (const window of cutTaggerWindows(passage, config, config.windowTokens, block)) {
      const output = await runner.run("tagger", taggerFeeds([window]), (p, backbone) => {
        const vectors = encodeWords(p, backbone, false);
        const tags = Object.entries({ ...tag(p, schema, vectors), ...tagTraits(p, config, vectors) });
        return {
          vectors,
          ...Object.fromEntries(tags.map(([name, logProbabilities]) => [name, exp(logProbabilities)])),
        };
      });
      outputs.push(output);
    }
    const ofBlock = (part: string): Float32Array => joined(outputs.map((output) => output[part].data));
    const [triggers, entities, vectors] = [...SPAN_KINDS, "vectors"].map(ofBlock);
    for (const trait of traitsOf(config)) {
      tagged.traits[trait] ??= new Float32Array(passage.words.length * TRAIT_LABELS[trait]);
      tagged.traits[trait].set(ofBlock(trait), block.start * TRAIT_LABELS[trait]);
    }
    const spans = decodeSpans({ triggers, entities }, schema, config, passage, block.start);
    for (const kind of SPAN_KINDS) {
      tagged[kind].push(...spans[kind]);
      for (const word of spans[kind].flatMap(indicesOf)) kept.add(word);
    }
    const width = vectors.length / (block.end - block.start);
    for (const [row, word] of indicesOf(block).entries()) {
      if (kept.has(word)) tagged.vectors.set(word, vectors.slice(row * width, (row + 1) * width));
    }
  }
  return tagged;
}
