"""What the generator makes of an entry, and the mistakes that it reports."""

import shutil
import subprocess
from pathlib import Path

import pytest

from bindings.generator import c_header, manifest
from bindings.generator.__main__ import EMITTERS
from bindings.generator.load import DescriptionError, load

ROOT = Path(__file__).parents[2]
HEAD = '[family]\ntitle = "Sample"\ndoc = "A sample."\n[function.sample]\ndoc = "A sample."\n'


@pytest.fixture
def load_with(tmp_path):
    """Loads the project's description with one more function, named sample."""
    shutil.copytree(ROOT / "bindings/api", tmp_path / "bindings/api")
    shutil.copy(ROOT / "meson.build", tmp_path)

    def run(entry):
        (tmp_path / "bindings/api/sample.toml").write_text(HEAD + entry)
        return load(tmp_path)

    return run


@pytest.mark.parametrize(
    ("entry", "declaration"),
    [
        ("", "tn_error tn_sample(void);"),
        (
            'args = [{ name = "on", type = "bool" }]\nreturns = "tensor"',
            "tn_tensor tn_sample(tn_scope scope, int32_t on);",
        ),
        (
            'args = [{ name = "n", type = "int64[]" }]\noutputs = [{ name = "y", count = "n" }]',
            "tn_error tn_sample(tn_scope scope, const int64_t* n, size_t count, tn_tensor* y);",
        ),
        (
            'args = [{ name = "axes", type = "int64[]" }, { name = "steps", type = "double[]" }]',
            "tn_error tn_sample(const int64_t* axes, size_t axis_count, const double* steps, "
            "size_t step_count);",
        ),
    ],
)
def test_an_entry_gives_its_c_declaration(load_with, entry, declaration):
    assert declaration in c_header.emit(load_with(entry))["include/tenon.h"].splitlines()


def test_an_infinite_default_is_a_string_in_json(load_with):
    api = load_with('args = [{ name = "low", type = "double", default = -inf }]')
    lines = manifest.emit(api)["bindings/tenon.json"].splitlines()
    assert '"default": "-inf"' in next(line for line in lines if '"tn_sample"' in line)


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("blocks = true", "`blocks` is not a known key"),
        ('returns = "tensr"', "`tensr` is not a known type"),
        ('args = [{ name = "n", type = "int64", default = 1.5 }]', "the default 1.5 is no int64"),
        ('args = [{ name = "t", type = "dtype", default = "f33" }]', "'f33' is no dtype"),
        ('args = [{ name = "default", type = "int64" }]', "reserve the name default"),
        ('outputs = [{ name = "scope" }]', "two parameters are named scope"),
        ('outputs = [{ name = "y", count = "n" }]', "`count` names no array"),
        ('args = [{ name = "y", type = "tensor[]", out = true }]', "through `outputs`"),
        ('returns = "tensor"\nowner = false', "False is not a kind of owner"),
        ('args = [{ name = "keepDims", type = "bool" }]', "keepDims is not in snake_case"),
        ('args = [{ name = "dim", type = "int64" }]', "call the argument axis, not dim"),
        (
            'args = [{ name = "n", type = "int64" }, { name = "x", type = "tensor" }]\n'
            'returns = "tensor"',
            "the operand x must come before the attribute n",
        ),
        (
            'args = [{ name = "n", type = "int64", default = 1 }, { name = "m", type = "int64" }]',
            "m has no default, so it must come before n",
        ),
        ('[function.add]\ndoc = "Again."', "tn_add is declared twice"),
        ('[enum.mode]\ndoc = ""\nvalues = [{ name = "a", value = 1 }]', "a must have the value 0"),
    ],
)
def test_a_mistake_is_reported_with_its_file(load_with, entry, complaint):
    with pytest.raises(DescriptionError, match=rf"^sample\.toml.*{complaint}"):
        load_with(entry)


def test_git_knows_each_generated_file(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    shutil.copy(ROOT / ".gitattributes", tmp_path)
    paths = [str(path) for emit in EMITTERS for path in emit(load(ROOT))]
    marks = subprocess.check_output(
        ["git", "check-attr", "linguist-generated", *paths], cwd=tmp_path, text=True
    ).splitlines()
    assert [mark for mark in marks if not mark.endswith(": set")] == []
