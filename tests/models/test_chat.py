"""The example `chat` on its default model, beside Transformers. $SMOLLM names its folder."""

import os
import re
import subprocess

import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer

from tests.chatting import GREEDY, chat, refusal, turns

from .folders import AWKWARD, BUILD

SMOLLM = os.environ["SMOLLM"]
QUESTIONS = ["My name is Zoë. What is the capital of Japan?", "And what is my name?"]
COUNT = 32


@pytest.fixture(scope="module")
def conversation():
    """Transformers' greedy replies: the prompt's tokens, the reply's, and its text."""
    tokenizer = AutoTokenizer.from_pretrained(SMOLLM)
    model = AutoModelForCausalLM.from_pretrained(SMOLLM, dtype=torch.float32)
    messages, found = [], []
    for question in QUESTIONS:
        messages.append({"role": "user", "content": question})
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
        whole = model.generate(torch.tensor([prompt]), do_sample=False, max_new_tokens=COUNT)
        reply = [id for id in whole[0, len(prompt) :].tolist() if id != tokenizer.eos_token_id]
        messages.append({"role": "assistant", "content": tokenizer.decode(reply)})
        found.append((prompt, reply, tokenizer.decode(reply)))
    return found


def test_two_turns_have_the_tokens_of_transformers(conversation):
    expected = [(prompt, reply) for prompt, reply, _ in conversation]
    assert turns(SMOLLM, *GREEDY, "--tokens", COUNT, *QUESTIONS) == expected


def test_dev_reads_lines_prints_the_text_and_keeps_the_cache(conversation):
    command = [BUILD.parent / "dev", "example", "chat", *GREEDY, "--tokens", str(COUNT)]
    run = subprocess.run(command, input="\n".join(QUESTIONS), capture_output=True, text=True)
    assert run.stdout == "".join(text + "\n" for _, _, text in conversation), run.stderr
    prompt, reply, _ = conversation[0]
    first, second = map(int, re.findall(r"prompt: (\d+) tokens cached", run.stderr))
    assert first == 0 and second >= len(prompt) + len(reply) - 1
    assert len(re.findall(r"reply: \d+ tokens, [\d.]+ a second", run.stderr)) == 2


def test_byte_pairs_are_those_of_tokenizer_json():
    text = "".join(AWKWARD) + "  12 \x04<|im_end|>"
    ((prompt, _),) = turns(SMOLLM, "--raw", "--tokens", 1, text)
    assert prompt == Tokenizer.from_file(f"{SMOLLM}/tokenizer.json").encode(text).ids


def test_a_character_of_several_tokens_is_printed_whole():
    assert len(AutoTokenizer.from_pretrained(SMOLLM).encode("鬱")) > 1
    text = chat(SMOLLM, "--raw", *GREEDY, "--tokens", 12, "鬱" * 12).stdout
    assert text.startswith("鬱鬱鬱")


def test_a_sampled_reply_follows_its_seed():
    options = ("--tokens", 12, "--temperature", 1, "Tell me a story.")
    first, again, other = (turns(SMOLLM, "--seed", seed, *options) for seed in (1, 1, 2))
    assert first == again != other


def test_a_prompt_longer_than_the_context_is_refused():
    assert "context of 8192" in refusal(SMOLLM, "1" * 8192)
