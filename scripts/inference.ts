import { join } from "node:path";
import { ASSET_ROOT } from "../embedded.ts";

/** Copies ONNX Runtime's WebAssembly, which runs embedding models, into `inference/`. */
export async function copyInferenceRuntime(): Promise<void> {
  const source = join(ASSET_ROOT, "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm");
  await Deno.mkdir(join(ASSET_ROOT, "inference"), { recursive: true });
  await Deno.copyFile(source, join(ASSET_ROOT, "inference", "runtime.wasm"));
}
