"""llama.cpp and `chat` run each other's GGUF files of SmolLM2, and agree on them."""

from contextlib import closing
from itertools import cycle

import gguf
import llama
import numpy as np
import pytest
from language_files import Files

from tests.chatting import GREEDY, chat, turns

QUESTION = "What is the capital of France?"
PROMPT = (
    "<|im_start|>system\nBe brief.<|im_end|>\n"
    f"<|im_start|>user\n{QUESTION}<|im_end|>\n<|im_start|>assistant\n"
)
# The two round activations differently, so each may win a close contest between two logits.
CLOSE = 0.5


def agree_on(path):
    options = (*GREEDY, "--tokens", 24, "--system", "Be brief.", QUESTION)
    ((prompt, reply),) = turns(path, *options)
    settings = {"after_each": True, "threads": 1, "flash": False}
    with (
        closing(llama.Model(path)) as model,
        closing(llama.Context(model, [prompt + reply], **settings)) as context,
    ):
        assert prompt == model.tokenize(PROMPT)
        context.run()
        logits = context.logits()[len(prompt) - 1 : -1]
        assert (logits.max(1) - logits[np.arange(len(reply)), reply]).max() < CLOSE
    assert "Paris" in chat(path, *options).stdout


@pytest.mark.parametrize("format", ["Q4_K_M", "Q4_0", "Q8_0", "F16"])
def test_chat_runs_the_files_of_llama_cpp(format):
    agree_on(Files("smollm").gguf(format))


def test_llama_cpp_runs_a_file_that_tenon_quantised(tn, cpu, tmp_path):
    store = tn.store_load(cpu, str(Files("smollm").gguf("BF16")))
    formats = {
        False: cycle(["q8_0", "q5_0", "q8_0", "q4_0"]),
        True: cycle(["q4_k", "q5_k", "q6_k"]),
    }
    expected = {}
    for index in range(tn.store_count(store)):
        name = tn.string(tn.store_name(cpu, store, index))
        weight = tn.store_get(cpu, store, name)
        expected[name] = "f32"
        if tn.rank(weight) == 2:
            expected[name] = next(formats[tn.sizes(weight)[1] % 256 == 0])
            tn.store_put(store, name, tn.quantize(cpu, weight, expected[name]))
    tn.store_save_gguf(store, str(path := tmp_path / "mixed.gguf"))
    assert {t.name: t.tensor_type.name.lower() for t in gguf.GGUFReader(path).tensors} == expected
    agree_on(path)
