"""`generate` runs each setting of a tiny GPT-2 as Transformers does, or refuses it by name."""

import string
import subprocess

import pytest
import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, GPT2Tokenizer

from .folders import BUILD, ENVIRONMENT, edit, scrambled

MERGES = [("t", "h"), ("th", "e"), ("Ġ", "the"), ("a", "t")]
TOKENS = [*sorted(ByteLevel.alphabet()), *map("".join, MERGES), "<|endoftext|>"]
PROMPT, COUNT = "the cat<|endoftext|>at the café <new token>.", 30


def save(folder, *, tokenizer=(), added=(), dtype=torch.float32, shard="1GB", **settings):
    vocabulary = {token: id for id, token in enumerate(TOKENS)}
    words = GPT2Tokenizer(vocab=vocabulary, merges=MERGES, **dict(tokenizer))
    words.add_tokens(list(added))
    words.save_pretrained(folder)
    sizes = {"vocab_size": len(words), "n_positions": 80, "n_embd": 16, "n_layer": 3, "n_head": 2}
    ends = {"bos_token_id": len(TOKENS) - 1, "eos_token_id": None}
    model = scrambled(GPT2LMHeadModel(GPT2Config(**sizes | ends | settings)))
    model.to(dtype).save_pretrained(folder, max_shard_size=shard)


def generate(folder, *options, prompt=PROMPT, count=COUNT):
    options = options or ("--temperature", "0")
    command = [BUILD / "rust/debug/generate", folder, "--ids", "--tokens", str(count), *options]
    return subprocess.run([*command, prompt], capture_output=True, text=True, env=ENVIRONMENT)


def ids_of(run):
    assert run.returncode == 0, run.stderr
    return [int(word) for word in run.stdout.split()]


def reference(folder, **options):
    ids = AutoTokenizer.from_pretrained(folder)(PROMPT, return_tensors="pt")
    model = GPT2LMHeadModel.from_pretrained(folder, dtype=torch.float32)
    return model.generate(**ids, **{"max_new_tokens": COUNT} | options)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"shard": "10KB"},
        {"dtype": torch.bfloat16},
        {"tie_word_embeddings": False},
        {"scale_attn_weights": False},
        {"scale_attn_by_inverse_layer_idx": True},
        {"activation_function": "relu", "n_inner": 24, "layer_norm_epsilon": 0.5},
        {"activation_function": "silu"},
        {"tokenizer": {"add_prefix_space": True}},
        {"tokenizer": {"add_bos_token": True}},
        {"added": ["<new", "<new token>"]},
    ],
    ids=str,
)
def test_greedy_tokens_are_those_of_transformers(tmp_path, settings):
    save(tmp_path, **settings)
    assert ids_of(generate(tmp_path)) == reference(tmp_path)[0].tolist()


def test_the_older_files_of_a_tokenizer_load(tmp_path):
    save(tmp_path, tie_word_embeddings=False)
    AutoTokenizer.from_pretrained(tmp_path).backend_tokenizer.model.save(str(tmp_path))
    (tmp_path / "tokenizer.json").unlink()
    assert ids_of(generate(tmp_path)) == reference(tmp_path)[0].tolist()


def test_any_of_the_models_end_tokens_stops_the_text(tmp_path):
    save(tmp_path, tie_word_embeddings=False)
    end = reference(tmp_path)[0, -COUNT // 2].item()
    edit(tmp_path / "generation_config.json", "eos_token_id", [len(TOKENS) - 1, end])
    assert ids_of(generate(tmp_path)) == reference(tmp_path)[0, :-1].tolist()


@pytest.mark.parametrize("limit", [("top_k", 3), ("top_p", 0.1)], ids=str)
def test_a_sample_is_among_the_tokens_that_the_model_keeps(tmp_path, limit):
    save(tmp_path)
    edit(tmp_path / "generation_config.json", "do_sample", True)
    edit(tmp_path / "generation_config.json", *limit)
    options = (
        {"top_k": 0} | dict([limit]) | {"output_scores": True, "return_dict_in_generate": True}
    )
    (scores,) = reference(tmp_path, max_new_tokens=1, **options).scores
    runs = (
        generate(tmp_path, "--temperature", "1", "--seed", seed, count=1) for seed in string.digits
    )
    drawn = {ids_of(run)[-1] for run in runs}
    assert len(drawn) > 1 and scores[0, list(drawn)].isfinite().all()


@pytest.mark.parametrize(
    ("file", "name", "value"),
    [
        ("config.json", "model_type", "gpt_neo"),
        ("config.json", "activation_function", "laplace"),
        ("config.json", "add_cross_attention", True),
        ("config.json", "pruned_heads", {"0": [1]}),
        ("config.json", "quantization_config", {"bits": 4}),
        ("config.json", "tie_word_embeddings", False),
        ("generation_config.json", "repetition_penalty", 1.3),
        ("generation_config.json", "forced_eos_token_id", 0),
        ("generation_config.json", "suppress_tokens", [0]),
        ("tokenizer.json", "normalizer", {"type": "NFKC"}),
        ("tokenizer.json", "pre_tokenizer.type", "Metaspace"),
        ("tokenizer.json", "model.dropout", 0.1),
        ("tokenizer.json", "added_tokens.0.lstrip", True),
        ("tokenizer_config.json", "tokenizer_class", "BertTokenizer"),
    ],
)
def test_a_setting_that_is_not_run_is_refused_by_name(tmp_path, file, name, value):
    save(tmp_path)
    edit(tmp_path / file, name, value)
    run = generate(tmp_path)
    assert (run.returncode, run.stdout) == (1, "")
    assert f"{file}: {name} is " in run.stderr
