import { Extractor } from "../src/extractor/extractor.js";
import { prepareModel } from "../src/extractor/load.js";
import { Runner } from "../src/extractor/runner.js";
import type { DeeiaConfig } from "../src/models/deeia/config.js";
import { readModel } from "../src/models/store.js";
import { timed } from "./measure.js";

export interface Pass {
  graph: string;
  /** Through the backbone. */
  tokens: number;
  /** For a run of the decoder, how many tokens were in its cache. */
  cached: number;
  seconds: number;
}

/** Every run of a graph that `work` makes in this thread, and how long all of the work took. */
export async function watch(work: () => Promise<unknown>): Promise<{ passes: Pass[]; seconds: number }> {
  const passes: Pass[] = [];
  const { run } = Runner.prototype;
  Runner.prototype.run = async function (this: Runner, graph, feeds, build) {
    const [started, before] = [performance.now(), this.tokens];
    const outputs = await run.call(this, graph, feeds, build);
    passes.push({
      graph,
      tokens: this.tokens - before,
      cached: feeds.output_positions?.data[0] ?? 0,
      seconds: (performance.now() - started) / 1000,
    });
    return outputs;
  } as typeof run;
  const seconds = await timed(work);
  Runner.prototype.run = run;
  return { passes, seconds };
}

/** A model's DEEIA alone, without its tagger and links. */
export async function argumentStage(name: string, settings: Partial<DeeiaConfig> = {}): Promise<Extractor> {
  const model = await readModel(await prepareModel(name, {}));
  const deeia = { ...(model.config.deeia as DeeiaConfig), ...settings };
  return new Extractor({ ...model, config: { ...model.config, deeia, tagger: undefined, links: undefined } });
}
