// How far int8 and fp32 agree: the F1 of one's predictions against the other's.
//   tsx recipes/agreement.ts DOCUMENTS MODEL [THE_SAME_MODEL_STORED_AS_FP32]
import { type Document, loadExtractor, type MetricName, readDocuments, score } from "../src/index.js";
import { ratesOf, total } from "../src/metrics/counts.js";

const [path, model, unrounded = model] = process.argv.slice(2);
const documents = await readDocuments(path);
const extractors = [await loadExtractor(model), await loadExtractor(unrounded, { precision: "fp32" })];

async function agreement(names: MetricName[], given?: "triggers") {
  const predictions: Document[][] = [[], []];
  for (const document of documents) {
    for (const [side, extractor] of extractors.entries())
      predictions[side].push(await extractor.extract(document, { given }));
  }
  return score(predictions[0], predictions[1], names);
}

const scores = { ...(await agreement(["Entity-C", "Tri-C"])), ...(await agreement(["Arg-C"], "triggers")) };
for (const [name, { f1, gold }] of Object.entries(scores)) console.log(`${name}: ${f1.toFixed(2)}% of ${gold}`);
console.log(`All: ${ratesOf(total(Object.values(scores))).f1.toFixed(2)}%`);
