"""`chat` runs each setting of a tiny folder as Transformers does, or refuses it by name."""

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from tests.chatting import GREEDY, chat, refusal, turns

from .chat_folders import save
from .folders import AWKWARD, edit

MESSAGE, COUNT = "the cat<think>IT'S 123456\n\ncafe\u0301", 24
LLAMA3 = {
    "rope_type": "llama3",
    "rope_theta": 100.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}


def generate(folder, prompt, count=COUNT, **options):
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    return model.generate(torch.tensor([prompt]), max_new_tokens=count, **options)


def reference(folder, *questions, count=COUNT):
    tokenizer, messages, found = AutoTokenizer.from_pretrained(folder), [], []
    for question in questions:
        messages.append({"role": "user", "content": question})
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
        reply = generate(folder, prompt, count)[0, len(prompt) :].tolist()
        messages.append({"role": "assistant", "content": tokenizer.decode(reply)})
        found.append((prompt, reply))
    return found


def greedy(folder, *questions, count=COUNT):
    return turns(folder, *GREEDY, "--tokens", count, *questions)


@pytest.mark.parametrize(
    "settings",
    [
        {"family": "llama"},
        {"family": "qwen2"},
        {"family": "qwen3"},
        {"family": "qwen3", "tie_word_embeddings": True, "dtype": torch.bfloat16},
        {"family": "qwen2", "shard": "20KB", "rms_norm_eps": 0.5, "num_key_value_heads": 4},
        {"family": "llama", "attention_bias": True, "mlp_bias": True, "head_dim": 12},
        {"family": "llama", "rope_parameters": LLAMA3},
        {"rope_parameters": {"rope_type": "linear", "rope_theta": 50.0, "factor": 3.0}},
    ],
    ids=str,
)
def test_two_greedy_turns_are_those_of_transformers(tmp_path, settings):
    save(tmp_path, **settings)
    assert greedy(tmp_path, MESSAGE, "Why?") == reference(tmp_path, MESSAGE, "Why?")


def test_the_older_names_of_the_rotary_settings_mean_the_same(tmp_path):
    save(tmp_path, "llama", rope_parameters=LLAMA3)
    expected = reference(tmp_path, MESSAGE)
    scaling = dict(LLAMA3)
    edit(tmp_path / "config.json", "rope_theta", scaling.pop("rope_theta"))
    edit(tmp_path / "config.json", "rope_scaling", scaling)
    edit(tmp_path / "config.json", "rope_parameters", None)
    assert greedy(tmp_path, MESSAGE) == expected


def test_the_cache_grows_within_a_reply_and_for_a_prompt_of_several_chunks(tmp_path):
    save(tmp_path)
    questions = ["xyz" * 76, "What now? " * 110]
    expected = reference(tmp_path, *questions)
    assert 256 - COUNT < len(expected[0][0]) < 256 and len(expected[1][0]) > 1024
    assert greedy(tmp_path, *questions) == expected


def test_a_template_may_rewrite_what_the_cache_holds(tmp_path):
    template = "{% for m in messages %}<|go|>{{ m.content if loop.last else m.content[:3] }}"
    save(tmp_path, template=template + "{% endfor %}")
    questions = [MESSAGE, "Why?", "Why not?"]
    assert greedy(tmp_path, *questions) == reference(tmp_path, *questions)


@pytest.mark.parametrize("family", ["llama", "qwen2"])
def test_a_raw_text_has_the_tokens_and_the_continuation_of_transformers(tmp_path, family):
    save(tmp_path, family)
    tokenizer, text = AutoTokenizer.from_pretrained(tmp_path), "".join([*AWKWARD, MESSAGE])
    prompt = tokenizer.encode(text)
    reply = generate(tmp_path, prompt, 200)[0, len(prompt) :].tolist()
    assert greedy(tmp_path, "--raw", text, text, count=200) == [(prompt, reply)] * 2
    printed = chat(tmp_path, *GREEDY, "--raw", "--tokens", 200, text).stdout
    assert printed == tokenizer.decode(reply) + "\n"


def test_a_reply_ends_at_a_stop_token_or_with_the_context(tmp_path):
    save(tmp_path)
    ((prompt, reply),) = reference(tmp_path, MESSAGE)
    edit(tmp_path / "generation_config.json", "eos_token_id", [0, reply[5]])
    assert greedy(tmp_path, MESSAGE) == [(prompt, reply[: reply.index(reply[5])])]
    edit(tmp_path / "generation_config.json", "eos_token_id", None)
    edit(tmp_path / "config.json", "max_position_embeddings", len(prompt) + 3)
    assert greedy(tmp_path, MESSAGE) == [(prompt, reply[:3])]


def test_the_models_repetition_penalty_applies_unless_an_option_replaces_it(tmp_path):
    save(tmp_path)
    plain = reference(tmp_path, MESSAGE)
    edit(tmp_path / "generation_config.json", "repetition_penalty", 1.5)
    assert greedy(tmp_path, MESSAGE) == reference(tmp_path, MESSAGE) != plain
    assert greedy(tmp_path, "--repetition-penalty", 1, MESSAGE) == plain


@pytest.mark.parametrize("is_option", [False, True])
@pytest.mark.parametrize(("name", "value"), [("top_k", 3), ("top_p", 0.2)])
def test_samples_are_the_tokens_that_transformers_keeps(tmp_path, name, value, is_option):
    save(tmp_path)
    chosen = {"temperature": 1.5, name: value}
    options = []
    for key, setting in chosen.items():
        if is_option:
            options += ["--" + key.replace("_", "-"), setting]
        else:
            edit(tmp_path / "generation_config.json", "do_sample", True)
            edit(tmp_path / "generation_config.json", key, setting)
    ((prompt, reply),) = turns(tmp_path, "--tokens", 40, *options, MESSAGE)
    model = AutoModelForCausalLM.from_pretrained(tmp_path)
    logits = model(torch.tensor([prompt + reply])).logits[0, len(prompt) - 1 : -1] / 1.5
    best, order = logits.topk(50)
    chances = best.softmax(1)
    kept = (chances.cumsum(1) - chances < chosen.get("top_p", 1))[:, : chosen.get("top_k", 50)]
    ranks = [row.index(token) for row, token in zip(order.tolist(), reply, strict=True)]
    assert all(rank < count for rank, count in zip(ranks, kept.sum(1))) and max(ranks) > 0


@pytest.mark.parametrize(
    ("file", "name", "value"),
    [
        ("config.json", "model_type", "qwen3_moe"),
        ("config.json", "hidden_act", "gelu"),
        ("config.json", "head_dim", 7),
        ("config.json", "num_attention_heads", 0),
        ("config.json", "use_sliding_window", True),
        ("config.json", "layer_types", ["full_attention", "sliding_attention"]),
        ("config.json", "quantization_config", {"bits": 4}),
        ("config.json", "rope_parameters.rope_type", "yarn"),
        ("config.json", "rope_parameters.partial_rotary_factor", 0.5),
        ("generation_config.json", "min_p", 0.1),
        ("tokenizer.json", "model.type", "Unigram"),
        ("tokenizer.json", "decoder.type", "Sequence"),
        ("tokenizer.json", "normalizer", {"type": "Lowercase"}),
        ("tokenizer.json", "pre_tokenizer.pretokenizers.0", {"type": "Punctuation"}),
        ("tokenizer_config.json", "tokenizer_class", "LlamaTokenizer"),
        ("tokenizer_config.json", "add_prefix_space", True),
    ],
)
def test_a_setting_that_is_not_run_is_refused_by_name(tmp_path, file, name, value):
    save(tmp_path)
    edit(tmp_path / file, name, value)
    assert f"{file}: {name} is " in refusal(tmp_path, MESSAGE)


def test_an_older_rotary_scaling_is_refused_by_name(tmp_path):
    save(tmp_path)
    edit(tmp_path / "config.json", "rope_scaling", {"type": "dynamic", "factor": 2})
    assert 'rope_scaling.type is "dynamic"' in refusal(tmp_path, MESSAGE)


def test_a_weight_that_is_missing_or_left_over_is_named(tmp_path):
    save(tmp_path, "qwen3")
    edit(tmp_path / "config.json", "model_type", "llama")
    assert "have model.layers.0.self_attn.k_norm.weight" in refusal(tmp_path, MESSAGE)
    weights = load_file(tmp_path / "model.safetensors")
    del weights["lm_head.weight"]
    save_file(weights, tmp_path / "model.safetensors")
    assert "lack lm_head.weight" in refusal(tmp_path, MESSAGE)


@pytest.mark.parametrize(
    "option", ["--tokens 0", "--temperature nan", "--top-k -1", "--top-p 1.5", "--seed"]
)
def test_a_bad_option_is_named(tmp_path, option):
    assert refusal(tmp_path, *option.split()).startswith(f"error: {option.split()[0]} ")
