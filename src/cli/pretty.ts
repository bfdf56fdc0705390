import { Chalk } from "chalk";
import wrapAnsi from "wrap-ansi";
import { groupBy, maxBy } from "../collections.js";
import type { Document, Event, Span } from "../document/document.js";
import { shortType } from "../document/schema.js";
import { splitSentences } from "../document/sentences.js";
import { splitWords, wordRange } from "../document/words.js";
import { printable } from "./terminal.js";

/** A long sentence is quoted only this many words to each side of its trigger. */
const QUOTED_WORDS = 40;

/** A document's events as a brief, core events first: each as its type, its participants and its sentence. */
export function pretty(document: Document, { colour, columns }: { colour: boolean; columns: number }): string {
  const { bold, cyan, dim, underline } = new Chalk({ level: colour ? 1 : 0 });
  const { text, events } = document;
  const words = splitWords(text);
  const sentences = splitSentences(text, words);

  function quotation(trigger: Span): string {
    const marked = wordRange(words, trigger);
    const around = wordRange(sentences, marked);
    const [opening, closing] = [sentences[around.start].start, sentences[around.end - 1].end];
    const first = Math.max(opening, marked.start - QUOTED_WORDS);
    const last = Math.min(closing, marked.end + QUOTED_WORDS);
    const before = (first > opening ? "… " : "") + printable(text.slice(words[first].start, trigger.start));
    const after = printable(text.slice(trigger.end, words[last - 1].end)) + (last < closing ? " …" : "");
    const line = dim(before) + (colour ? bold(printable(trigger.text)) : `[${printable(trigger.text)}]`) + dim(after);
    return wrapAnsi(line, Math.max(20, columns - 4), { hard: true }).replace(/^/gm, `  ${dim("|")} `);
  }

  function describe(event: Event): string {
    const roles = groupBy(event.arguments, ({ role }) => role);
    const width = Math.max(...[...roles.keys()].map(({ length }) => length));
    const participants = [...roles].map(
      ([role, given]) =>
        `  ${cyan(printable(role).padEnd(width))}  ${given.map(({ text }) => printable(text)).join("; ")}`,
    );
    const triggers = [...new Set(event.mentions.map(({ trigger }) => printable(trigger.text).toLowerCase()))];
    const title = `${bold(printable(shortType(event.type)))} (${triggers.join(", ")})`;
    // The mention that says the most about the event.
    const { trigger } = maxBy(event.mentions, (mention) => mention.arguments.length);
    return [title, ...participants, quotation(trigger)].join("\n");
  }

  const count = events.length === 1 ? "1 event" : `${events.length || "no"} events`;
  const sections = [...groupBy(events, ({ core }) => core)].flatMap(([core, members]) => [
    ...(core === undefined ? [] : [underline(core ? "CORE" : "ALSO")]),
    ...members.map(describe),
  ]);
  return `${[`${bold(printable(document.id))}: ${count}`, ...sections].join("\n\n")}\n\n`;
}
