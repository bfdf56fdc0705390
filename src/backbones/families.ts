// How each family of Hugging Face checkpoints states its sizes and names its weights.
import { z } from "zod";
import { DECODER, decoderLayerName } from "./decoder.js";
import { type EncoderConfig, layerName } from "./encoder.js";

/** Our name for each weight, by the checkpoint's. */
type Names = [theirs: string, ours: string][];

export interface Family {
  config: EncoderConfig;
  /** Rows of the position table before that of the first token. */
  firstPosition: number;
  /** The files that stand in for a missing tokenizer.json. */
  vocabulary?: "wordPiece" | "bytePair";
  names(config: EncoderConfig): Names;
}

/** The weight and the bias of each part. `parts` gives the checkpoint's name for each of ours. */
function withBiases(theirs: string, ours: string, parts: Record<string, string>): Names {
  return Object.entries(parts).flatMap(([part, theirPart]) =>
    ["weight", "bias"].map((kind): Names[0] => [`${theirs}.${theirPart}.${kind}`, `${ours}.${part}.${kind}`]),
  );
}

const forLayers = (count: number, names: (index: number) => Names): Names =>
  Array.from({ length: count }, (_, index) => names(index)).flat();

const BERT_LAYER = {
  query: "attention.self.query",
  key: "attention.self.key",
  value: "attention.self.value",
  output: "attention.output.dense",
  attentionNorm: "attention.output.LayerNorm",
  expand: "intermediate.dense",
  contract: "output.dense",
  outputNorm: "output.LayerNorm",
};

const bertNames = ({ layers }: EncoderConfig): Names => [
  ["embeddings.word_embeddings.weight", "backbone.words"],
  ["embeddings.position_embeddings.weight", "backbone.positions"],
  ["embeddings.token_type_embeddings.weight", "backbone.segments"],
  ...withBiases("embeddings", "backbone", { embeddingNorm: "LayerNorm" }),
  ...forLayers(layers, (index) => withBiases(`encoder.layer.${index}`, layerName(index), BERT_LAYER)),
];

const bartAttention = (name: string): Record<string, string> => ({
  query: `${name}.q_proj`,
  key: `${name}.k_proj`,
  value: `${name}.v_proj`,
  output: `${name}.out_proj`,
  attentionNorm: `${name}_layer_norm`,
});
const BART_LAYER = { ...bartAttention("self_attn"), expand: "fc1", contract: "fc2", outputNorm: "final_layer_norm" };

function bartNames({ layers, decoderLayers = 0 }: EncoderConfig): Names {
  const embeddings = (theirs: string, ours: string): Names => [
    [`${theirs}.embed_positions.weight`, `${ours}.positions`],
    ...withBiases(theirs, ours, { embeddingNorm: "layernorm_embedding" }),
  ];
  return [
    ["shared.weight", "backbone.words"],
    ...embeddings("encoder", "backbone"),
    ...forLayers(layers, (index) => withBiases(`encoder.layers.${index}`, layerName(index), BART_LAYER)),
    ...(decoderLayers > 0 ? embeddings("decoder", DECODER) : []),
    ...forLayers(decoderLayers, (index) => [
      ...withBiases(`decoder.layers.${index}`, decoderLayerName(index), BART_LAYER),
      ...withBiases(`decoder.layers.${index}`, `${decoderLayerName(index)}.cross`, bartAttention("encoder_attn")),
    ]),
  ];
}

/**
 * Task checkpoints prefix the backbone's names, old ones call a norm's weights gamma and beta, and BART's one table
 * of words goes by any of three names.
 */
export function plainName(name: string): string {
  return name
    .replace(/^(bert|roberta|model)\./, "")
    .replace(/^(en|de)coder\.embed_tokens\./, "shared.")
    .replace(/\.gamma$/, ".weight")
    .replace(/\.beta$/, ".bias");
}

const size = z.number().int().positive();
const common = { vocab_size: size, max_position_embeddings: size };

const bertShape = z
  .object({
    ...common,
    model_type: z.enum(["bert", "roberta", "xlm-roberta", "camembert"]),
    hidden_act: z.literal("gelu").optional(),
    position_embedding_type: z.literal("absolute").optional(),
    num_hidden_layers: size,
    hidden_size: size,
    num_attention_heads: size,
    intermediate_size: size,
    layer_norm_eps: z.number().default(1e-12),
    pad_token_id: z.number().int().default(1),
  })
  .transform((hub): Family => {
    const firstPosition = hub.model_type === "bert" ? 0 : hub.pad_token_id + 1;
    const vocabularies: Record<string, Family["vocabulary"]> = { bert: "wordPiece", roberta: "bytePair" };
    const config = {
      layers: hub.num_hidden_layers,
      width: hub.hidden_size,
      heads: hub.num_attention_heads,
      feedForwardWidth: hub.intermediate_size,
      vocabulary: hub.vocab_size,
      maxTokens: hub.max_position_embeddings - firstPosition,
      epsilon: hub.layer_norm_eps,
    };
    return { config, firstPosition, vocabulary: vocabularies[hub.model_type], names: bertNames };
  });

const bartShape = z
  .object({
    ...common,
    model_type: z.literal("bart"),
    activation_function: z.literal("gelu").optional(),
    scale_embedding: z.literal(false).optional(),
    encoder_layers: size,
    decoder_layers: size,
    d_model: size,
    encoder_attention_heads: size,
    decoder_attention_heads: size,
    encoder_ffn_dim: size,
    decoder_ffn_dim: size,
  })
  .refine(
    (hub) => hub.encoder_attention_heads === hub.decoder_attention_heads && hub.encoder_ffn_dim === hub.decoder_ffn_dim,
    "Choose a checkpoint whose encoder and decoder have the same heads and widths",
  )
  .transform((hub): Family => {
    const config = {
      layers: hub.encoder_layers,
      width: hub.d_model,
      heads: hub.encoder_attention_heads,
      feedForwardWidth: hub.encoder_ffn_dim,
      vocabulary: hub.vocab_size,
      maxTokens: hub.max_position_embeddings,
      epsilon: 1e-5,
      decoderLayers: hub.decoder_layers,
    };
    return { config, firstPosition: 2, vocabulary: "bytePair", names: bartNames };
  });

/** A checkpoint's config.json. */
export const familyShape = z.discriminatedUnion(
  "model_type",
  [bertShape, bartShape],
  "Choose a BERT-, RoBERTa- or BART-family checkpoint",
);
