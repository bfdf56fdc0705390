// PAIE: Ma et al., "Prompt for Extraction?", ACL 2022. With several events a window, it is PAIE-multi.
import { decode, decoderFeeds, decoderInputs, shiftedRight } from "../../backbones/decoder.js";
import { embed, encode, throughLayers } from "../../backbones/encoder.js";
import { longest, type Token, tokenFeeds, tokenInputs } from "../../backbones/token-batch.js";
import { matmul } from "../../tensor/operators.js";
import type { Parameters } from "../../tensor/parameters.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { answersAndSlots, appendPrompt, type Layout, markText, type PromptToken } from "../deeia/marking.js";
import { type ArgumentNetwork, type NetworkSetup, withSlots } from "../deeia/network.js";
import { fuseSlots, poolingOf, selectorFeeds, selectSpans } from "../deeia/selectors.js";
import { decodeOnUpperLayers, encodeOnLowerLayers } from "../deeia/split.js";
import { byPrompt, type Query } from "../deeia/windows.js";
import { append, special } from "../sequence.js";

/** The slots' role rows count in the prompt, a sequence of its own. */
type PaieLayout = Layout & Required<Pick<Layout, "prompt">>;

/** The text through the encoder and the decoder, and the prompt through the decoder alone. */
type Decoding = (p: Parameters, setup: NetworkSetup, padded: boolean) => { text: Tensor; prompt: Tensor };

const onBart: Decoding = (p, { backbone }, padded) => {
  const tokens = tokenInputs(padded);
  const encoded = { memory: encode(p, backbone, tokens), memoryMask: tokens.mask };
  return {
    text: decode(p, backbone, decoderInputs("copy"), encoded),
    prompt: decode(p, backbone, decoderInputs("prompt"), encoded),
  };
};

const onSplitEncoder: Decoding = (p, { backbone, config: { encoderLayers } }, padded) => {
  const [tokens, prompt] = [tokenInputs(padded), tokenInputs(padded, "prompt")];
  const memory = encodeOnLowerLayers(p, backbone, tokens, encoderLayers);
  const against = { from: encoderLayers, mask: prompt.mask, memory, memoryMask: tokens.mask };
  return {
    text: throughLayers(p, backbone, memory, { from: encoderLayers, mask: tokens.mask }),
    prompt: decodeOnUpperLayers(p, backbone, embed(p, { ...backbone, frozenLayers: undefined }, prompt), against),
  };
};

export function paie(setup: NetworkSetup): ArgumentNetwork {
  const { backbone, config } = setup;
  return withSlots<PaieLayout>(config, {
    layOut(passage, window) {
      const text = markText(passage, window);
      const prompt: Token[] = [];
      const prompts = new Map<Query, PromptToken[]>();
      append(prompt, special(passage.tokenizer.first));
      for (const queries of byPrompt(window.queries, config)) {
        const tokens = appendPrompt(prompt, queries[0].prompt.template);
        for (const query of queries) prompts.set(query, tokens);
        append(prompt, special(passage.tokenizer.separator));
      }
      const rows = answersAndSlots(text, (query) => prompts.get(query) ?? []);
      return [{ ...window, ...rows, passage, tokens: text.sequence, prompt }];
    },

    feeds(layouts) {
      const prompts = layouts.map(({ prompt }) => prompt);
      const copies = (): Token[][] => layouts.map(({ tokens }) => shiftedRight(tokens));
      const roleRows = layouts.map(({ slots }) => slots.map((slot) => slot.roleRows));
      return {
        ...selectorFeeds(layouts),
        ...(backbone.decoderLayers
          ? { ...decoderFeeds(prompts, "prompt"), ...decoderFeeds(copies(), "copy") }
          : tokenFeeds(prompts, "prompt")),
        rolePooling: poolingOf(roleRows, longest(prompts)),
      };
    },

    score(p, padded) {
      const { text, prompt } = (backbone.decoderLayers ? onBart : onSplitEncoder)(p, setup, padded);
      const roles = matmul(input("rolePooling", ["batch", "slots", prompt.shape[1]]), prompt);
      return selectSpans(p, fuseSlots(p, roles), text);
    },
  });
}
