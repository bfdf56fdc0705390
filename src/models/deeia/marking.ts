// The token sequences that DEEIA and its baselines build their inputs from.
import { TAG_COUNT } from "../../backbones/encoder.js";
import type { Token } from "../../backbones/token-batch.js";
import type { WordTokenizer } from "../../backbones/tokenizer.js";
import { type Passage, type Pieces, TAGS } from "../passage.js";
import { append, special } from "../sequence.js";
import { MARKER_PAIRS } from "./config.js";
import type { PromptWord } from "./prompts.js";
import type { Query, Window } from "./windows.js";

/** One question to the model: which span is this event's argument in this role, at this rank? */
export interface Slot {
  query: Query;
  role: string;
  rank: number;
  /** The rows of the role's name in the prompt, and of the trigger with its markers. */
  roleRows: number[];
  triggerRows: number[];
}

/** A window as rows of tokens. */
export interface Layout extends Window {
  passage: Passage;
  tokens: Token[];
  /** The prompts, where they are not part of the text's sequence. */
  prompt?: Token[];
  /** The first and last row of each answer: the empty one, then each of the window's words. */
  answers: { first: number; last: number }[];
  slots: Slot[];
}

export interface MarkedText {
  sequence: Token[];
  /** The tokens of each answer, and of each event's trigger with its markers. */
  answers: Token[][];
  triggers: Map<Query, Token[]>;
}

/** A marker is a bracket that the backbone knows, plus a new embedding of its own. */
export function marker(tokenizer: WordTokenizer, bracket: "[" | "]" | "(" | ")", pair: number): Pieces {
  const tag = TAGS.firstMarker + "[]()".indexOf(bracket) * MARKER_PAIRS + pair;
  return { ids: tokenizer.ids(bracket).slice(-1), tag };
}

/** A trigger's tag tells how many events it stands for. The last rows of the tag embedding are for two and more. */
function triggerTag({ twins }: Query): number {
  return twins > 1 ? Math.min(TAGS.firstTwins + twins - 2, TAG_COUNT - 1) : TAGS.trigger;
}

/** Eq. 1: the window's words, with a pair of markers around each trigger. */
export function markText({ tokenizer, pieces }: Passage, { queries, words }: Window): MarkedText {
  const sequence: Token[] = [];
  const answers = [append(sequence, special(tokenizer.first))];
  const triggers: Token[][] = queries.map(() => []);
  for (const [place, word] of words.entries()) {
    const covering = [...queries.keys()].filter(
      (i) => queries[i].trigger.start <= word && word < queries[i].trigger.end,
    );
    for (const i of covering) {
      if (queries[i].trigger.start === word) triggers[i].push(...append(sequence, marker(tokenizer, "[", i)));
    }
    const tag = covering.length > 0 ? triggerTag(queries[covering[0]]) : pieces[word].tag;
    const tokens = append(sequence, { ids: pieces[word].ids, tag });
    answers.push(tokens);
    for (const i of covering.reverse()) {
      triggers[i].push(...tokens);
      const closes = queries[i].trigger.end === word + 1 || place === words.length - 1;
      if (closes) triggers[i].push(...append(sequence, marker(tokenizer, "]", i)));
    }
  }
  append(sequence, special(tokenizer.separator));
  return { sequence, answers, triggers: new Map(queries.map((query, i) => [query, triggers[i]])) };
}

/** One of a prompt's tokens, in some sequence. */
export type PromptToken = { token: Token; word: PromptWord };

export function appendPrompt(sequence: Token[], words: readonly PromptWord[]): PromptToken[] {
  return words.flatMap((word) => append(sequence, word).map((token) => ({ token, word })));
}

/** The answers and the slots of a marked text, given each event's prompt and the row that each token takes. */
export function answersAndSlots(
  text: MarkedText,
  promptOf: (query: Query) => readonly PromptToken[],
  rowOf = ({ position }: Token): number => position,
): Pick<Layout, "answers" | "slots"> {
  const slots = [...text.triggers].flatMap(([query, trigger]) =>
    query.prompt.roles.flatMap(({ name: role, slots: count }) => {
      const roleRows = promptOf(query).flatMap((part) => (part.word.role === role ? rowOf(part.token) : []));
      const triggerRows = trigger.map(rowOf);
      return Array.from({ length: count }, (_, rank) => ({ query, role, rank, roleRows, triggerRows }));
    }),
  );
  const answers = text.answers.map((word) => ({ first: rowOf(word[0]), last: rowOf(word[word.length - 1]) }));
  return { answers, slots };
}
