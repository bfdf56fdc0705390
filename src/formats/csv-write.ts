import { stringify } from "csv-stringify/sync";
import type { Document } from "../document/document.js";
import { quoter } from "../document/quoting.js";

const COLUMNS = [
  ...["document", "event", "type", "core", "salience", "trigger", "trigger_start", "trigger_end", "mentions"],
  ...["role", "argument", "start", "end", "entity", "entity_type", "score", "sentence"],
];

/** One row for each argument of each event; an event with none gets one row. The documents' `meta` follows. */
export function toCsv(documents: readonly Document[]): string {
  const metaFields = [...new Set(documents.flatMap(({ meta = {} }) => Object.keys(meta)))];
  const rows = documents.flatMap(({ id, text, meta = {}, entities, events }) => {
    const entityTypes = new Map(entities.map((entity) => [entity.id, entity.type]));
    const quote = quoter(text);
    return events.flatMap((event) => {
      const trigger = event.mentions.at(0)?.trigger;
      const about = [id, event.id, event.type, event.core?.toString(), event.salience];
      const mentioned = [trigger?.text, trigger?.start, trigger?.end, event.mentions.length];
      const sentence = trigger && quote(trigger).join("").replace(/\s+/g, " ");
      return (event.arguments.length > 0 ? event.arguments : [undefined]).map((given) => [
        ...[...about, ...mentioned, given?.role, given?.text, given?.start, given?.end],
        ...[given?.entity, entityTypes.get(given?.entity ?? ""), given?.score, sentence],
        ...metaFields.map((field) => meta[field]),
      ]);
    });
  });
  const header = [...COLUMNS, ...metaFields.map((field) => (COLUMNS.includes(field) ? `meta.${field}` : field))];
  // A spreadsheet would run a cell that begins with "=" and the like.
  return stringify([header, ...rows], { escape_formulas: true, cast: { boolean: String } });
}
