import { z } from "zod";
import type { Document } from "../document/document.js";
import { checkEvents, inferSchema, type Schema, schemaShape } from "../document/schema.js";
import { at } from "../errors.js";
import { readJson } from "../files.js";
import { withPaieTemplates } from "../formats/paie.js";
import { readText } from "../formats/read.js";
import { documentsOf } from "../formats/source.js";
import type { Storage } from "../models/stored.js";
import type { RuntimeOptions } from "../tensor/program.js";
import type { Progress } from "../training/loop.js";
import { type SettingsInput, settingsShape } from "../training/settings.js";
import { train } from "../training/train.js";
import { validate } from "../validation.js";
import { readInputs } from "./input.js";
import { asClock, note, showDownload, showNote, status } from "./terminal.js";

interface Flags extends SettingsInput, RuntimeOptions {
  train: string;
  dev?: string;
  out: string;
  schema?: string;
  settings?: string;
  storage?: Storage;
  textColumn?: string;
}

export function showProgress({ step, epoch, done, losses, tokensPerSecond, secondsLeft, dev }: Progress): void {
  const listed = (values: Record<string, number>, digits: number): string =>
    Object.entries(values)
      .map(([name, value]) => `${name} ${value.toFixed(digits)}`)
      .join(", ");
  const place = `${Math.floor(100 * done)}% | epoch ${epoch}, step ${step}`;
  if (dev) note(`${place} | dev F1: ${listed(dev.details, 1)}${dev.best ? " | best so far" : ""}`);
  else
    status(
      `${place} | loss: ${listed(losses, 2)} | ${Math.round(tokensPerSecond)} tokens/s | ${asClock(secondsLeft)} left`,
    );
}

/** The data's own types and roles, with the templates of PAIE's prompt file. */
async function paieSchema(path: string, documents: readonly Document[]): Promise<Schema> {
  const [inferred, file] = [inferSchema(documents), await readText(path)];
  const { eventTypes, unmatched } = at(path, () => withPaieTemplates(inferred.eventTypes, file));
  if (unmatched.length > 0) note(`Note: ${path} has no prompt for ${unmatched.join(", ")}, so their role names serve.`);
  return { ...inferred, eventTypes };
}

/** Only what the file states: a default filled in here would override its system's setting. */
async function readSettings(path: string): Promise<SettingsInput> {
  const stated = await readJson(path, z.looseObject({}));
  at(path, () => validate(settingsShape, stated));
  return stated;
}

export async function trainCommand(flags: Flags): Promise<void> {
  const { train: trainPath, dev: devPath, out, schema: schemaPath, settings: settingsPath, ...rest } = flags;
  const { storage, threads, device, textColumn, ...overrides } = rest;
  const training = await readInputs([trainPath], { textColumn });
  const dev = devPath ? await readInputs([devPath], { textColumn }) : undefined;
  const all = [...training, ...(dev ?? [])];

  let schema: Schema | undefined;
  if (schemaPath && /\.csv$/i.test(schemaPath)) schema = await paieSchema(schemaPath, documentsOf(all));
  else if (schemaPath) schema = await readJson(schemaPath, schemaShape);
  for (const { document, place } of all) at(place, () => schema && checkEvents(document, schema));

  await train({
    train: documentsOf(training),
    dev: dev && documentsOf(dev),
    settings: { ...(settingsPath && (await readSettings(settingsPath))), ...overrides },
    ...{ out, schema, storage, threads, device },
    onDownload: showDownload,
    onProgress: showProgress,
    onNote: showNote,
  });
  note(`Saved the model. Run it with: docevents extract --model ${out} FILE`);
}
