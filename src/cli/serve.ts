import { once } from "node:events";
import { type ServeOptions, serve } from "../server/index.js";
import { note, showDownload } from "./terminal.js";

export async function serveCommand({ maxBody, ...flags }: ServeOptions & { maxBody?: number }): Promise<void> {
  const server = await serve({ ...flags, maxBodyBytes: maxBody, onDownload: showDownload });
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  note(`Listening on ${server.url}`);
  await stopped;
  note("Finishing the open requests");
  await server.close();
}
