import { InputError, quote } from "../errors.js";
import { floats } from "./array.js";
import { matmul } from "./operators.js";
import { compile, DEVICES, type Device, type RuntimeOptions } from "./program.js";
import { input } from "./tensor.js";

const NEEDS: Record<Exclude<Device, "cpu">, string> = {
  webgpu: "a GPU with a Vulkan, Metal or Direct3D 12 driver",
  cuda: "Linux x64, an NVIDIA GPU, CUDA and cuDNN, and docevents installed without ONNXRUNTIME_NODE_INSTALL=skip",
  coreml: "macOS on Apple silicon",
  dml: "Windows with a Direct3D 12 GPU",
};

/** Only the CPU has the int8 product: on a GPU each one would go back to the CPU. */
export function usesInt8({ device = "cpu" }: RuntimeOptions): boolean {
  return device === "cpu";
}

/** Runs one product on the device, so that its absence is told at once and in plain words. */
export async function checkDevice({ device = "cpu" }: RuntimeOptions): Promise<void> {
  if (device === "cpu") return;
  if (!DEVICES.includes(device)) throw new InputError(`no device ${quote(device)}. Name one of ${DEVICES.join(", ")}.`);
  try {
    const x = input("x", [2, 2]);
    const program = await compile({ square: matmul(x, x) }, { device, threads: 1 });
    await program.run({ x: floats([2, 2]) });
    await program.release();
  } catch (error) {
    // The runtime's message ends with the cause, after its own source line.
    const cause = (error as Error).message.trim().split(/[:.] /).at(-1);
    throw new InputError(
      `the device ${device} is not available (${cause}). It needs ${NEEDS[device]}. Or use the CPU.`,
    );
  }
}
