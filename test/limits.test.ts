import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { loadExtractor, readDocuments, streamDocuments } from "../src/index.js";
import { LIMITS } from "../src/limits.js";
import { jsonl, scratchFolder } from "./helpers.js";

const scratch = scratchFolder();
const longest = "word ".repeat(LIMITS.documentCharacters / 5);
const repeated = (bytes, times) => Buffer.concat(Array(times).fill(bytes));

test("a document of five million characters is read, and one more is refused", async () => {
  expect((await readDocuments(scratch("longest.txt", longest)))[0].text).toHaveLength(5_000_000);
  await expect((await loadExtractor()).extract(`${longest}!`)).rejects.toThrow("over 5,000,000 characters");
});

test.each([
  ["long.txt", () => `${longest}!`, "long.txt: the text has over"],
  ["long.csv", () => `id,text\n1,a\n2,${longest}!`, "long.csv:3: the text has over"],
  [
    "deep.jsonl",
    () => `{"text":"a"}\n{"text":"b","x":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
    "deep.jsonl:2: it is nested",
  ],
  ["deep.html", () => `<html><body>${"<div>".repeat(5000)}Text`, "deep.html: it is nested"],
  ["line.jsonl.gz", () => repeated(gzipSync("x".repeat(1e6)), 202), "line.jsonl.gz: a line is over 200 MB"],
  [
    "bomb.jsonl.gz",
    () => repeated(gzipSync(`{"text":"${"x".repeat(1e6)}"}\n`), 300),
    "bomb.jsonl.gz: it unpacks to over",
  ],
])("%s is past a limit", async (name, content, message) => {
  const readAll = async () => {
    for await (const _ of streamDocuments(scratch(name, content())));
  };
  await expect(readAll()).rejects.toThrow(message);
});

test("a file of many pieces gives its documents and their lines, in any encoding and with any line end", async () => {
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(text, "latin1"),
    (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    (text) => gzipSync(Buffer.from(`\uFEFF${text}`, "utf16le").swap16()),
  ];
  const lengths = fc.array(fc.integer({ min: 1, max: 40_000 }), { minLength: 5, maxLength: 12 });
  await fc.assert(
    fc.property(
      lengths,
      fc.constantFrom(...encodings),
      fc.constantFrom("\n", "\r\n", "\r"),
      async (sizes, encode, end) => {
        const texts = sizes.map((size, index) => (index < 3 ? "ab" : "éa").repeat(size));
        const files = {
          "many.jsonl": jsonl(texts.map((text) => ({ text }))),
          "many.csv": `text,page\n${texts.map((text) => `${text},1\n`).join("")}`,
        };
        for (const [name, content] of Object.entries(files)) {
          const documents = await readDocuments(scratch(name, encode(content.replaceAll("\n", end))));
          expect(documents.map(({ id, text }) => [id, text])).toEqual(
            texts.map((text, index) => [`many-${index + 1}`, text]),
          );
        }
      },
    ),
    { numRuns: 20 },
  );
});
