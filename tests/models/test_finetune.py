"""The example `finetune`, judged in ONNX Runtime, and `embed` on the folder that it writes.

$ONNX_MINILM names the model's folder, and $PAIRS the file of Debian's synopses and descriptions.
"""

import json
import os
import re
import subprocess
import urllib.request
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from tokenizers import Tokenizer

from .folders import BUILD, ENVIRONMENT

MODEL = Path(os.environ["ONNX_MINILM"])
LINES = Path(os.environ["PAIRS"]).read_text().split("\n")
HELD_OUT, TOKENS = 1000, 48


def embeddings(folder, texts):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(TOKENS)
    session = onnxruntime.InferenceSession(folder / "onnx/model.onnx")
    parts = []
    for start in range(0, len(texts), 20):
        rows = tokenizer.encode_batch(texts[start : start + 20])
        ids, mask = np.array([row.ids for row in rows]), np.array([row.attention_mask for row in rows])
        [x] = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
        parts.append((x * mask[..., None]).sum(1))
    sums = np.concatenate(parts)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def recall(folder, count=HELD_OUT):
    texts = zip(*(line.split("\t") for line in LINES[:count]))
    queries, passages = (embeddings(folder, list(each)) for each in texts)
    return 100 * np.mean((queries @ passages.T).argmax(1) == np.arange(count))


def finetune(folder, lines, *options):
    (folder / "pairs").write_text("\n".join(lines))
    command = [BUILD / "embed", "finetune", MODEL, folder / "pairs", folder, *options]
    return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)


@pytest.fixture(scope="module")
def original_recall():
    return recall(MODEL)


@pytest.mark.parametrize("seed", ["0", "1", "2"])
def test_training_improves_the_recall_of_held_out_pairs(tmp_path, original_recall, seed):
    done = finetune(tmp_path, LINES[HELD_OUT:5000], "--held-out", "0", "--steps", "20", "--seed", seed)
    assert done.returncode == 0, done.stderr
    tuned = recall(tmp_path)
    print(f"{done.stdout}recall at 1: {original_recall:.1f}% before, {tuned:.1f}% after")
    assert tuned > original_recall


def test_the_new_folder_is_served_and_has_the_recall_that_was_printed(tmp_path):
    done = finetune(tmp_path, LINES[:100], "--held-out", "50", "--steps", "2")
    printed = re.findall(r"recall at 1 \w+: ([\d.]+)%", done.stdout)
    assert [*map(float, printed)] == pytest.approx([recall(MODEL, 50), recall(tmp_path, 50)]), done.stderr
    onnx.checker.check_model(tmp_path / "onnx/model.onnx")

    texts = ["A cat sleeps.", "The kitten naps in the sun all day."]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command = [BUILD / "embed", tmp_path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENVIRONMENT) as service:
        try:
            url = service.stdout.readline().decode().removeprefix("listening on ").strip()
            reply = json.load(direct.open(url, json.dumps({"texts": texts}).encode()))
        finally:
            service.terminate()
    np.testing.assert_allclose(reply["embeddings"], embeddings(tmp_path, texts), atol=1e-5)


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["a\tb", "c"], "line 2 has no tab"), (["a\tb"] * 40, "there are 40 pairs, and training needs")],
)
def test_unfit_pairs_are_refused(tmp_path, lines, message):
    assert message in finetune(tmp_path, lines).stderr
