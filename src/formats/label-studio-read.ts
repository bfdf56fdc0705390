import { z } from "zod";
import type { Document } from "../document/document.js";
import { InputError, quote } from "../errors.js";
import { validate } from "../validation.js";
import { Offsets } from "./offsets.js";
import { findName, noteLeftOut, type Source } from "./source.js";
import { asModality, fromStandoff, locate, type Region, type StandoffEvent } from "./standoff.js";

export const COREFERENCE = "Coreference";
export const MODALITY_CONTROL = "modality";

const resultShape = z.object({
  type: z.string(),
  id: z.string().default(""),
  from_name: z.string().default(""),
  to_name: z.string().optional(),
  value: z
    .object({
      start: z.number().int().optional(),
      end: z.number().int().optional(),
      text: z.union([z.string(), z.array(z.string())]).optional(),
      labels: z.array(z.string()).default([]),
      choices: z.array(z.string()).default([]),
    })
    .prefault({}),
  from_id: z.string().default(""),
  to_id: z.string().default(""),
  direction: z.string().optional(),
  labels: z.array(z.string()).default([]),
});
const passShape = z.array(z.object({ result: z.array(resultShape), was_cancelled: z.boolean().optional() }));
const taskShape = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  data: z.record(z.string(), z.unknown()),
  annotations: passShape.default([]),
  // An export may list only the ids of its predictions.
  predictions: passShape.catch([]),
});
type Result = z.infer<typeof resultShape>;

export function isLabelStudioTask(record: object, textColumn = "text"): boolean {
  const hasOwnText = findName(Object.keys(record), textColumn) !== undefined;
  return "data" in record && typeof record.data === "object" && record.data !== null && !hasOwnText;
}

function passesOf({ annotations, predictions }: z.infer<typeof taskShape>): Result[][] {
  const done = annotations.filter(({ was_cancelled }) => !was_cancelled);
  return (done.length > 0 ? done : predictions).map(({ result }) => result);
}

function relationsIn(results: readonly Result[]): { label?: string; from: string; to: string }[] {
  return results
    .filter(({ type }) => type === "relation")
    .flatMap(({ labels, direction, from_id, to_id }) => {
      const [from, to] = direction === "left" ? [to_id, from_id] : [from_id, to_id];
      return (labels.length > 0 ? labels : [undefined]).map((label) => ({ label, from, to }));
    });
}

const isCoreference = (label?: string): boolean => /^coref(erence)?$/i.test(label ?? "");
const namesTriggers = ({ from_name }: Result): boolean => /trigger|event/i.test(from_name);
const choosesModality = ({ from_name, value: { choices } }: Result): boolean =>
  from_name === MODALITY_CONTROL && choices.length === 1;

/**
 * Tells triggers from entities over a whole export. They are the regions of a control named like "trigger" or "event".
 * Where no control is, they are those with a label from which a role is drawn anywhere.
 */
export function triggerTest(tasks: readonly unknown[]): (result: Result, label: string) => boolean {
  const passes = tasks.flatMap((task) => {
    const { data } = taskShape.safeParse(task);
    return data ? passesOf(data) : [];
  });
  if (passes.flat().some((result) => result.type === "labels" && namesTriggers(result))) return namesTriggers;
  const labels = new Set(
    passes.flatMap((results) => {
      const origins = new Set(
        relationsIn(results).flatMap(({ label, from }) => (label && !isCoreference(label) ? from : [])),
      );
      return results.flatMap(({ id, value }) => (origins.has(id) ? value.labels : []));
    }),
  );
  return (_, label) => labels.has(label);
}

export function fromLabelStudio(
  value: unknown,
  fallbackId: string,
  isTrigger: ReturnType<typeof triggerTest>,
  { textColumn, onNote }: Source,
): Document {
  const task = validate(taskShape, value);
  const passes = passesOf(task);
  const results = passes.at(-1) ?? [];
  const fields = Object.keys(task.data).filter((field) => typeof task.data[field] === "string");
  const field = findName(fields, textColumn ?? "text") ?? (fields.length === 1 && !textColumn ? fields[0] : undefined);
  if (!field) throw new InputError(`the task's text may be in ${quote(fields)}. Name its field with --text-column.`);
  const { [field]: content, id = task.id ?? fallbackId, ...meta } = task.data;
  const text = content as string;

  const counts = Offsets.candidates(text);
  const regions: Region[] = [];
  const events = new Map<string, StandoffEvent>();
  const leftOut = passes.slice(1).map(() => "earlier annotation");
  const chosen = (choice: string): Set<string> =>
    new Set(results.flatMap((result) => (result.value.choices.includes(choice) ? result.id : [])));
  const [core, names] = [chosen("Core"), chosen("Name")];
  for (const result of results.filter((result) => !choosesModality(result))) {
    const { start, end, text: stated, labels, choices } = result.value;
    if (result.type === "labels" && start !== undefined && end !== undefined && labels.length > 0) {
      const region = { id: result.id, type: labels[0], span: locate(text, counts, [[start, end]], stated?.toString()) };
      if (isTrigger(result, region.type))
        events.set(region.id, { ...region, core: core.has(region.id), arguments: [] });
      else regions.push({ ...region, isName: names.has(region.id) });
      leftOut.push(...labels.slice(1).map(() => "further label"));
    } else if (
      result.type !== "relation" &&
      !(choices.length > 0 && choices.every((choice) => /^(Core|Name)$/.test(choice)))
    ) {
      leftOut.push(`${result.type} result`);
    }
  }

  for (const { id, value } of results.filter(choosesModality)) {
    const [event, modality] = [events.get(id), asModality(value.choices[0])];
    if (event && modality) event.modality = modality;
    else leftOut.push("modality choice");
  }

  const same: string[][] = [];
  for (const { label, from, to } of relationsIn(results)) {
    // People draw a role's arrow either way.
    const [event, target] = events.has(from) ? [events.get(from), to] : [events.get(to), from];
    if (isCoreference(label)) same.push([from, to]);
    else if (event && label) event.arguments.push({ role: label, target });
    else leftOut.push(`${label ?? "unlabelled"} relation`);
  }
  noteLeftOut({ onNote }, `task ${id}`, leftOut);

  return {
    id: String(id),
    text,
    // A task that nobody has done yet is not one without events.
    ...(passes.length === 0 && { annotated: [] }),
    ...(Object.keys(meta).length > 0 && { meta }),
    ...fromStandoff({ regions, events: [...events.values()], same }),
  };
}
