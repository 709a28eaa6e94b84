import { messageOf } from "../../../core/errors.ts";
import type { Reply, Request } from "./messages.ts";

const scope = self as unknown as {
  onmessage: (event: MessageEvent<Request>) => void;
  postMessage(reply: Reply): void;
};

// ONNX Runtime takes a worker that has a location for a web page's, and fails on a file's origin.
Reflect.deleteProperty(globalThis, "location");

let loaded: Promise<(text: string) => Promise<Float32Array>> | undefined;

scope.onmessage = async ({ data: { model, text } }) => {
  try {
    const embed = await (loaded ??= import("./model.ts").then(({ loadModel }) => loadModel(model)));
    scope.postMessage({ vector: await embed(text) });
  } catch (error) {
    scope.postMessage({ fault: messageOf(error) });
  }
};
