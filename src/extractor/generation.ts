import { decodeNext, memoryCache, ownCacheFeeds } from "../backbones/cached-decoder.js";
import { decoderFeeds } from "../backbones/decoder.js";
import { encode } from "../backbones/encoder.js";
import { tokenInputs } from "../backbones/token-batch.js";
import type { Event } from "../document/document.js";
import { roundScore } from "../models/calibration.js";
import { cutBlocks } from "../models/extractive/windows.js";
import { decide, mergeRepeats } from "../models/generative/decode.js";
import {
  type GenerativeSetup,
  OUTPUT,
  optionKeys,
  outputTokens,
  partFeeds,
  scoreOptions,
} from "../models/generative/generative.js";
import { leadOf, partOver } from "../models/generative/parts.js";
import { allOptions, type Decision, Writer, type WrittenEvent } from "../models/generative/writer.js";
import type { Passage, Pieces } from "../models/passage.js";
import type { Floats } from "../tensor/array.js";
import { input } from "../tensor/tensor.js";
import type { Runner } from "./runner.js";

/** A run of the decoder costs much the same for one token or ten, so it reads on past this many guessed choices. */
const GUESSED_CHOICES = 3;

/** The decoder runs only where there is a choice of tokens, and the last run did not guess its way there. */
async function writePart(runner: Runner, writer: Writer, setup: GenerativeSetup): Promise<WrittenEvent[]> {
  const { backbone, config, templates } = setup;
  const encoded = await runner.run("encoder", partFeeds([writer]), (p) => {
    const memory = encode(p, backbone, tokenInputs(false));
    return { ...memoryCache(p, backbone, memory), keys: optionKeys(p, backbone, templates, memory) };
  });

  const made: Decision[] = [];
  let last: { read: number[]; cached: number; results: Record<string, Floats> } | undefined;
  async function nextLogits(): Promise<Float32Array> {
    const { written, optionIds } = writer;
    const cached = written.findIndex((id, row) => id !== last?.read[row]);
    if (!last || cached >= 0) {
      const read = writer.guess(config.maxEvents, made, GUESSED_CHOICES);
      const tokens = outputTokens(read, cached);
      const feeds = {
        ...{ ...encoded, ...ownCacheFeeds(backbone, cached, last?.results), ...decoderFeeds([tokens], OUTPUT) },
        choiceRows: { shape: [1, tokens.length], data: Int32Array.from(tokens.keys()) },
      };
      const results = await runner.run("decoder", feeds, (p) => {
        const { hidden, cache } = decodeNext(p, backbone, OUTPUT);
        const keys = input("keys", ["batch", "options", encoded.keys.shape[2]]);
        return { ...cache, logits: scoreOptions(p, backbone, hidden, keys) };
      });
      last = { read, cached, results };
    }
    return last.results.logits.data.subarray((written.length - 1 - last.cached) * optionIds.length);
  }

  const writing = writer.events(config.maxEvents);
  let step = writing.next();
  while (!step.done) {
    const options = allOptions(step.value);
    const isForced = new Set(options.map((option) => writer.optionIds[option])).size === 1;
    const decision = isForced
      ? { option: options[0], probability: 1 }
      : decide(step.value, await nextLogits(), writer.optionIds, config.threshold);
    made.push(decision);
    step = writing.next(decision);
  }
  return step.value;
}

/** A passage's core events, by salience. Every part of it is read. */
export async function generateEvents(
  runner: Runner,
  passage: Passage,
  setup: GenerativeSetup,
  minScore: number,
): Promise<Event[]> {
  const { backbone, config, templates } = setup;
  const written: WrittenEvent[] = [];
  let lead: Pieces[] | undefined;
  for (const words of cutBlocks(passage, config.partTokens)) {
    const part = partOver(passage, words, lead);
    const least = lead ? config.laterThreshold : config.eventThreshold;
    const writer = new Writer(templates, part, config, backbone.maxTokens);
    const events = (await writePart(runner, writer, setup)).filter(({ score }) => score >= least);
    if (events.length > 0) lead = leadOf(part, config);
    written.push(...events);
  }
  const isLikely = ({ score }: { score: number }): boolean => roundScore(score) >= minScore;
  return mergeRepeats(written, passage)
    .filter(isLikely)
    .sort((a, b) => b.score - a.score)
    .map((event, index) => ({
      id: `v${index + 1}`,
      type: event.type,
      core: true,
      salience: roundScore(event.score),
      ...(event.modality && { modality: event.modality }),
      arguments: event.arguments
        .filter(isLikely)
        .map(({ role, score, ...range }) => ({ role, ...passage.spanOf(range), score: roundScore(score) })),
      mentions: [],
    }));
}
