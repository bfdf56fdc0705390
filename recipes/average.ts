// Averages the weights of a run's stages, the last one first, which evens out what each has memorised.
// It writes OUT in int8, and OUT-fp32 for agreement.ts.
//   tsx recipes/average.ts OUT LAST_STAGE EARLIER_STAGE...
import { mergeAdapters } from "../src/backbones/lora.js";
import { sumBy } from "../src/collections.js";
import { findModel } from "../src/extractor/load.js";
import type { Model } from "../src/models/model.js";
import { readModel, saveModel } from "../src/models/store.js";

const [out, ...folders] = process.argv.slice(2);
const models: Model[] = [];
for (const folder of folders) {
  const model = await readModel(await findModel(folder));
  await mergeAdapters(model.weights);
  models.push(model);
}

// The last stage gives the config and the links.
const [first] = models;
for (const [name, { shape, data }] of first.weights) {
  if (name.startsWith("links.")) continue;
  const arrays = models.map(({ weights }) => weights.get(name)?.data as Float32Array);
  first.weights.set(name, {
    shape,
    data: data.map((_, index) => sumBy(arrays, (values) => values[index]) / arrays.length),
  });
}
first.config.provenance.averageOfStages = models.map(({ config }) => config.provenance.stages?.length).sort();
await saveModel(out, first, "int8");
await saveModel(`${out}-fp32`, first, "fp32");
