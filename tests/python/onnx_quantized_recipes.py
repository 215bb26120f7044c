"""The recipes of the ONNX operators that work on codes."""

import numpy as np
from differential import Recipes, require, resized
from onnx import helper
from onnx_recipes import filters_for, floats, window

RECIPES = Recipes()
recipe = RECIPES.for_operators


def code_range(g, values, kind):
    """A scale and a zero point that suit these values."""
    limits, low, high = np.iinfo(kind), min(np.min(values), 0), max(np.max(values), 1e-3)
    scale = np.float32((high - low) * g.real(0.8, 1.2) / (int(limits.max) - int(limits.min)))
    return scale, kind(np.clip(limits.min - round(low / scale), limits.min, limits.max))


def coded(g, x, kind):
    meaning = code_range(g, g.values[x], kind)
    return g.node("QuantizeLinear", x, *meaning), *meaning


def weight_codes(g, size, kind, count):
    """Unsigned ones have a zero point. Signed ones stay within 7 bits, where ONNX Runtime's kernels cannot saturate."""
    middle = 128 if kind == np.uint8 else 0
    zeros = np.full(count, middle + g.upto(5, -5) * (middle > 0), kind)
    return kind(g.numbers.integers(-64, 64, size) + middle), np.float32(g.numbers.uniform(0.002, 0.006, count)), zeros


@recipe("QuantizeLinear DequantizeLinear com.microsoft.QuantizeLinear com.microsoft.DequantizeLinear")
def round_trip(g, op, x, shape):
    domain, kind = op.rpartition(".")[0] + ".", g.pick(np.int8, np.uint8, np.int16, np.uint16)
    (scale, zero), axis, block = code_range(g, g.x, kind), g.axis(len(shape)), None
    size = g.pick((), (), (shape[axis],))
    if size and domain == "." and g.opset >= 21 and g.pick(False, True):
        block, size = 2, resized(shape, axis, -(-shape[axis] // 2))
    meaning = np.float32(scale * g.numbers.uniform(1, 2, size)), np.full(size, zero)
    code_type, real_type = (
        helper.np_dtype_to_tensor_dtype(np.dtype(each)) if domain == "." else None for each in (kind, "f")
    )
    codes = g.node(
        f"{domain}QuantizeLinear", x, *meaning, axis=axis, block_size=block, output_dtype=g.pick(None, code_type)
    )
    g.grain = 2 * scale
    return g.node(
        f"{domain}DequantizeLinear", codes, *meaning, axis=axis, block_size=block, output_dtype=g.pick(None, real_type)
    )


@recipe("DynamicQuantizeLinear ConvInteger MatMulInteger")
def dynamic(g, op, x, shape):
    codes, scale, zero = g.node("DynamicQuantizeLinear", x, results=3)
    size, attributes = filters_for(g, shape) if op == "ConvInteger" else ((shape[-1], g.upto(9)), {})
    taps, step, tap_zero = weight_codes(g, size, np.uint8, ())
    sums = g.node("ConvInteger" if attributes else "MatMulInteger", codes, taps, zero, tap_zero, **attributes)
    g.grain = np.ptp(np.append(g.x, 0)) / 255 * np.sqrt(taps.size) / 4  # The tool leaves out the input's rounding.
    return g.node("Mul", floats(g, sums), g.node("Mul", scale, step))


@recipe("com.microsoft.MatMulNBits")
def nibble_matmul(g, op, x, shape):
    columns, blocks = g.upto(9), -(-shape[-1] // 16)
    packed, scales = g.numbers.integers(256, size=(columns, blocks, 8)), g.numbers.uniform(0.02, 0.1, (columns, blocks))
    zeros = g.pick(None, np.uint8(g.numbers.integers(256, size=(columns, -(-blocks // 2)))))
    return g.node(op, x, np.uint8(packed), scales, zeros, K=shape[-1], N=columns, bits=4, block_size=16)


MICROSOFT = "Add Mul Concat AveragePool GlobalAveragePool LeakyRelu Sigmoid Softmax Where"


@recipe(
    "QLinearConv QLinearMatMul com.microsoft.QGemm "
    + " ".join(f"com.microsoft.QLinear{each}" for each in MICROSOFT.split())
)
def on_codes(g, op, x, shape):
    kind, name = g.pick(np.int8, np.uint8), op.rpartition(".")[2].removeprefix("QLinear")
    a = coded(g, x, kind)
    y = code_range(g, [0, 1] if name in ("Sigmoid", "Softmax") else g.x * g.real(0.5, 3), kind)
    if name == "Conv":
        size, attributes = filters_for(g, shape)
        bias = np.int32(g.numbers.integers(-3000, 3000, size[0]))
        result = g.node(op, *a, *weight_codes(g, size, kind, g.pick((), size[0])), *y, bias, **attributes)
    elif name == "MatMul":
        result = g.node(op, *a, *weight_codes(g, (shape[-1], g.upto(9)), kind, ()), *y)
    elif name == "QGemm":
        bias = np.int32(g.numbers.integers(-3000, 3000, 5))
        result = g.node(op, *a, *weight_codes(g, (5, shape[-1]), kind, ()), bias, *y, transB=1, alpha=g.pick(1.0, 0.5))
    elif name in ("Add", "Mul"):
        result = g.node(op, *a, *coded(g, g.computed(*g.broadcast_of(shape) or [1]), kind), *y)
    elif name == "Concat":
        result = g.node(op, *y, *a, *coded(g, g.computed(*shape), kind), axis=g.axis(len(shape)))
    elif name == "Where":
        result = g.node(op, g.numbers.random(shape) < 0.5, *a, *coded(g, g.computed(*shape), kind), *y)
    elif name == "AveragePool":
        attributes = window(g, shape) | {"dilations": None, "count_include_pad": g.upto(1, 0)}
        require(np.all(np.greater_equal(shape[2:], attributes["kernel_shape"])))
        require("pads" in attributes or np.all(np.greater_equal(attributes["kernel_shape"], attributes["strides"])))
        result = g.node(op, *a, *y, **attributes)
    elif name == "Softmax":
        y = np.float32(1 / 256), kind(np.iinfo(kind).min)
        result = g.node(op, *a, *y, axis=g.axis(len(shape)), opset=g.opset)
    else:
        require(name != "GlobalAveragePool" or len(shape) >= 3)
        named = {
            "GlobalAveragePool": {"channels_last": g.upto(int(len(shape) == 4), 0)},
            "LeakyRelu": {"alpha": g.real(0, 1)},
        }
        result = g.node(op, *a, *y, **named.get(name, {}))
    g.grain = 1.5 * y[0]
    return g.node("DequantizeLinear", result, *y)
