// Prints a model's arguments for the gold triggers of a file, in the form that results/predictions keeps.
//   tsx recipes/papers/predict.ts MODEL GOLD
import { type Document, loadExtractor, readDocuments } from "../../src/index.js";
import { offsetsOnly } from "./offsets.js";

const [model, gold] = process.argv.slice(2);
const extractor = await loadExtractor(model);
const predicted: Document[] = [];
for (const document of await readDocuments(gold)) {
  predicted.push(await extractor.extract(document, { given: "triggers" }));
}
process.stdout.write(offsetsOnly(predicted));
