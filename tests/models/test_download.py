"""How ./dev downloads a model, from a hub that the test serves itself."""

import json
import os
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
INDEX = "model.safetensors.index.json"


@pytest.fixture
def hub(tmp_path):
    """The folder of the model `tiny`, and a function that fetches it."""
    files = tmp_path / "hub/tiny/resolve/main"
    files.mkdir(parents=True)
    (files / "config.json").write_text("{}")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        command = ["sh", "-euc", ". tools/common.sh; . tools/models.sh; fetch_gpt2 tiny"]
        options = {"cwd": ROOT, "env": environment, "capture_output": True, "text": True}
        yield files, partial(subprocess.run, command, **options)
        server.shutdown()


def test_shards_and_the_files_that_a_model_has_are_downloaded_once(hub):
    files, fetch = hub
    (files / INDEX).write_text(json.dumps({"weight_map": {"a": "1.st", "b": "2.st", "c": "1.st"}}))
    for name in "1.st", "2.st", "tokenizer.json":
        (files / name).write_text(name)
    folder = Path(fetch().stdout.strip())
    assert {path.name for path in folder.glob("[!.]*")} == {path.name for path in files.iterdir()}
    again = fetch()
    assert (again.returncode, again.stderr) == (0, "")


def test_missing_weights_are_named_and_asked_for_again(hub):
    files, fetch = hub
    run = fetch()
    assert run.returncode == 1 and "has no model.safetensors of tiny" in run.stderr
    (files / "model.safetensors").write_text("weights")
    assert fetch().returncode == 0
