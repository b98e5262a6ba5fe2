"""Writes a Llama, Qwen 2 or Qwen 3 model as an F32 GGUF file, with PyPI's `gguf`."""

import json
from collections.abc import Iterable
from pathlib import Path

import gguf
import numpy as np
import safetensors

Weights = Iterable[tuple[str, np.ndarray]]


def read_weights(path: Path) -> Weights:
    """NumPy has no bf16, which is the upper half of an f32."""
    for name, tensor in sorted(safetensors.deserialize(path.read_bytes())):
        if tensor["dtype"] == "BF16":
            values = (np.frombuffer(tensor["data"], "u2").astype("u4") << 16).view("f4")
        else:
            values = np.frombuffer(tensor["data"], {"F32": "f4", "F16": "f2"}[tensor["dtype"]])
        yield name, values.astype("f4", copy=False).reshape(tensor["shape"])


def head_size(config: dict) -> int:
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


def add_sizes(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head_size(config))
    writer.add_value_length(head_size(config))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, pre_tokenizer: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    kinds = gguf.TokenType
    tokens = {id: (token, kinds.NORMAL) for token, id in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = kinds.CONTROL if added["special"] else kinds.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens[id][0] for id in range(len(tokens))])
    writer.add_token_types([tokens[id][1] for id in range(len(tokens))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def add_weights(writer: gguf.GGUFWriter, config: dict, weights: Weights) -> None:
    architecture = gguf.MODEL_ARCH[config["model_type"].upper()]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, values in weights:
        # In a `llama` file, the two elements that turn together are adjacent.
        if config["model_type"] == "llama" and (".q_proj." in name or ".k_proj." in name):
            halves = values.reshape(-1, 2, head_size(config) // 2, *values.shape[1:])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), values)


def begin(path: Path, config: dict, weights: Weights) -> gguf.GGUFWriter:
    writer = gguf.GGUFWriter(path, config["model_type"])
    add_sizes(writer, config)
    add_weights(writer, config, weights)
    return writer


def begin_from_folder(path: Path, folder: Path, pre_tokenizer: str) -> gguf.GGUFWriter:
    config = json.loads((folder / "config.json").read_text())
    writer = begin(path, config, read_weights(folder / "model.safetensors"))
    add_tokenizer(writer, folder, pre_tokenizer)
    return writer


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
