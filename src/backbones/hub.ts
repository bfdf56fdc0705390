import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { InputError, quote } from "../errors.js";

export interface DownloadProgress {
  file: string;
  receivedBytes: number;
  /** 0 where the hub does not say. */
  totalBytes: number;
}

export interface DownloadOptions {
  onDownload?: (progress: DownloadProgress) => void;
}

interface FileOptions extends DownloadOptions {
  /** The checkpoint may lack the file, and then there is nothing at the path. */
  optional?: boolean;
}

export function cacheFolder(): string {
  const { DOCEVENTS_CACHE, XDG_CACHE_HOME } = process.env;
  return DOCEVENTS_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "docevents");
}

async function download(
  repo: string,
  file: string,
  path: string,
  { onDownload, optional }: FileOptions,
): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE = "" } = process.env;
  if (/^(1|true|yes|on)$/i.test(HF_HUB_OFFLINE)) throw new Error("it is not cached and HF_HUB_OFFLINE is set");
  const response = await fetch(`${HF_ENDPOINT || "https://huggingface.co"}/${repo}/resolve/main/${file}`, {
    headers: { "accept-encoding": "identity", ...(HF_TOKEN && { authorization: `Bearer ${HF_TOKEN}` }) },
  });
  if (response.ok || optional) await mkdir(dirname(path), { recursive: true });
  // That the hub lacks a file is cached too, so that it need not be asked again.
  if (response.status === 404 && optional) return writeFile(`${path}.absent`, "");
  if (!response.ok || !response.body) throw new Error(`the hub answered ${response.status} ${response.statusText}`);
  const totalBytes = Number(response.headers.get("content-length"));

  // Only a whole file gets its real name, so the cache never holds a part of one.
  const partial = `${path}.${process.pid}.partial`;
  let receivedBytes = 0;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      receivedBytes += chunk.length;
      onDownload?.({ file: `${repo}/${file}`, receivedBytes, totalBytes });
      yield chunk;
    }
  }
  try {
    await writeFile(partial, counted(response.body));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** The path of one file of a checkpoint, given as a folder or a Hugging Face name. A cached file needs no network. */
export async function checkpointFile(nameOrFolder: string, file: string, options: FileOptions): Promise<string> {
  if (existsSync(nameOrFolder)) return join(nameOrFolder, file);
  if (!/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(nameOrFolder)) {
    throw new InputError(
      `the backbone ${quote(nameOrFolder)} is neither a folder nor a Hugging Face name such as FacebookAI/roberta-base.`,
    );
  }
  const path = join(cacheFolder(), "backbones", nameOrFolder.replace("/", "--"), file);
  try {
    if (!existsSync(path) && !existsSync(`${path}.absent`)) await download(nameOrFolder, file, path, options);
  } catch (error) {
    throw new InputError(
      `cannot download ${file} of ${nameOrFolder}: ${(error as Error).message}. ` +
        "Check the name and the network, or give a folder that holds the checkpoint.",
    );
  }
  return path;
}
