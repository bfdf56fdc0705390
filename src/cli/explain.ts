import { sumBy } from "../collections.js";
import { InputError, placed } from "../errors.js";
import { type Explanation, explainable } from "../extractor/explain.js";
import type { ExtractOptions } from "../extractor/extractor.js";
import { type LoadOptions, loadExtractor } from "../extractor/load.js";
import type { ReadOptions } from "../formats/source.js";
import { explanationPage } from "../viewer/explanation.js";
import { checkFile, writeWhole } from "./destination.js";
import { inputPaths, readInputs } from "./input.js";
import { showDownload } from "./terminal.js";

interface Flags extends LoadOptions, ReadOptions, Pick<ExtractOptions, "given"> {
  model: string;
  out?: string;
  json?: boolean;
}

/** Each argument repeats its window, so a page is some 200 times the size of its text. */
const MAX_CHARACTERS = 250_000;

export async function explainCommand(named: string[], flags: Flags): Promise<void> {
  const { out, json } = flags;
  const paths = inputPaths(named);
  if (out) await checkFile(out, paths);
  else if (!json && process.stdout.isTTY) throw new InputError("the result is a web page. Give --out FILE.html.");
  const located = await readInputs(paths, flags);
  const characters = sumBy(located, ({ document }) => document.text.length);
  if (characters > MAX_CHARACTERS) {
    throw new InputError(`the input has ${characters} characters, and explain takes ${MAX_CHARACTERS}. Give a part.`);
  }
  if (flags.given && located.every(({ document }) => document.events.length === 0)) {
    throw new InputError(`${paths[0]}: no triggers are given. Give documents with events, or drop --given.`);
  }

  const extractor = await loadExtractor(flags.model, { ...flags, onDownload: showDownload });
  explainable(extractor.config);
  const explanations: Explanation[] = [];
  for (const { document, place } of located) {
    const explanation = await extractor.explain(document, flags).catch((error) => {
      throw placed(place, error);
    });
    explanations.push(explanation);
  }
  const content = json ? explanations.map((one) => `${JSON.stringify(one)}\n`).join("") : explanationPage(explanations);
  if (out) await writeWhole(out, content);
  else process.stdout.write(content);
}
