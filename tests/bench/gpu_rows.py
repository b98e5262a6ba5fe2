"""The rows that run on "cuda", and what each is held to."""

from dataclasses import dataclass

from rows import CLASSIFIER, CONVOLUTIONS, EAGER, HALF, Row

PINNED, OUR_CPU, GRAPHS, CUDNN, COPY = "Our kernel", "Our CPU", "CUDA graph", "cuDNN", "Copy"
TORCH = (EAGER, GRAPHS)
COLUMNS = (PINNED, OUR_CPU, *TORCH, CUDNN, COPY)

# These two are not rows of the one table.
COLD_WARM, CONV_TILES = "cuda_cold_warm", "cuda_conv_tiles"


@dataclass(frozen=True)
class GpuRow(Row):
    peers: tuple = TORCH
    against: tuple = TORCH  # The peers whose fastest the target is about.
    tiny: tuple = ()  # The sizes for a rehearsal.
    over_cpu: float = 0  # A second target, for our CPU's time over our GPU's.
    tf32: bool = False
    half: bool = False
    # Waits only after the last run of a sample. Otherwise every run waits, as a server's would, and
    # the wait hides what a short kernel takes.
    queued: bool = False


def dense(name, sizes, target, **others):
    return GpuRow(name, "dense", sizes, target, tiny=(2, 16, 8), **others)


def conv_block(name, model, sizes, tf32):
    return GpuRow(
        f"cuda_conv_block_{name}_b{sizes[0]}{'_tf32' * tf32}",
        model,
        sizes,
        1 if tf32 else 1.5,
        peers=(PINNED, *TORCH, CUDNN),
        against=(CUDNN,),
        tiny=(2, 16, 16, 3, 5),
        tolerance=5e-3 if tf32 else 1e-4,
        tf32=tf32,
        queued=True,
    )


def bandwidth(name, model, sizes, tiny):
    return GpuRow(name, model, sizes, 0.85, (*TORCH, COPY), against=(COPY,), tiny=tiny, queued=True)


# Channels, height and width.
STAGES = [(32, 80, 998), (64, 40, 499), (128, 20, 250), (256, 10, 125)]
LAYERS = [
    *(
        (name.removeprefix("conv_"), model, (batch, *sizes))
        for name, model, sizes, _ in CONVOLUTIONS
        for batch in (3, 40)
    ),
    *(
        (f"stage{channels}", "conv", (batch, channels, channels, *image))
        for channels, *image in STAGES
        for batch in (1, 32)
    ),
]
DENSE = [
    dense(f"cuda_dense_b{batch}", (batch, 256, 128), 1.5, peers=(OUR_CPU, *TORCH))
    for batch in (1, 8, 16, 32, 64, 128)
]

ROWS = [
    *DENSE,
    GpuRow(
        "cuda_mlp4",
        "mlp",
        (64, 512, 1024, 2048, 1024, 256),
        1.2,
        (OUR_CPU, *TORCH),
        tiny=(2, 8, 16, 16, 16, 8),
        over_cpu=10,
    ),
    *(
        # Only the model's input is used.
        GpuRow(f"cuda_upload_{r}x{c}", "softmax", (r, c), 1, (EAGER,), "upload", tiny=(2, 8))
        for r, c in [(1, 64), (32, 256), (128, 512)]
    ),
    *(
        dense(f"cuda_dense_half{name}_{dtype}", sizes, 1, half=dtype == "f16", tolerance=tolerance)
        for name, sizes in [("", HALF), ("_4096", (4096, 4096, 4096))]
        for dtype, tolerance in [("f32", 1e-4), ("f16", 5e-3)]
    ),
    bandwidth("cuda_gelu_4m", "gelu", (1 << 22,), (64,)),
    bandwidth("cuda_gelu_64m", "gelu", (1 << 26,), (64,)),
    bandwidth("cuda_softmax", "softmax", (1024, 1024), (4, 32)),
    bandwidth("cuda_softmax_16m", "softmax", (4096, 4096), (4, 32)),
    GpuRow("cuda_train_mlp", "classifier", CLASSIFIER, 1.2, mode="train", tiny=(4, 16, 8, 8, 4)),
    *(GpuRow(f"cuda_resnet18_b{n}", "resnet18", (n, 224), 1.2, tiny=(1, 8, 1)) for n in (1, 16)),
    *(conv_block(*layer, tf32) for tf32 in (False, True) for layer in LAYERS),
]
NAMES = [*(row.name for row in ROWS), COLD_WARM, CONV_TILES]
