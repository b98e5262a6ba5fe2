"""Tiny random models of the Llama and Qwen families, as Transformers saves them."""

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast, Qwen2Tokenizer

from .folders import scrambled

MERGES = [("t", "h"), ("th", "e"), ("Ġ", "the"), ("1", "2"), ("12", "3"), ("3", "4"), ("Ċ", "Ċ")]
# No merge gives the last, which only Llama 3's tokenizer can reach.
TOKENS = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, MERGES), "Ġcat"]
VOCABULARY = {token: id for id, token in enumerate(TOKENS)}
LLAMA3_PIECE = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
TEMPLATE = (
    "{{ bos_token or '' }}{% for m in messages %}<|go|>{{ m.role }}\n{{ m.content }}<|stop|>"
    "{% endfor %}<|go|>assistant\n"
)


def llama3_tokenizer():
    tokenizer = Tokenizer(models.BPE(VOCABULARY, MERGES, ignore_merges=True))
    split = pre_tokenizers.Split(Regex(LLAMA3_PIECE), "isolated")
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, to_bytes])
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<s>"])
    frame = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", len(TOKENS))])
    tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), frame])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>")


def save(folder, family="qwen2", *, dtype=torch.float32, shard="1GB", template=TEMPLATE, **given):
    words = llama3_tokenizer() if family == "llama" else Qwen2Tokenizer(VOCABULARY, MERGES)
    words.add_tokens(["<|go|>", "<|stop|>"], special_tokens=True)
    words.add_tokens(["<think>"])
    words.chat_template = template
    words.save_pretrained(folder)
    settings = {
        "vocab_size": len(words),
        "max_position_embeddings": 2048,
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "bos_token_id": words.bos_token_id,
        "eos_token_id": None,
    }
    settings |= {"head_dim": 16} if family == "qwen3" else {}
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **settings | given))
    scrambled(model).to(dtype).save_pretrained(folder, max_shard_size=shard)
