"""What programs depend on and abidiff cannot see, as lines of `SUBJECT: FACTS`.

A line of the baseline must stay as it is. New ones may appear.
"""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Of a parameter. Gaining one is a change too: a default gives a wrapper's function another form.
_MARKS = ("type", "optional", "default", "out", "count", "count_query")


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
        for action in re.findall(r"^run_(demo|test|check|stress|format)\(\)", script, re.MULTILINE):
            yield f"command {action} {path.stem}: ./dev"
        for name in re.findall(r"^run_example_(\w+)\(\)", script, re.MULTILINE):
            yield f"command example {name}: ./dev"
    options = (root / "meson_options.txt").read_text()
    for name, kind in re.findall(r"option\(\s*'([\w-]+)',\s*type: '(\w+)'", options):
        yield f"option {name}: {kind}"


def current(root: Path) -> list[str]:
    """The promises that the tree would make if it were released now."""
    descriptions = (json.loads(path.read_text()) for path in root.glob("bindings/tenon*.json"))
    return sorted([*(line for each in descriptions for line in _described(each)), *_commands(root)])


def broken(baseline: list[str], promises: list[str]) -> list[str]:
    """The promises of the baseline that have changed or gone."""
    now = dict(line.split(": ", 1) for line in promises)
    return [
        f"{subject} has changed\n  was: {facts}\n  now: {now[subject]}"
        if subject in now
        else f"{subject} is gone"
        for subject, facts in (line.split(": ", 1) for line in baseline)
        if now.get(subject) != facts
    ]
