"""A small local embedding model, Xenova/all-MiniLM-L6-v2, downloaded from Hugging Face."""

import shelve
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

_MODEL = "Xenova/all-MiniLM-L6-v2"


class MiniLM:
    """A function from texts to vectors, on one thread. It keeps its vectors in `cache`."""

    def __init__(self, cache: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        weights = hf_hub_download(_MODEL, "onnx/model.onnx")
        self._session = onnxruntime.InferenceSession(weights, options)
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_MODEL, "tokenizer.json")).compile()
        self._cache = cache

    def __call__(self, texts: list[str]) -> list[list[float]]:
        with shelve.open(self._cache) as known:
            known.update({text: self._embed(text) for text in texts if text not in known})
            return [known[text] for text in texts]

    def _embed(self, text: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text, padding=None).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return self._session.run(None, inputs)[0][0].mean(axis=0).tolist()
