// A run's results so far, kept so that the same command can go on from where it stopped.
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  truncateSync,
  utimes,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Document } from "../document/document.js";
import { InputError } from "../errors.js";
import { textPieces } from "../formats/pieces.js";
import { jsonLine } from "../formats/source.js";
import { modeOf } from "./destination.js";

/** What became of one input: where its result ends in the results' file, or why it has none. */
export interface Entry {
  key: string;
  end: number;
  error?: string;
}

const HEADING = "docevents journal 1\n";
/** A run touches its journal several times within this. */
const SILENCE_MS = 2000;

/** Each line with its line end, by which one that was cut short is known. */
async function* linesOf(path: string): AsyncGenerator<string> {
  for await (const piece of textPieces(path)) yield* piece.split(/(?<=\n)/);
}

/** Whether another run is still at work. A process id would not tell: a killed process may linger, or be on another machine. */
async function isBeingWritten(path: string): Promise<boolean> {
  const touchedAt = statSync(path).mtimeMs;
  await setTimeout(Math.min(SILENCE_MS, touchedAt + SILENCE_MS - Date.now()));
  return !existsSync(path) || statSync(path).mtimeMs !== touchedAt;
}

/**
 * Two files: the results as JSONL, and a journal with an entry for each input. An entry is written after its result,
 * so whatever stops the run, the whole entries name whole results.
 */
export class Spool {
  readonly resultsPath: string;
  private readonly journalPath: string;
  private earlier?: AsyncGenerator<string>;
  private files?: { results: number; journal: number };
  private readonly sizes = { results: 0, journal: HEADING.length };

  private constructor(private readonly target: string) {
    this.resultsPath = `${target}.partial`;
    this.journalPath = `${target}.journal`;
  }

  /** The spool beside `target`, taken over from an earlier run if there was one. */
  static async claim(target: string): Promise<Spool> {
    const spool = new Spool(target);
    await spool.takeOver();
    return spool;
  }

  private async takeOver(): Promise<void> {
    if (existsSync(this.journalPath) && statSync(this.journalPath).size > 0) {
      if (await isBeingWritten(this.journalPath)) throw this.contested();
      this.earlier = linesOf(this.journalPath);
      if ((await this.earlier.next()).value !== HEADING) {
        throw new InputError(`${this.journalPath} is in the way. Move it, or choose another --out.`);
      }
    } else if (existsSync(this.resultsPath)) {
      throw new InputError(`${this.resultsPath} is in the way. Move it, or choose another --out.`);
    }
    mkdirSync(dirname(this.journalPath), { recursive: true });
    writeFileSync(this.journalPath, HEADING, { flag: this.earlier ? "r+" : "w" });
    writeFileSync(this.resultsPath, "", { flag: "a", mode: modeOf(this.target) });
    setInterval(() => utimes(this.journalPath, new Date(), new Date(), () => {}), SILENCE_MS / 5).unref();
  }

  /** The earlier run's entry for the next input, for as long as that run had the same inputs. */
  async recall(key: string): Promise<Entry | undefined> {
    const line: string | undefined = (await this.earlier?.next())?.value;
    const entry: Entry | undefined =
      line?.startsWith(`{"key":"${key}"`) && line.endsWith("}\n") ? JSON.parse(line) : undefined;
    if (line && entry && entry.end <= statSync(this.resultsPath).size) {
      this.sizes.results = entry.end;
      this.sizes.journal += Buffer.byteLength(line);
      return entry;
    }
    await this.earlier?.return(undefined);
    this.earlier = undefined;
    return undefined;
  }

  add(key: string, line: string, error?: string): void {
    const { results, journal } = this.open();
    writeFileSync(results, line);
    this.sizes.results += Buffer.byteLength(line);
    writeFileSync(journal, jsonLine({ key, error, end: this.sizes.results }));
  }

  /** Ends the results' file, and makes sure that it is on the disk. */
  seal(): void {
    const { results, journal } = this.open();
    if (fstatSync(results).size !== this.sizes.results) throw this.contested();
    fsyncSync(results);
    for (const file of [results, journal]) closeSync(file);
  }

  async *documents(): AsyncGenerator<Document> {
    for await (const line of linesOf(this.resultsPath)) yield JSON.parse(line);
  }

  /** Whether a later run would find anything to go on from. */
  get hasWork(): boolean {
    return existsSync(this.resultsPath) && statSync(this.resultsPath).size > 0;
  }

  remove(): void {
    for (const path of [this.resultsPath, this.journalPath]) rmSync(path, { force: true });
  }

  private contested(): InputError {
    return new InputError(`another run is writing ${this.resultsPath}. Wait for it, or choose another --out.`);
  }

  /** Cuts off whatever was not recalled, and opens both files to append. */
  private open(): { results: number; journal: number } {
    if (this.files) return this.files;
    truncateSync(this.journalPath, this.sizes.journal);
    truncateSync(this.resultsPath, this.sizes.results);
    this.files = { results: openSync(this.resultsPath, "a"), journal: openSync(this.journalPath, "a") };
    return this.files;
  }
}
