"""The rows of the benchmark: a model from models.py, its sizes, how it runs, and against whom.

A new row is a line in ROWS, and its bounds in test_counts.py. If its model is new, that is a line
in MODELS, one function in models.py or networks.py for all the Python peers, and one in
tenon_models.cpp or tenon_networks.cpp.
"""

from dataclasses import dataclass

EAGER, COMPILED, JAX, ORT, LIBTORCH = PEERS = ("PyTorch", "torch.compile", "JAX", "ORT", "libtorch")
INFERENCE = (EAGER, COMPILED, JAX, ORT)
# Under 100 microseconds, the overhead of Python would flatter Tenon, so libtorch runs from C++.
SHORT_INFERENCE = (*INFERENCE, LIBTORCH)
TRAINING = (EAGER, COMPILED, JAX)
OP_BY_OP = (EAGER, LIBTORCH)
# Tenon itself in plain inference, which the rows with half-precision weights must keep up with.
OUR_F32 = "Tenon f32"

Sizes = tuple[int, ...]

# How the table describes a row: its sizes go into its model's text, and that into its mode's.
MODELS = {
    "chain": "a chain of {} f64 ops on {} elements",
    "fan": "a sum of {} products of {} f64 elements",
    "dense": "relu(x W), batch {}, {} to {}",
    "mlp": "Dense layers, batch {}, {} to {} to {} to {} to {}",
    "gemm": "A product of two new {0} x {0} matrices",
    "conv": "relu(conv3x3(x) + b + y), batch {}, {} to {} channels, {} x {}",
    "strided_conv": "relu(conv3x3(x) + b + y), stride 2, batch {}, {} to {} channels, {} x {}",
    "gelu": "gelu(x y + 0.5) + y with tanh spelled out, {:,} elements",
    "softmax": "Softmax of {} rows of {}",
    "classifier": "dense layers, batch {}, {} to {} to {} to {}",
    "cnn": "the `cnn` example's network, batch {}",
    "gpt": "a GPT of 4 layers, batch {}, {} tokens, width {}",
    "resnet18": "ResNet-18, batch {0}, {1} x {1}",
    "minilm": "all-MiniLM-L6-v2, batch {}, {} tokens",
    "minilm_stream": "all-MiniLM-L6-v2, the mean of {} requests of up to {} texts of {} tokens",
    "gpt2_decode": "One more token of GPT-2, after {}",
    "rk4": "{:,} Runge-Kutta steps of two f64 variables",
    "lstm": "an LSTM of symbolic length, about {} steps, batch {}, {} to {}",
    "per_example": "{} per-example gradients of dense layers, {} to {} to {}",
    "fft": "{:,} complex lines of {:,}",
    "rfft": "{:,} real lines of {:,}",
    "fft2": "Both axes of a complex {} x {}",
    "stft": "An STFT of {:,} samples, in frames of {} with a hop of {}",
}
MODES = {
    "infer": "{}",
    "infer_f16": "{}, f16 weights against Tenon's own f32",
    "infer_bf16": "{}, bf16 weights against Tenon's own f32",
    "gradients": "Gradients of {}",
    "ops": "Gradients of {}, op by op",
    "backward": "Gradients of {}, recorded once",
    "record": "Only recording {}",
    "train": "An AdamW step of {}",
    "train_ops": "An AdamW step of {}, op by op",
}


@dataclass(frozen=True)
class Row:
    name: str
    model: str
    sizes: tuple
    target: float  # The fastest peer's time over Tenon's. With no peer, nanoseconds an op.
    peers: tuple = INFERENCE
    mode: str = "infer"  # tenon_worker.cpp describes the modes.
    odd_sizes: tuple = ()  # By default, every size less one and every size plus one.
    fresh: bool = False  # Every run gets new tensors, where others alternate between two sets.
    tolerance: float = 1e-4  # As a share of each output's largest value.
    operations: int = 0  # If given, the row must also reach 85% of the processor's peak.

    def work(self) -> str:
        return MODES[self.mode].format(MODELS[self.model].format(*self.sizes))

    def neighbours(self):
        """Odd sizes beside the row's own, which keep the tuning from fitting these shapes."""
        nearest = [tuple(n + step if n > 1 else n for n in self.sizes) for step in (-1, 1)]
        return self.odd_sizes or nearest


CHAIN = (128, 8)
HALF = (32, 512, 256)
CLASSIFIER = (128, 784, 256, 128, 10)
ODD_GPT = ((15, 127, 124), (17, 129, 132))  # Four heads must divide the width.
ODD_MIX = ((49, 7, 127), (51, 9, 129))
# Channels in and out, height and width. Tenon reads and writes NCHW, and a peer may have its
# channels last.
CONVOLUTIONS = [
    ("conv_c32", "conv", (32, 32, 11, 70), 1.2),
    ("conv_c64", "conv", (64, 64, 7, 131), 1.2),
    ("conv_s2", "strided_conv", (32, 64, 13, 133), 1),
]

# These have a table of their own in the manual.
FOURIER = [
    Row(f"fft_{name}", model, sizes, 1.2, (EAGER, JAX), odd_sizes=odd_sizes, tolerance=1e-5)
    for name, model, sizes, odd_sizes in [
        ("400", "fft", (1024, 400), ()),
        ("1024", "fft", (256, 1024), ()),
        ("65536", "fft", (8, 65536), ()),
        ("prime", "fft", (256, 1009), ((255, 997), (257, 1031))),
        ("real_400", "rfft", (1024, 400), ()),
        ("real_1024", "rfft", (256, 1024), ()),
        ("real_65536", "rfft", (8, 65536), ()),
        ("2d", "fft2", (512, 512), ()),
        ("stft", "stft", (480_000, 400, 160), ()),
    ]
]

ROWS = [
    Row("chain_grad", "chain", CHAIN, 3, (*TRAINING, LIBTORCH), "gradients", tolerance=1e-10),
    Row("chain_ops", "chain", CHAIN, 10, OP_BY_OP, "ops", tolerance=1e-10),
    Row("chain_backward", "chain", CHAIN, 10, OP_BY_OP, "backward", tolerance=1e-10),
    Row("chain_record", "chain", CHAIN, 100, (), "record"),
    Row("fan_grad", "fan", (64, 16), 5, (*TRAINING, LIBTORCH), "gradients", tolerance=1e-10),
    Row("dense_b1", "dense", (1, 256, 128), 2, SHORT_INFERENCE),
    Row("dense_b8", "dense", (8, 256, 128), 2, SHORT_INFERENCE),
    Row("dense_b16", "dense", (16, 256, 128), 1.3, SHORT_INFERENCE),
    Row("dense_b32", "dense", (32, 256, 128), 1.3, SHORT_INFERENCE),
    Row("dense_b64", "dense", (64, 256, 128), 1.3, SHORT_INFERENCE),
    Row("dense_half_f16", "dense", HALF, 1, (OUR_F32,), "infer_f16", tolerance=1e-3),
    Row("dense_half_bf16", "dense", HALF, 1, (OUR_F32,), "infer_bf16", tolerance=1e-2),
    Row("mlp4", "mlp", (64, 512, 1024, 2048, 1024, 256), 1.1),
    Row("gemm_1024", "gemm", (1024,), 1, fresh=True, operations=2 * 1024**3),
    *(
        Row(f"{name}_b{batch}", model, (batch, *sizes), target)
        for name, model, sizes, target in CONVOLUTIONS
        for batch in (3, 40)
    ),
    Row("gelu_64k", "gelu", (1 << 16,), 2, SHORT_INFERENCE),
    Row("gelu_4m", "gelu", (1 << 22,), 1.2),
    Row("softmax", "softmax", (1024, 1024), 1),
    Row("train_mlp", "classifier", CLASSIFIER, 1.4, TRAINING, "train"),
    Row("train_mlp_ops", "classifier", CLASSIFIER, 1.5, OP_BY_OP, "train_ops"),
    Row("train_cnn", "cnn", (64, 28, 16, 32), 1.5, TRAINING, "train", tolerance=1e-3),
    Row("train_gpt", "gpt", (16, 128, 128), 1.3, TRAINING, "train", ODD_GPT),
    Row("resnet18_b1", "resnet18", (1, 224), 1.1),
    Row("resnet18_b16", "resnet18", (16, 224), 1.1),
    Row("minilm_b1", "minilm", (1, 32), 1.1),
    Row("minilm_b16", "minilm", (16, 128), 1.1),
    # JAX would compile for seconds at nearly every request. Tenon's planning is timed, and the
    # compiling of torch.compile, which has dynamic shapes, is not.
    Row(
        "minilm_mixed", "minilm_stream", (200, 8, 128), 1, (EAGER, COMPILED, ORT), "infer", ODD_MIX
    ),
    # Only Tenon takes the cache's length at run time.
    Row("gpt2_decode", "gpt2_decode", (256,), 1),
    Row("rk4_grad", "rk4", (2000,), 2, (JAX,), "gradients", tolerance=1e-10),
    Row("lstm_grad", "lstm", (64, 32, 128, 256), 1.5, (EAGER, JAX), "gradients", fresh=True),
    Row("per_example", "per_example", (256, 64, 64, 10), 2, TRAINING),
    *FOURIER,
]
NAMED = {row.name: row for row in ROWS}
