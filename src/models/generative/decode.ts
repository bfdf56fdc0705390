import { maxBy, sumBy } from "../../collections.js";
import type { Passage } from "../passage.js";
import { allOptions, type Choice, type Decision, type WrittenArgument, type WrittenEvent } from "./writer.js";

/** The likeliest token, at its likeliest place. An event begins if any is likelier than none; an argument, at `threshold`. */
export function decide(
  choice: Choice,
  logits: Float32Array,
  optionIds: readonly number[],
  threshold: number,
): Decision {
  const { kind, options, stop } = choice;
  const peak = Math.max(...allOptions(choice).map((option) => logits[option]));
  const weightOf = (option: number): number => Math.exp(logits[option] - peak);
  const total = sumBy(allOptions(choice), weightOf);
  const tokens = [...Map.groupBy(options, (option) => optionIds[option]).values()].map((places) => ({
    option: maxBy(places, weightOf),
    probability: sumBy(places, weightOf) / total,
  }));
  const best = maxBy(tokens, ({ probability }) => probability);
  if (stop === undefined) return best;
  const stopping = { option: stop, probability: weightOf(stop) / total };
  if (kind === "event") return stopping.probability <= 0.5 ? best : stopping;
  return best.probability >= (kind === "argument" ? threshold : stopping.probability) ? best : stopping;
}

/** States each event once. Two of a type and modality are one unless some role has different words in each. */
export function mergeRepeats(events: readonly WrittenEvent[], passage: Passage): WrittenEvent[] {
  const keyOf = (argument: WrittenArgument): string =>
    `${argument.role} ${passage.spanOf(argument).text.toLowerCase()}`;
  const merged: WrittenEvent[] = [];
  for (const event of events) {
    const keys = event.arguments.map(keyOf);
    const agrees = ({ type, modality, arguments: earlier }: WrittenEvent): boolean =>
      type === event.type &&
      modality === event.modality &&
      event.arguments.every(({ role }) => {
        const rivals = earlier.filter((argument) => argument.role === role);
        return rivals.length === 0 || rivals.some((argument) => keys.includes(keyOf(argument)));
      });
    const repeat = merged.find(agrees);
    const known = new Set(repeat?.arguments.map(keyOf));
    if (repeat) {
      repeat.score = Math.max(repeat.score, event.score);
      repeat.arguments.push(...event.arguments.filter((argument) => !known.has(keyOf(argument))));
    } else {
      merged.push({ ...event, arguments: [...event.arguments] });
    }
  }
  return merged;
}
