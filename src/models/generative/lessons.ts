import { maxBy } from "../../collections.js";
import type { Argument, Entity, Event } from "../../document/document.js";
import { entityFinder } from "../../document/merge.js";
import type { Example } from "../objective.js";
import type { Passage } from "../passage.js";
import { allOptions, type Choice, type Writer } from "./writer.js";

/** One choice of the gold output: the decoder's row that it is made at, its options, and those that are right. */
export interface Lesson {
  row: number;
  options: number[];
  right: number[];
}

/** An argument as the writer can copy it: its length in tokens, and the options at which it stands. */
interface Target {
  role: string;
  length: number;
  starts: number[];
}

/** The argument's name or, where the part lacks that, its longest mention there. */
function targetOf(writer: Writer, passage: Passage, argument: Argument, entity?: Entity): Target[] {
  const mentions = [argument, ...(entity?.mentions ?? [])].flatMap((span) => {
    const range = passage.rangeOf(span);
    const start = writer.optionAt(range);
    const ids = passage.pieces.slice(range.start, range.end).flatMap((pieces) => pieces.ids);
    return start === undefined
      ? []
      : { start, ids, measure: span.text === argument.text ? Infinity : span.text.length };
  });
  if (mentions.length === 0) return [];
  const { ids } = maxBy(mentions, ({ measure }) => measure);
  const starts = mentions.filter((mention) => String(mention.ids) === String(ids)).map(({ start }) => start);
  return [{ role: argument.role, length: ids.length, starts: [...new Set(starts)].sort((a, b) => a - b) }];
}

/** Has the writer write `events`, or the first `most` of them. Returns its choices, and how many arguments it wrote. */
export function teach(
  writer: Writer,
  example: Example,
  events: readonly Event[],
  most: number,
): { lessons: Lesson[]; written: number } {
  const find = entityFinder(example.document.entities);
  const waiting = [...events];
  const { types, modalities } = writer.templates;
  const labels: Partial<Record<Choice["kind"], number[]>> = {};
  let targets: Target[] = [];
  let target: Target | undefined;

  function rightOptions({ kind, options, depth, role }: Choice): number[] {
    if (kind === "event") {
      const event = waiting.shift();
      if (!event) return [];
      labels.event = types.find(({ type }) => type === event.type)?.label;
      labels.type = labels.event;
      labels.modality = modalities.find(({ modality }) => modality === (event.modality ?? "actual"))?.label;
      targets = event.arguments.flatMap((argument) => targetOf(writer, example.passage, argument, find(argument)));
      targets.sort((a, b) => a.starts[0] - b.starts[0]);
    }
    const label = labels[kind];
    if (label) return [writer.optionOf(label[depth])];
    if (kind === "argument") {
      target = targets.find((next) => next.role === role && next.starts.every((start) => options.includes(start)));
    }
    return target && depth < target.length ? target.starts.map((start) => start + depth) : [];
  }

  const lessons: Lesson[] = [];
  const writing = writer.events(most);
  let step = writing.next();
  while (!step.done) {
    const choice = step.value;
    const going = rightOptions(choice);
    const right = going.length > 0 ? going : [choice.stop as number];
    const options = allOptions(choice);
    const isKnown =
      choice.kind === "modality"
        ? example.document.annotated?.includes("modality")
        : !example.unknownRoles?.includes(choice.role ?? "");
    if (isKnown && options.length > right.length) lessons.push({ row: writer.written.length - 1, options, right });
    step = writing.next({ option: right[0], probability: 1 });
  }
  return { lessons, written: step.value.flatMap((event) => event.arguments).length };
}
