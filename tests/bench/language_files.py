"""Makes a model's GGUF files, its text and its f32 logits, and keeps them in the cache.

$SMOLLM names SmolLM2's folder. As a program, this prints the path of a file, once it is made:

    language_files.py MODEL FORMAT
"""

import json
import os
import sys
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from pydoc_data.topics import topics

import gguf_conversion
import llama
import numpy as np
from contenders import CACHE
from language_rows import PROMPT

FOLDER = CACHE / "language"
# Qwen2.5-1.5B, with a seventh of its 28 layers and about as much of its vocabulary.
WIDE = {
    "model_type": "qwen2",
    "num_hidden_layers": 4,
    "hidden_size": 1536,
    "intermediate_size": 8960,
    "num_attention_heads": 12,
    "num_key_value_heads": 2,
    "vocab_size": 21_504,
    "max_position_embeddings": 32_768,
    "rms_norm_eps": 1e-6,
    "rope_theta": 1e6,
}


def kept(name: str, make: Callable[[Path], object]) -> Path:
    path = FOLDER / name
    if not path.exists():
        print(f"bench: making {path}", file=sys.stderr)
        FOLDER.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{name}.{os.getpid()}.partial")
        make(unfinished)
        unfinished.rename(path)
    return path


def random_weights(config: dict) -> gguf_conversion.Weights:
    random = np.random.default_rng(0)
    width, inner = config["hidden_size"], config["intermediate_size"]
    keys = config["num_key_value_heads"] * gguf_conversion.head_size(config)

    def matrix(rows: int, columns: int) -> np.ndarray:
        return random.standard_normal((rows, columns), np.float32) * columns**-0.5

    yield "model.embed_tokens.weight", matrix(config["vocab_size"], width)
    for layer in (f"model.layers.{index}" for index in range(config["num_hidden_layers"])):
        for norm in ("input_layernorm", "post_attention_layernorm"):
            yield f"{layer}.{norm}.weight", np.ones(width, np.float32)
        for part, rows in {"q": width, "k": keys, "v": keys}.items():
            yield f"{layer}.self_attn.{part}_proj.weight", matrix(rows, width)
            yield f"{layer}.self_attn.{part}_proj.bias", matrix(1, rows)[0]
        yield f"{layer}.self_attn.o_proj.weight", matrix(width, width)
        yield f"{layer}.mlp.gate_proj.weight", matrix(inner, width)
        yield f"{layer}.mlp.up_proj.weight", matrix(inner, width)
        yield f"{layer}.mlp.down_proj.weight", matrix(width, inner)
    yield "model.norm.weight", np.ones(width, np.float32)


class Files:
    def __init__(self, model: str) -> None:
        self.model = model

    def gguf(self, format: str) -> Path:
        make = self.write_f32 if format == "F32" else partial(self.write_quantised, format)
        return kept(f"{self.model}-{format}.gguf", make)

    def text(self) -> Path:
        return kept(f"{self.model}.tokens", lambda path: np.savetxt(path, self.tokenize(), "%d"))

    def exact_logits(self) -> np.ndarray:
        """After each token of a prompt, from llama.cpp with weights and a cache of f32."""
        return np.fromfile(kept(f"{self.model}.logits", self.write_logits), np.float32)

    def weight_bytes(self, format: str) -> int:
        """A token reads them all, since the embeddings are also the output layer."""
        return llama.weight_bytes(self.gguf(format))

    @cached_property
    def cache_bytes_a_token(self) -> int:
        if self.model == "wide":
            config = WIDE
        else:
            config = json.loads(Path(os.environ["SMOLLM"], "config.json").read_text())
        heads = config["num_hidden_layers"] * config["num_key_value_heads"]
        return 2 * heads * gguf_conversion.head_size(config) * np.float16().nbytes

    def write_f32(self, path: Path) -> None:
        if self.model == "wide":
            writer = gguf_conversion.begin(path, WIDE, random_weights(WIDE))
            writer.add_tokenizer_model("none")
        else:
            writer = gguf_conversion.begin_from_folder(path, Path(os.environ["SMOLLM"]), "smollm")
        gguf_conversion.finish(writer)

    def write_quantised(self, format: str, path: Path) -> None:
        llama.quantize(self.gguf("F32"), path, format)

    def tokenize(self) -> list[int]:
        if self.model == "wide":
            return np.random.default_rng(0).integers(WIDE["vocab_size"], size=4096).tolist()
        with closing(llama.Model(self.gguf("F32"))) as model:
            return model.tokenize(topics["types"])  # A chapter of Python's manual.

    def write_logits(self, path: Path) -> None:
        tokens = [np.loadtxt(self.text(), int)[:PROMPT]]
        threads = len(os.sched_getaffinity(0))
        settings = {"after_each": True, "threads": threads, "flash": False, "cache_type": "F32"}
        with (
            closing(llama.Model(self.gguf("F32"))) as model,
            closing(llama.Context(model, tokens, **settings)) as context,
        ):
            context.run()
            context.logits().tofile(path)


if __name__ == "__main__":
    print(Files(sys.argv[1]).gguf(sys.argv[2]))
