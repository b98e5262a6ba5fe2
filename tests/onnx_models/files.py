"""Finds the models in the cache, and exports those that are not there yet."""

import os
import tempfile
from pathlib import Path

from .cases import HUB

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = USER_CACHE / "tenon"
PUBLISHED = {
    "minilm": "Xenova/all-MiniLM-L6-v2/onnx/model.onnx",
    "quantised_minilm": "Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx",
    "piper": "rhasspy/piper-voices/en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "kokoro": "onnx-community/Kokoro-82M-v1.0-ONNX/onnx/model.onnx",
}


def downloaded(name):
    """A file or a folder of the hub, as in `openai/whisper-tiny/config.json`."""
    path = CACHE / "models" / name
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing; ./dev release-check hub downloads it")
    return path


def published(model):
    return downloaded(PUBLISHED[model])


def file_of(case):
    """Delete a case's folder after a change to the model, to export it again."""
    if case.exporter == HUB and not case.rewrite:
        return published(case.model)
    folder = CACHE / "onnx" / case.name
    if not folder.exists():
        from .export.writing import write

        folder.parent.mkdir(parents=True, exist_ok=True)
        # An export that is interrupted leaves nothing under the case's name.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, case.name)
            draft.mkdir()
            write(case, draft / "model.onnx")
            draft.rename(folder)
    return folder / "model.onnx"
