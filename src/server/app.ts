import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import type { Job, Outcome } from "../corpus/job.js";
import { InputError } from "../errors.js";
import { decodeText } from "../files.js";
import { checkIsText } from "../formats/contents.js";
import { VERSION } from "../package.js";
import { validate } from "../validation.js";
import { pastePage } from "../viewer/page.js";
import { atMost, localOnly, needsToken } from "./guards.js";
import { openApi } from "./openapi.js";

export interface AppOptions {
  onLoopback: boolean;
  token?: string;
  maxBodyBytes: number;
  /** Requests that may be running or waiting. */
  maxQueue: number;
}

const queryShape = z.strictObject({
  given: z.literal("triggers").optional(),
  core: z.enum(["true", "false"]).optional(),
  minScore: z.coerce.number().min(0).max(1).optional(),
});

export function createApp(
  run: (job: Job) => Promise<Outcome>,
  { onLoopback, token, maxBodyBytes, maxQueue }: AppOptions,
): Hono {
  const app = new Hono().use(secureHeaders({ strictTransportSecurity: false }));
  if (onLoopback) app.use(localOnly);
  if (token) app.use("/extract", needsToken(token));

  const page = pastePage(Boolean(token));
  app.get("/", (c) => c.html(page));
  app.get("/health", (c) => c.json({ status: "ok" }));
  app.get("/openapi.json", (c) => c.json(openApi(VERSION, Boolean(token))));

  const onError = (): never => {
    throw new HTTPException(413, { message: `The body is over ${maxBodyBytes} bytes. Split it, or raise --max-body.` });
  };
  app.post("/extract", atMost(maxQueue), bodyLimit({ maxSize: maxBodyBytes, onError }), async (c) => {
    const { given, core, minScore } = validate(queryShape, c.req.query());
    const [, type] = /^\s*(application\/json|text\/plain)\s*(;|$)/i.exec(c.req.header("content-type") ?? "") ?? [];
    if (!type) throw new HTTPException(415, { message: "Send Content-Type: application/json or text/plain." });
    const bytes = Buffer.from(await c.req.arrayBuffer());
    checkIsText(bytes);
    const outcome = await run({
      body: decodeText(bytes),
      isJson: /json/i.test(type),
      given,
      core: core === "true",
      minScore,
    });
    if ("error" in outcome) throw new InputError(outcome.error);
    return c.body(outcome.json, 200, { "content-type": "application/json" });
  });

  app.notFound((c) => c.json({ error: "No such route. Use POST /extract; /openapi.json describes it." }, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (error instanceof InputError) return c.json({ error: error.message }, 400);
    if (!c.req.raw.signal.aborted) console.error(error);
    return c.json({ error: "The server failed. Its log has the cause." }, 500);
  });
  return app;
}
