import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { loadRuntime as loadWebRuntime, type Runtime } from "./runtime-web.js";

export const defaultThreads = (): number => Math.min(8, availableParallelism());

/** The native runtime, or the WebAssembly one where that is not installed or has no binary for this system. */
export async function loadRuntime(): Promise<Runtime> {
  // The runtime reads this once, as it loads, and otherwise reports usage to its maker.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    return createRequire(import.meta.url)("onnxruntime-node");
  } catch {
    console.warn(
      "docevents: running on WebAssembly, several times slower. For native speed (not on Intel Macs or Alpine), " +
        "install again with ONNXRUNTIME_NODE_INSTALL=skip set.",
    );
    return loadWebRuntime();
  }
}
