"""The upgrade steps that CHANGELOG.md gives for the next release."""

import re
from pathlib import Path


def _section(text: str, heading: str) -> str:
    """What lies between a heading such as `## Unreleased` and the next of its level or above."""
    level = heading.index(" ")
    found = re.search(rf"(?ms)^{re.escape(heading)}[ \t]*$(.*?)(?=^#{{1,{level}}} |\Z)", text)
    return found[1] if found else ""


def upgrade_steps(root: Path) -> list[str]:
    """The items of the list under Upgrading, in the unreleased section, each as one line."""
    path = root / "CHANGELOG.md"
    text = re.sub(r"(?s)<!--.*?-->", "", path.read_text()) if path.exists() else ""
    section = _section(_section(text, "## Unreleased"), "### Upgrading")
    return [" ".join(item.split()) for item in re.split(r"(?m)^[-*] ", section)[1:]]


def covers(step: str, name: str) -> bool:
    """Whether a step names something, and has a sentence besides: a name alone is no step."""
    is_named = re.search(rf"(?<!\w){re.escape(name)}(?![\w-])", step) is not None
    return is_named and len(re.findall(r"\w+", re.sub(r"`[^`]*`", "", step))) >= 3
