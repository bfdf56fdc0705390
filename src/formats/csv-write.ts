import { stringify } from "csv-stringify/sync";
import type { Document } from "../document/document.js";
import { quoter } from "../document/quoting.js";

const COLUMNS = [
  ...["document", "event", "type", "modality", "time", "core", "salience"],
  ...["trigger", "trigger_start", "trigger_end", "mentions"],
  ...["role", "argument", "phrase", "start", "end", "entity", "entity_type", "score", "sentence"],
];

// A spreadsheet would run a cell that begins with "=" and the like.
const asCsv = (rows: unknown[][]): string => stringify(rows, { escape_formulas: true, cast: { boolean: String } });

/** Writes a table a document at a time. It must `survey` them all first, since their `meta` fields become columns. */
export class CsvWriter {
  private readonly metaFields = new Set<string>();
  private eventless = 0;

  survey({ meta = {}, events }: Document): void {
    for (const field of Object.keys(meta)) this.metaFields.add(field);
    if (events.length === 0) this.eventless++;
  }

  get losses(): string[] {
    const always = [
      "the full text",
      "entity mentions",
      "all but each event's first trigger",
      "triggers' scores and attributes",
    ];
    return this.eventless > 0 ? [...always, `documents with no events (${this.eventless})`] : always;
  }

  header(): string {
    return asCsv([
      [...COLUMNS, ...[...this.metaFields].map((field) => (COLUMNS.includes(field) ? `meta.${field}` : field))],
    ]);
  }

  /** One row for each argument of each event; an event with none gets one row. */
  rows({ id, text, meta = {}, entities, events }: Document): string {
    const entityTypes = new Map(entities.map((entity) => [entity.id, entity.type]));
    const quote = quoter(text);
    const rows = events.flatMap((event) => {
      const trigger = event.mentions.at(0)?.trigger;
      const about = [
        id,
        event.id,
        event.type,
        event.modality,
        event.time?.text,
        event.core?.toString(),
        event.salience,
      ];
      const mentioned = [trigger?.text, trigger?.start, trigger?.end, event.mentions.length];
      const anchor = trigger ?? event.arguments.at(0);
      const sentence = anchor && quote(anchor).join("").replace(/\s+/g, " ");
      return (event.arguments.length > 0 ? event.arguments : [undefined]).map((given) => [
        ...[...about, ...mentioned, given?.role, given?.text, given?.phrase?.text, given?.start, given?.end],
        ...[given?.entity, entityTypes.get(given?.entity ?? ""), given?.score, sentence],
        ...[...this.metaFields].map((field) => meta[field]),
      ]);
    });
    return asCsv(rows);
  }
}
