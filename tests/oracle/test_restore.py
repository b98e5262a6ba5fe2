"""Restoring a store: which saved value each variable gets, and what is refused."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from .session import ROOT, Session, TenonError

Handle = int
GRADIENTS = {"a": 1.0, "b": 5.0, "c": -3.0}


def values(tn: Session, x: Handle) -> Any:
    return tn.download(x).values


def store_of(tn: Session, **tensors: Handle) -> Handle:
    store: Handle = tn.store_new()
    for name, tensor in tensors.items():
        tn.store_put(store, name, tensor)
    return store


class Run:
    """Adam over some of three variables of one shape, in a store with those that are `named`."""

    def __init__(self, tn: Session, order: str, named: str = "abc") -> None:
        self.tn = tn
        self.variables = {name: tn.variable(tn.tensor([1, 2])) for name in "abc"}
        self.adam = tn.adam([self.variables[name] for name in order], tn.scalar(0.1))
        self.store = tn.store_new()
        tn.store_merge(self.store, tn.optimizer_state(self.adam), "optimizer.")
        for name in named:
            tn.store_put(self.store, name, self.variables[name])

    def step(self, *reached: str) -> "Run":
        tn = self.tn
        for names in reached:
            terms = [tn.mul(self.variables[name], tn.scalar(GRADIENTS[name])) for name in names]
            tn.minimize(self.adam, tn.sum_all(tn.sin(tn.stack(terms))))
        return self

    def saved(self, path: Path) -> Handle:
        self.tn.store_save(self.store, str(path))
        loaded: Handle = self.tn.store_load(str(path))
        return loaded

    def state(self, name: str) -> Any:
        return values(self.tn, self.tn.store_get(self.store, f"optimizer.{name}"))


@pytest.mark.parametrize("order", ["ca", "c"])
@pytest.mark.parametrize("route", ["live", "file", "saved again", "nested"])
def test_state_follows_its_variables_name(
    tn: Session, tmp_path: Path, route: str, order: str
) -> None:
    first, second = Run(tn, "ac").step("a", "a", "ac"), Run(tn, order)
    store, checkpoint = second.store, first.store
    if route != "live":
        checkpoint = first.saved(tmp_path / "run")
    if route == "saved again":
        tn.store_save(checkpoint, str(tmp_path / "again"))
        checkpoint = tn.store_load(str(tmp_path / "again"))
    if route == "nested":
        inner, store, checkpoint = checkpoint, tn.store_new(), tn.store_new()
        tn.store_merge(store, second.store, "run.")
        tn.store_merge(checkpoint, inner, "run.")
    tn.store_restore(store, checkpoint)
    first.step("ac")
    second.step("ac")
    for name in order:
        assert_array_equal(values(tn, second.variables[name]), values(tn, first.variables[name]))


def test_variables_with_no_name_pair_up_in_order(tn: Session, tmp_path: Path) -> None:
    first, second = Run(tn, "abc", named="b").step("abc"), Run(tn, "bac", named="b")
    tn.store_restore(second.store, first.saved(tmp_path / "run"))
    for now, then in enumerate([1, 0, 2]):
        assert_array_equal(second.state(f"{now}.exp_avg"), first.state(f"{then}.exp_avg"))


def test_no_variable_gets_the_state_of_another(tn: Session, tmp_path: Path) -> None:
    second = Run(tn, "ab")
    with pytest.raises(TenonError, match=r"optimizer.1.exp_avg is missing, .* did not have b"):
        tn.store_restore(second.store, Run(tn, "ac").step("ac").saved(tmp_path / "run"))
    assert second.state("step") == 0


def test_a_copy_of_a_checkpoints_tensors_and_metadata_restores_by_name(
    tn: Session, tmp_path: Path
) -> None:
    first = Run(tn, "ac").step("a")
    saved, copy = first.saved(tmp_path / "run"), tn.store_new()
    for name in (tn.string(tn.store_name(saved, i)) for i in range(tn.store_count(saved))):
        tn.store_put(copy, name, tn.store_get(saved, name))
    for index in range(tn.store_metadata_count(saved)):
        key = tn.string(tn.store_metadata_key(saved, index))
        tn.store_set_metadata(copy, key, tn.string(tn.store_metadata(saved, key)))
    second = Run(tn, "ca")
    tn.store_restore(second.store, copy)
    assert first.state("0.exp_avg").all()
    assert (second.state("1.exp_avg") == first.state("0.exp_avg")).all()


def test_a_file_keeps_its_names_by_position_and_says_whose_they_are(
    tn: Session, tmp_path: Path
) -> None:
    run = Run(tn, "ca").step("a")
    tn.store_set_metadata(run.store, "mine", "kept")
    run.saved(tmp_path / "run")
    data = (tmp_path / "run").read_bytes()
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    assert {"optimizer.step", "optimizer.skipped_steps", "optimizer.1.exp_avg"} <= header.keys()
    assert header["__metadata__"] == {
        "mine": "kept",
        "__tenon__.format": "2",
        "__tenon__.owner.optimizer.0": "c",
        "__tenon__.owner.optimizer.1": "a",
    }
    (tmp_path / "later").write_bytes(data.replace(b'format":"2"', b'format":"3"'))
    with pytest.raises(TenonError, match="has format 3"):
        tn.store_load(str(tmp_path / "later"))


def test_a_checkpoint_of_format_1_restores_by_position(tn: Session) -> None:
    saved = tn.store_load(str(ROOT / "tests/compat/checkpoint-0.1.safetensors"))
    names = ["hidden.weight", "hidden.bias", "output.weight", "output.bias"]
    variables = {name: tn.variable(tn.store_get(saved, name)) for name in names}
    adamw, store = tn.adamw(list(variables.values()), tn.scalar(0.1)), store_of(tn, **variables)
    tn.store_merge(store, tn.optimizer_state(adamw), "optimizer.")
    tn.minimize(adamw, tn.sum_all(variables["output.bias"]))
    tn.store_restore(store, saved)
    for name in ["optimizer.step", *(f"optimizer.{i}.exp_avg" for i in range(4))]:
        assert_array_equal(*(values(tn, tn.store_get(each, name)) for each in (store, saved)))
    assert_array_equal(values(tn, tn.store_get(store, "optimizer.skipped_steps")), np.zeros(4))


def test_a_store_with_no_variables_is_refused(tn: Session) -> None:
    model = store_of(tn, w=tn.variable(tn.tensor([1])))
    for store in (tn.store_new(), store_of(tn, w=tn.tensor([2]))):
        with pytest.raises(TenonError, match="store_restore: the store has no variables"):
            tn.store_restore(store, model)


@pytest.mark.parametrize(
    ("saved", "large", "dtype"),
    [
        ("bf16", 1e5, "f16"),
        ("f32", -65520, "f16"),
        ("f32", 3.4e38, "bf16"),
        ("f64", 1e39, "f32"),
        ("complex128", 1e39j, "complex64"),
    ],
)
def test_a_value_that_would_overflow_is_refused_and_one_that_was_infinite_is_kept(
    tn: Session, saved: str, large: complex, dtype: str
) -> None:
    sound, narrow = (tn.variable(tn.tensor([0, 0], dtype)) for _ in range(2))
    store = store_of(tn, sound=sound, narrow=narrow)
    checkpoint = store_of(
        tn, sound=tn.tensor([1, np.inf], saved), narrow=tn.tensor([1, large], saved)
    )
    with pytest.raises(TenonError, match=f"fit: narrow has a value past the range of {dtype}"):
        tn.store_restore(store, checkpoint)
    assert_array_equal(values(tn, sound), [0, 0])
    tn.store_restore(store_of(tn, sound=sound), checkpoint)
    assert_array_equal(values(tn, sound), [1, np.inf])


def test_a_variable_with_two_names_needs_one_value(tn: Session) -> None:
    tied = tn.variable(tn.tensor([0, 0]))
    store = store_of(tn, embedding=tied, head=tied)
    checkpoint = store_of(tn, embedding=tn.tensor([1, np.nan]), head=tn.tensor([2, np.nan]))
    with pytest.raises(TenonError, match="embedding and head differ, but are one variable"):
        tn.store_restore(store, checkpoint)
    tn.store_put(checkpoint, "head", tn.tensor([1, np.nan]))
    tn.store_restore(store, checkpoint)
    assert_array_equal(values(tn, tied), [1, np.nan])
