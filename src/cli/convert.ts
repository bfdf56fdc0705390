import { documentsOf, type ReadOptions } from "../formats/source.js";
import { inputPaths, readInputs } from "./input.js";
import { type OutputFlags, openOutput } from "./output.js";

export async function convertCommand(files: string[], flags: ReadOptions & OutputFlags): Promise<void> {
  const paths = inputPaths(files);
  const output = await openOutput(flags, paths);
  const documents = documentsOf(await readInputs(paths, flags));
  await output.write({ documents: () => documents });
}
