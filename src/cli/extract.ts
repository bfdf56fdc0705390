import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { sumBy } from "../collections.js";
import { type CorpusOptions, extractCorpus } from "../corpus/extract.js";
import type { Document } from "../document/document.js";
import { InputError, placed } from "../errors.js";
import { modelIdentity } from "../extractor/load.js";
import { fileError } from "../files.js";
import { type InputFile, inputFiles, readBatches } from "../formats/read.js";
import { jsonLine, type ReadOptions } from "../formats/source.js";
import { targetOf } from "./destination.js";
import { hasTriggers, inputPaths, noTriggers, noteTaker } from "./input.js";
import { type OutputFlags, openOutput } from "./output.js";
import { Progress } from "./progress.js";
import { Spool } from "./spool.js";
import { showDownload, showNote } from "./terminal.js";

interface Flags extends CorpusOptions, ReadOptions, OutputFlags {
  model: string;
}

/** The exit status of a run that finished without some of its documents. */
const SOME_FAILED = 2;

/** NaN for a pipe. A file that is missing stops the run before it starts: it is most likely a typing mistake. */
function sizeOf({ path }: InputFile): number {
  if (path === "-") return NaN;
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : NaN;
  } catch (error) {
    throw placed(path, fileError(error));
  }
}

function journalKey(settings: string, input: Document): string {
  return createHash("sha256").update(settings).update(JSON.stringify(input)).digest("hex").slice(0, 24);
}

export async function extractCommand(named: string[], flags: Flags): Promise<void> {
  const { given, core, minScore, textColumn } = flags;
  const paths = inputPaths(named);
  const output = await openOutput(flags, paths);
  const { onNote, finish: finishNotes } = noteTaker();
  const files = (await Promise.all(paths.map((path) => inputFiles(path, { onNote })))).flat();
  const progress = new Progress(sumBy(files, sizeOf));
  const settings = flags.out && JSON.stringify([await modelIdentity(flags.model, flags), given, core, minScore]);
  const spool = flags.out ? await Spool.claim(targetOf(flags.out)) : undefined;
  const origins = new WeakMap<Document, { place: string; key: string }>();
  let sawTriggers = false;

  /** The documents that no earlier run has done. */
  async function* undone(): AsyncGenerator<Document> {
    const onError = ({ message }: InputError): void => progress.onFailed(message);
    for await (const batch of readBatches(files, { textColumn, onNote, onError, onBytes: progress.onBytes })) {
      progress.onRead(sumBy(batch, ({ document }) => document.text.length));
      for (const { document, place } of batch) {
        sawTriggers ||= hasTriggers(document);
        const input = given ? document : { ...document, entities: [], events: [] };
        const key = settings ? journalKey(settings, input) : "";
        const earlier = await spool?.recall(key);
        if (earlier?.error) progress.onFailed(`${place}: ${earlier.error}`);
        else if (earlier) progress.onRecalled(input.text.length);
        else {
          origins.set(input, { place, key });
          yield input;
        }
      }
    }
  }

  const held: Document[] = [];
  const options = { ...flags, onDownload: showDownload, onNote: showNote };
  try {
    for await (const { input, document, error } of extractCorpus(undone(), options)) {
      const { place, key } = origins.get(input) as { place: string; key: string };
      spool?.add(key, document ? jsonLine(document) : "", error?.message);
      if (error) {
        progress.onFailed(`${place}: ${error.message}`);
        continue;
      }
      if (output.print) await output.print(document);
      else if (!spool) held.push(document);
      progress.onDone(input.text.length);
    }
    if (given && !sawTriggers && progress.done > 0) throw noTriggers(files[0].path);
    spool?.seal();
    const allFailed = progress.failed > 0 && progress.done === 0;
    if (!output.print && !allFailed) await output.write(spool ?? { documents: () => held });
    spool?.remove();
    if (progress.failed > 0) process.exitCode = allFailed ? 1 : SOME_FAILED;
  } catch (error) {
    if (spool?.hasWork && !(error instanceof InputError))
      showNote("the results so far are kept. Run the same command to go on");
    else if (!spool?.hasWork) spool?.remove();
    throw error;
  }
  finishNotes();
  progress.finish();
}
