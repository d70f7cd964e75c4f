import type { Scale } from "../../../../search/meaning.js";

/** They are installed on request and are no dependencies, because the runtime's install script fails on Linux. */
export const RUNTIME = { "onnxruntime-node": "1.31.1", "@huggingface/tokenizers": "0.2.0" } as const;

export interface RemoteFile {
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

export interface ListedModel {
  /** On the Hugging Face Hub. */
  readonly repository: string;
  readonly revision: string;
  readonly files: readonly RemoteFile[];
  readonly scale?: Scale;
  readonly latinOnly?: boolean;
}

const file = (name: string, bytes: number, sha256: string): RemoteFile => ({ name, bytes, sha256 });

/** By the names that `--model` takes. */
export const EMBEDDERS: Readonly<Record<string, ListedModel>> = {
  english: {
    repository: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    files: [
      file(
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
      ),
      file("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
      file("tokenizer_config.json", 366, "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3"),
    ],
    scale: { floor: 0.12, span: 0.3 },
    latinOnly: true,
  },
  multilingual: {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
      file(
        "model.safetensors",
        470_641_600,
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
      ),
      file("config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
      file("tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
      file("tokenizer_config.json", 526, "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b"),
    ],
    scale: { floor: 0.2, span: 0.5 },
  },
};

export const RERANKER: ListedModel = {
  repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  files: [
    file("model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
    file("config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
    file("tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
    file("tokenizer_config.json", 1330, "a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8"),
  ],
  latinOnly: true,
};
