"""What the tests with tiny random models share."""

import json
import os
from pathlib import Path

import torch

BUILD = Path(__file__).parents[2] / "build"
ENVIRONMENT = os.environ | {"LD_LIBRARY_PATH": str(BUILD)}


def scrambled(model):
    """Transformers starts biases at 0 and weights near it, where most settings change nothing."""
    torch.manual_seed(0)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model.eval()


def edit(path, name, value):
    """Sets a setting such as `model.dropout`, in a JSON file that need not exist."""
    root = place = json.loads(path.read_text()) if path.exists() else {}
    *parents, last = (int(key) if key.isdigit() else key for key in name.split("."))
    for key in parents:
        place = place[key]
    place[last] = value
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(root))
