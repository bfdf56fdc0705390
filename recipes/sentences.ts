// Makes a small data set of a simple schema, as a user would label one: single sentences, four types, no entities.
//   tsx recipes/sentences.ts WIKIEVENTS_SPLIT.jsonl [COUNT] > sentences.jsonl
import { mentionsOf, type Span } from "../src/document/document.js";
import { splitSentences } from "../src/document/sentences.js";
import { splitWords } from "../src/document/words.js";
import { readDocuments } from "../src/index.js";
import { seeded, shuffled } from "../src/random.js";

const TYPES = new Map([
  ["Life.Die.Unspecified", "Death"],
  ["Life.Injure.Unspecified", "Injury"],
  ["Justice.ArrestJailDetain.Unspecified", "Arrest"],
  ["Justice.ChargeIndict.Unspecified", "Charge"],
]);

const [path, count] = process.argv.slice(2);
const sentences = (await readDocuments(path)).flatMap((document) => {
  const words = splitWords(document.text);
  return splitSentences(document.text, words).flatMap((sentence, index) => {
    const [from, to] = [words[sentence.start].start, words[sentence.end - 1].end];
    const isInside = ({ start, end }: Span): boolean => from <= start && end <= to;
    const moved = ({ start, end }: Span) => ({ start: start - from, end: end - from });
    const events = mentionsOf(document)
      .filter(({ type, trigger }) => TYPES.has(type) && isInside(trigger))
      .map(({ type, trigger, arguments: given }) => {
        const inside = given.filter(isInside).map((argument) => ({ role: argument.role, ...moved(argument) }));
        return { type: TYPES.get(type), mentions: [{ trigger: moved(trigger), arguments: inside }] };
      });
    return events.length > 0 ? { id: `${document.id}-${index}`, text: document.text.slice(from, to), events } : [];
  });
});
for (const sentence of shuffled(sentences, seeded(1)).slice(0, Number(count ?? Infinity)))
  console.log(JSON.stringify(sentence));
