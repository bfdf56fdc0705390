import { decode, decoderFeeds, decoderInputs } from "../../backbones/decoder.js";
import { encode } from "../../backbones/encoder.js";
import { longest, MASKED, type Token, tokenInputs } from "../../backbones/token-batch.js";
import { sumBy } from "../../collections.js";
import { coreOf, type Event } from "../../document/document.js";
import type { Range } from "../../document/words.js";
import { type Random, shuffled } from "../../random.js";
import { floats, ints } from "../../tensor/array.js";
import { add, asRows, logSoftmax, sub } from "../../tensor/operators.js";
import type { Feeds } from "../../tensor/program.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { cutBlocks } from "../extractive/windows.js";
import { labelFeeds, labelLoss } from "../label-loss.js";
import { batchByLength, type Example, type Objective } from "../objective.js";
import type { Pieces } from "../passage.js";
import { type GenerativeSetup, OUTPUT, optionKeys, outputTokens, partFeeds, scoreOptions } from "./generative.js";
import { type Lesson, teach } from "./lessons.js";
import { leadOf, partOver } from "./parts.js";
import { Writer } from "./writer.js";

/** The share of documents that a pass reads behind another's lead, so that a new story late in a text is reported. */
const GRAFTED_SHARE = 0.08;
const CHOICE_WEIGHT = 0.05;

interface Taught {
  writer: Writer;
  lessons: Lesson[];
  /** The encoder's, then the decoder's. */
  tokens: Token[];
  output: Token[];
}

/** The events that the text first speaks of within `words`, in its order. */
function introducedIn({ document, passage }: Example, words: Range): Event[] {
  const firstWord = (event: Event): number => {
    const spans = event.mentions.length > 0 ? event.mentions.map(({ trigger }) => trigger) : event.arguments;
    return spans.length > 0 ? Math.min(...spans.map((span) => passage.rangeOf(span).start)) : 0;
  };
  return document.events
    .filter((event) => words.start <= firstWord(event) && firstWord(event) < words.end)
    .sort((a, b) => firstWord(a) - firstWord(b));
}

function writerFor({ passage }: Example, words: Range, setup: GenerativeSetup, lead?: Pieces[]): Writer {
  return new Writer(setup.templates, partOver(passage, words, lead), setup.config, setup.backbone.maxTokens);
}

/** How many arguments of core events cannot be taught: the part that introduces their event does not have them. */
export function countUnwritable(examples: readonly Example[], setup: GenerativeSetup): number {
  return sumBy(examples, (example) =>
    sumBy(cutBlocks(example.passage, setup.config.partTokens), (words) => {
      const core = coreOf(introducedIn(example, words));
      if (core.length === 0) return 0;
      const { written } = teach(writerFor(example, words, setup), example, core, setup.config.maxEvents);
      return sumBy(core, (event) => event.arguments.length) - written;
    }),
  );
}

function teachDocument(example: Example, other: Example, setup: GenerativeSetup, random: Random): Taught[] {
  const { config } = setup;
  const taught: Taught[] = [];
  let lead: Pieces[] | undefined;
  if (other !== example && random() < GRAFTED_SHARE) {
    lead = leadOf({ passage: other.passage, words: cutBlocks(other.passage, config.partTokens)[0] }, config);
  }
  for (const words of cutBlocks(example.passage, config.partTokens * (0.6 + 0.4 * random()))) {
    const events = introducedIn(example, words);
    const core = coreOf(events);
    if (core.length === 0 && words.start > 0 && random() > config.emptyParts) continue;
    const writer = writerFor(example, words, setup, lead);
    const { lessons } = teach(writer, example, core, config.maxEvents);
    const kept = shuffled(
      events.filter((event) => !event.core),
      random,
    ).slice(0, config.otherEvents);
    const others = events.filter((event) => kept.includes(event));
    lessons.push(...teach(writer, example, others, others.length).lessons);

    const output = outputTokens(writer.written.slice(0, (lessons.at(-1)?.row ?? 0) + 1));
    taught.push({ writer, lessons, output, tokens: [...writer.part.tokens, ...output] });
    if (core.length > 0) lead = leadOf(writer.part, config);
  }
  return taught;
}

function lessonFeeds(group: readonly Taught[]): Feeds {
  const outputs = group.map(({ output }) => output);
  const choices = longest(group.map(({ lessons }) => lessons));
  const options = longest(group.map(({ writer }) => writer.optionIds));
  const choiceRows = ints([group.length, choices]);
  const [allowed, right] = [0, 1].map(() => floats([group.length, choices, options], MASKED));
  const labels = new Array<number | undefined>(group.length * choices);
  for (const [part, { lessons }] of group.entries()) {
    for (const [place, lesson] of lessons.entries()) {
      const choice = part * choices + place;
      choiceRows.data[choice] = part * longest(outputs) + lesson.row;
      for (const option of lesson.options) allowed.data[choice * options + option] = 0;
      for (const option of lesson.right) right.data[choice * options + option] = 0;
      labels[choice] = lesson.right[0];
    }
  }
  return {
    ...partFeeds(group.map(({ writer }) => writer)),
    ...decoderFeeds(outputs, OUTPUT),
    ...labelFeeds("choice", labels, options, CHOICE_WEIGHT),
    ...{ choiceRows, allowed, right },
  };
}

export function generativeObjective(examples: readonly Example[], setup: GenerativeSetup): Objective {
  const { backbone, templates } = setup;
  const readable = examples.filter(({ passage }) => passage.words.length > 0);
  return {
    name: "templates",
    loss(p) {
      const tokens = tokenInputs(true);
      const memory = encode(p, backbone, tokens);
      const decoded = decode(p, backbone, decoderInputs(OUTPUT), { memory, memoryMask: tokens.mask });
      const logits = scoreOptions(p, backbone, decoded, optionKeys(p, backbone, templates, memory));
      const among = (mask: string): Tensor => logSoftmax(add(logits, input(mask, logits.shape)));
      // At any right option, this difference is the log of the probability that all the right options have together.
      return labelLoss("choice", asRows(sub(among("allowed"), among("right"))));
    },
    batches(random, batchTokens) {
      const anyOther = (): Example => readable[Math.floor(random() * readable.length)];
      const parts = readable.flatMap((example) => teachDocument(example, anyOther(), setup, random));
      return batchByLength(parts, batchTokens, random, lessonFeeds);
    },
  };
}
