// Turns a file into text a piece at a time, so that one of any size can be read.
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../errors.js";
import { decodeText, fileError } from "../files.js";
import { inMegabytes, LIMITS } from "../limits.js";
import { checkIsText } from "./contents.js";

type Chunks = AsyncGenerator<Buffer>;

/** Takes items until `enough` holds, and gives them, with a generator that starts from the first again. */
export async function lookAhead<T>(
  items: AsyncGenerator<T>,
  enough: (seen: T[]) => boolean,
): Promise<[seen: T[], all: AsyncGenerator<T>]> {
  const seen: T[] = [];
  do {
    const { done, value } = await items.next();
    if (done) break;
    seen.push(value);
  } while (!enough(seen));
  async function* all(): AsyncGenerator<T> {
    try {
      yield* seen;
      yield* items;
    } finally {
      await items.return(undefined);
    }
  }
  return [seen, all()];
}

async function opening(chunks: Chunks): Promise<[Buffer, Chunks]> {
  const [seen, all] = await lookAhead(chunks, (some) => Buffer.concat(some).length >= 2);
  return [Buffer.concat(seen), all];
}

async function* bytesOf(path: string, onBytes?: (count: number) => void): Chunks {
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      onBytes?.(chunk.length);
      yield chunk;
    }
  } catch (error) {
    throw fileError(error);
  }
}

async function* unpacked(source: Chunks): Chunks {
  const [first, chunks] = await opening(source);
  if (first[0] !== 0x1f || first[1] !== 0x8b) return yield* chunks;
  const { unpackedBytes, unpackedRatio } = LIMITS;
  const gunzip = createGunzip({ chunkSize: 1 << 16 });
  let size = 0;
  try {
    for await (const chunk of pipeline(Readable.from(chunks), gunzip, () => {})) {
      size += chunk.length;
      if (size > unpackedBytes + unpackedRatio * gunzip.bytesWritten) {
        throw new InputError(
          `it unpacks to over ${inMegabytes(unpackedBytes)} plus ${unpackedRatio} times its size. If that is right, unpack it first.`,
        );
      }
      yield chunk;
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot unpack it (${(error as Error).message}). Get a fresh copy.`);
  }
}

/** In UTF-16 a line end's byte also occurs within letters, so it becomes UTF-8 before it is cut. */
async function* narrowed(source: Chunks): Chunks {
  const [first, chunks] = await opening(source);
  const encoding = getBOMEncoding(first);
  if (!encoding?.startsWith("utf-16")) {
    checkIsText(first);
    return yield* chunks;
  }
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** The text of a file, or of standard input for "-", in pieces that end where a line does. */
export async function* textPieces(path: string, onBytes?: (count: number) => void): AsyncGenerator<string> {
  let open: Buffer[] = [];
  let openBytes = 0;
  for await (const chunk of narrowed(unpacked(bytesOf(path, onBytes)))) {
    // A carriage return at the very end may be half of a line end.
    const end = 1 + Math.max(chunk.lastIndexOf("\n"), chunk.subarray(0, -1).lastIndexOf("\r"));
    if (end > 0) {
      yield decodeText(Buffer.concat([...open, chunk.subarray(0, end)]));
      [open, openBytes] = [[], 0];
    }
    open.push(chunk.subarray(end));
    openBytes += chunk.length - end;
    if (openBytes > LIMITS.lineBytes) {
      throw new InputError(`a line is over ${inMegabytes(LIMITS.lineBytes)}. Write one document a line, as JSONL.`);
    }
  }
  if (openBytes > 0) yield decodeText(Buffer.concat(open));
}

/** All of the pieces as one text. `check` sees its length grow, and may refuse it before it is whole. */
export async function wholeText(
  pieces: AsyncIterable<string>,
  check?: (sofar: { length: number }) => void,
): Promise<string> {
  const parts: string[] = [];
  let length = 0;
  for await (const piece of pieces) {
    length += piece.length;
    check?.({ length });
    if (length > LIMITS.wholeFileCharacters) {
      throw new InputError(`it is over ${inMegabytes(LIMITS.wholeFileCharacters)}. Split it, or write it as JSONL.`);
    }
    parts.push(piece);
  }
  return parts.join("");
}
