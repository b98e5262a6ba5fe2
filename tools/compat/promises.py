"""What programs depend on and abidiff cannot see, as lines of `SUBJECT: FACTS`.

A line of the baseline that changes or goes is a break. New ones may appear.
"""

import hashlib
import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Of a parameter. Gaining one is a change too: a default gives a wrapper's function another form.
_MARKS = ("type", "optional", "default", "out", "count", "count_query")
# The folders of tests/compat that hold a program of the last release.
_LANGUAGES = ("C", "Go", "Haskell", "Rust")


@dataclass(frozen=True)
class Break:
    """A promise that the tree does not keep."""

    report: str
    name: str | None = None  # What its upgrade step must name. None if no step excuses it.


def _parameters(entry: Json) -> str:
    def spell(parameter: Json) -> str:
        marks = (f" {key}={json.dumps(parameter[key])}" for key in _MARKS if key in parameter)
        return f"{parameter['role']} {parameter['c_type']} {parameter['name']}{''.join(marks)}"

    return "; ".join(map(spell, entry["parameters"])).replace('"', "")


def _described(api: Json) -> Iterator[str]:
    for each in api["handles"]:
        yield f"handle {each['name']}: {each['c_name']}"
    for enum in api["enums"]:
        for each in enum["constants"]:
            place = f"{enum['name']}.{each['name']}"
            yield f"constant {each['c_name']}: {enum['c_name']} {place} = {each['value']}"
    for each in api["callbacks"]:
        yield f"callback {each['c_name']}: {each['name']}({_parameters(each)})"
    for each in api["functions"]:
        result = each["returns"]
        owner = f" owner={result['owner']}" if "owner" in result else ""
        yield (
            f"function {each['c_name']}: {each['name']}({_parameters(each)}) -> {result['c_type']}"
            f" type={result['type']}{owner}{' blocking' if each['blocking'] else ''}"
        )


def _commands(root: Path) -> Iterator[str]:
    usage = subprocess.run([root / "dev", "help"], check=True, stdout=subprocess.PIPE, text=True)
    for command in re.findall(r"^  ([a-z-]+)", usage.stdout, re.MULTILINE):
        yield f"command {command}: ./dev"
    for path in (root / "tools/parts").glob("*.sh"):
        script = path.read_text()
        if re.search(r"^run_demo\(\)", script, re.MULTILINE):
            yield f"command demo {path.stem}: ./dev"
        for name in re.findall(r"^run_example_(\w+)\(\)", script, re.MULTILINE):
            yield f"command example {name}: ./dev"
    options = (root / "meson_options.txt").read_text()
    for name, kind in re.findall(r"option\(\s*'([\w-]+)',\s*type: '(\w+)'", options):
        yield f"option {name}: {kind}"


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _samples(root: Path) -> Iterator[str]:
    """Other tests run these, so editing one would hide a break from them."""
    folder = root / "tests/compat"
    for language in _LANGUAGES:
        yield f"program {language}: {_digest(*sorted(folder.glob(f'{language.lower()}/*.*')))}"
    for path in [*folder.glob("*.safetensors"), *folder.glob("*.npy")]:
        yield f"file {path.name}: {_digest(path)}"


def current(root: Path) -> list[str]:
    """The promises that the tree would make if it were released now."""
    descriptions = (json.loads(path.read_text()) for path in root.glob("bindings/tenon*.json"))
    described = (line for each in descriptions for line in _described(each))
    return sorted([*described, *_commands(root), *_samples(root)])


def _c_types(facts: str) -> list[str]:
    """Those of the parameters and the result. abidiff takes any two kinds of handle for one."""
    parameters, _, result = facts.partition("(")[2].rpartition(")")
    declarations = (re.sub(r" \w+=.*", "", each).split() for each in parameters.split("; "))
    return [*(" ".join(words[1:-1]) for words in declarations), result.partition(" type=")[0]]


def _name_for_changelog(subject: str, was: str, now: str | None) -> str | None:
    kind, name = subject.split(" ", 1)
    match kind:
        case "file":
            return None
        case "function" | "callback":
            return name if now is not None and _c_types(now) == _c_types(was) else None
        case "handle":
            return was
        case "command":
            return f"./dev {name}"
        case "option":
            return f"-D{name}"
        case _:
            return name


def broken(baseline: list[str], promises: list[str]) -> Iterator[Break]:
    """The promises of the baseline that have changed or gone."""
    kept = dict(line.split(": ", 1) for line in promises)
    for subject, was in (line.split(": ", 1) for line in baseline):
        if (now := kept.get(subject)) != was:
            change = "is gone" if now is None else f"has changed\n  was: {was}\n  now: {now}"
            yield Break(f"{subject} {change}", _name_for_changelog(subject, was, now))
