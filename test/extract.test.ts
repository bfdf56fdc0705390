import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mentionsOf } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { loadExtractor } from "../src/index.js";
import { inRepo } from "./helpers.js";

const extractor = await loadExtractor("news", { threads: 1 });
const STORY = readFileSync(inRepo("examples/story.txt"), "utf8").replace("Musa", "José");

/** What was found, without its offsets. Reading the result back checks that each span is at its offsets. */
async function findings(text) {
  const result = parseDocument(await extractor.extract(text), "");
  expect(result.text).toBe(text);
  const plain = (span) => span.text.normalize().replace(/\s+/g, " ");
  return result.events.map(({ type, core, salience, arguments: given, mentions }) => ({
    ...{ type, core, salience, triggers: mentions.map(({ trigger }) => plain(trigger)) },
    arguments: given.map((argument) => `${argument.role}: ${plain(argument)}`),
  }));
}
const clean = await findings(STORY);

test("the bundled model finds a story's events, each once, core first", () => {
  const bombing = clean.find(({ triggers }) => triggers.includes("exploded"));
  expect(bombing).toMatchObject({ type: "Conflict.Attack.DetonateExplode", core: true });
  expect(bombing.triggers).toContain("attack");
  expect(clean.find(({ triggers }) => triggers.includes("arrested")).arguments).toContain("Detainee: José Danjuma");
  expect(clean).toEqual(clean.toSorted((a, b) => b.core - a.core || b.salience - a.salience));
});

const wrapped = (width) => STORY.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), "$1\n");
test.each([
  ["CRLF", STORY.replaceAll("\n", "\r\n")],
  ["lines wrapped at 72", wrapped(72)],
  ["lines wrapped at 30", wrapped(30)],
  ["one paragraph a line", STORY.replaceAll("\n\n", "\n")],
  ["double spaces", STORY.replaceAll(" ", "  ")],
  ["no-break spaces", STORY.replaceAll(" ", "\u00A0")],
  ["decomposed accents", STORY.normalize("NFD")],
  [
    "Markdown",
    `# ${STORY.replace("car bomb", "**car bomb**").replace("Boko Haram", "[Boko Haram](https://example.org/a)")}`.replace(
      "**car bomb**",
      "*car bomb*",
    ),
  ],
])("%s gives the clean text's events", async (_, text) => {
  expect(await findings(text)).toEqual(clean);
});

test("emoji, CJK, an address and a very long word shift no offset", async () => {
  const text = `🎉👩‍🚀 東京で地震 https://example.org/a?b=c ${"x".repeat(10_000)}\n\n${STORY}`;
  expect((await findings(text)).flatMap(({ triggers }) => triggers)).toContain("arrested");
});

test("an event in the last line of a long document is found", async () => {
  const text = `${"The weather stayed mild and the gardens were green all week. ".repeat(500)}\nPolice arrested a man.`;
  const [mention] = mentionsOf(await extractor.extract(text));
  expect(mention.trigger).toEqual({ start: text.length - 15, end: text.length - 7, text: "arrested" });
});

test("any text gives a document whose spans are at their offsets", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(" Police ", " killed ", " the bomb ", ". ", "\n", "*"),
  );
  await fc.assert(fc.property(fc.array(piece), async (pieces) => void (await findings(pieces.join("")))));
});

test.each(["", " \n"])("empty text (%j) gives no events", async (text) => {
  expect(await extractor.extract(text)).toMatchObject({ text, events: [], entities: [] });
});

test("a document's result does not depend on the others", async () => {
  const [, among] = await Promise.all([
    findings("Rebels shelled the town. ".repeat(40)),
    findings(STORY),
    findings("Hi"),
  ]);
  expect(among).toEqual(clean);
});

test("every given trigger is kept, however many share a sentence", async () => {
  const text = "Rebels killed villagers, ".repeat(60);
  const triggers = [...text.matchAll(/killed/g)].map(({ index }) => ({ start: index, end: index + 6 }));
  const events = triggers.map((trigger, index) => ({
    type: extractor.schema.eventTypes[index % 56].name,
    mentions: [{ trigger }],
  }));
  const found = mentionsOf(await extractor.extract({ text, events }, { given: "triggers" }));
  expect(found.sort((a, b) => a.trigger.start - b.trigger.start)).toMatchObject(
    events.map(({ type, mentions }) => ({ type, ...mentions[0] })),
  );
});
