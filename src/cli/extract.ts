import { checkEventTypes } from "../document/schema.js";
import { at, InputError } from "../errors.js";
import type { ExtractOptions } from "../extractor/extractor.js";
import { type LoadOptions, loadExtractor } from "../extractor/load.js";
import type { ReadOptions } from "../formats/source.js";
import { inputPaths, readInputs } from "./input.js";
import { type OutputFlags, openOutput } from "./output.js";
import { showDownload } from "./terminal.js";

interface Flags extends ExtractOptions, LoadOptions, ReadOptions, OutputFlags {
  model: string;
}

export async function extractCommand(files: string[], flags: Flags): Promise<void> {
  const { given, core } = flags;
  const paths = inputPaths(files);
  const output = await openOutput(flags, paths);
  const inputs = await readInputs(paths, flags);
  const extractor = await loadExtractor(flags.model, { ...flags, onDownload: showDownload });
  if (given) {
    if (inputs.length > 0 && inputs.every(({ document }) => document.events.length === 0)) {
      throw new InputError(`${inputs[0].place}: no triggers are given. Give documents with events, or drop --given.`);
    }
    for (const { document, place } of inputs) at(place, () => checkEventTypes(document, extractor.schema));
  }
  for (const { document } of inputs)
    output.add(await extractor.extract(given ? document : { ...document, entities: [], events: [] }, { given, core }));
  await output.finish();
}
