"""The C program of release 0.1 still works, and a break passes only with its upgrade step."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tools.compat import abi, promises
from tools.compat.__main__ import BASELINE, main

ROOT = Path(__file__).parents[2]
CHECKPOINT = ROOT / "tests/compat/checkpoint-0.1.safetensors"
HEADER, MPI_HEADER = "include/tenon.h", "include/tenon_mpi.h"
JSON, MPI_JSON = "bindings/tenon.json", "bindings/tenon_mpi.json"
RELU = "tn_tensor tn_relu(tn_scope scope, tn_tensor x);"


@pytest.fixture(scope="module")
def resume(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "resume"
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include"]
    linking = [f"-L{ROOT}/build", f"-Wl,-rpath,{ROOT}/build", "-ltenon", "-lm"]
    source = ROOT / "tests/compat/c/resume.c"
    subprocess.run(["cc", *flags, source, *linking, "-o", program], check=True)
    return lambda path: subprocess.run([program, path], capture_output=True, text=True)


def test_the_c_program_resumes_from_the_checkpoint(resume):
    result = resume(CHECKPOINT)
    assert (result.returncode, result.stderr, result.stdout) == (0, "", "resumed\n")


def test_it_notices_when_part_of_the_optimizers_state_is_lost(resume, tmp_path):
    data = bytearray(CHECKPOINT.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    low, high = json.loads(data[8:start])["optimizer.2.exp_avg"]["data_offsets"]
    data[start + low : start + high] = bytes(high - low)
    (tmp_path / "lost").write_bytes(data)
    assert resume(tmp_path / "lost").stderr == "wrong: the loss after ten more steps\n"


class Tree:
    """A copy of what the check reads. A stub stands for its library."""

    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys
        for folder in ("include", "tools", "tests/compat"):
            shutil.copytree(ROOT / folder, root / folder)
        for file in ("dev", "meson_options.txt", "lib/capi/exports.map", JSON, MPI_JSON):
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, root / file)
        (root / "build").mkdir()
        # The tests start from a release, whatever the checkout has broken since its own.
        (root / BASELINE / "promises.txt").write_text("\n".join(promises.current(root)))

    def edit(self, file, old, new, line=""):
        """Replaces the first `old` that follows the text `line`."""
        text = (self.root / file).read_bytes().decode("latin-1")
        at = text.index(old, text.index(line))
        (self.root / file).write_text(text[:at] + new + text[at + len(old) :], "latin-1")

    def log(self, *steps, release="Unreleased", heading="Upgrading"):
        items = "".join(f"- {step}\n" for step in steps)
        text = f"## {release}\n\n### {heading}\n\n{items}\n## 0.1\n\nThe first release.\n"
        (self.root / "CHANGELOG.md").write_text("# Changelog\n\n" + text)

    def build(self):
        stub = abi.build_stub(self.root, "tenon", self.root / "build")
        return stub.rename(self.root / "build/libtenon.so")

    def complaints(self, *arguments):
        status = main(self.root, list(arguments))
        printed = self._capsys.readouterr().out
        assert status == (1 if printed else 0)
        return printed


@pytest.fixture
def tree(tmp_path, capsys):
    return Tree(tmp_path, capsys)


def step_for(name):
    return f"`{name}` has changed. Call it in the\n  new way."


@pytest.mark.parametrize(
    ("file", "line", "old", "new", "complaint"),
    [
        (HEADER, "", RELU, "", "[D] 'function tn_tensor tn_relu("),
        (HEADER, "tn_relu(", "x)", "x, double slope)", "of type 'double' was added"),
        (HEADER, "tn_softmax(", "int64_t", "int32_t", "[C] 'function tn_tensor tn_softmax("),
        (HEADER, "", "int32_t tn_rank(", "int64_t tn_rank(", "return type changed"),
        (HEADER, "(*tn_destroy)", "uint64_t", "double", "[C] 'function tn_error tn_call_set_state"),
        (HEADER, "", "int32_t tn_dtype;", "int64_t tn_dtype;", "'typedef tn_dtype'"),
        (MPI_HEADER, "", "tn_mpi_rank(", "tn_mpi_place(", "[D] 'function int64_t tn_mpi_rank("),
        ("lib/capi/exports.map", "", "TENON_0", "TENON_1", "{tn_abs@@TENON_0}"),
        (JSON, '"tn_relu"', '"tn_tensor"', '"tn_store"', "tn_relu has changed"),
        (JSON, "", '"tn_relu"', '"tn_rectify"', "tn_relu is gone"),
        (
            f"tests/compat/{CHECKPOINT.name}",
            "",
            "exp_avg",
            "average",
            "0.1.safetensors has changed",
        ),
    ],
)
def test_no_step_excuses_a_changed_signature_or_stored_file(tree, file, line, old, new, complaint):
    tree.edit(file, old, new, line)
    tree.build()
    names = ["tn_relu", "tn_softmax", "tn_rank", "tn_destroy", "tn_call_set_state", "tn_dtype"]
    tree.log(*map(step_for, [*names, "tn_mpi_rank", CHECKPOINT.name]))
    complaints = tree.complaints()
    assert complaint in complaints
    assert "No release may do this" in complaints


# By the name that an upgrade step must have: an edit, and what is said of it.
BREAKS = {
    "TN_F32": (JSON, '"TN_F32"', "11", "15", "constant TN_F32 has changed"),
    "TN_STALE_HANDLE": (JSON, "", '"TN_STALE_HANDLE"', '"TN_STALE"', "TN_STALE_HANDLE is gone"),
    "tn_release": (JSON, '"tn_release"', 'king": true', 'king": false', "tn_release has changed"),
    "tn_relu": (JSON, '"tn_relu"', 'king": false', 'king": true', "tn_relu has changed"),
    "tn_softmax": (JSON, '"tn_softmax"', '"default": -1', '"default": 0', "tn_softmax has changed"),
    "tn_cumsum": (JSON, '"tn_cumsum"', '"int64"', '"int64", "default": 0', "tn_cumsum has changed"),
    "tn_linear": (JSON, '"tn_linear"', ', "optional": true', "", "tn_linear has changed"),
    "tn_sum": (JSON, '"tn_sum"', '"keepdims"', '"keep"', "tn_sum has changed"),
    "tn_map": (JSON, '"tn_map"', '"owner": "caller"', '"owner": "borrowed"', "tn_map has changed"),
    "TN_MPI_MEAN": (MPI_JSON, '"TN_MPI_MEAN"', "1", "4", "constant TN_MPI_MEAN has changed"),
    "./dev install": ("dev", "usage:", "  install ", "  deploy ", "command install is gone"),
    "./dev demo c": ("tools/parts/c.sh", "", "run_demo()", "run_show()", "command demo c is gone"),
    "-Dtoolkit": ("meson_options.txt", "", "'toolkit'", "'cuda_root'", "option toolkit is gone"),
    "Go": ("tests/compat/go/resume.go", "", "func main", "func start", "program Go has changed"),
}


def test_each_other_break_passes_only_with_its_own_step(tree):
    for file, line, old, new, _ in BREAKS.values():
        tree.edit(file, old, new, line)
    tree.build()
    names = list(BREAKS)
    for given in names[::2], names[1::2], names:
        tree.log(*map(step_for, given))
        complaints = tree.complaints()
        for name, (*_, complaint) in BREAKS.items():
            assert (complaint in complaints) == (name not in given)
            assert (f"a step that names {name}," in complaints) == (name not in given)
    assert complaints == ""


@pytest.mark.parametrize(
    ("step", "place"),
    [
        (step_for("tn_sum"), {"release": "0.2"}),
        (step_for("tn_sum"), {"heading": "Fixed"}),
        (step_for("tn_sum_all"), {}),
        ("`tn_sum`", {}),
    ],
    ids=["an earlier release", "no upgrade step", "another function", "a name alone"],
)
def test_a_mention_is_not_a_step(tree, step, place):
    tree.edit(JSON, '"keepdims"', '"keep"', line='"tn_sum"')
    tree.build()
    tree.log(step, **place)
    assert "a step that names tn_sum," in tree.complaints()


def test_a_released_break_needs_no_further_step(tree):
    tree.edit(JSON, '"keepdims"', '"keep"', line='"tn_sum"')
    tree.build()
    tree.log(step_for("tn_sum"))
    assert tree.complaints("--freeze") == ""
    tree.log(step_for("tn_sum"), release="0.2")
    assert tree.complaints() == ""


def test_the_library_must_have_the_headers_functions_and_its_soname(tree):
    tree.edit(HEADER, "tn_relu(", "tn_rectify(")
    library = tree.build()
    library.write_bytes(library.read_bytes().replace(b"libtenon.so.0", b"libtenon.so.1"))
    tree.edit(HEADER, "tn_rectify(", "tn_relu(")
    complaints = tree.complaints()
    assert "lacks tn_relu@@TENON_0" in complaints
    assert "has tn_rectify@@TENON_0" in complaints
    assert "lacks soname: [libtenon.so.0]" in complaints


def test_additions_pass_and_are_promised_once_frozen(tree):
    function = "\ntn_tensor tn_novel(tn_scope scope);"
    constant = '{"name": "novel", "c_name": "TN_NOVEL", "value": 99}, '
    tree.edit(HEADER, RELU, RELU + function)
    tree.edit(JSON, '"constants": [', f'"constants": [{constant}')
    tree.edit(JSON, '"doc": "', '"since": "0.2", "doc": "Reworded. ', line='"tn_relu"')
    tree.build()
    assert tree.complaints() == ""
    assert tree.complaints("--freeze") == ""

    tree.edit(HEADER, function, "")
    tree.edit(JSON, constant, "")
    tree.build()
    for arguments in (["--freeze"], []):  # Freezing again does not excuse a break.
        complaints = tree.complaints(*arguments)
        assert "tn_novel" in complaints
        assert "constant TN_NOVEL is gone" in complaints
