"""What the tests of the examples' models share."""

import json
import os
from pathlib import Path

import torch

BUILD = Path(__file__).parents[2] / "build"
ENVIRONMENT = os.environ | {"LD_LIBRARY_PATH": str(BUILD)}

AWKWARD = [
    "Crème brûlée in İstanbul, a naïve façade, Ångström, Straße, ΟΔΟΣ, e\u0301",
    "東京は日本の首都です。안녕하세요, 你好世界！ हिन्दी ภาษาไทย 𠀀",
    "emoji 🙂👍🏽 👩\u200d👩\u200d👧 ❤\ufe0f🇯🇵",
    "  runs   of    spaces\t\ttabs \n\n lines\u00a0and\u3000wide ones   ",
    "I'll say it's $1,234.56 (50%) — “quoted” a_b^c ½ x² don'T\x07 \ufffd",
    "marks<|endoftext|> [SEP] within[MASK] " + "z" * 101,
]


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
