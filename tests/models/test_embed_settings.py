"""`embed` runs each setting of a tiny BERT as sentence-transformers defines it, or refuses it."""

import json
import string
import subprocess
import urllib.request

import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertForMaskedLM, BertModel, BertTokenizer

from .folders import BUILD, ENVIRONMENT, edit, scrambled

LETTERS = [*string.ascii_letters, *"éÉ東京.\u0307"]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "<s>", "The", "cat", *LETTERS]
PIECES += [f"##{letter}" for letter in LETTERS]
TEXTS = ["The cat. Café Été İ 東京", "", "A[MASK] New Tokens <s>", "a " * 60]

POOLINGS = {
    "cls": lambda x: x[0],
    "max": lambda x: x.amax(0),
    "mean": lambda x: x.mean(0),
    "mean_sqrt_len_tokens": lambda x: x.sum(0) / len(x) ** 0.5,
    "weightedmean": lambda x: (
        sum((i + 1) * row for i, row in enumerate(x)) / sum(range(len(x) + 1))
    ),
    "lasttoken": lambda x: x[-1],
}


def save(
    folder, *, kind=BertModel, tokenizer=(), added=(), dtype=torch.float32, shard="1GB", **settings
):
    words = BertTokenizer(vocab={piece: id for id, piece in enumerate(PIECES)}, **dict(tokenizer))
    words.add_tokens(list(added))
    words.save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(words), "intermediate_size": 24, "max_position_embeddings": 40}
    model = scrambled(kind(BertConfig(**sizes | settings)))
    model.to(dtype).save_pretrained(folder, max_shard_size=shard)


def add_modules(folder, *kinds):
    modules = [
        {"path": f"{index}_{kind}" if index else "", "type": f"sentence_transformers.models.{kind}"}
        for index, kind in enumerate(["Transformer", *kinds])
    ]
    (folder / "modules.json").write_text(json.dumps(modules))
    edit(folder / "1_Pooling/config.json", "word_embedding_dimension", 16)


def start(folder):
    command, pipe = [BUILD / "embed", folder, "--port", "0"], subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=ENVIRONMENT)


def assert_agrees(folder, modes=("mean",), normalized=True, limit=40, texts=TEXTS):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with start(folder) as service:
        try:
            url = service.stdout.readline().removeprefix("listening on ").strip()
            assert url, service.stderr.read()
            reply = json.load(direct.open(url, json.dumps({"texts": TEXTS}).encode()))
        finally:
            service.terminate()
    tokens = AutoTokenizer.from_pretrained(folder)(texts, truncation=True, max_length=limit)
    assert reply["tokens"] == tokens.input_ids
    model = BertModel.from_pretrained(folder, dtype=torch.float32)
    for ids, vector in zip(tokens.input_ids, reply["embeddings"], strict=True):
        x = model(torch.tensor([ids])).last_hidden_state[0].detach()
        pooled = torch.cat([POOLINGS[mode](x) for mode in modes])
        expected = pooled / pooled.norm() if normalized else pooled
        assert vector == pytest.approx(expected.tolist(), abs=2e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"shard": "5KB"},
        {"dtype": torch.float16},
        {"kind": BertForMaskedLM},
        {"hidden_act": "relu", "layer_norm_eps": 0.5},
        {"hidden_act": "gelu_new"},
        {"tokenizer": {"do_lower_case": False}},
        {"tokenizer": {"do_lower_case": False, "strip_accents": True}},
        {"tokenizer": {"strip_accents": False, "tokenize_chinese_chars": False}},
        {"tokenizer": {"cls_token": "<s>"}},
        {"added": ["new", "NEW token"]},
    ],
    ids=str,
)
def test_a_folder_that_transformers_saved_gives_unit_means(tmp_path, settings):
    save(tmp_path, **settings)
    assert_agrees(tmp_path)


@pytest.mark.parametrize("modes", [["cls"], ["lasttoken", "max"], list(POOLINGS)], ids=str)
def test_the_named_poolings_are_joined_and_not_normalized(tmp_path, modes):
    save(tmp_path)
    add_modules(tmp_path, "Pooling")
    edit(tmp_path / "1_Pooling/config.json", "pooling_mode", modes if modes[1:] else modes[0])
    assert_agrees(tmp_path, modes, normalized=False)


def test_the_older_files_choose_the_pooling_the_limit_and_the_case(tmp_path):
    save(tmp_path, tokenizer={"do_lower_case": False})
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "vocab.txt").write_text("\n".join(PIECES))
    add_modules(tmp_path, "Pooling", "Normalize")
    edit(tmp_path / "1_Pooling/config.json", "pooling_mode_mean_tokens", False)
    edit(tmp_path / "1_Pooling/config.json", "pooling_mode_cls_token", True)
    edit(tmp_path / "sentence_bert_config.json", "max_seq_length", 12)
    edit(tmp_path / "sentence_bert_config.json", "do_lower_case", True)
    lowered = [text.lower().replace("[mask]", "[MASK]") for text in TEXTS]
    assert_agrees(tmp_path, ["cls"], limit=12, texts=lowered)


def test_the_tokenizers_limit_cuts_a_text(tmp_path):
    save(tmp_path, tokenizer={"model_max_length": 9})
    assert_agrees(tmp_path, limit=9)


@pytest.mark.parametrize(
    ("file", "name", "value"),
    [
        ("config.json", "model_type", "roberta"),
        ("config.json", "hidden_act", "laplace"),
        ("config.json", "is_decoder", True),
        ("config.json", "position_embedding_type", "relative_key"),
        ("config.json", "auto_map", {"AutoModel": "modeling.Model"}),
        ("modules.json", "2.type", "sentence_transformers.models.Dense"),
        ("1_Pooling/config.json", "pooling_mode", "median"),
        ("config_sentence_transformers.json", "default_prompt_name", "query"),
        ("config_sentence_transformers.json", "truncate_dim", 8),
        ("sentence_bert_config.json", "transformer_task", "fill-mask"),
        ("tokenizer.json", "model.type", "Unigram"),
        ("tokenizer.json", "normalizer.type", "NFKC"),
        ("tokenizer.json", "added_tokens.0.single_word", True),
        ("tokenizer_config.json", "truncation_side", "left"),
        ("tokenizer_config.json", "tokenizer_class", "BertJapaneseTokenizer"),
    ],
)
def test_a_setting_that_is_not_run_is_refused_by_name(tmp_path, file, name, value):
    save(tmp_path)
    add_modules(tmp_path, "Pooling", "Normalize")
    edit(tmp_path / file, name, value)
    with start(tmp_path) as service:
        listening = service.stdout.readline()
        service.terminate()
        assert not listening
        assert f"{file}: {name} is " in service.stderr.read()
