import { sumBy } from "../collections.js";
import { InputError, placed } from "../errors.js";
import { type Explanation, explainable } from "../extractor/explain.js";
import type { ExtractOptions } from "../extractor/extractor.js";
import { findModel, type LoadOptions, loadExtractor } from "../extractor/load.js";
import { jsonLine, type ReadOptions } from "../formats/source.js";
import { explanationPage } from "../viewer/explanation.js";
import { checkFile, writeWhole } from "./destination.js";
import { hasTriggers, inputPaths, noTriggers, readInputs } from "./input.js";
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
  if (flags.given && !located.some(({ document }) => hasTriggers(document))) throw noTriggers(paths[0]);
  explainable((await findModel(flags.model)).config);

  const extractor = await loadExtractor(flags.model, { ...flags, onDownload: showDownload });
  const explanations: Explanation[] = [];
  for (const { document, place } of located) {
    const explanation = await extractor.explain(document, flags).catch((error) => {
      throw placed(place, error);
    });
    explanations.push(explanation);
  }
  const content = json ? explanations.map(jsonLine).join("") : explanationPage(explanations);
  if (out) await writeWhole(out, content);
  else process.stdout.write(content);
}
