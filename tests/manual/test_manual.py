"""The manual's samples run, and what it mentions exists. CONTRIBUTING.md gives the rules."""

from pathlib import Path

import pytest

from . import blocks, prose
from .pages import ROOT, read, sources

GUIDES = [f"bindings/{language}/README.md" for language in ("rust", "go", "haskell")]
MANUAL = sources("README.md", "CONTRIBUTING.md", "docs/*.md", *GUIDES)


@pytest.mark.parametrize("name", MANUAL)
def test_each_code_block_does_what_the_page_says(name: str, tmp_path: Path) -> None:
    blocks.check(read(ROOT / name), tmp_path)


@pytest.mark.parametrize("name", MANUAL)
def test_links_names_paths_and_commands_exist(name: str) -> None:
    assert list(prose.faults(read(ROOT / name))) == []


def test_the_readme_links_to_every_page() -> None:
    readme = read(ROOT / "README.md").prose
    assert [name for name in MANUAL if f"]({name})" not in readme] == ["README.md"]
