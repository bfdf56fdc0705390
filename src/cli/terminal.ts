import type { DownloadProgress } from "../backbones/hub.js";

/** One line of plain text: control characters in a user's text must not reach the terminal as commands. */
export function printable(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ");
}

const CLEAR_LINE = "\r\x1b[K";
let shownAt = -Infinity;

/** A line on standard error that stays. */
export function note(line: string): void {
  clearStatus();
  process.stderr.write(`${printable(line)}\n`);
}

export function clearStatus(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

/** A line on standard error that a terminal rewrites in place and a log gets now and then. */
export function status(line: string): void {
  const { isTTY, columns } = process.stderr;
  if (performance.now() - shownAt < (isTTY ? 200 : 30_000)) return;
  shownAt = performance.now();
  if (isTTY) process.stderr.write(CLEAR_LINE + line.slice(0, (columns || 80) - 1));
  else note(line);
}

export const showNote = (text: string): void => note(`Note: ${text}.`);

/** Such as 1:05:09 or 0:42. */
export function asClock(seconds: number): string {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (count: number): string => String(count).padStart(2, "0");
  return hours > 0 ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

export function showDownload({ file, receivedBytes, totalBytes }: DownloadProgress): void {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  if (receivedBytes === totalBytes) note(`Downloaded ${file} (${megabytes(totalBytes)} MB)`);
  else status(`Downloading ${file}: ${megabytes(receivedBytes)}${totalBytes ? ` of ${megabytes(totalBytes)}` : ""} MB`);
}
