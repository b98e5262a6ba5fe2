"""The ONNX rows: a file, and a stream of calls in which no two in a row have the same sizes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tests.onnx_models import cases
from tests.onnx_models.cases import HUB, TORCHSCRIPT, Case
from tests.onnx_models.inputs import draw_inputs

Call = dict[str, np.ndarray]


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    case: Case
    call: Callable[[Case, int], Call]  # By its number.
    calls: int
    target: float = 1.3
    tolerance: float = 1e-3  # Of the first output's norm.


def scattered(number: int, least: int, count: int) -> int:
    """Each of `count` sizes once, out of order, and then again. `count` is no multiple of 7."""
    return least + number * 7 % count


def query(case: Case, number: int) -> Call:
    return draw_inputs(case.inputs, {"batch": 1, "length": scattered(number, 5, 32)})


def passages(case: Case, number: int) -> Call:
    return draw_inputs(case.inputs, {"batch": 8, "length": scattered(number, 96, 64)})


def image(case: Case, number: int, step: int = 2) -> Call:
    sizes = {"height": 224 + step * (number % 3 - 1), "width": 224 + step * (number // 3 - 2)}
    return draw_inputs(case.inputs, {"batch": 1, **sizes})


def sound(case: Case, number: int) -> Call:
    return draw_inputs(case.inputs, {"batch": 1 + number % 2})


def next_token(case: Case, number: int) -> Call:
    past = 32 + number
    return draw_inputs(case.inputs, {"batch": 1, "length": 1, "past": past, "total": past + 1})


def phonemes(_: Case, number: int) -> Call:
    """Both of Piper's noise scales are 0, so that the outputs can be compared."""
    ids = np.random.default_rng(number).integers(14, 40, (1, scattered(number, 40, 32)))
    ids[:, 1::2] = 0
    lengths, scales = np.array([ids.size]), np.array([0, 1, 0], np.float32)
    return {"input": ids, "input_lengths": lengths, "scales": scales}


def exported(model: str) -> Case:
    return next(
        case for case in cases.PRETRAINED if (case.model, case.exporter) == (model, TORCHSCRIPT)
    )


MINILM = cases.MINILM
INT8 = replace(MINILM, model="quantised_minilm")
RESNET = exported("resnet50")
MOBILENET = Case("mobilenet_v3_large", TORCHSCRIPT, 17, *cases.RESNET)
PIPER = Case("piper", HUB, 15, {}, [])
SMOLLM = replace(exported("smollm2"), rewrite="four_bits_on_bytes")
QUERIES, PASSAGES = "one text of 5 to 36 tokens", "8 padded texts of 96 to 159 tokens"
IMAGES = "one image of about 224 x 224"

# Whatever rounds to 8 bits magnifies the last bit of what came before.
ROWS = [
    Row("minilm_queries", f"MiniLM, {QUERIES}", MINILM, query, 100, target=1.4),
    Row("minilm_passages", f"MiniLM, {PASSAGES}", MINILM, passages, 10),
    Row("minilm_int8_queries", f"Its int8 file, {QUERIES}", INT8, query, 100, tolerance=0.2),
    Row("minilm_int8_passages", f"Its int8 file, {PASSAGES}", INT8, passages, 10, tolerance=0.2),
    Row("resnet50", f"ResNet-50, {IMAGES}", RESNET, image, 15),
    Row(
        "resnet50_qdq",
        "The same in QDQ int8",
        replace(RESNET, rewrite="qdq"),
        image,
        15,
        tolerance=0.2,
    ),
    Row("mobilenet", f"MobileNetV3-Large, {IMAGES}", MOBILENET, image, 15),
    Row("vit", f"ViT-B/16, {IMAGES}", exported("vit"), partial(image, step=16), 10),
    Row(
        "whisper_encoder",
        "Whisper-tiny's encoder, 1 or 2 clips",
        exported("whisper_encoder"),
        sound,
        5,
    ),
    Row(
        "whisper_decoder",
        "Its decoder, one more token",
        exported("whisper_decoder"),
        next_token,
        15,
    ),
    Row("piper", "Piper, 40 to 71 phonemes and pads", PIPER, phonemes, 10, tolerance=0.02),
    Row(
        "smollm_4_bits",
        "SmolLM2-135M in `MatMulNBits`, one more token",
        SMOLLM,
        next_token,
        25,
        tolerance=0.3,
    ),
]
