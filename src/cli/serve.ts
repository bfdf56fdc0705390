import { type ServeOptions, serve } from "../server/index.js";
import { stopSignal } from "./signals.js";
import { note, showDownload } from "./terminal.js";

export async function serveCommand({ maxBody, ...flags }: ServeOptions & { maxBody?: number }): Promise<void> {
  const server = await serve({ ...flags, maxBodyBytes: maxBody, onDownload: showDownload });
  const stopped = stopSignal();
  note(`Listening on ${server.url}`);
  await stopped;
  note("Finishing the open requests");
  await server.close();
}
