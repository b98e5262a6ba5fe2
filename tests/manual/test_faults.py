"""Each way in which a page can be wrong is found."""

from pathlib import Path

import pytest

from . import blocks, prose
from .pages import Fault, Page, read


def fenced(kind: str, code: str) -> str:
    return f"```{kind}\n{code}\n```\n\n"


def page_of(text: str, folder: Path) -> Page:
    (folder / "page.md").write_text(f"# A title\n\n{text}", encoding="utf-8")
    return read(folder / "page.md")


PRINTS_ONE = fenced("c", 'puts("1");')

WRONG_BLOCKS = [
    (fenced("c", "tn_missing(cpu);"), "tn_missing"),
    (PRINTS_ONE + fenced("c", "check(tn_relu(cpu, 0));"), "page.md:7: failed"),
    (fenced("c", "exit(0);"), "page.md:3: failed"),
    (PRINTS_ONE + fenced("text", "2"), "prints\n1\nbut the page says\n2"),
    (PRINTS_ONE, "prints\n1\nbut"),
    (fenced("c", "uint64_t tn_version(void);"), "tn_version"),
    (fenced("rust", "let x = 1;"), "no program before this"),
    (fenced("python", "import sys\nsys.exit(3)"), "failed"),
    (fenced("c", "// examples/c/fit_line.c\nint main(int)"), "not an excerpt"),
    (fenced("c", "// examples/c/missing.c\nint main(void)"), "not an excerpt"),
    (fenced("sh", "false && true\ntrue"), "failed"),
    (fenced("sh", "echo 1") + fenced("text", "2"), "prints\n1\n"),
    (fenced("sh", "pkg-config --path tenon | grep uninstalled"), "failed"),
    (fenced("sh", "./dev test nothing"), "does not take"),
    (fenced("toml", "# Cargo.toml\n[package]"), "no command on this page reads"),
    (fenced("text", "lib/ops ──► lib/nothing"), "no lib/nothing"),
    (PRINTS_ONE + "Words.\n\n" + fenced("text", "1"), "nothing tests"),
    (fenced("c,ignore", "nonsense"), "nothing tests"),
    (fenced("", "nonsense"), "nothing tests"),
    ("    indented();\n", "pair of fences"),
    ("```c\nunclosed();\n", "pair of fences"),
]

WRONG_PROSE = [
    ("[a](missing.md)", "leads nowhere"),
    ("[a](#a-titel)", "no heading"),
    ("`tn_rel`", "no header has"),
    ("`TN_STAT_NOTHING_*`", "no header has"),
    ("`lib/nothing.h`", "the checkout has no"),
    ("`./dev nothing`", "does not take"),
    ("`./dev check\nlibrary`", "does not take"),
    ("`./dev example nothing`", "does not take"),
    ("`./dev example cnn --nothing`", "does not take"),
    ("`./dev bench no_such_row`", "does not take"),
]


@pytest.mark.parametrize(("text", "complaint"), WRONG_BLOCKS)
def test_a_wrong_block_is_a_fault(text: str, complaint: str, tmp_path: Path) -> None:
    with pytest.raises(Fault, match=complaint):
        blocks.check(page_of(text, tmp_path), tmp_path)


@pytest.mark.parametrize(("text", "complaint"), WRONG_PROSE)
def test_a_wrong_mention_is_a_fault(text: str, complaint: str, tmp_path: Path) -> None:
    [fault] = prose.faults(page_of(text, tmp_path))
    assert complaint in fault
