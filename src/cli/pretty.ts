import { Chalk } from "chalk";
import wrapAnsi from "wrap-ansi";
import { maxBy } from "../collections.js";
import type { Argument, Document, Event, Span } from "../document/document.js";
import { quoter } from "../document/quoting.js";
import { shortType } from "../document/type-names.js";
import { caveatOf } from "../viewer/client/caveats.js";
import { printable } from "./terminal.js";

/** A document's events as a brief, core events first: each as its type, its participants and its sentence. */
export function pretty(document: Document, { colour, columns }: { colour: boolean; columns: number }): string {
  const { bold, cyan, dim, underline, yellow } = new Chalk({ level: colour ? 1 : 0 });
  const { text, events } = document;
  const quote = quoter(text);

  function quotation(trigger: Span): string {
    const [before, marked, after] = quote(trigger).map(printable);
    const line = dim(before) + (colour ? bold(marked) : `[${marked}]`) + dim(after);
    return wrapAnsi(line, Math.max(20, columns - 4), { hard: true }).replace(/^/gm, `  ${dim("|")} `);
  }

  function describe(event: Event): string {
    const when = event.time ? [{ ...event.time, role: "When" }] : [];
    const roles = Map.groupBy<string, Argument>([...event.arguments, ...when], ({ role }) => role);
    const width = Math.max(...[...roles.keys()].map(({ length }) => length));
    const participants = [...roles].map(
      ([role, given]) =>
        `  ${cyan(printable(role).padEnd(width))}  ${given.map(({ text, phrase }) => printable(phrase?.text ?? text)).join("; ")}`,
    );
    const triggers = [...new Set(event.mentions.map(({ trigger }) => printable(trigger.text).toLowerCase()))];
    const caveat = caveatOf(event.modality)?.toUpperCase();
    const heading = (caveat ? `${yellow(`${caveat}:`)} ` : "") + bold(printable(shortType(event.type)));
    // An event with no trigger is quoted at its first argument.
    if (event.mentions.length === 0)
      return [heading, ...participants, ...event.arguments.slice(0, 1).map(quotation)].join("\n");
    const title = `${heading} (${triggers.join(", ")})`;
    // The mention that says the most about the event.
    const { trigger } = maxBy(event.mentions, (mention) => mention.arguments.length);
    return [title, ...participants, quotation(trigger)].join("\n");
  }

  const count = events.length === 1 ? "1 event" : `${events.length || "no"} events`;
  const coreFirst = events.toSorted((a, b) => Number(b.core ?? false) - Number(a.core ?? false));
  const isFlagged = events.some(({ core }) => core !== undefined);
  const sections = [...Map.groupBy(coreFirst, ({ core }) => (core ? "CORE" : "ALSO"))].flatMap(([heading, members]) => [
    ...(isFlagged ? [underline(heading)] : []),
    ...members.map(describe),
  ]);
  return `${[`${bold(printable(document.id))}: ${count}`, ...sections].join("\n\n")}\n\n`;
}
