import { maxBy, sumBy } from "../collections.js";
import { quote } from "../errors.js";
import { type Document, type Layer, mentionsOf, type Span, statementsOf, withLayers } from "./document.js";
import { proseWords, splitWords, wordRange } from "./words.js";

/** A type with fewer examples than this is seldom learned. */
export const RARE = 10;
const SHINGLE_WORDS = 6;
const LEAK_SHARE = 0.5;

export interface Summary {
  documents: number;
  words: number;
  /** For each layer, the number of documents that label it. */
  layers: Partial<Record<Layer, number>>;
  /** Mentions of each type, commonest first. A role is counted as "Type: Role". */
  eventTypes: Record<string, number>;
  roles: Record<string, number>;
  entityTypes: Record<string, number>;
}

function tally(names: readonly string[]): Record<string, number> {
  const counts = [...Map.groupBy(names, (name) => name)].map(([name, { length }]) => [name, length] as const);
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1]));
}

export function summarise(documents: readonly Document[]): Summary {
  const mentions = documents.flatMap(statementsOf);
  const entities = documents.flatMap((document) => document.entities);
  return {
    documents: documents.length,
    words: sumBy(documents, ({ text }) => splitWords(text).length),
    layers: tally(withLayers(documents).flatMap(({ annotated }) => annotated)),
    eventTypes: tally(mentions.map(({ type }) => type)),
    roles: tally(mentions.flatMap((mention) => mention.arguments.map(({ role }) => `${mention.type}: ${role}`))),
    entityTypes: tally(entities.flatMap((entity) => entity.mentions.flatMap(({ type = entity.type }) => type ?? []))),
  };
}

/** Spans that do not begin and end with a word. Models give whole words, so these can never be matched exactly. */
export function unevenSpans(document: Document): string[] {
  const words = proseWords(document.text);
  const spans: Span[] = [
    ...document.entities.flatMap(({ mentions }) => mentions),
    ...mentionsOf(document).map(({ trigger }) => trigger),
    ...statementsOf(document).flatMap((statement) => statement.arguments),
  ];
  const faults = spans.flatMap((span) => {
    const { start, end } = wordRange(words, span);
    const [from, to] = [words[start]?.start, words[end - 1]?.end];
    if (from === span.start && to === span.end) return [];
    return `${quote(span.text)} at ${span.start}-${span.end} is learned as the whole words ${quote(document.text.slice(from, to))}`;
  });
  return [...new Set(faults)];
}

function shingles({ text }: Document): Set<string> {
  const words = splitWords(text.toLowerCase()).flatMap((word) => (/[\p{L}\p{N}]/u.test(word.text) ? word.text : []));
  const count = words.length === 0 ? 0 : Math.max(1, words.length - SHINGLE_WORDS + 1);
  return new Set(Array.from({ length: count }, (_, start) => words.slice(start, start + SHINGLE_WORDS).join(" ")));
}

/** The documents of `later` whose text is mostly that of one in `earlier`, by index, with the share that is. */
export function findLeaks(
  earlier: readonly Document[],
  later: readonly Document[],
): { earlier: number; later: number; share: number }[] {
  const sources = new Map<string, number[]>();
  for (const [index, document] of earlier.entries()) {
    for (const shingle of shingles(document)) {
      const known = sources.get(shingle) ?? [];
      // Boilerplate that many documents share would otherwise make this quadratic.
      if (known.length < 20) sources.set(shingle, [...known, index]);
    }
  }
  return later.flatMap((document, index) => {
    const own = shingles(document);
    const hits = [
      ...Map.groupBy(
        [...own].flatMap((shingle) => sources.get(shingle) ?? []),
        (source) => source,
      ).values(),
    ];
    const best = maxBy([[], ...hits], ({ length }) => length);
    return best.length / own.size >= LEAK_SHARE
      ? { earlier: best[0], later: index, share: best.length / own.size }
      : [];
  });
}
