import type { Document } from "../document/document.js";
import { checkEvents, schemaShape } from "../document/schema.js";
import { at } from "../errors.js";
import { readJson } from "../files.js";
import { readLocated } from "../formats/read.js";
import type { Storage } from "../models/store.js";
import type { Progress } from "../training/loop.js";
import { type SettingsInput, settingsShape } from "../training/settings.js";
import { train } from "../training/train.js";
import { note, showDownload, status } from "./terminal.js";

interface Flags extends SettingsInput {
  train: string;
  dev?: string;
  out: string;
  schema?: string;
  settings?: string;
  storage?: Storage;
  threads?: number;
}

function showProgress({ step, epoch, done, losses, tokensPerSecond, secondsLeft, dev }: Progress): void {
  const listed = (values: Record<string, number>, digits: number): string =>
    Object.entries(values)
      .map(([name, value]) => `${name} ${value.toFixed(digits)}`)
      .join(", ");
  const place = `${Math.floor(100 * done)}% | epoch ${epoch}, step ${step}`;
  const left = `${Math.floor(secondsLeft / 60)}:${String(Math.floor(secondsLeft % 60)).padStart(2, "0")}`;
  if (dev) note(`${place} | dev F1: ${listed(dev.details, 1)}${dev.best ? " | best so far" : ""}`);
  else status(`${place} | loss: ${listed(losses, 2)} | ${Math.round(tokensPerSecond)} tokens/s | ${left} left`);
}

export async function trainCommand(flags: Flags): Promise<void> {
  const { train: trainPath, dev: devPath, out, schema: schemaPath, settings: settingsPath, ...rest } = flags;
  const { storage, threads, ...overrides } = rest;
  const schema = schemaPath ? await readJson(schemaPath, schemaShape) : undefined;
  const read = async (path: string): Promise<Document[]> =>
    (await readLocated(path)).map(({ document, place }) => {
      if (schema) at(place, () => checkEvents(document, schema));
      return document;
    });

  await train({
    train: await read(trainPath),
    dev: devPath ? await read(devPath) : undefined,
    settings: { ...(settingsPath && (await readJson(settingsPath, settingsShape))), ...overrides },
    ...{ out, schema, storage, threads },
    onDownload: showDownload,
    onProgress: showProgress,
    onNote: (text) => note(`Note: ${text}.`),
  });
  note(`Saved the model. Run it with: docevents extract --model ${out} FILE`);
}
