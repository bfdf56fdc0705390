// QA: Du and Cardie, "Event Extraction by Answering (Almost) Natural Questions", EMNLP 2020. One pass for each role.
import { encode } from "../../backbones/encoder.js";
import { tokenInputs } from "../../backbones/token-batch.js";
import { answersAndSlots, appendPrompt, markText } from "../deeia/marking.js";
import { type ArgumentNetwork, type NetworkSetup, withSlots } from "../deeia/network.js";
import { rankVectors, selectorFeeds, selectSpans } from "../deeia/selectors.js";
import { encodePhrase } from "../passage.js";
import { special } from "../sequence.js";

export function questionAnswering({ backbone, config }: NetworkSetup): ArgumentNetwork {
  return withSlots(config, {
    layOut: (passage, { queries, words }) =>
      queries.flatMap((query) =>
        query.prompt.roles.map(({ name }) => {
          const { tokenizer } = passage;
          const window = { queries: [query], words };
          const text = markText(passage, window);
          const question = appendPrompt(text.sequence, [
            ...encodePhrase(tokenizer, "what is the"),
            ...query.prompt.template.filter(({ role }) => role === name),
            ...encodePhrase(tokenizer, "in"),
            ...query.prompt.label,
            ...encodePhrase(tokenizer, "?"),
            special(tokenizer.separator),
          ]);
          const { answers, slots } = answersAndSlots(text, () => question);
          const asked = slots.filter(({ role }) => role === name);
          return { ...window, passage, tokens: text.sequence, answers, slots: asked };
        }),
      ),
    feeds: selectorFeeds,
    // Only the question tells the role: the selectors are the same for all, one for each rank.
    score: (p, padded) => selectSpans(p, rankVectors(p, backbone.width), encode(p, backbone, tokenInputs(padded))),
  });
}
