"""Checks that what a page mentions exists: links, C names, paths, and the commands of ./dev."""

import re
from collections.abc import Iterator
from pathlib import Path

from .pages import ROOT, Page, contents, read, top_level

LINK = re.compile(r"\]\(([^)\s]+)\)|^\[[^]]+\]: (\S+)$", re.MULTILINE)
CODE = re.compile(r"`([^`]+)`")
PLACEHOLDER = re.compile(r"[A-Z[]")


def anchors(path: Path) -> set[str]:
    titles = re.findall(r"^#+ (.+)", read(path).prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def link_faults(page: Page, link: str) -> Iterator[str]:
    if link.startswith("https://"):
        return
    file, _, anchor = link.partition("#")
    target = page.path.parent / file if file else page.path
    if not target.exists():
        yield f"the link {link} leads nowhere"
    elif anchor and anchor not in anchors(target):
        yield f"{target.name} has no heading for #{anchor}"


def name_faults(code: str) -> Iterator[str]:
    """A name that ends in `_` stands for all that begin with it."""
    for name in re.findall(r"\b(?:tn|TN)_\w+", code):
        if not re.search(name if name.endswith("_") else rf"\b{name}\b", contents("include")):
            yield f"no header has {name}"


def path_faults(code: str) -> Iterator[str]:
    is_path = re.fullmatch(r"[a-z._]+/[a-z0-9_./*-]*", code) and code.split("/")[0] in top_level()
    if is_path and not any(ROOT.glob(code.rstrip("/"))):
        yield f"the checkout has no {code}"


def has_part(command: str, name: str) -> bool:
    part = ROOT / "tools" / "parts" / f"{name}.sh"
    return part.is_file() and f"\nrun_{command}()" in part.read_text(encoding="utf-8")


def dev_accepts(command: str, arguments: list[str]) -> bool:
    if not re.search(rf"^  (\S+ \| )*{re.escape(command)}( \| \S+)*\)", contents("dev"), re.M):
        return False
    given = [word for word in arguments if not PLACEHOLDER.match(word)]
    if command in ("test", "check", "release-check", "stress", "format"):
        return all(has_part(command.removesuffix("-check"), name) for name in given)
    if command == "demo":
        return all(has_part(command, name) for name in given[:1])
    if command == "bench":
        return all(word in contents("tests/bench/*.py") for word in given if not word.isdigit())
    if command == "example":
        known = contents("tools/parts", "examples")
        options = [word for word in given if word.startswith("--")]
        return all(f"run_example_{name}()" in known for name in given[:1]) and all(
            option in known for option in options
        )
    return True


def dev_faults(code: str) -> Iterator[str]:
    for call in re.finditer(r"(?:\.|/path/to/tenon)/dev ([^#&|;`\"\n]+)", code):
        command, *arguments = call[1].split()
        if not PLACEHOLDER.match(command) and not dev_accepts(command, arguments):
            yield f"./dev does not take `{call[1].strip()}`"


def faults(page: Page) -> Iterator[str]:
    for link in LINK.finditer(CODE.sub(lambda code: re.sub(".", "x", code[0]), page.prose)):
        for fault in link_faults(page, link[1] or link[2]):
            yield f"{page.place(link.start())}: {fault}"
    for span in CODE.finditer(page.prose):
        code = " ".join(span[1].split())
        for fault in (*name_faults(code), *path_faults(code), *dev_faults(code)):
            yield f"{page.place(span.start())}: {fault}"
