import { withInt8Backbone } from "./backbones/quantize.js";
import { InputError } from "./errors.js";
import { Extractor } from "./extractor/extractor.js";
import { StoredModel } from "./models/stored.js";

export type { Argument, Document, Entity, EntityMention, Event, EventMention, Span } from "./document/document.js";
export type { ExtractOptions } from "./extractor/extractor.js";
export { mountViewer } from "./viewer/client/viewer.js";
export { type Extractor, InputError };

async function download(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new InputError(`${url}: the server answered ${response.status}. Check the model's address.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Loads a model folder from a URL, such as a served copy of this package's models/news. */
export async function loadExtractor(url: string): Promise<Extractor> {
  const stored = await StoredModel.open(url, download);
  if (stored.storage === "adapters") throw new InputError(`${url} holds only adapters. Serve a whole model.`);
  const [weights, tokenizer] = await Promise.all([stored.weights(), stored.tokenizer()]);
  return new Extractor({ config: stored.config, weights: withInt8Backbone(weights), tokenizer });
}
