// Older checkpoints have no tokenizer.json. These build one from the files that they have instead.

const lines = (file: string): string[] => file.replace(/\r?\n$/, "").split(/\r?\n/);

/** From BERT's vocab.txt. */
export function wordPieceDefinition(vocabulary: string, lowercase: boolean): object {
  const vocab = Object.fromEntries(lines(vocabulary).map((token, id) => [token, id]));
  return {
    added_tokens: [],
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", vocab["[CLS]"]], sep: ["[SEP]", vocab["[SEP]"]] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
      vocab,
    },
  };
}

/** From RoBERTa's vocab.json and merges.txt. */
export function bytePairDefinition(vocab: Record<string, number>, merges: string): object {
  return {
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: { type: "ByteLevel", add_prefix_space: false },
    post_processor: { type: "RobertaProcessing", cls: ["<s>", vocab["<s>"]], sep: ["</s>", vocab["</s>"]] },
    decoder: null,
    model: { type: "BPE", vocab, merges: lines(merges).filter((line) => !line.startsWith("#version")) },
  };
}
