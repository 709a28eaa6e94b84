/** all-MiniLM-L6-v2 by Sentence Transformers, under Apache 2.0, in 8-bit ONNX. */
export const DEFAULT_MODEL = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  megabytes: 24,
  digests: {
    weights: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    tokenizer: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  },
};
