"""Decoders beside ONNX Runtime over several steps, each side with the cache that it made itself."""

import numpy as np
import pytest

from .agreement import assert_agree
from .cases import PRETRAINED
from .files import file_of
from .inputs import draw_inputs
from .runners import OnnxRuntime, Tenon

DECODERS = [case for case in PRETRAINED if "past.0.key" in case.inputs]
PROMPT, STEPS = 5, 4


def as_past(outputs):
    return {
        name.replace("present.", "past."): value
        for name, value in outputs.items()
        if name.startswith("present.")
    }


@pytest.mark.parametrize("batch", [1, 2])
@pytest.mark.parametrize("case", DECODERS, ids=lambda case: case.name)
def test_decoding_from_an_empty_cache_agrees(tn, case, batch):
    path = file_of(case)
    ours, oracle = Tenon(tn, path), OnnxRuntime(path)
    sizes = {"batch": batch, "length": PROMPT, "past": 0, "total": PROMPT}
    inputs = draw_inputs(case.inputs, sizes, oracle.inputs)
    got, want = {}, {}
    for step in range(STEPS):
        got, want = ours(inputs | as_past(got)), oracle(inputs | as_past(want))
        assert_agree(got, want, case.tolerance, f"step {step}")
        assert got["present.0.key"].shape[2] == PROMPT + step
        inputs["input_ids"] = want["logits"][:, -1:].argmax(-1)
        if "attention_mask" in inputs:
            mask = inputs["attention_mask"]
            inputs["attention_mask"] = np.pad(mask, [(0, 0), (0, 1)], constant_values=1)
