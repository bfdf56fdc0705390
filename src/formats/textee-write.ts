import type { Document, Span } from "../document/document.js";
import { splitWords, wordRange } from "../document/words.js";
import { toStandoff } from "./standoff.js";

/** One TextEE window that holds the whole document. Tokens are our words, cut again where a span ends inside one. */
export function toTextEe(document: Document): object {
  const { id, text } = document;
  const { regions, events } = toStandoff(document);
  const spans = [...[...regions, ...events].map(({ span }) => span), ...events.flatMap(({ time }) => time ?? [])];
  const cuts = new Set(spans.flatMap(({ start, end }) => [start, end]));
  const tokens = splitWords(text).flatMap(({ start, end }) => {
    const inner = Array.from({ length: end - start - 1 }, (_, step) => start + step + 1).filter((offset) =>
      cuts.has(offset),
    );
    return [start, ...inner].map((from, index) => ({ start: from, end: inner[index] ?? end }));
  });
  const place = (span: Span): object => ({ text: span.text, ...wordRange(tokens, span) });
  const placed = new Map([...regions, ...events].map((region) => [region.id, place(region.span)]));
  return {
    doc_id: id,
    wnd_id: id,
    text,
    tokens: tokens.map(({ start, end }) => text.slice(start, end)),
    entity_mentions: regions.map((region) => ({
      id: `${id}-${region.id}`,
      entity_type: region.type,
      ...placed.get(region.id),
    })),
    event_mentions: events.map((event) => ({
      id: `${id}-${event.id}`,
      event_type: event.type,
      trigger: placed.get(event.id),
      // TextEE has no place for these two. As an argument, the time would be learned and scored as a role.
      ...(event.modality && { modality: event.modality }),
      ...(event.time && { time: place(event.time) }),
      arguments: event.arguments.map(({ role, target }) => ({
        entity_id: `${id}-${target}`,
        role,
        ...placed.get(target),
      })),
    })),
    lang: "en",
  };
}
