"""Rewrites an exported file with ONNX Runtime's tools, as the hub's publishers do."""

import onnx
from onnxruntime import quantization
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers import float16, optimizer
from onnxruntime.transformers.fusion_options import FusionOptions

from ..inputs import draw_inputs


def fuse(source, path, kind, expected, **settings):
    options = FusionOptions(kind)
    vars(options).update(settings)
    model = optimizer.optimize_model(str(source), kind, optimization_options=options, opt_level=0)
    assert model.get_nodes_by_op_type(expected), f"the optimiser made no {expected}"
    model.save_model_to_file(str(path))


def fuse_bert(source, path, _):
    fuse(source, path, "bert", "BiasGelu")


def fuse_multi_head(source, path, _):
    fuse(source, path, "bert", "MultiHeadAttention", use_multi_head_attention=True)


def fuse_gpt2(source, path, _):
    fuse(source, path, "gpt2", "FastGelu")


def fuse_llama(source, path, _):
    fuse(source, path, "gpt2", "SkipSimplifiedLayerNormalization")


def four_bits(source, path, _):
    quantizer = MatMulNBitsQuantizer(
        onnx.load(source), block_size=16, op_types_to_quantize=("MatMul", "Gather")
    )
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))


def four_bits_on_bytes(source, path, _):
    quantizer = MatMulNBitsQuantizer(
        onnx.load(source), block_size=32, is_symmetric=True, accuracy_level=4
    )
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))


def halves(source, path, _):
    """The inputs and outputs stay f32."""
    model = float16.convert_float_to_float16(onnx.load(source), keep_io_types=True)
    onnx.save(model, path)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, case):
        self.batches = (draw_inputs(case.inputs, sizes) for sizes in case.sizes)

    def get_next(self):
        return next(self.batches, None)


def quantize(source, path, case, **options):
    quantization.quantize_static(onnx.load(source), path, Calibration(case), **options)


def qdq(source, path, case):
    quantize(source, path, case, quant_format=quantization.QuantFormat.QDQ, per_channel=True)


def qoperator(source, path, case):
    operators, unsigned = quantization.QuantFormat.QOperator, quantization.QuantType.QUInt8
    quantize(source, path, case, quant_format=operators, activation_type=unsigned)
