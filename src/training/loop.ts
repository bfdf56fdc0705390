import { sumBy } from "../collections.js";
import { InputError } from "../errors.js";
import type { Objective } from "../models/objective.js";
import { seeded, shuffled } from "../random.js";
import type { Weights } from "../tensor/array.js";
import type { RuntimeOptions } from "../tensor/program.js";
import { AdamW } from "./adamw.js";
import { type Position, readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import { compileStep, type Step } from "./step.js";

const CHECKPOINT_SECONDS = 60;

export interface DevScore {
  score: number;
  details: Record<string, number>;
}

export interface Progress {
  step: number;
  epoch: number;
  /** From 0 to 1. */
  done: number;
  /** A running mean for each objective. */
  losses: Record<string, number>;
  tokensPerSecond: number;
  secondsLeft: number;
  /** Present when dev has just been scored. */
  dev?: DevScore & { best: boolean };
}

export interface LoopOptions extends RuntimeOptions {
  folder: string;
  seed: number;
  epochs?: number;
  steps?: number;
  maxMinutes?: number;
  warmUp: number;
  maxGradientNorm: number;
  batchTokens: number;
  dropout: number;
  /** How many times dev is scored, at even steps through the schedule. */
  evaluations: number;
  isTrained(name: string): boolean;
  peakRate(name: string): number;
  /** Scores the weights as they now stand; higher is better. Without it, the last weights are kept. */
  scoreDev?(): Promise<DevScore>;
  onProgress?(progress: Progress): void;
}

/** A linear warm-up, then a linear decay to zero. */
function rateShare(done: number, warmUp: number): number {
  return Math.min(done / warmUp, (1 - done) / (1 - warmUp));
}

/** Small data needs more passes, to get enough steps. */
function defaultEpochs(objectives: readonly Objective[], batchTokens: number): number {
  const steps = sumBy(objectives, (objective) => objective.batches(seeded(0), batchTokens).length);
  return Math.min(60, Math.max(10, Math.ceil(1000 / steps)));
}

function copyInto(weights: Weights, source: Weights): void {
  for (const [name, { data }] of source) weights.get(name)?.data.set(data);
}

/**
 * Trains `weights` in place on interleaved batches of all objectives, and leaves them at their best on dev.
 * The schedule follows whichever runs out first, the epochs, the steps or the minutes. A checkpoint in `folder` is resumed.
 */
export async function runLoop(
  objectives: readonly Objective[],
  weights: Weights,
  options: LoopOptions,
): Promise<Position> {
  const { folder, seed, evaluations, steps: maxSteps = Infinity, maxMinutes = Infinity } = options;
  const epochs = options.epochs ?? options.steps ?? defaultEpochs(objectives, options.batchTokens);
  const steps: Step[] = [];
  for (const [index, objective] of objectives.entries()) {
    steps.push(await compileStep(objective, weights, { ...options, random: seeded(seed, index) }));
  }
  const trained: Weights = new Map([...weights].filter(([name]) => options.isTrained(name)));

  const resumed = await readCheckpoint(folder);
  const position = resumed?.position ?? { step: 0, epoch: 0, batch: 0, seconds: 0, done: 0, history: [] };
  const optimizer = new AdamW(weights, resumed?.optimizer, options.maxGradientNorm);
  let best: Weights = resumed?.best ?? new Map();
  if (resumed) copyInto(weights, resumed.trained);

  const started = performance.now() / 1000 - position.seconds;
  const elapsed = (): number => performance.now() / 1000 - started;
  let savedAt = position.seconds;
  const losses: Record<string, number> = {};
  const work = { tokens: 0, seconds: 0 };

  async function scoreDev(): Promise<Progress["dev"]> {
    const result = await options.scoreDev?.();
    if (!result) return undefined;
    const isBest = position.history.every(({ score }) => result.score >= score);
    if (isBest) best = new Map([...trained].map(([name, { shape, data }]) => [name, { shape, data: data.slice() }]));
    position.history.push({ step: position.step, ...result });
    return { ...result, best: isBest };
  }

  for (; position.done < 1; position.epoch++, position.batch = 0) {
    const random = seeded(seed, position.epoch, 0);
    const batches = shuffled(
      objectives.flatMap((objective, index) =>
        objective.batches(random, options.batchTokens).map((batch) => ({ batch, index })),
      ),
      random,
    );
    const doneAfter = (more: number): number => {
      const ofEpochs = (position.epoch + (position.batch + more) / Math.max(1, batches.length)) / epochs;
      return Math.min(1, Math.max(ofEpochs, (position.step + more) / maxSteps, elapsed() / 60 / maxMinutes));
    };

    for (const { batch, index } of batches.slice(position.batch)) {
      const began = elapsed();
      const noise = seeded(seed, position.step, 1);
      const { loss, gradients, reported } = await steps[index].run(batch.feeds(position.done, noise), noise);
      batch.observe?.(reported);
      const share = rateShare(doneAfter(0.5), options.warmUp);
      if (!Number.isFinite(loss + optimizer.step(gradients, (name) => share * options.peakRate(name)))) {
        throw new InputError(`the loss is no longer finite at step ${position.step}. Lower the learning rate.`);
      }
      const { name } = objectives[index];
      losses[name] = 0.95 * (losses[name] ?? loss) + 0.05 * loss;
      work.tokens += batch.tokens;
      work.seconds += elapsed() - began;

      const done = doneAfter(1);
      const devIsDue = Math.floor(done * evaluations) > Math.floor(position.done * evaluations);
      position.batch++;
      position.step++;
      position.done = done;
      const dev = devIsDue ? await scoreDev() : undefined;
      position.seconds = elapsed();
      if (devIsDue || position.seconds - savedAt >= CHECKPOINT_SECONDS) {
        await writeCheckpoint(folder, { position, trained, best, optimizer: optimizer.state });
        savedAt = elapsed();
      }
      options.onProgress?.({
        ...{ step: position.step, epoch: position.epoch + 1, done, losses, dev },
        tokensPerSecond: work.tokens / work.seconds,
        secondsLeft: (position.seconds * (1 - done)) / done,
      });
      if (done >= 1) break;
    }
    if (batches.length === 0) position.done = doneAfter(1);
  }

  copyInto(weights, best);
  for (const step of steps) await step.release();
  return position;
}
