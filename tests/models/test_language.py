"""The examples `generate` and `embed`, run as a user runs them, beside Transformers.

$GPT2 and $MINILM name the models' folders.
"""

import json
import os
import re
import signal
import subprocess
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from tokenizers import Tokenizer
from transformers import BertModel, GPT2LMHeadModel

from .folders import AWKWARD

DEV = Path(__file__).parents[2] / "dev"
GPT2, MINILM = os.environ["GPT2"], os.environ["MINILM"]


def reference_ids(folder, text):
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer.encode(text).ids


def generate(*arguments, check=True):
    command = [DEV, "example", "generate", "--model", GPT2, *arguments]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == (0 if check else 1), run.stderr
    return run


def greedy_ids(prompt, count):
    run = generate("--ids", "--temperature", "0", "--tokens", str(count), prompt)
    return [int(word) for word in run.stdout.split()]


def test_the_first_fifty_greedy_tokens_are_pytorchs():
    prompt = "The quickest way to learn a language is"
    ids = torch.tensor([reference_ids(GPT2, prompt)])
    expected = GPT2LMHeadModel.from_pretrained(GPT2).generate(
        ids, attention_mask=torch.ones_like(ids), do_sample=False, max_new_tokens=50
    )[0]
    assert len(expected) == ids.shape[1] + 50
    assert greedy_ids(prompt, 50) == expected.tolist()


def test_byte_pairs_are_the_references():
    text = "".join(AWKWARD)
    expected = reference_ids(GPT2, text)
    assert greedy_ids(text, 1)[:-1] == expected


def test_a_sampled_text_starts_with_its_prompt_and_follows_its_seed():
    texts = [generate("--tokens", "8", "--seed", seed, "Café 東京").stdout for seed in "112"]
    assert texts[0].startswith("Café 東京") and texts[0] == texts[1] != texts[2]


def test_decoding_builds_one_plan_and_copies_no_cache():
    # At this length, a copy of one layer's keys is too large to hide in other scratch memory.
    report = generate("--temperature", "0", "--tokens", "400", "The").stderr
    assert "400 tokens" in report and "plans built after the first token: 0;" in report
    keys_of_one_layer = 400 * 768 * 4
    assert 0 < int(re.search(r"scratch memory: (\d+)", report)[1]) < keys_of_one_layer


def test_more_tokens_than_the_context_holds_are_refused():
    assert "context of 1024" in generate("--tokens", "1025", "The", check=False).stderr


@pytest.fixture(scope="module")
def post():
    command = [DEV, "example", "embed", "--model", MINILM, "--port", "0"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as service:
        try:
            url = service.stdout.readline().decode().removeprefix("listening on ").strip()
            assert url.startswith("http://127.0.0.1:")
            yield lambda body: json.load(direct.open(url, json.dumps(body).encode()))
        finally:
            os.killpg(service.pid, signal.SIGTERM)


def test_word_pieces_are_the_references(post):
    assert post({"texts": AWKWARD})["tokens"] == [reference_ids(MINILM, text) for text in AWKWARD]


def test_embeddings_agree_with_pytorch_at_any_batch_size_and_length(post):
    model = BertModel.from_pretrained(MINILM)
    batches = [["A cat sleeps."], [*AWKWARD, ""], ["word " * n for n in range(19)], ["long " * 300]]
    with ThreadPoolExecutor() as clients:
        replies = list(clients.map(lambda texts: post({"texts": texts}), batches))
    assert [reply["truncated"] for reply in replies] == [[], [], [], [0]]
    for texts, reply in zip(batches, replies):
        for text, vector in zip(texts, torch.tensor(reply["embeddings"]).double(), strict=True):
            *ids, closing = reference_ids(MINILM, text)
            with torch.no_grad():
                mean = model(torch.tensor([[*ids[:255], closing]])).last_hidden_state[0].mean(0)
            assert torch.cosine_similarity(vector, mean.double(), 0) > 0.99999
            assert abs(vector.norm() - 1) < 1e-6


def test_no_texts_give_no_embeddings(post):
    assert post({"texts": []})["embeddings"] == []


@pytest.mark.parametrize("body", [{}, {"texts": "one"}, [1]])
def test_a_bad_request_is_told_the_form(post, body):
    with pytest.raises(urllib.error.HTTPError) as caught:
        post(body)
    assert caught.value.code == 400 and b'{"texts": [' in caught.value.read()


def test_a_request_may_be_16_mebibytes_and_no_more(post):
    room = 2**24 - len(json.dumps({"texts": [], "padding": ""}))
    assert post({"texts": [], "padding": "x" * room})["embeddings"] == []
    with pytest.raises(urllib.error.HTTPError) as caught:
        post({"texts": [], "padding": "x" * (room + 1)})
    assert b"too large" in caught.value.read()
