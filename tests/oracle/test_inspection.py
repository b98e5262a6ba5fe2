"""Plans and profiles as text."""

import json

import numpy as np
import pytest

from .session import DESCRIPTION, TenonError


def dense_layer(tn):
    x, w, b = (tn.tensor(np.ones(shape)) for shape in ((8, 256), (256, 128), (128,)))
    return tn.relu(tn.add(tn.matmul(x, w), b))


def test_a_plan_lists_its_groups_slots_and_bytes(tn):
    assert tn.string(tn.explain([dense_layer(tn)])) == (
        "steps: 1, inputs: 3, arena: 0 bytes\n"
        "0: dot f32[8,128] + add relu\n"
        "    reads input0 as f32[8,256]\n"
        "    reads input1 as f32[256,128]\n"
        "    reads input2 as f32[8,128] with strides [0,1]\n"
        "    writes output0, 4096 bytes\n"
    )


def test_a_profile_has_each_launch_made_while_it_was_on(tn):
    tn.eval([dense_layer(tn)])
    tn.set("profile", 1)
    for _ in range(3):
        tn.eval([dense_layer(tn)])
    tn.set("profile", 0)
    tn.eval([dense_layer(tn)])

    _, row = tn.string(tn.profile(tn.device)).splitlines()
    assert row.split(maxsplit=3)[1::2] == ["3", "dot f32[8,128] + add relu"]
    events = json.loads(tn.string(tn.profile(tn.device, "chrome_trace")))["traceEvents"]
    assert [(each["name"], each["ph"]) for each in events] == [
        ("dot f32[8,128] + add relu", "X")
    ] * 3


def test_a_caller_can_make_an_error_of_every_code(tn):
    (codes,) = (x for x in json.loads(DESCRIPTION.read_text())["enums"] if x["name"] == "code")
    for code in codes["constants"][1:]:
        with pytest.raises(TenonError, match="^mine$") as failure:
            tn.error_new(code["value"], "mine")
        assert failure.value.code == code["value"]
