import { mkdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError, readDocuments } from "../src/index.js";
import { scratchFolder } from "./helpers.js";

const scratch = scratchFolder();
const TEXT = "Police arrested José’s “aide”, who fled; nobody was hurt.";
const quiet = { onNote: () => {} };
const textsOf = async (name, content, options = {}) =>
  (await readDocuments(scratch(name, content), { ...quiet, ...options })).map(({ text }) => text);

test.each([
  ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16LE", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(TEXT.replace("’", "\x92").replace("“", "\x93").replace("”", "\x94"), "latin1")],
  ["gzip", gzipSync(TEXT)],
])("%s gives the same text", async (_, bytes) => {
  expect(await textsOf("saved.txt", bytes)).toEqual([TEXT]);
});

test.each([
  ["a.pdf", "%PDF-1.7", "pdftotext"],
  ["a.docx", "PK\x03\x04", "Word"],
  ["a.rtf", "{\\rtf1", "RTF"],
  ["a.png", "\x89PNG\0\0", "binary"],
  ["a.txt.gz", gzipSync(TEXT).subarray(0, 20), "cannot unpack"],
])("%s gets a message that says what to do", async (name, content, remedy) => {
  await expect(textsOf(name, content)).rejects.toThrow(new RegExp(`${name}: .*${remedy}`));
});

test("JSON may be an array, one object over several lines, or lines", async () => {
  expect(await textsOf("a.json", JSON.stringify([{ Text: "a" }, "b"], null, 2))).toEqual(["a", "b"]);
  expect(await textsOf("a.json", JSON.stringify({ text: "a" }, null, 2))).toEqual(["a"]);
  expect(await textsOf("a.json", '{"body":"a"}\n{"body":"b"}', { textColumn: "body" })).toEqual(["a", "b"]);
  await expect(textsOf("a.json", '{"body":"a"}')).rejects.toThrow(/a.json:1: no field "text" .* --text-column/);
});

test("a field called data does not make a record Label Studio's, and ids may not collide", async () => {
  expect(await textsOf("a.jsonl", '{"body":"a","data":{}}', { textColumn: "body" })).toEqual(["a"]);
  const entities = [{ id: "e2" }, {}].map((id) => ({ ...id, mentions: [{ start: 0, end: 1 }] }));
  await expect(textsOf("a.json", JSON.stringify({ text: "a", entities }))).rejects.toThrow(
    '2 entities have the id "e2"',
  );
});

describe("tables", () => {
  test("any cells come back, under any separator, line end, title and empty rows", async () => {
    const cell = fc
      .string({ unit: fc.constantFrom("a", "é", " ", ",", ";", "\t", '"', "\n", "|") })
      .map((text) => `x${text}`);
    const layout = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t"),
      record_delimiter: fc.constantFrom("\n", "\r\n"),
    });
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(cell, cell), { minLength: 1 }),
        layout,
        fc.boolean(),
        async (rows, options, titled) => {
          const above = titled
            ? [
                ["Stories of 2026", "", ""],
                ["", "", ""],
              ]
            : [];
          const body = rows.map((row, index) => [`s${index}`, ...row]);
          const file = stringify([...above, ["ID", "source", " Text"], ...body, ["", "", ""]], {
            ...options,
            quoted_string: true,
          });
          expect(await readDocuments(scratch("any.csv", file), quiet)).toMatchObject(
            body.map(([id, source, text]) => ({ id, text, meta: { source } })),
          );
        },
      ),
    );
  });

  test("one column of prose is the text, and two need --text-column", async () => {
    expect(await textsOf("a.csv", `date,what happened\n2026,"${TEXT}"`)).toEqual([TEXT]);
    const both = `lead;rest\n"${TEXT}";"${TEXT}!"`;
    await expect(textsOf("a.csv", both)).rejects.toThrow(/a.csv:1: .*\["lead","rest"\] with --text-column/);
    expect(await textsOf("a.csv", both, { textColumn: "REST" })).toEqual([`${TEXT}!`]);
  });

  test("no row is taken for a header, and no cell is cut off", async () => {
    await expect(textsOf("a.csv", `1,"${TEXT}"\n2,"${TEXT}"`)).rejects.toThrow("add a header row");
    await expect(textsOf("a.csv", `id,text\n1,"two\nlines"\n2,${TEXT}`)).rejects.toThrow(
      "a.csv:4: this row has 3 cells",
    );
    await expect(textsOf("a.csv", 'id,text\n1,"open')).rejects.toThrow(/a.csv:2: .*Close the quote/);
  });

  test('a cell such as "article" does not make its row the header', async () => {
    expect(await textsOf("a.csv", `id,type,summary\n1,article,"${TEXT}"\n2,note,"${TEXT}"`)).toEqual([TEXT, TEXT]);
  });

  test("the rows above an open quote are still read", async () => {
    const errors = [];
    const texts = await textsOf("a.csv", 'id,text\n1,a\n2,b\n3,"open\n4,c', { onError: (error) => errors.push(error) });
    expect([texts, errors.length]).toEqual([["a", "b"], 1]);
  });
});

test("a saved page gives its article, without menus or scripts", async () => {
  const paragraph = `${TEXT} `.repeat(8).trim();
  const page = `<!DOCTYPE html><html><head><title>Aide is held</title><script>var x = "bomb"</script></head><body>
    <nav><a href="/">Home</a> <a href="/war">War</a></nav>
    <article><h1>Aide is held</h1><p>${paragraph}</p><p>Tom &amp; <b>Jo</b> saw\n it. ${paragraph}</p></article>
    <footer>Subscribe</footer></body></html>`;
  expect(await textsOf("page.html", page)).toEqual([`Aide is held\n\n${paragraph}\n\nTom & Jo saw it. ${paragraph}`]);
});

test("a folder is read in order, and what is skipped is said", async () => {
  mkdirSync(scratch("folder/deep"), { recursive: true });
  for (const name of ["10.txt", "2.MD", "deep/a.txt", ".hidden.txt", "scan.pdf"]) scratch(`folder/${name}`, "Text");
  const notes = [];
  const documents = await readDocuments(scratch("folder"), { onNote: (note) => notes.push(note) });
  expect(documents.map(({ id }) => id)).toEqual(["2", "10", "deep/a"]);
  expect(notes).toEqual([expect.stringContaining("scan.pdf: skipped")]);
});

test.each(["txt", "md", "json", "jsonl", "csv", "tsv", "html", "txt.gz", "ann"])(
  "any bytes in a .%s file give documents or a clear error",
  async (extension) => {
    scratch("brat.txt", TEXT);
    const name = extension === "ann" ? "brat.ann" : `noise.${extension}`;
    const piece = fc.constantFrom(
      ...`text|"|,|;|\t|\n|{|}|[|]|:|<p>|</p>|<body>|<html>|<|T1\t|E1\t|A1\t|*\t|R1\t|A 0 6|A:T1| |9|\x1f|\x8b`.split(
        "|",
      ),
    );
    const likely = fc
      .array(piece, { maxLength: 25, size: "max" })
      .map((pieces) => Buffer.from(pieces.join(""), "latin1"));
    await fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), likely), async (bytes) => {
        const result = await textsOf(name, bytes).catch((error) => error);
        if (Array.isArray(result)) return result.every((text) => typeof text === "string");
        expect(result).toBeInstanceOf(InputError);
        return result.message.includes(name);
      }),
      { numRuns: 300 },
    );
  },
);
