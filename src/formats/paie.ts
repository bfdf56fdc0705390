import type { EventType } from "../document/schema.js";
import { InputError } from "../errors.js";
import { LINE_END } from "./source.js";

/** PAIE names a role once for each slot. Ours names it once, in braces, and takes slot counts from the data. */
function templateOf(prompt: string, roles: readonly string[]): string {
  const anyRole = roles
    .toSorted((a, b) => b.length - a.length)
    .map(RegExp.escape)
    .join("|");
  const text = prompt
    .replace(/^\s*prompt start,|,\s*end\s*$|[{}]/g, "")
    .replace(/\(\s*and [^()]*\)/g, "")
    .replace(/\s+/g, " ")
    .trim();
  if (roles.length === 0) return text;
  const unnamed = new Set(roles);
  const named = text.replace(new RegExp(`(?<!\\w)(?:${anyRole})(?!\\w)`, "g"), (role) =>
    unnamed.delete(role) ? `{${role}}` : role,
  );
  return [named, ...[...unnamed].map((role) => `{${role}}`)].join(", ");
}

/** Gives `types` the templates of PAIE's prompt file, whose lines are "Type:prompt". `unmatched` types keep theirs. */
export function withPaieTemplates(
  types: readonly EventType[],
  file: string,
): { eventTypes: EventType[]; unmatched: string[] } {
  // A spreadsheet that saved the file has put quotes around its lines or cells.
  const lines = file.split(LINE_END).map((line) => line.replaceAll('"', "").trim());
  const unmatched: string[] = [];
  const eventTypes = types.map((type) => {
    const opening = new RegExp(`^${RegExp.escape(type.name)}\\s*[:,;\\t]`, "i");
    const line = lines.find((candidate) => opening.test(candidate));
    if (line === undefined) unmatched.push(type.name);
    return line === undefined ? type : { ...type, template: templateOf(line.replace(opening, ""), type.roles) };
  });
  if (unmatched.length === types.length) {
    throw new InputError(
      `no line begins with one of the data's event types. Write lines such as "${types[0]?.name}:prompt".`,
    );
  }
  return { eventTypes, unmatched };
}
