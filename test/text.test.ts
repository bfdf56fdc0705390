import * as fc from "fast-check";
import { expect, test } from "vitest";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { splitSentences } from "../src/document/sentences.js";
import { indicesOf, splitWords } from "../src/document/words.js";
import { decodeBio, encodeBio, labelCount } from "../src/models/extractive/bio.js";
import { cutTaggerWindows } from "../src/models/extractive/windows.js";
import { Passage } from "../src/models/passage.js";
import { TINY_ROBERTA } from "./helpers.js";

const { tokenizer } = await loadBackbone(TINY_ROBERTA);
const part = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(" ", ". ", "\n\n", "Mr. ", "👩‍🚀", "word ", '"'));
const anyText = fc.array(part, { maxLength: 200, size: "max" }).map((parts) => parts.join(""));

function sentencesOf(text) {
  const words = splitWords(text);
  return splitSentences(text, words).map(({ start, end }) => text.slice(words[start].start, words[end - 1].end));
}

test("words split at punctuation and keep their accents and emoji", () => {
  const words = splitWords("Jose\u0301’s co-pilot 👩‍🚀👍🏽 in 東京, $1.5m").map(({ text }) => text);
  expect(words.join(" ")).toBe("Jose\u0301 ’ s co - pilot 👩‍🚀 👍🏽 in 東 京 , $ 1 . 5m");
});

test("words index the text and cover all that is visible, and sentences cover the words", async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      const words = splitWords(text);
      const visible = (part) => part.replace(/[\s\p{Cc}\p{Cf}]/gu, "");
      expect(words.every((word) => text.slice(word.start, word.end) === word.text)).toBe(true);
      expect(visible(words.map((word) => word.text).join(""))).toBe(visible(text));
      expect(splitSentences(text, words).flatMap(indicesOf)).toEqual([...words.keys()]);
    }),
  );
});

test.each([
  ["Mr. Li met Lt. Gen. J. Smith in the U.S. Senate.", "He paid $1.5 million."],
  ["Lt . Gen . Smith spoke .", "Then he left ."],
  ["“We won!”", "She smiled."],
  ['He said "stop."', '"Why?" she asked.'],
  ["A line that was\nhard-wrapped ends here.", "Another follows."],
])("a sentence ends after: %s", (...sentences) => {
  expect(sentencesOf(sentences.join(" "))).toEqual(sentences);
});

test.each(["\n\n", "\r\n\r\n", "\r\r", "\n \n"])("a blank line (%j) ends a headline", (gap) => {
  expect(sentencesOf(`A headline${gap}The story`)).toEqual(["A headline", "The story"]);
});

test("the tagger's windows label each word once and stay within their size", async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      const passage = new Passage(text, tokenizer);
      const windows = cutTaggerWindows(passage, { windowTokens: 48, encoding: "document" });
      expect(windows.flatMap(indicesOf)).toEqual([...passage.words.keys()]);
      for (const { start, tokens, rows } of windows) {
        expect(tokens.length).toBeLessThanOrEqual(50);
        expect(rows.every((row, index) => tokens[row].id === passage.pieces[start + index].ids[0])).toBe(true);
      }
    }),
  );
});

test("typed spans survive BIO labels, even side by side", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), fc.nat(2), fc.nat(3))), (steps) => {
      let words = 0;
      const ranges = steps.map(([gap, extra, type]) => {
        const start = words + gap;
        words = start + 1 + extra;
        return { start, end: words, type };
      });
      const probabilities = new Float32Array(words * labelCount(4));
      for (const [word, label] of encodeBio(words, ranges).labels.entries())
        probabilities[word * labelCount(4) + label] = 1;
      expect(decodeBio(probabilities, 4, 0.5)).toMatchObject(ranges);
    }),
  );
});
