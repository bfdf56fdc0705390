import type { Token } from "../../backbones/token-batch.js";
import { type Passage, type Pieces, TAGS } from "../passage.js";
import { append, special } from "../sequence.js";
import { MARKER_PAIRS } from "./config.js";
import type { Prompt, PromptWord } from "./prompts.js";
import type { Query, Window } from "./windows.js";

/** One question to the model: which span is this event's argument in this role, at this rank? */
export interface Slot<Q extends Query = Query> {
  query: Q;
  role: string;
  rank: number;
  /** The rows of the role's name in the prompt, and of the trigger with its markers. */
  roleRows: number[];
  triggerRows: number[];
}

/** A window as rows of tokens. */
export interface Layout<Q extends Query = Query> extends Window<Q> {
  passage: Passage;
  /** The linked tokens (prompts, then triggers) come first, so that the dependency bias is one leading block. */
  tokens: Token[];
  /** For each linked row, the prompts that it belongs to, and whether it is part of one or of a trigger. */
  links: { prompts: Set<Prompt>; isPrompt: boolean }[];
  /** The first and last row of each answer: the empty one, then each of the window's words. */
  answers: { first: number; last: number }[];
  slots: Slot<Q>[];
}

/** The marked text (Eq. 1), then the multi-event prompt (Eq. 2). */
export function layOut<Q extends Query>(passage: Passage, window: Window<Q>): Layout<Q> {
  const { tokenizer } = passage;
  const { queries, words } = window;
  const sequence: Token[] = [];
  // A marker is a bracket that the backbone knows, plus a new embedding of its own.
  const marker = (bracket: "[" | "]" | "(" | ")", pair: number): Pieces => ({
    ids: tokenizer.ids(bracket).slice(-1),
    tag: TAGS.firstMarker + "[]()".indexOf(bracket) * MARKER_PAIRS + pair,
  });

  const answerTokens = [append(sequence, special(tokenizer.first))];
  const triggerTokens: Token[][] = queries.map(() => []);
  for (const [place, word] of words.entries()) {
    const covering = [...queries.keys()].filter(
      (i) => queries[i].trigger.start <= word && word < queries[i].trigger.end,
    );
    for (const i of covering) {
      if (queries[i].trigger.start === word) triggerTokens[i].push(...append(sequence, marker("[", i)));
    }
    const pieces = passage.pieces[word];
    const tokens = append(sequence, covering.length > 0 ? { ...pieces, tag: TAGS.trigger } : pieces);
    answerTokens.push(tokens);
    for (const i of covering.reverse()) {
      triggerTokens[i].push(...tokens);
      const closes = queries[i].trigger.end === word + 1 || place === words.length - 1;
      if (closes) triggerTokens[i].push(...append(sequence, marker("]", i)));
    }
  }
  append(sequence, special(tokenizer.separator));

  const links = new Map<Token, Layout["links"][number]>();
  const roleTokens = new Map<Prompt, { role?: string; tokens: Token[] }[]>();
  for (const [pair, prompt] of [...new Set(queries.map((query) => query.prompt))].entries()) {
    const parts = [marker("(", pair), ...prompt.label, marker(")", pair), ...prompt.template].map(
      (word: PromptWord) => ({
        role: word.role,
        tokens: append(sequence, word),
      }),
    );
    roleTokens.set(prompt, parts);
    for (const token of parts.flatMap(({ tokens }) => tokens)) {
      links.set(token, { prompts: new Set([prompt]), isPrompt: true });
    }
  }
  append(sequence, special(tokenizer.separator));
  for (const [i, { prompt }] of queries.entries()) {
    for (const token of triggerTokens[i]) {
      links.set(token, { prompts: new Set(links.get(token)?.prompts).add(prompt), isPrompt: false });
    }
  }

  const tokens = [...links.keys(), ...sequence.filter((token) => !links.has(token))];
  const rowAt = new Int32Array(tokens.length);
  for (const [row, { position }] of tokens.entries()) rowAt[position] = row;
  const rowOf = ({ position }: Token): number => rowAt[position];

  const slots = queries.flatMap((query, i) =>
    query.prompt.roles.flatMap(({ name: role, slots: count }) => {
      const named = roleTokens.get(query.prompt)?.filter((part) => part.role === role) ?? [];
      const rows = {
        roleRows: named.flatMap((part) => part.tokens).map(rowOf),
        triggerRows: triggerTokens[i].map(rowOf),
      };
      return Array.from({ length: count }, (_, rank) => ({ query, role, rank, ...rows }));
    }),
  );
  const answers = answerTokens.map((word) => ({ first: rowOf(word[0]), last: rowOf(word[word.length - 1]) }));
  return { ...window, passage, tokens, links: [...links.values()], answers, slots };
}
