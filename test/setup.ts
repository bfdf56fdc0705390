import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll } from "vitest";

fc.configureGlobal({ seed: 20240811, numRuns: 60 });

// Tests leave nothing in the user's own cache.
if (!process.env.DOCEVENTS_CACHE) {
  const cache = mkdtempSync(join(tmpdir(), "docevents-cache-"));
  process.env.DOCEVENTS_CACHE = cache;
  afterAll(() => rmSync(cache, { recursive: true }));
}
