import type { Token } from "../../backbones/token-batch.js";
import type { Passage } from "../passage.js";
import { append, special } from "../sequence.js";
import type { DeeiaConfig } from "./config.js";
import { answersAndSlots, appendPrompt, type Layout, marker, markText, type PromptToken } from "./marking.js";
import type { PromptWord } from "./prompts.js";
import { byPrompt, type Query, type Window } from "./windows.js";

/** The linked tokens (prompts, then triggers) come first, so that the dependency bias is one leading block. */
export interface DeeiaLayout extends Layout {
  /** For each linked row, the prompts that it belongs to, by number, and its word if it is not a trigger's. */
  links: { prompts: Set<number>; promptWord?: PromptWord }[];
}

/** The marked text (Eq. 1), then the multi-event prompt (Eq. 2). */
export function layOut(passage: Passage, window: Window, config: DeeiaConfig): DeeiaLayout {
  const { tokenizer } = passage;
  const text = markText(passage, window);
  const { sequence } = text;
  const groups = byPrompt(window.queries, config);

  const links = new Map<Token, DeeiaLayout["links"][number]>();
  const prompts = new Map<Query, PromptToken[]>();
  for (const [pair, queries] of groups.entries()) {
    const { label, template } = queries[0].prompt;
    const heading = config.typeLabels ? [marker(tokenizer, "(", pair), ...label, marker(tokenizer, ")", pair)] : [];
    const prompt = appendPrompt(sequence, [...heading, ...template]);
    for (const query of queries) prompts.set(query, prompt);
    for (const { token, word } of prompt) links.set(token, { prompts: new Set([pair]), promptWord: word });
  }
  append(sequence, special(tokenizer.separator));
  for (const [query, trigger] of text.triggers) {
    const pair = groups.findIndex((queries) => queries.includes(query));
    for (const token of trigger) {
      links.set(token, { prompts: new Set(links.get(token)?.prompts).add(pair) });
    }
  }

  const tokens = [...links.keys(), ...sequence.filter((token) => !links.has(token))];
  const rowAt = new Int32Array(tokens.length);
  for (const [row, { position }] of tokens.entries()) rowAt[position] = row;
  const rows = answersAndSlots(
    text,
    (query) => prompts.get(query) ?? [],
    ({ position }) => rowAt[position],
  );
  return { ...window, ...rows, passage, tokens, links: [...links.values()] };
}
