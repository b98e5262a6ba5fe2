"""What a settle callback hears, and what its failure does. tests/mpi has real ranks."""

import ctypes
from collections.abc import Iterator

import pytest

from examples.python.tenon import TenonError

from .session import Session, library, open_device

Callback = ctypes.CFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint64)
OCCASIONS = ["none", "start", "run", "update", "read", "op", "dropped", "error"]


class Joint:
    """A family that copies one f32. It lists the occasions, with a ! for those with a payload."""

    def __init__(self, tn: Session) -> None:
        self.tn, self.callback, self.vetoes = tn, Callback(self.serve), ""
        self.heard: list[str] = []
        self.family = tn.custom_new("joint", 0, None)
        for role in ("infer", "kernel", "settle"):
            tn.custom_set(self.family, role, self.callback)
        tn.custom_set_ordered(self.family, True)
        self.total = tn.variable(tn.tensor([0]), False)

    def serve(self, _: int, call: int) -> None:
        tn = self.tn
        occasion = OCCASIONS[tn.call_occasion(call)]
        if tn.call_role(call) == tn.ROLE_INFER:
            tn.call_set_output_type(call, 0, "f32", [1])
        elif tn.call_role(call) == tn.ROLE_KERNEL:
            ctypes.memmove(tn.call_output_data(call, 0), tn.call_input_data(call, 0), 4)
        else:
            self.heard.append(occasion + "!" * (tn.call_payload_bytes(call) > 0))
        library().c.tn_call_finish(call, b"vetoed" if occasion == self.vetoes else None)

    def __call__(self, x: int) -> int:
        output = (ctypes.c_uint64 * 1)()
        library().custom_apply(self.tn.scope, self.family, [x], b"load", output)
        return int(output[0])

    def program(self) -> int:
        x, updates = self.tn.placeholder("f32", [1]), self.tn.updates_new()
        self.tn.updates_add(updates, self.total, self.tn.add(self.total, self(x)))
        return int(self.tn.compile([x], [], updates))


@pytest.fixture
def joint() -> Iterator[Joint]:
    with open_device() as device, Session(device) as tn:
        yield Joint(tn)


def test_calls_that_succeed_are_put_to_it_once(joint: Joint) -> None:
    tn, one = joint.tn, joint.tn.tensor([1])
    y = joint(one)
    for _ in range(2):
        tn.download(y)
    tn.assign(joint.total, one)
    tn.assign(joint.total, tn.add(tn.detach(y), one))
    tn.run(joint.program(), [one])
    assert tn.download(joint.total).values == [3]
    assert joint.heard == ["read", "update", "start", "run"]


@pytest.mark.parametrize("occasion", ["update", "start", "run"])
def test_its_failure_stores_nothing(joint: Joint, occasion: str) -> None:
    tn, one = joint.tn, joint.tn.tensor([1])
    joint.vetoes = occasion
    with pytest.raises(TenonError, match="the settle callback of joint failed: vetoed"):
        if occasion == "update":
            tn.assign(joint.total, joint(one))
        else:
            tn.run(joint.program(), [one])
    assert tn.download(joint.total).values == [0]


def test_a_failure_drops_the_ops_that_wait(joint: Joint) -> None:
    tn, one = joint.tn, joint.tn.tensor([1])
    joint(tn.index_select(one, tn.tensor([7], "i64")))
    later = joint(one)
    with pytest.raises(TenonError, match="index 7"):
        tn.synchronize(tn.device)
    with pytest.raises(TenonError, match="whose step has failed"):
        tn.download(later)
    assert tn.download(joint(one)).values == [1]
    assert joint.heard == ["dropped!", "op!", "error!", "read"]


def test_a_family_that_is_not_ordered_cannot_be_joint(joint: Joint) -> None:
    joint.tn.custom_set_ordered(joint.family, False)
    with pytest.raises(TenonError, match="joint has a settle callback, but is not ordered"):
        joint(joint.tn.tensor([1]))
