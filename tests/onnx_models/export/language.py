"""Small models of text, with random weights."""

import transformers

from ..cases import VOCABULARY
from .caches import call_with_cache
from .weights import LAYERS, tiny

TOKENS = {"vocab_size": VOCABULARY, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
ENCODER = LAYERS | TOKENS
DECODER = ENCODER | {"num_key_value_heads": 2, "head_dim": 8, "use_cache": False}
EAGER = {"attn_implementation": "eager"}


def small_bert():
    return tiny(transformers.BertModel, **ENCODER, **EAGER)


def gpt2():
    sizes = {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 64}
    return tiny(transformers.GPT2LMHeadModel, **TOKENS, **sizes, **EAGER, use_cache=False)


def t5():
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    return tiny(
        transformers.T5ForConditionalGeneration,
        **TOKENS,
        **sizes,
        **EAGER,
        feed_forward_proj="gated-gelu",
        use_cache=False,
    )


def deberta_v2():
    return tiny(
        transformers.DebertaV2Model,
        **ENCODER,
        relative_attention=True,
        position_buckets=8,
        pos_att_type=["p2c", "c2p"],
        conv_kernel_size=3,
    )


def modernbert():
    return tiny(
        transformers.ModernBertModel, **ENCODER, local_attention=8, cls_token_id=1, sep_token_id=2
    )


def bloom():
    sizes = {"hidden_size": 32, "n_layer": 2, "n_head": 4}
    return tiny(transformers.BloomForCausalLM, **TOKENS, **sizes, use_cache=False)


def big_bird():
    return tiny(
        transformers.BigBirdModel, **ENCODER, block_size=4, num_random_blocks=1, sep_token_id=2
    )


def mamba():
    sizes = {"hidden_size": 32, "state_size": 4, "num_hidden_layers": 2}
    return tiny(transformers.MambaForCausalLM, **TOKENS, **sizes, use_cache=False)


def gemma2():
    caps = {"attn_logit_softcapping": 2.0, "final_logit_softcapping": 3.0}
    return tiny(
        transformers.Gemma2ForCausalLM,
        **DECODER,
        **EAGER,
        **caps,
        sliding_window=4,
        query_pre_attn_scalar=8,
    )


def llama():
    return tiny(transformers.LlamaForCausalLM, **DECODER)


def qwen3():
    return tiny(transformers.Qwen3ForCausalLM, **DECODER), call_with_cache


def mixtral():
    experts = {"num_local_experts": 4, "experts_implementation": "batched_mm"}
    return tiny(transformers.MixtralForCausalLM, **DECODER, **experts)


def clip():
    return tiny(
        transformers.CLIPModel,
        text_config=ENCODER,
        vision_config=LAYERS | {"image_size": 32, "patch_size": 8},
        projection_dim=16,
    )


def longformer():
    return tiny(transformers.LongformerModel, **ENCODER, attention_window=4, sep_token_id=2)


def xlnet():
    sizes = {"d_model": 32, "n_layer": 2, "n_head": 4, "d_inner": 64}
    return tiny(transformers.XLNetModel, **TOKENS, **sizes, use_mems_eval=False)


def funnel():
    sizes = {"d_model": 32, "n_head": 4, "d_head": 8, "d_inner": 64, "block_sizes": [1, 1]}
    return tiny(transformers.FunnelModel, **TOKENS, **sizes, num_decoder_layers=1)


def reformer():
    return tiny(
        transformers.ReformerModel,
        **TOKENS,
        hidden_size=32,
        attention_head_size=8,
        num_attention_heads=2,
        feed_forward_size=64,
        attn_layers=["local", "local"],
        local_attn_chunk_length=4,
        axial_pos_shape=[8, 8],
        axial_pos_embds_dim=[16, 16],
        max_position_embeddings=64,
        use_cache=False,
    )


def marian():
    stack = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
    sizes = {f"{side}_{key}": stack[key] for side in ("encoder", "decoder") for key in stack}
    return tiny(transformers.MarianMTModel, **TOKENS, **sizes, d_model=32, use_cache=False)
