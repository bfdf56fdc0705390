import type { Schema } from "../document/schema.js";
import { decodeBio, type ScoredRange } from "../models/extractive/bio.js";
import { encodeWords, SPAN_KINDS, type SpanKind, tag, typesOf } from "../models/extractive/tagger.js";
import type { TaggerConfig } from "../models/extractive/tagger-config.js";
import { cutTaggerWindows, taggerFeeds } from "../models/extractive/windows.js";
import type { Passage } from "../models/passage.js";
import { exp } from "../tensor/operators.js";
import type { Runner } from "./runner.js";

/** Finds a passage's triggers and entity mentions. */
export async function findSpans(
  runner: Runner,
  passage: Passage,
  config: TaggerConfig,
  schema: Schema,
): Promise<Record<SpanKind, ScoredRange[]>> {
  const parts: Record<SpanKind, Float32Array[]> = { triggers: [], entities: [] };
  for (const window of cutTaggerWindows(passage, config.windowTokens)) {
    const probabilities = await runner.run("tagger", taggerFeeds([window]), (p, backbone) => {
      const words = encodeWords(p, backbone, false);
      return { triggers: exp(tag(p, schema, "triggers", words)), entities: exp(tag(p, schema, "entities", words)) };
    });
    for (const kind of SPAN_KINDS) parts[kind].push(probabilities[kind].data);
  }
  const decode = (kind: SpanKind, threshold: number): ScoredRange[] => {
    const types = typesOf(schema, kind).length;
    return types === 0 ? [] : decodeBio(joined(parts[kind]), types, threshold);
  };
  return { triggers: decode("triggers", config.threshold), entities: decode("entities", 0.5) };
}

function joined(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
