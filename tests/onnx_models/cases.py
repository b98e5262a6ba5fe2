"""The models: how each is exported, what it takes, and the sizes at which it runs."""

from dataclasses import dataclass, field, replace
from functools import partial

from .inputs import Input, integers, normal, padding_mask, uniform

TORCHSCRIPT, DYNAMO, HUB = "torchscript", "dynamo", "hub"
VOCABULARY = 100  # Of the models with random weights.


@dataclass(frozen=True)
class Case:
    """A model is exported at the first of its sizes. None of those may be 0 or 1, which the
    exporters take for constants."""

    model: str  # A function in `export`, or a key of `files.PUBLISHED`.
    exporter: str
    opset: int
    inputs: dict[str, Input] = field(repr=False)
    sizes: list[dict[str, int]] = field(repr=False)
    tolerance: float = 2e-5  # A share of each output's largest value.
    layers: int | None = None  # How many a pretrained model keeps.
    rewrite: str | None = None  # A function of `export.rewrites`, which the file then goes through.

    @property
    def name(self):
        parts = self.model, self.layers and f"cut{self.layers}", self.exporter, self.opset
        return "-".join(str(part) for part in (*parts, self.rewrite) if part)


def at(names, *rows):
    return [dict(zip(names.split(), row, strict=True)) for row in rows]


def text(vocabulary=VOCABULARY, sizes=((2, 9), (1, 1), (1, 16), (3, 37)), **others):
    inputs = {
        "input_ids": integers(3, vocabulary, "batch", "length"),
        "attention_mask": padding_mask("batch", "length"),
    }
    return inputs | others, at("batch length", *sizes)


def sentence_pairs(vocabulary=VOCABULARY):
    return text(vocabulary, token_type_ids=integers(0, 2, "batch", "length"))


def images(sizes=((2, 64, 96), (1, 64, 64), (3, 128, 32)), **others):
    inputs = {"pixel_values": normal("batch", 3, "height", "width")}
    return inputs | others, at("batch height width", *sizes)


def batches(**inputs):
    return inputs, at("batch", (2,), (1,), (3,))


def fixed_text(length):
    """For models that export with a loop over the tokens unrolled."""
    return batches(
        input_ids=integers(3, VOCABULARY, "batch", length),
        attention_mask=padding_mask("batch", length),
    )


def sound(**others):
    inputs = {"input_values": normal("batch", "samples")}
    return inputs | others, at("batch samples", (2, 4000), (1, 16000), (3, 2345))


def decoder(layers, heads, width, **inputs):
    """With an attention cache, which holds `past` tokens before the run and `total` after it."""
    for layer in range(layers):
        for part in ("key", "value"):
            inputs[f"past.{layer}.{part}"] = normal("batch", heads, "past", width)
    sizes = at("batch length past", (2, 3, 5), (1, 7, 0), (1, 1, 0), (3, 1, 12))
    return inputs, [each | {"total": each["past"] + each["length"]} for each in sizes]


def language_model(vocabulary, *cache, **others):
    return decoder(
        *cache,
        input_ids=integers(3, vocabulary, "batch", "length"),
        attention_mask=padding_mask("batch", "total"),
        **others,
    )


ODD_IMAGES = (2, 64, 96), (1, 224, 224), (3, 75, 51)
RESNET = images(ODD_IMAGES)
VIT = images(((2, 64, 96), (1, 224, 224), (3, 48, 32)))
DETR = images(
    ((2, 96, 128), (1, 224, 160), (3, 75, 101)), pixel_mask=padding_mask("batch", "height", "width")
)
WHISPER_ENCODER = {"input_features": normal("batch", 80, 3000)}, at("batch", (2,), (1,))
WHISPER_DECODER = decoder(
    *(4, 6, 64),
    input_ids=integers(3, 50000, "batch", "length"),
    encoder_hidden_states=normal("batch", 1500, 384),
)

# Depth gathers rounding.
deep = partial(Case, tolerance=1e-4)

# The dynamo exporter's time grows with the layers, so it gets the deepest models cut short: to two
# layers, with one block in each stage of DETR's backbone. The whole of SmolLM2 magnifies rounding
# when its cache is random: ONNX Runtime differs from itself by 1e-4 when its optimiser is on.
PRETRAINED = [
    deep("resnet50", TORCHSCRIPT, 17, *RESNET),
    deep("resnet50", DYNAMO, 20, *RESNET),
    deep("vit", TORCHSCRIPT, 17, *VIT),
    deep("vit", DYNAMO, 20, *VIT),
    deep("detr", TORCHSCRIPT, 17, *DETR),
    deep("detr", DYNAMO, 20, *DETR, layers=2),
    deep("bert", TORCHSCRIPT, 17, *sentence_pairs(30522)),
    deep("bert", DYNAMO, 20, *sentence_pairs(30522)),
    deep("wav2vec2", TORCHSCRIPT, 17, *sound()),
    deep("wav2vec2", DYNAMO, 20, *sound()),
    deep("whisper_encoder", TORCHSCRIPT, 17, *WHISPER_ENCODER),
    deep("whisper_encoder", DYNAMO, 20, *WHISPER_ENCODER),
    deep("whisper_decoder", TORCHSCRIPT, 17, *WHISPER_DECODER),
    deep("whisper_decoder", DYNAMO, 20, *WHISPER_DECODER),
    deep("smollm2", TORCHSCRIPT, 17, *language_model(49152, 30, 3, 64), tolerance=5e-4),
    deep("smollm2", DYNAMO, 20, *language_model(49152, 2, 3, 64), layers=2),
]

TRANSLATION = (
    text()[0] | {"decoder_input_ids": integers(3, VOCABULARY, "batch", "target")},
    at("batch length target", (2, 9, 5), (1, 1, 1), (3, 37, 20)),
)
CAPTIONS = text(pixel_values=normal("batch", 3, 32, 32))
PROMPTS = (
    {
        "image_embeddings": normal("batch", 32, 8, 8),
        "input_points": uniform(64, "batch", 1, "points", 2),
        "input_labels": integers(-1, 2, "batch", 1, "points"),
    },
    at("batch points", (2, 3), (1, 1), (3, 5)),
)
ONE_IMAGE = (
    {"image": uniform(1, 3, "height", "width")},
    at("height width", (64, 96), (80, 80), (120, 70)),
)
WAVES = (
    {"input_values": normal("batch", 1, "samples")},
    at("batch samples", (2, 400), (1, 1000), (3, 240)),
)
TOKENS_ALONE = {"input_ids": text()[0]["input_ids"]}, text()[1]
ONE_TEXT = {"input_ids": integers(3, VOCABULARY, 2, 16)}, [{}]  # For a model with no open size.
FRAMES = (
    {name: normal("batch", 3, "height", "width") for name in ("before", "after")},
    at("batch height width", (2, 128, 136), (1, 144, 128)),
)

# RotaryEmbedding does not broadcast over the batch, so each row needs positions of its own.
POSITIONS = integers(0, 50, "batch", "length")
# For models that export with the size of their images as a constant.
FIXED_IMAGES = batches(pixel_values=normal("batch", 3, 64, 96))
FIXED_PADDED_IMAGES = batches(**FIXED_IMAGES[0], pixel_mask=padding_mask("batch", 64, 96))

BERT = Case("small_bert", TORCHSCRIPT, 17, *sentence_pairs())
GPT2 = Case("gpt2", TORCHSCRIPT, 14, *text())
LLAMA = Case("llama", TORCHSCRIPT, 16, *text())
CNN = Case("regnet", TORCHSCRIPT, 13, *images(ODD_IMAGES))

RANDOM = [
    BERT,
    GPT2,
    LLAMA,
    CNN,
    Case("t5", TORCHSCRIPT, 13, *TRANSLATION),
    Case("deberta_v2", TORCHSCRIPT, 12, *text()),
    Case("modernbert", TORCHSCRIPT, 18, *text()),
    Case("bloom", TORCHSCRIPT, 15, *text()),
    Case("big_bird", TORCHSCRIPT, 16, *fixed_text(64)),
    Case("mamba", DYNAMO, 19, *fixed_text(6)),
    Case("gemma2", DYNAMO, 18, *text()),
    Case("qwen3", DYNAMO, 23, *language_model(VOCABULARY, 2, 2, 8, position_ids=POSITIONS)),
    Case("mixtral", DYNAMO, 21, *text()),
    Case("clip", DYNAMO, 23, *CAPTIONS),
    Case("swin", TORCHSCRIPT, 20, *images(((2, 64, 96), (1, 64, 64), (3, 128, 64)))),
    Case("convnext_v2", DYNAMO, 22, *images(ODD_IMAGES)),
    Case("mobilenet_v3", TORCHSCRIPT, 14, *images(ODD_IMAGES)),
    Case("efficientnet", TORCHSCRIPT, 11, *images(ODD_IMAGES), tolerance=5e-5),
    Case("shufflenet_v2", TORCHSCRIPT, 11, *images(ODD_IMAGES)),
    Case(
        "mobilevit",
        TORCHSCRIPT,
        12,
        *images(((2, 64, 128), (1, 64, 64), (3, 128, 64))),
        tolerance=5e-5,
    ),
    Case("segformer", DYNAMO, 23, *images()),
    Case("depth_anything", TORCHSCRIPT, 19, *FIXED_IMAGES),
    Case("deformable_detr", TORCHSCRIPT, 16, *FIXED_PADDED_IMAGES),
    Case("sam_decoder", TORCHSCRIPT, 17, *PROMPTS),
    Case("mask_rcnn", TORCHSCRIPT, 11, *ONE_IMAGE, tolerance=5e-5),
    Case("vits", TORCHSCRIPT, 15, *text(sizes=((2, 9), (1, 16), (3, 21)))),
    Case("encodec", TORCHSCRIPT, 13, *WAVES),
    Case("wavlm", TORCHSCRIPT, 18, *sound(attention_mask=padding_mask("batch", "samples"))),
    Case("conformer", TORCHSCRIPT, 20, *sound()),
    # Its export has strides of the first size as constants, and so fails at smaller ones.
    Case("longformer", TORCHSCRIPT, 14, *text(sizes=[(2, 16), (3, 36)])),
    Case("xlnet", TORCHSCRIPT, 14, *text()),
    Case("funnel", TORCHSCRIPT, 13, *fixed_text(12)),
    Case("reformer", DYNAMO, 18, *ONE_TEXT),
    Case("marian", TORCHSCRIPT, 14, *TRANSLATION),
    Case("packed_lstm", TORCHSCRIPT, 12, *text()),
    Case("greedy_decoder", TORCHSCRIPT, 16, *TOKENS_ALONE),
    Case("x_vector", TORCHSCRIPT, 14, *sound()),
    Case("sew_d", TORCHSCRIPT, 15, *sound()),
    Case("keypoint_rcnn", TORCHSCRIPT, 11, *ONE_IMAGE, tolerance=5e-5),
    Case("retinanet", TORCHSCRIPT, 13, *ONE_IMAGE),
    Case("raft", TORCHSCRIPT, 16, *FRAMES),
    Case("yolos", TORCHSCRIPT, 14, *images()),
    Case("beit", TORCHSCRIPT, 17, *FIXED_IMAGES),
    Case("maxvit", TORCHSCRIPT, 17, *batches(pixel_values=normal("batch", 3, 64, 64))),
]

MINILM = Case("minilm", HUB, 11, *sentence_pairs(30522))
ONE_STEP = 1e-2  # Of an output in 8 bits, which a rounding may move to the next.
HALF_STEPS = 10 * 2**-10  # Ten of f16's steps, since ONNX Runtime computes some nodes in f32.

# ONNX Runtime's optimiser finds attention and embeddings in the hub's MiniLM, but not in what
# Transformers 5 exports.
REWRITTEN = [
    replace(MINILM, rewrite="fuse_bert"),
    replace(MINILM, rewrite="fuse_multi_head"),
    replace(LLAMA, rewrite="fuse_llama"),
    replace(BERT, rewrite="fuse_bert"),
    replace(GPT2, rewrite="fuse_gpt2"),
    replace(BERT, rewrite="four_bits"),
    replace(CNN, rewrite="qdq", tolerance=ONE_STEP),
    replace(CNN, rewrite="qoperator", tolerance=ONE_STEP),
    replace(BERT, rewrite="halves", tolerance=HALF_STEPS),
    replace(CNN, rewrite="halves", tolerance=HALF_STEPS),
]

CASES = [MINILM] + PRETRAINED + RANDOM + REWRITTEN
