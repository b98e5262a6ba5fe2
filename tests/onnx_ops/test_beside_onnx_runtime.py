"""What the `onnx` package has no case for: old opsets, rare settings, and `com.microsoft`."""

import numpy as np
import pytest

from .models import RANDOM, assert_agrees, floats, ints, one_node

F32 = np.float32
CASES = {}


def case(name, op, inputs, outputs=(F32,), **settings):
    CASES[name] = op.replace("ms.", "com.microsoft."), inputs, outputs, settings


def i32(*values):
    return np.array(values, np.int32)


def f32(*values):
    return np.array(values, F32)


def u8(*shape):
    return RANDOM.integers(0, 256, shape, np.uint8)


IMAGE = floats(2, 4, 7, 6)
case("softmax_of_rows", "Softmax", [IMAGE], opset=11, axis=2)
case("hardmax_of_rows", "Hardmax", [IMAGE], opset=11)
case("slice_by_attributes", "Slice", [IMAGE], opset=9, starts=[1, -3], ends=[99, -1], axes=[1, 3])
case(
    "slice_back_from_before",
    "Slice",
    [IMAGE, ints(-99), ints(-200), ints(2), ints(-1)],
    weights=range(1, 5),
)
for end in (2**31 - 1, 2**63 - 1):
    bounds = [ints(3), ints(end), ints(2), ints(-1)]
    case(f"slice_back_to_{end}", "Slice", [IMAGE, *bounds], weights=range(1, 5))
case("sum_over_a_repeated_axis", "ReduceSum", [IMAGE, ints(1, -3)], weights=[1])
case("squeeze_a_repeated_axis", "Squeeze", [floats(1, 1, 3), ints(0, 0)], weights=[1])
case("concat_of_empty_parts", "Concat", [floats(0, 3), floats(0, 4)], weights=[1], axis=1)
case(
    "pool_past_the_image", "AveragePool", [IMAGE], kernel_shape=[9, 9], strides=[9, 9], ceil_mode=1
)
case("pad_by_attributes", "Pad", [IMAGE], opset=10, pads=[0, 0, 1, -2, 0, 0, -1, 3], value=2.0)
case("pad_wraps_and_crops", "Pad", [IMAGE, ints(0, 0, 2, 0, 0, 0, 3, -1)], weights=[1], mode="wrap")
case("top_k_by_attribute", "TopK", [IMAGE], [F32, np.int64], opset=9, k=2, axis=2)
case("integer_quotients", "Div", [i32(7, -7, 7, -7, -(2**31)), i32(2, 2, -2, -2, 3)], [np.int32])
case("integer_mean", "ReduceMean", [i32(-7, 2, 1)], [np.int32])
case("integer_product", "MatMul", [i32(1, 2, 3).reshape(1, 3), i32(4, 5, 6)], [np.int32])
case("global_lp_pool", "GlobalLpPool", [IMAGE], p=3)
case(
    "max_roi_pool",
    "MaxRoiPool",
    [IMAGE, f32([0, 0, 1, 9, 11], [1, 3, 3, 30, 4])],
    pooled_shape=[2, 3],
    spatial_scale=0.5,
)
case("lrn", "LRN", [IMAGE], size=3, alpha=0.5)
case(
    "scatter_product",
    "ScatterND",
    [floats(4, 3), ints([1], [1], [-1]), floats(3, 3)],
    reduction="mul",
)
case("gather_fewer_elements", "GatherElements", [floats(4, 5), ints([4, -1], [0, 2])], axis=1)
case("determinants", "Det", [floats(3, 5, 5)])
for pad in ("SAME_UPPER", "SAME_LOWER"):
    windows = {"kernel_shape": [3, 4], "strides": [2, 3], "auto_pad": pad}
    case(f"conv_{pad}", "Conv", [IMAGE, floats(6, 2, 3, 4)], weights=[1], group=2, **windows)
    case(f"transposed_{pad}", "ConvTranspose", [IMAGE, floats(4, 2, 3, 4)], weights=[1], **windows)
    case(f"max_pool_{pad}", "MaxPool", [IMAGE], [F32, np.int64], **windows)
    case(f"average_pool_{pad}", "AveragePool", [IMAGE], **windows)
for lengths in ([5], [1, 1], [3, 4, 2]):
    operands = [floats(2, 4, *lengths), floats(3, 4, *[1] * len(lengths)), floats(3)]
    case(f"pointwise_conv_{len(lengths)}", "Conv", operands, weights=[1, 2])
    case(f"global_average_{len(lengths)}", "GlobalAveragePool", operands[:1])
case("padded_pointwise_conv", "Conv", [IMAGE, floats(3, 4, 1, 1)], weights=[1], pads=[0, 1, 0, 0])
for counts in (0, 1):
    wide = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [2, 2, 2, 2], "ceil_mode": 1}
    case(f"widely_padded_{counts}", "AveragePool", [IMAGE], count_include_pad=counts, **wide)
case("widely_padded_maxima", "MaxPool", [IMAGE], [F32, np.int64], **wide)
for mode in ("nearest", "linear"):
    case(
        f"upsample_{mode}", "Upsample", [IMAGE, f32(1, 1, 2, 1.5)], opset=9, weights=[1], mode=mode
    )
    case(
        f"old_resize_{mode}", "Resize", [IMAGE, f32(1, 1, 0.7, 2)], opset=10, weights=[1], mode=mode
    )
for transform in ("asymmetric", "half_pixel", "align_corners", "pytorch_half_pixel"):
    for mode in ("nearest", "linear", "cubic"):
        settings = {
            "mode": mode,
            "nearest_mode": "floor",
            "coordinate_transformation_mode": transform,
        }
        case(
            f"resize_{mode}_{transform}",
            "Resize",
            [IMAGE, None, None, ints(2, 4, 21, 5)],
            weights=[3],
            **settings,
        )
for mode in ("linear", "cubic"):
    case(
        f"corners_at_a_fractional_size_{mode}",
        "Resize",
        [IMAGE, f32(), f32(1, 1, 0.5, 1.7)],
        opset=11,
        weights=[1, 2],
        mode=mode,
        coordinate_transformation_mode="align_corners",
    )
case(
    "unpool_to_an_odd_size",
    "MaxUnpool",
    [floats(1, 1, 2, 2), ints(0, 8, 16, 12).reshape(1, 1, 2, 2), ints(1, 1, 5, 5)],
    opset=11,
    weights=[2],
    kernel_shape=[2, 2],
    strides=[2, 2],
)
case(
    "unaligned_boxes",
    "RoiAlign",
    [IMAGE, f32([0, 1, 4.5, 5], [2, 2, 2.2, 6]), ints(1, 0)],
    opset=10,
    output_width=2,
)
case("clip_only_below", "Clip", [f32(np.inf, -np.inf), F32(0)])
case("clip_only_above", "Clip", [f32(np.inf, -np.inf)], opset=10, max=1.0)

for op, gates in (("RNN", 1), ("GRU", 3), ("LSTM", 4)):
    layer = [
        floats(5, 3, 4),
        floats(2, gates * 6, 4),
        floats(2, gates * 6, 6) / 3,
        floats(2, gates * 12),
    ]
    layer += [i32(5, 2, 3), floats(2, 3, 6)]
    both = {"direction": "bidirectional", "hidden_size": 6}
    case(f"{op}_with_lengths", op, layer, [F32, F32], **both)
    case(f"{op}_clipped", op, layer, [F32, F32], clip=0.7, **both)
    if op == "GRU":
        case("GRU_reset_last", op, layer, [F32, F32], linear_before_reset=1, **both)
case("LSTM_peeping", op, [*layer, floats(2, 3, 6), floats(2, 18)], [F32] * 3, **both)
case("LSTM_coupled", op, layer, [F32] * 3, input_forget=1, **both)
activations = {
    "activations": ["HardSigmoid", "LeakyRelu", "Softsign"] * 2,
    "activation_beta": [0.4, 0.6],
}
case(
    "LSTM_activations",
    op,
    layer,
    [F32] * 3,
    activation_alpha=[0.1, 0.2, 0.3, 0.4],
    **activations,
    **both,
)

X, GAIN = floats(2, 5, 16), floats(16)
for op in ("FastGelu", "BiasGelu"):
    case(op, f"ms.{op}", [X, GAIN])
for op in ("Gelu", "QuickGelu"):
    case(op, f"ms.{op}", [X])
case("fused_matmul", "ms.FusedMatMul", [X, floats(2, 3, 16)], transB=1, alpha=0.5)
case("simplified_norm", "SimplifiedLayerNormalization", [X, GAIN])
case(
    "skip_norm",
    "ms.SkipLayerNormalization",
    [X, floats(5, 16), GAIN, GAIN / 2, floats(16)],
    [F32, None, None, F32],
)
case(
    "skip_simplified",
    "ms.SkipSimplifiedLayerNormalization",
    [X, X[::-1], GAIN, floats(16)],
    [F32, None, None, F32],
)
TOKENS = i32([1, 4, 2, 0, 0], [3, 3, 1, 2, 4])
TABLES = [floats(5, 16), floats(8, 16), floats(2, 16), GAIN, floats(16)]
case(
    "embeddings",
    "ms.EmbedLayerNormalization",
    [TOKENS, TOKENS % 2, *TABLES, TOKENS.clip(0, 1)],
    [F32, np.int32, F32],
    weights=range(2, 7),
)
case(
    "embeddings_placed",
    "ms.EmbedLayerNormalization",
    [TOKENS, TOKENS % 2, *TABLES, None, TOKENS[:1]],
    [F32, np.int32],
    weights=range(2, 7),
)

PROJECTION = [X, floats(16, 48) / 4, floats(48)]
MASKS = {"none": None, "ends": i32(5, 3), "both_ends": i32(5, 4, 1, 0), "keys": TOKENS.clip(0, 1)}
for name, mask in (
    MASKS | {"pairs": RANDOM.integers(0, 2, (2, 5, 5), np.int32) | np.eye(5, dtype=np.int32)}
).items():
    case(f"attention_{name}", "ms.Attention", [*PROJECTION, mask], num_heads=2)
case(
    "attention_past",
    "ms.Attention",
    [*PROJECTION, None, floats(2, 2, 2, 3, 8)],
    [F32, F32],
    num_heads=2,
    unidirectional=1,
)
case(
    "attention_biased",
    "ms.Attention",
    [*PROJECTION, None, None, floats(1, 2, 5, 5)],
    num_heads=2,
    qkv_hidden_sizes=[12, 12, 24],
    scale=0.3,
)
QKV, PAST = [X, floats(2, 5, 16), floats(2, 5, 16)], [floats(2, 2, 3, 8), floats(2, 2, 3, 8)]
case(
    "heads_masked",
    "ms.MultiHeadAttention",
    [*QKV, floats(48), MASKS["keys"], floats(2, 2, 5, 5)],
    num_heads=2,
)
case(
    "heads_past",
    "ms.MultiHeadAttention",
    [*QKV, None, None, None, *PAST],
    [F32] * 3,
    num_heads=2,
    unidirectional=1,
)
case(
    "heads_one_query",
    "ms.MultiHeadAttention",
    [floats(2, 1, 16), *QKV[1:]],
    num_heads=2,
    unidirectional=1,
)
case("heads_cached", "ms.MultiHeadAttention", [X, *PAST, floats(48)], num_heads=2)

COS, SIN = floats(12, 8), floats(12, 8)
case("rotary_offset", "ms.RotaryEmbedding", [floats(2, 5, 32), ints(3), COS, SIN])
case(
    "rotary_placed",
    "ms.RotaryEmbedding",
    [floats(2, 3, 5, 16), TOKENS.astype(np.int64), COS, SIN],
    interleaved=1,
)
case(
    "rotary_partial",
    "ms.RotaryEmbedding",
    [floats(2, 5, 48), ints(0), COS, SIN],
    num_heads=2,
    rotary_embedding_dim=16,
)


def grouped(name, batch, length, past, lengths, extra=(), packed=False, **settings):
    fresh = [floats(batch, length, 16 * heads) for heads in (4, 2, 2)]
    fresh = [np.concatenate(fresh, -1), None, None] if packed else fresh
    caches = [floats(batch, 2, past, 16), floats(batch, 2, past, 16)]
    inputs = [*fresh, *caches, i32(*lengths) - 1, np.int32(max(lengths)), *extra]
    case(
        f"grouped_{name}",
        "ms.GroupQueryAttention",
        inputs,
        [F32] * 3,
        num_heads=4,
        kv_num_heads=2,
        weights=[6],
        **settings,
    )


grouped("prompt", 2, 5, 0, [5, 5], [COS, SIN], do_rotary=1)
grouped("more_prompt", 1, 3, 4, [7], [COS, SIN], packed=True, do_rotary=1, rotary_interleaved=1)
grouped("decoding", 2, 1, 6, [7, 4], [COS, SIN], do_rotary=1)
grouped("roomy_cache", 2, 1, 10, [7, 4])
grouped("window", 1, 6, 2, [8], local_window_size=3)
grouped("capped", 1, 4, 2, [6], [None, None, None, floats(1, 4, 4, 6)], softcap=2.0, scale=0.5)
grouped("sinks", 1, 4, 2, [6], [None, None, None, None, floats(4)])
grouped("smooth", 1, 4, 2, [6], smooth_softmax=1)

for bits in (2, 4, 8):
    weight = [floats(3, 80), u8(6, 3, 4 * bits), floats(18)]
    layout = {"K": 80, "N": 6, "bits": bits, "block_size": 32, "weights": range(1, 6)}
    case(f"bits_{bits}", "ms.MatMulNBits", weight, **layout)
    case(
        f"bits_{bits}_zeros",
        "ms.MatMulNBits",
        [*weight, u8(6 * -(-3 * bits // 8)), None, floats(6)],
        **layout,
    )
    if bits == 4:
        case("bits_real_zeros", "ms.MatMulNBits", [*weight, floats(18)], **layout)
        case(
            "bits_regrouped",
            "ms.MatMulNBits",
            [*weight, None, RANDOM.integers(0, 3, 80, np.int32)],
            **layout,
        )
for bits in (4, 8):
    table = [u8(9, 8 * bits), ints([1, -1], [4, 4]), floats(9, 4)]
    case(f"blocks_{bits}", "ms.GatherBlockQuantized", table, bits=bits, block_size=16)
    case(
        f"blocks_{bits}_zeros",
        "ms.GatherBlockQuantized",
        [*table, u8(9, bits // 2)],
        weights=[0, 2, 3],
        bits=bits,
        block_size=16,
    )

BYTES, UNIT = u8(2, 3, 4, 4), [F32(0.037), np.uint8(120)]
RESULT, U8 = [F32(0.051), np.uint8(99)], [np.uint8]
case(
    "long_integer_product",
    "MatMulInteger",
    [u8(3, 700) | 240, u8(700, 5) | 240, np.uint8(1), u8(5) % 4],
    [np.int32],
)
case(
    "long_integer_conv",
    "ConvInteger",
    [u8(1, 40, 5, 5) | 240, u8(2, 40, 3, 3) | 240, np.uint8(3)],
    [np.int32],
    pads=[1] * 4,
)
for name, lengths, taps, windows in [
    ("line", [9], [4], {"strides": [3]}),
    ("strided", [8, 9], [2, 3], {"strides": [1, 2], "pads": [0, 2, 1, 0]}),
    ("dilated_down", [8, 9], [3, 3], {"dilations": [2, 1]}),
    ("dilated_across", [8, 9], [3, 3], {"dilations": [1, 2]}),
    ("volume", [4, 5, 6], [2, 1, 3], {"auto_pad": "SAME_UPPER", "strides": [2, 2, 2]}),
]:
    operands = [u8(2, 17, *lengths), u8(3, 17, *taps), np.uint8(3)]
    case(f"integer_conv_{name}", "ConvInteger", operands, [np.int32], weights=[1], **windows)
case("dynamic_product", "ms.DynamicQuantizeMatMul", [X, u8(16, 3), floats(3), u8(3), floats(3)])
case(
    "real_product",
    "ms.MatMulIntegerToFloat",
    [u8(4, 16), u8(16, 3), F32(0.1), floats(3), np.uint8(7), u8(3)],
)
case(
    "quantized_gemm",
    "ms.QGemm",
    [u8(4, 16), *UNIT, u8(3, 16), *UNIT, i32(5, -900, 70), F32(0.9), np.uint8(99)],
    U8,
    transB=1,
)
for op in ("Add", "Mul"):
    case(f"QLinear{op}", f"ms.QLinear{op}", [BYTES, *UNIT, u8(4), *UNIT, *RESULT], U8)
for op in ("Sigmoid", "LeakyRelu", "GlobalAveragePool"):
    case(f"QLinear{op}", f"ms.QLinear{op}", [BYTES, *UNIT, *RESULT], U8)
case(
    "QLinearAveragePool",
    "ms.QLinearAveragePool",
    [BYTES, *UNIT, F32(0.0557), RESULT[1]],  # At this scale no mean of four is a tie.
    U8,
    kernel_shape=[2, 2],
    channels_last=1,
)
case("QLinearConcat", "ms.QLinearConcat", [*RESULT, BYTES, *UNIT, BYTES, *RESULT], U8, axis=1)


@pytest.mark.parametrize("symbolic", [False, pytest.param(True, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("name", CASES)
def test_a_node_agrees(tn, name, symbolic):
    op, inputs, outputs, settings = CASES[name]
    inputs = [None if values is None else np.asarray(values) for values in inputs]
    model, inputs = one_node(op, inputs, outputs, symbolic=symbolic, **settings)
    assert_agrees(tn, model, *inputs)
