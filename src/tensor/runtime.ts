import { availableParallelism } from "node:os";
import { loadRuntime as loadWebRuntime, type Runtime } from "./runtime-web.js";

export const defaultThreads = (): number => Math.min(8, availableParallelism());

// Through a variable, so that the build does not need this optional package's types.
const NATIVE: string = "onnxruntime-node";

/** The native runtime, or the WebAssembly one where that is not installed or has no binary for this system. */
export async function loadRuntime(): Promise<Runtime> {
  // The runtime reads this once, as it loads, and otherwise reports usage to its maker.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    return (await import(NATIVE)).default;
  } catch {
    console.warn(
      "docevents: running on WebAssembly, several times slower. For native speed (not on Intel Macs or Alpine), " +
        "install again with ONNXRUNTIME_NODE_INSTALL=skip set.",
    );
    return loadWebRuntime();
  }
}
