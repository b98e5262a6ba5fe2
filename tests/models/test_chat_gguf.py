"""`chat` runs a tiny GGUF file as Transformers runs its folder, or refuses it by a key's name."""

import gguf
import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from tests.bench import gguf_conversion
from tests.chatting import GREEDY, refusal, turns

from .chat_folders import save
from .folders import AWKWARD
from .test_chat_settings import LLAMA3, MESSAGE

# A file's cache is in f16, which can tip a contest between two logits that are this close.
CLOSE = 0.05


def convert(folder, family, metadata=(), tensors=()):
    path, splitting = folder / "model.gguf", "llama-bpe" if family == "llama" else "qwen2"
    writer = gguf_conversion.begin_from_folder(path, folder, splitting)
    for key, value in dict(metadata).items():
        writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
    for name, values in dict(tensors).items():
        writer.add_tensor(name, values)
    gguf_conversion.finish(writer)
    return path


def assert_greedy(folder, path):
    ((prompt, reply),) = turns(path, *GREEDY, "--tokens", 24, MESSAGE)
    messages = [{"role": "user", "content": MESSAGE}]
    assert (
        prompt == AutoTokenizer.from_pretrained(folder).apply_chat_template(messages)["input_ids"]
    )
    model = AutoModelForCausalLM.from_pretrained(folder)
    logits = model(torch.tensor([prompt + reply])).logits[0, len(prompt) - 1 : -1]
    assert len(reply) == 24 and (logits.amax(1) - logits[range(24), reply]).max() < CLOSE


@pytest.mark.parametrize(("family", "tied"), [("llama", True), ("qwen2", False), ("qwen3", True)])
def test_a_file_has_the_tokens_of_its_folder(tmp_path, family, tied):
    save(tmp_path, family, tie_word_embeddings=tied)
    assert_greedy(tmp_path, path := convert(tmp_path, family))
    ((prompt, _),) = turns(path, "--raw", "--tokens", 1, text := "".join(AWKWARD))
    assert prompt == AutoTokenizer.from_pretrained(tmp_path).encode(text)


def test_llama_3s_scaling_is_read_from_a_tensor(tmp_path):
    save(tmp_path, "llama", rope_parameters=LLAMA3)
    scaled = AutoModelForCausalLM.from_pretrained(tmp_path).model.rotary_emb.inv_freq
    divisors = LLAMA3["rope_theta"] ** -(torch.arange(4) / 4) / scaled
    assert_greedy(tmp_path, convert(tmp_path, "llama", (), {"rope_freqs.weight": divisors.numpy()}))


def test_linear_scaling_is_read_from_the_metadata(tmp_path):
    save(tmp_path, rope_parameters={"rope_type": "linear", "rope_theta": 50.0, "factor": 3.0})
    metadata = {"qwen2.rope.scaling.type": "linear", "qwen2.rope.scaling.factor": 3.0}
    assert_greedy(tmp_path, convert(tmp_path, "qwen2", metadata))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("general.architecture", "gemma3"),
        ("qwen2.rope.scaling.type", "yarn"),
        ("qwen2.rope.dimension_count", 4),
        ("qwen2.expert_count", 8),
        ("qwen2.block_count", "two"),
        ("tokenizer.ggml.model", "llama"),
        ("tokenizer.ggml.pre", "tekken"),
    ],
)
def test_a_key_that_is_not_run_is_refused_by_name(tmp_path, key, value):
    save(tmp_path)
    shown = f'"{value}"' if isinstance(value, str) else value
    assert f"{key} is {shown}, " in refusal(convert(tmp_path, "qwen2", {key: value}), MESSAGE)


def test_a_tensor_that_is_not_run_is_refused_by_name(tmp_path):
    save(tmp_path)
    path = convert(tmp_path, "qwen2", tensors={"rope_factors_long.weight": np.ones(4, "f4")})
    assert "rope_factors_long.weight" in refusal(path, MESSAGE)


def test_a_missing_file_is_named(tmp_path):
    assert "absent.gguf" in refusal(tmp_path / "absent.gguf", MESSAGE)
