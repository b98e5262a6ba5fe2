"""The example `classify` beside PyTorch, with the weights in $RESNET and the labels in $LABELS."""

import json
import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file

CLASSIFY = Path(__file__).resolve().parents[2] / "build/examples/c/classify"
RESNET, LABELS = Path(os.environ["RESNET"]), Path(os.environ["LABELS"])
WEIGHTS = load_file(RESNET / "model.safetensors")


def resnet18(x):
    def conv_norm(x, conv, norm, stride):
        weight = WEIGHTS[f"{conv}.weight"]
        x = F.conv2d(x, weight, stride=stride, padding=weight.shape[-1] // 2)
        names = ["running_mean", "running_var", "weight", "bias"]
        return F.batch_norm(x, *(WEIGHTS[f"{norm}.{name}"] for name in names))

    x = F.max_pool2d(conv_norm(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for block in (f"layer{stage}.{index}" for stage in (1, 2, 3, 4) for index in (0, 1)):
        stride = 2 if f"{block}.downsample.0.weight" in WEIGHTS else 1
        y = conv_norm(x, f"{block}.conv1", f"{block}.bn1", stride).relu()
        if stride == 2:
            x = conv_norm(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = (x + conv_norm(y, f"{block}.conv2", f"{block}.bn2", 1)).relu()
    return F.linear(x.mean((2, 3)), WEIGHTS["fc.weight"], WEIGHTS["fc.bias"])


def expected_logits(
    pixels,
    side=224,
    kept=0.95,
    mode="bicubic",
    mean=(0.485, 0.456, 0.406),
    std=(0.229, 0.224, 0.225),
):
    """After torchvision's Resize and CenterCrop. Like Pillow, it clamps after each axis."""
    x = torch.tensor(pixels).expand(-1, -1, 3).permute(2, 0, 1)[None] / 255
    height, width = (size * int(side / kept) // min(x.shape[2:]) for size in x.shape[2:])
    for size in (x.shape[2], width), (height, width):
        x = F.interpolate(x, size, mode=mode, antialias=True).clamp(0, 1)
    x = x.narrow(2, round((height - side) / 2), side).narrow(3, round((width - side) / 2), side)
    return resnet18((x - torch.tensor(mean)[:, None, None]) / torch.tensor(std)[:, None, None])


def rings(height, width, channels=3):
    y, x, channel = np.indices((height, width, channels))
    radius = np.hypot(x - width / 3, y - height / 2)
    return (128 + 127 * np.sin(radius / (3 + 4 * channel))).astype(np.uint8)


def png(pixels):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, channels = pixels.shape
    header = struct.pack(">IIBB3x", width, height, 8, {1: 0, 3: 2, 4: 6}[channels])
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def jpeg(levels):
    """A grey JPEG with a flat 8x8 block for each level, which every decoder reads exactly."""

    def segment(marker, body):
        return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body

    bits = ""
    for step in np.diff(levels.astype(int).ravel(), prepend=128).tolist():
        size = abs(step).bit_length()
        bits += f"{size:04b}" + (f"{(step - (step < 0)) % 2**size:0{size}b}" if size else "") + "0"
    bits += "1" * (-len(bits) % 8)
    return b"".join(
        [
            b"\xff\xd8",
            segment(0xDB, b"\0" + b"\x08" * 64),
            segment(0xC0, struct.pack(">BHH", 8, *np.multiply(levels.shape, 8)) + b"\1\1\x11\0"),
            segment(0xC4, bytes([0x00, 0, 0, 0, 9, *[0] * 12, *range(9)])),  # Sizes, in 4 bits.
            segment(0xC4, bytes([0x10, 1, *[0] * 15, 0])),  # A block's end, in 1 bit.
            segment(0xDA, b"\1\1\0\0\x3f\0"),
            int(bits, 2).to_bytes(len(bits) // 8).replace(b"\xff", b"\xff\0"),
            b"\xff\xd9",
        ]
    )


def classify(image, *more, model=RESNET, labels=LABELS):
    return subprocess.run([CLASSIFY, image, model, labels, *more], capture_output=True, text=True)


def error(image, **files):
    run = classify(image, **files)
    assert (run.returncode, run.stdout) == (1, "")
    return run.stderr


@pytest.fixture
def image(tmp_path):
    (tmp_path / "image").write_bytes(png(rings(300, 451)))
    return tmp_path / "image"


def assert_logits_agree(image, pixels):
    logits = image.with_name("logits.npy")
    assert classify(image, logits).returncode == 0
    np.testing.assert_allclose(np.load(logits), expected_logits(pixels), rtol=0, atol=1e-3)


@pytest.mark.parametrize(
    "shape", [(300, 451, 3), (701, 500, 4), (235, 235, 3), (40, 33, 1), (1, 1, 3)], ids=str
)
def test_a_png_gives_the_logits_of_pytorch(image, shape):
    image.write_bytes(png(rings(*shape)))
    assert_logits_agree(image, rings(*shape)[..., :3])


def test_a_jpeg_gives_the_logits_of_pytorch(image):
    levels = rings(40, 50, 1)
    image.write_bytes(jpeg(levels[..., 0]))
    assert_logits_agree(image, levels.repeat(8, 0).repeat(8, 1))


def test_the_five_likeliest_labels_are_printed_in_order(image):
    names = json.loads(LABELS.read_text())["id2label"]
    chances, classes = expected_logits(rings(300, 451))[0].softmax(0).topk(5)
    lines = [line.split("%  ") for line in classify(image).stdout.splitlines()]
    assert [name for _, name in lines] == [names[str(index)] for index in classes.tolist()]
    assert [float(chance) for chance, _ in lines] == pytest.approx(100 * chances.numpy(), abs=0.06)


@pytest.mark.parametrize(
    "data",
    [b"", b"<html>Not found</html>", png(rings(64, 64))[:200], b"\xff\xd8\xff\xe0"],
    ids=["empty", "html", "cut png", "cut jpeg"],
)
def test_a_file_that_is_no_image_is_named(image, data):
    image.write_bytes(data)
    assert f"{image}: cannot be read as a JPEG or PNG" in error(image)


def test_a_missing_file_is_named(image):
    absent = image.with_name("absent")
    for message in error(absent), error(image, model=absent), error(image, labels=absent):
        assert str(absent) in message
        assert "No such file" in message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda weights: weights.pop("layer3.0.bn2.bias"), "layer3.0.bn2.bias"),
        (lambda weights: weights.update({"layer1.0.conv3.weight": torch.ones(1)}), "bottleneck"),
        (lambda weights: weights.update({"layer1.0.se.fc1.weight": torch.ones(1)}), "se.fc1"),
    ],
    ids=["incomplete", "resnet-50", "se-resnet"],
)
def test_weights_of_another_network_are_refused(image, change, message):
    weights = dict(WEIGHTS)
    change(weights)
    save_file(weights, image.with_name("model.safetensors"))
    assert message in error(image, model=image.parent)


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "not JSON"), ("[]", "1000 classes"), ('{"id2label": {"0": "cat"}}', "1000 classes")],
)
def test_labels_that_do_not_fit_are_refused(image, text, message):
    labels = image.with_name("config.json")
    labels.write_text(text)
    assert message in error(image, labels=labels)


def configured(folder, **settings):
    """The folder, made into the same network with these settings in its config.json."""
    (folder / "model.safetensors").symlink_to(RESNET / "model.safetensors")
    config = json.loads((RESNET / "config.json").read_text())
    config["pretrained_cfg"] |= settings.pop("pretrained_cfg", {})
    (folder / "config.json").write_text(json.dumps(config | settings))
    return folder


NAMES = [f"n{index}" for index in range(1000)]


@pytest.mark.parametrize(
    ("settings", "prefix"),
    [
        ({"label_names": NAMES}, "n"),
        ({"label_names": dict(enumerate(NAMES))}, "n"),
        ({"pretrained_cfg": {"label_names": NAMES}}, "n"),
        ({"label_names": NAMES, "label_descriptions": {n: f"an {n}" for n in NAMES}}, "an n"),
    ],
    ids=["list", "map", "nested", "described"],
)
def test_a_model_names_its_own_classes(image, settings, prefix):
    likeliest = expected_logits(rings(300, 451)).argmax()
    printed = classify(image, model=configured(image.parent, **settings)).stdout
    assert printed.splitlines()[0].endswith(f"%  {prefix}{likeliest}")


def test_the_image_is_prepared_as_the_model_says(image):
    colours = {"mean": [0.5, 0.4, 0.3], "std": [0.5, 0.6, 0.7]}
    settings = {"input_size": [3, 96, 96], "crop_pct": 0.7, "interpolation": "bilinear", **colours}
    model, logits = configured(image.parent, pretrained_cfg=settings), image.with_name("logits.npy")
    assert classify(image, logits, model=model).returncode == 0
    expected = expected_logits(rings(300, 451), 96, 0.7, "bilinear", **colours)
    np.testing.assert_allclose(np.load(logits), expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"architecture": "resnetblur18"}, "architecture"),
        ({"global_pool": "max"}, "global_pool"),
        ({"model_args": {"drop_rate": 0.1, "act_layer": "silu"}}, "act_layer"),
        ({"label_names": ["cat", "dog"]}, "label_names"),
        ({"pretrained_cfg": {"crop_mode": "squash"}}, "crop_mode"),
        ({"pretrained_cfg": {"input_size": [1, 224, 224]}}, "input_size"),
        ({"pretrained_cfg": {"interpolation": "lanczos"}}, "interpolation"),
        ({"pretrained_cfg": {"std": [1, 0, 1]}}, "std"),
    ],
)
def test_a_setting_that_is_not_run_is_refused_by_name(image, settings, name):
    assert f"config.json: {name} " in error(image, model=configured(image.parent, **settings))
