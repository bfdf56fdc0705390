import { asClock, clearStatus, note, status } from "./terminal.js";

/** A run that ends sooner than this says nothing. */
const QUIET_SECONDS = 3;

/** Counts a run's documents, and shows its speed and the time left. */
export class Progress {
  done = 0;
  failed = 0;
  private recalled = 0;
  private readonly read = { bytes: 0, characters: 0 };
  private readonly characters = { done: 0, recalled: 0 };
  private startedAt = performance.now();

  /** `totalBytes` is NaN where the input's size is unknown, as that of a pipe is. */
  constructor(private readonly totalBytes: number) {}

  readonly onBytes = (count: number): void => {
    this.read.bytes += count;
  };

  onRead(characters: number): void {
    this.read.characters += characters;
  }

  /** An earlier run did this document, so it does not count towards the speed. */
  onRecalled(characters: number): void {
    this.done++;
    this.recalled++;
    this.characters.recalled += characters;
    this.startedAt = performance.now();
  }

  onDone(characters: number): void {
    this.done++;
    this.characters.done += characters;
    if (this.seconds < QUIET_SECONDS) return;
    // The bytes still unread are taken to hold as much text as those that were read.
    const total = (this.read.characters * this.totalBytes) / this.read.bytes;
    const left = Math.max(0, total - this.characters.done - this.characters.recalled);
    const ahead = `${Math.floor(100 * (1 - left / total))}% | ${asClock((this.seconds * left) / this.characters.done)} left`;
    status(`${this.done} done | ${this.speed}${Number.isFinite(total) ? ` | ${ahead}` : ""}`);
  }

  onFailed(message: string): void {
    this.failed++;
    note(`docevents: ${message}`);
  }

  finish(): void {
    clearStatus();
    const earlier = this.recalled > 0 ? `, ${this.recalled} of them by the run that was stopped` : "";
    const failures = this.failed > 0 ? ` ${this.failed} failed, and have no result: see above.` : "";
    if (this.done > 0 && (earlier || failures || this.seconds >= QUIET_SECONDS)) {
      note(`Documents done: ${this.done}${earlier}. ${asClock(this.seconds)} at ${this.speed}.${failures}`);
    }
  }

  private get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  private get speed(): string {
    return `${((this.done - this.recalled) / this.seconds).toFixed(1)} documents/s`;
  }
}
