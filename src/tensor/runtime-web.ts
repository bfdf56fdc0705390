// In a browser bundle this file stands in for runtime.ts: see "browser" in package.json.
export type Runtime = typeof import("onnxruntime-web");

export const defaultThreads = (): number => 1;

export function loadRuntime(): Promise<Runtime> {
  return import("onnxruntime-web");
}
