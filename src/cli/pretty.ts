import { Chalk } from "chalk";
import wrapAnsi from "wrap-ansi";
import type { Document, Event, Span } from "../document/document.js";
import { splitSentences } from "../document/sentences.js";
import { splitWords, wordRange } from "../document/words.js";
import { printable } from "./terminal.js";

/** A long sentence is quoted only this many words to each side of its trigger. */
const QUOTED_WORDS = 40;

/** A document's events for a person to read: each as its type, its participants and its sentence. */
export function pretty(document: Document, { colour, columns }: { colour: boolean; columns: number }): string {
  const { bold, cyan, dim } = new Chalk({ level: colour ? 1 : 0 });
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

  function describe({ type, arguments: given, mentions: [mention] }: Event): string {
    const roles = [...new Set(given.map(({ role }) => role))];
    const width = Math.max(...roles.map(({ length }) => length));
    const participants = roles.map((role) => {
      const names = given.filter((argument) => argument.role === role).map((argument) => printable(argument.text));
      return `  ${cyan(printable(role).padEnd(width))}  ${names.join("; ")}`;
    });
    const title = `${bold(printable(type.replace(/\.Unspecified$/, "")))}: ${printable(mention.trigger.text)}`;
    return [title, ...participants, quotation(mention.trigger)].join("\n");
  }

  const count = events.length === 1 ? "1 event" : `${events.length || "no"} events`;
  return `${[`${bold(printable(document.id))}: ${count}`, ...events.map(describe)].join("\n\n")}\n\n`;
}
