// Where one thread's time goes, and how near the runtime's own peak the backbone comes.
import { sumBy } from "../src/collections.js";
import { loadExtractor } from "../src/index.js";
import { OnnxWriter } from "../src/tensor/onnx-writer.js";
import { loadRuntime } from "../src/tensor/runtime.js";
import { STORY, stories } from "./inputs.js";
import { median, report, timed } from "./measure.js";
import { watch } from "./watch.js";

/** Operations a second of one large int8 product, with nothing before or after it. */
async function peak(): Promise<number> {
  const [rows, inner, columns] = [1024, 768, 768];
  const onnx = new OnnxWriter();
  const weights = onnx.constant("int8", { shape: [inner, columns], data: new Int8Array(inner * columns).fill(1) });
  const value = onnx.node("MatMulInteger", [onnx.input("x", "uint8", [rows, inner]), weights]);
  const { graph, externalData } = onnx.finish([{ name: "y", value, dtype: "int32" }]);
  const runtime = await loadRuntime();
  const session = await runtime.InferenceSession.create(graph, { externalData, intraOpNumThreads: 1 });
  const feeds = {
    x: new runtime.Tensor(new Uint8Array(rows * inner), [rows, inner]),
  };
  const into = { y: new runtime.Tensor(new Int32Array(rows * columns), [rows, columns]) };
  return (2 * rows * inner * columns) / (await median(101, () => timed(() => session.run(feeds, into))));
}

export async function engine(data: string): Promise<void> {
  const texts = (await stories(data, 1000)).filter((_, index) => index % 50 === 0);
  const best = await peak();
  const rows = [];
  for (const model of ["news", "news-base"]) {
    const extractor = await loadExtractor(model, { threads: 1 });
    await extractor.extract(STORY);
    const { passes, seconds } = await watch(async () => {
      for (const text of texts) await extractor.extract(text);
    });
    await extractor.release();
    const spent = (...graphs: string[]): number =>
      sumBy(passes, (pass) => (graphs.includes(pass.graph) ? pass.seconds : 0));
    const [inRuntime, inBackbone] = [sumBy(passes, (pass) => pass.seconds), spent("tagger", "deeia")];
    const { layers, width, feedForwardWidth } = extractor.config.backbone;
    const tokens = sumBy(passes, (pass) => pass.tokens);
    const operations = 2 * tokens * layers * width * (4 * width + 2 * feedForwardWidth);
    rows.push({
      model,
      "tagger %": (100 * spent("tagger")) / seconds,
      "DEEIA %": (100 * spent("deeia")) / seconds,
      "links %": (100 * (inRuntime - inBackbone)) / seconds,
      "JavaScript %": 100 * (1 - inRuntime / seconds),
      "tokens/s": tokens / inBackbone,
      "products, G operations/s": operations / inBackbone / 1e9,
      "% of peak": (100 * operations) / inBackbone / best,
    });
  }
  report(
    `One thread on ${texts.length} stories. The runtime's int8 peak: ${Math.round(best / 1e9)} G operations/s`,
    rows,
  );
}
