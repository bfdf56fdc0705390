import { z } from "zod";
import { sumBy } from "../collections.js";

/** Platt's scaling: a straight line from a score's log odds to those of being right. */
const scalingShape = z.strictObject({ slope: z.number().positive(), offset: z.number() });
export type Scaling = z.infer<typeof scalingShape>;

export const calibrationShape = z
  .strictObject({ triggers: scalingShape, arguments: scalingShape, salience: scalingShape })
  .partial();
export type Calibration = z.infer<typeof calibrationShape>;

/** Scores are given to three places, so none is surer than this. */
const MARGIN = 0.0005;
const LEAST_SLOPE = 0.05;
const STEPS = 200;

function logOdds(score: number): number {
  const bounded = Math.min(1 - MARGIN, Math.max(MARGIN, score));
  return Math.log(bounded / (1 - bounded));
}

export function scaled(score: number, scaling?: Scaling): number {
  return scaling ? 1 / (1 + Math.exp(-scaling.slope * logOdds(score) - scaling.offset)) : score;
}

/** Logistic regression, drawn weakly to leaving scores as they are, so that a few outcomes cannot sway it. */
export function fitScaling(outcomes: readonly { score: number; right: boolean }[]): Scaling {
  const scaling = { slope: 1, offset: 0 };
  const points = outcomes.map(({ score, right }) => ({ score, right: Number(right), x: logOdds(score) }));
  // Newton's method with the curvature's upper bound in place of the curvature: slower, but it never overshoots.
  const [xx, x1, ones] = [2, 1, 0].map((power) => sumBy(points, ({ x }) => x ** power) / 4 + (power === 1 ? 0 : 1));
  const determinant = xx * ones - x1 * x1;
  for (let step = 0; step < STEPS; step++) {
    const errors = points.map(({ score, right, x }) => ({ x, error: scaled(score, scaling) - right }));
    const bySlope = sumBy(errors, ({ x, error }) => x * error) + scaling.slope - 1;
    const byOffset = sumBy(errors, ({ error }) => error) + scaling.offset;
    scaling.slope -= (ones * bySlope - x1 * byOffset) / determinant;
    scaling.offset -= (xx * byOffset - x1 * bySlope) / determinant;
  }
  return { ...scaling, slope: Math.max(LEAST_SLOPE, scaling.slope) };
}

export const roundScore = (score: number): number => Math.round(score * 1000) / 1000;
