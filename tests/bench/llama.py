"""llama.cpp through its C functions, with the settings of `llama-bench` and an f16 cache."""

import ctypes
import logging
import os
from contextlib import closing
from functools import cache
from pathlib import Path

import llama_cpp as cpp
import numpy as np

logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
cpp.llama_backend_init()


def require(succeeded: object, what: str) -> None:
    if not succeeded:
        raise RuntimeError(f"llama.cpp could not {what}")


def quantize(source: Path, target: Path, file_type: str) -> None:
    """What `llama-quantize` does, for a type such as Q4_K_M."""
    settings = cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(cpp, f"LLAMA_FTYPE_MOSTLY_{file_type}")
    status = cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(settings))
    require(status == 0, f"quantise {source}")


class Model:
    def __init__(self, path: Path | str) -> None:
        settings = cpp.llama_model_default_params()
        self.handle = cpp.llama_model_load_from_file(os.fsencode(path), settings)
        require(self.handle, f"load {path}")
        self.vocabulary = cpp.llama_model_get_vocab(self.handle)

    def tokenize(self, text: str) -> list[int]:
        data = text.encode()
        ids = (cpp.llama_token * len(data))()
        count = cpp.llama_tokenize(self.vocabulary, data, len(data), ids, len(ids), False, True)
        return ids[:count]

    def close(self) -> None:
        cpp.llama_model_free(self.handle)


@cache
def weight_bytes(path: Path) -> int:
    with closing(Model(path)) as model:
        return cpp.llama_model_size(model.handle)


class Context:
    """Sequences that each have `past` tokens in their cache, and take a row of `tokens` next."""

    def __init__(self, model, tokens, past=0, *, after_each, threads, flash, cache_type="F16"):
        self.sequences, count = np.shape(tokens)
        self.past, self.size = past, cpp.llama_vocab_n_tokens(model.vocabulary)
        self.outputs = self.sequences * (count if after_each else 1)
        settings = cpp.llama_context_default_params()
        settings.n_seq_max = self.sequences
        settings.n_ctx = self.sequences * (past + count)
        settings.n_threads = settings.n_threads_batch = threads
        settings.flash_attn_type = int(flash)
        settings.type_k = settings.type_v = getattr(cpp, f"GGML_TYPE_{cache_type}")
        self.handle = cpp.llama_init_from_model(model.handle, settings)
        require(self.handle, "make a context")
        self.batch = batch = cpp.llama_batch_init(self.sequences * count, 0, 1)
        batch.n_tokens = self.sequences * count
        for at, ((sequence, place), token) in enumerate(np.ndenumerate(tokens)):
            batch.token[at], batch.pos[at] = int(token), past + place
            batch.n_seq_id[at], batch.seq_id[at][0] = 1, sequence
            batch.logits[at] = after_each or place == count - 1

    def run(self) -> None:
        cpp.llama_memory_seq_rm(cpp.llama_get_memory(self.handle), -1, self.past, -1)
        require(cpp.llama_decode(self.handle, self.batch) == 0, "decode")
        cpp.llama_synchronize(self.handle)

    def logits(self) -> np.ndarray:
        """They last until the next run."""
        return np.ctypeslib.as_array(cpp.llama_get_logits(self.handle), (self.outputs, self.size))

    def save(self, path: str) -> None:
        require(cpp.llama_state_save_file(self.handle, os.fsencode(path), None, 0), f"save {path}")

    def restore(self, path: str) -> None:
        tokens = None, 0, ctypes.byref(ctypes.c_size_t())
        require(cpp.llama_state_load_file(self.handle, os.fsencode(path), *tokens), f"load {path}")

    def close(self) -> None:
        cpp.llama_batch_free(self.batch)
        cpp.llama_free(self.handle)
