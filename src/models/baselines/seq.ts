// Seq: Shi and Lin, "Simple BERT Models for Relation Extraction and Semantic Role Labeling", 2019. A BIO label for each
// word, one event a pass.
import { answersAndSlots, appendPrompt, type Layout, markText } from "../deeia/marking.js";
import { reachableAnswers } from "../deeia/matching.js";
import type { ArgumentNetwork, NetworkSetup } from "../deeia/network.js";
import { TIME_ROLE } from "../deeia/prompts.js";
import { decodeBio, encodeBio, labelCount } from "../extractive/bio.js";
import { rolesOf } from "../extractive/role-pairs.js";
import { encodeWords, tagWords } from "../extractive/tagger.js";
import { taggerFeeds } from "../extractive/windows.js";
import { labelFeeds, labelLoss } from "../label-loss.js";
import { special } from "../sequence.js";

export function sequenceLabelling({ schema, backbone, config }: NetworkSetup): ArgumentNetwork<Layout, "roles"> {
  const roles = [...rolesOf(schema), TIME_ROLE];

  function labelsOf({ queries: [query], words }: Layout): number[] {
    const spans = query.prompt.roles.flatMap(({ name }) =>
      reachableAnswers(words, query, name, Infinity).map(([first, last]) => ({
        start: first - 1,
        end: last,
        type: roles.indexOf(name),
      })),
    );
    return [...encodeBio(words.length, spans).labels];
  }

  return {
    layOut: (passage, { queries, words }) =>
      queries.map((query) => {
        const window = { queries: [query], words };
        const text = markText(passage, window);
        const predicate = appendPrompt(text.sequence, [...query.prompt.label, special(passage.tokenizer.separator)]);
        return { ...window, ...answersAndSlots(text, () => predicate), passage, tokens: text.sequence };
      }),
    feeds: (layouts) =>
      taggerFeeds(layouts.map(({ tokens, answers }) => ({ tokens, rows: answers.slice(1).map(({ first }) => first) }))),
    score: (p, padded) => ({ roles: tagWords(p, "deeia.roles", encodeWords(p, backbone, padded), roles.length) }),
    loss: (scores) => labelLoss("roles", scores.roles),
    lossFeeds: (layouts) =>
      labelFeeds("roles", layouts.flatMap(labelsOf), labelCount(roles.length), 1 / layouts.length),
    decode: ({ queries: [query], words }, scores) =>
      decodeBio(scores.roles.data.map(Math.exp), roles.length, config.threshold)
        .map(({ start, end, type, score }) => ({
          query,
          role: roles[type],
          start: words[start],
          end: words[end - 1] + 1,
          score,
        }))
        .filter(({ role }) => query.prompt.roles.some(({ name }) => name === role)),
  };
}
