"""A random use of each TFLite operator. A recipe gets the case, the operator, a tensor and its shape."""

import numpy as np
from differential import Recipes, require, resized
from lite_models import Tensor

RECIPES = Recipes()
recipe = RECIPES.for_operators


def options_of(code):
    return code.title().replace("_", "")


def fused(g):
    return {"fusedActivationFunction": g.pick(0, 0, 1, 2, 3)}


def window(g, shape):
    require(len(shape) == 4)
    return {"strideW": g.upto(3), "strideH": g.upto(2), "padding": g.upto(1, 0)}


def weights_and_bias(g, x, size, axis):
    reals, bias = g.data(*size) / np.float32((np.prod(size) / size[axis]) ** 0.5), g.data(size[axis]).clip(-5, 5)
    if g.dtype == np.float32:
        return reals, bias
    if g.dtype == np.uint8:
        weights = g.constant(reals)
    else:
        others = tuple(each for each in range(len(size)) if each != axis)
        scales = np.float32(np.maximum(np.abs(reals).max(g.pick(others, None), keepdims=True), 1e-2) / 127)
        weights = Tensor(np.int8(np.round(reals / scales)), scale=scales.ravel().tolist(), axis=axis)
    steps = np.float32(np.multiply(weights.scale, x.scale))
    codes = np.round(bias / steps).clip(-(2**28), 2**28).astype(np.int64 if g.dtype == np.int16 else np.int32)
    return weights, Tensor(codes, scale=steps.ravel().tolist())


@recipe("CONV_2D DEPTHWISE_CONV_2D")
def conv(g, code, x, shape):
    fields = window(g, shape) | fused(g) | {"dilationWFactor": g.pick(1, 1, 2), "dilationHFactor": g.pick(1, 1, 2)}
    kernel, groups, each = g.several(2, 3), g.pick(1, 1, g.divisor(shape[3])), g.upto(3)
    require(fields["padding"] == 0 or (shape[1] > 2 * kernel[0] - 2 and shape[2] > 2 * kernel[1] - 2))
    if code == "CONV_2D":
        return g.op(
            code, [x, *weights_and_bias(g, x, (groups * each, *kernel, shape[3] // groups), 0)], "Conv2D", **fields
        )
    constants = weights_and_bias(g, x, (1, *kernel, shape[3] * each), 3)
    return g.op(code, [x, *constants], "DepthwiseConv2D", depthMultiplier=each, **fields)


@recipe("TRANSPOSE_CONV")
def transposed_conv(g, code, x, shape):
    fields, kernel, filters = window(g, shape), np.array(g.several(2, 4)), g.upto(4)
    strides = np.array([fields["strideH"], fields["strideW"]])
    size = np.subtract(shape[1:3], 1) * strides + (kernel if fields["padding"] else 1) + g.numbers.integers(strides)
    weights, bias = weights_and_bias(g, x, (filters, *kernel.tolist(), shape[3]), 0)
    return g.op(code, [[shape[0], *size.tolist(), filters], weights, x, bias], "TransposeConv", **fields, **fused(g))


@recipe("FULLY_CONNECTED")
def dense(g, code, x, shape):
    constants = weights_and_bias(g, x, (g.upto(9), shape[-1]), 0)
    return g.op(code, [x, *constants], "FullyConnected", keepNumDims=g.pick(False, True), **fused(g))


@recipe("BATCH_MATMUL")
def matmul(g, code, x, shape):
    require(len(shape) >= 2)
    turns_x, turns_y = g.pick(False, True), g.pick(False, True)
    other = g.operand(*g.broadcast_of(shape[:-2]), *(shape[-1 - turns_x], g.upto(6))[:: 1 - 2 * turns_y])
    peak = np.abs(g.x).max() * np.abs(g.reals(other)).max() + 0.1
    return g.op(code, [x, other], "BatchMatMul", g.meaning(-peak, peak), adjX=turns_x, adjY=turns_y)


@recipe("MAX_POOL_2D AVERAGE_POOL_2D L2_POOL_2D")
def pool(g, code, x, shape):
    fields, g.power = window(g, shape) | fused(g), 1 + (code == "L2_POOL_2D")
    return g.op(
        code, [x], "Pool2D", x, filterHeight=g.upto(min(shape[1], 4)), filterWidth=g.upto(min(shape[2], 4)), **fields
    )


@recipe("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR")
def resize(g, code, x, shape):
    require(len(shape) == 4)
    return g.op(
        code,
        [x, g.several(2, 20)],
        options_of(code),
        x,
        **g.pick({}, {"alignCorners": True}, {"halfPixelCenters": True}),
    )


@recipe("MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD")
def reduce(g, code, x, shape):
    axes = g.axes(len(shape))
    require(code != "REDUCE_PROD" or g.dtype == np.float32 or np.prod([shape[axis] for axis in axes]) <= 2)
    return g.op(code, [x, axes], "Reducer", x if code[-3:] in "MAX MIN" else None, keepDims=g.pick(False, True))


@recipe("ARG_MAX ARG_MIN")
def index_of_extreme(g, code, x, shape):
    index = g.op(code, [x, g.axis(len(shape))], options_of(code), Tensor(dtype=np.int32), outputType=2)
    g.grain = 0
    return g.op("CAST", [index], like=g.meaning(0, 1) if g.dtype == np.float32 else Tensor(dtype=g.dtype, scale=1.0))


def fixed(g, scale, zero, wide_scale):
    """The codes that a kernel insists on."""
    if g.dtype == np.float32:
        return None
    if g.dtype == np.int16:
        return Tensor(dtype=np.int16, scale=wide_scale)
    return Tensor(dtype=g.dtype, scale=scale, zero=zero + 128 * (g.dtype == np.uint8))


@recipe("SOFTMAX LOG_SOFTMAX L2_NORMALIZATION LOGISTIC TANH")
def bounded(g, code, x, shape):
    scale, zero = {"LOG_SOFTMAX": (1 / 16, 127), "L2_NORMALIZATION": (1 / 128, 0), "TANH": (1 / 128, 0)}.get(
        code, (1 / 256, -128)
    )
    options = {"SOFTMAX": "Softmax", "L2_NORMALIZATION": "L2Norm"}.get(code, "")
    return g.op(
        code, [x], options, fixed(g, scale, zero, 2**-15), **({"beta": g.real(0.5, 2)} if code == "SOFTMAX" else {})
    )


@recipe("LOCAL_RESPONSE_NORMALIZATION")
def local_norm(g, code, x, shape):
    g.power = 2
    return g.op(
        code, [x], options_of(code), radius=g.upto(3), bias=g.real(0.5, 2), alpha=g.real(0, 1), beta=g.real(0.3, 1)
    )


@recipe(
    "RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 LEAKY_RELU ELU GELU HARD_SWISH "
    "ABS NEG EXP SQUARE FLOOR CEIL ROUND SIGN SIN COS QUANTIZE"
)
def function(g, code, x, shape):
    require(code != "NEG" or g.dtype == np.float32 or x.data.min() > np.iinfo(g.dtype).min)  # LiteRT wraps there.
    require(code != "EXP" or g.dtype != np.int16 or x.scale < 2**-12)  # Above, LiteRT's table overflows.
    fields = {"LEAKY_RELU": {"alpha": g.real(0.01, 1)}, "GELU": {"approximate": g.pick(False, True)}}.get(code, {})
    return g.op(code, [x], options_of(code) if fields else "", x if code == "NEG" else None, **fields)


@recipe("DEQUANTIZE CAST")
def through_floats(g, code, x, shape):
    floats = g.op(code, [x], like=Tensor(dtype=np.float32))
    return floats if g.dtype == np.float32 else g.op("QUANTIZE" if code == "DEQUANTIZE" else code, [floats], like=x)


def positive(g, x):
    lift = g.real(0.1, 1) * max(np.abs(g.x).max(), 1)
    return g.op(
        "ADD",
        [g.op("RELU", [x], like=x), g.constant(np.array([lift]))],
        "Add",
        g.meaning(0, 2 * lift + g.x.max().clip(0)),
    )


@recipe("LOG SQRT RSQRT POW")
def function_of_positives(g, code, x, shape):
    return g.op(code, [positive(g, x), *[np.float32([g.real(-2, 2)])] * (code == "POW")])


@recipe("ADD SUB MUL DIV ADD_N FLOOR_DIV MAXIMUM MINIMUM SQUARED_DIFFERENCE PRELU")
def arithmetic(g, code, x, shape):
    size, like = shape if code == "ADD_N" else g.broadcast_of(shape), x if code[-4:] == "IMUM" else None
    if code in ("DIV", "FLOOR_DIV"):
        operands = [x, g.constant(np.abs(g.data(*size * (code == "DIV") or [1])).clip(0, 5) + 0.5)]
    elif code == "PRELU":
        slopes = g.data(shape[-1]).clip(-1.9, 1.9)
        operands = [x, Tensor(np.int8(slopes * 64), scale=1 / 64) if g.dtype == np.int16 else g.constant(slopes)]
    else:
        operands = g.chance.sample([x, g.operand(*size, like=like)], 2)
    if code == "SQUARED_DIFFERENCE" and g.dtype == np.int8:  # LiteRT rounds the difference to 1/64 of the larger scale.
        require(1 / 16 < operands[0].scale / operands[1].scale < 16)
    fields = fused(g) if len(code) == 3 else {}
    result = g.op(code, operands, options_of(code) if fields else "", like, **fields)
    if code == "DIV" and x.scale:  # LiteRT overflows on a dividend of minus one step that gives less than a step.
        require(x.scale >= g.reals(operands[1]).max() * result.scale or x.zero - 1 not in x.data)
    return result


@recipe("SELECT SELECT_V2 EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL LOGICAL_AND LOGICAL_OR LOGICAL_NOT")
def choice(g, code, x, shape):
    def test(kind, *operands):
        return g.op(kind, list(operands) or [x, g.operand(*g.broadcast_of(shape), like=x)], like=Tensor(dtype=bool))

    require(g.dtype == np.float32 or 2**-8 < x.scale < 1)  # Outside, LiteRT's comparisons lose bits or overflow.
    if code.startswith("LOGICAL"):
        truth = test(code, *(test("LESS") for _ in range(1 if code == "LOGICAL_NOT" else 2)))
    else:
        truth = g.numbers.random(shape) < 0.5 if code.startswith("SELECT") else test(code)
    other = g.operand(*shape if code == "SELECT" else g.broadcast_of(shape), like=x)
    return g.op("SELECT" if code == "SELECT" else "SELECT_V2", [truth, x, other], like=x)


def move(g, code, operands, options="", **fields):
    g.grain = 0
    like = next(each for each in operands if isinstance(each, Tensor))
    return g.op(code, operands, options, like, **fields)


@recipe("RESHAPE EXPAND_DIMS TRANSPOSE BROADCAST_TO TILE REVERSE_V2 GATHER_ND")
def move_by_a_list(g, code, x, shape):
    rank = len(shape)
    require(rank < 5 or code not in ("EXPAND_DIMS", "BROADCAST_TO"))
    arguments = {
        "RESHAPE": [g.divisor(g.x.size), -1, *[1] * g.upto(2, 0)],
        "EXPAND_DIMS": g.axis(rank + 1),
        "TRANSPOSE": g.chance.sample(range(rank), rank),
        "BROADCAST_TO": [*g.several(g.upto(1, 0), 2), *(g.upto(3) if size == 1 else size for size in shape)],
        "TILE": g.several(rank, 2),
        "REVERSE_V2": [g.axis(rank)],
        "GATHER_ND": g.numbers.integers(0, sizes := shape[: g.upto(rank)], (3, len(sizes))).tolist(),
    }
    return move(g, code, [x, arguments[code]])


@recipe("SQUEEZE")
def squeeze(g, code, x, shape):
    require(1 in shape)
    return move(g, code, [x], "Squeeze", squeezeDims=g.pick([], [shape.index(1)]))


@recipe("DEPTH_TO_SPACE SPACE_TO_DEPTH")
def blocks(g, code, x, shape):
    return move(g, code, [x], options_of(code), blockSize=g.pick(2, 2, 3))


@recipe("CONCATENATION PACK")
def join(g, code, x, shape):
    require(len(shape) < 5)
    axis = g.axis(len(shape) + (code == "PACK"))
    others = [
        g.operand(*shape if code == "PACK" else resized(shape, axis, g.upto(5)), like=x) for _ in range(g.upto(2))
    ]
    counted = {"valuesCount": len(others) + 1} if code == "PACK" else {}
    return move(g, code, g.chance.sample([x, *others], len(others) + 1), options_of(code), axis=axis, **counted)


@recipe("UNPACK SPLIT SPLIT_V")
def split(g, code, x, shape):
    axis = g.axis(len(shape))
    count = g.divisor(shape[axis])
    if code == "UNPACK":
        return move(g, code, [x], "Unpack", count=shape[axis], num=shape[axis], axis=axis)
    if code == "SPLIT":
        return move(g, code, [axis, x], "Split", count=count, numSplits=count)
    return move(g, code, [x, [g.upto(shape[axis] - 1), -1], axis], "SplitV", count=2, numSplits=2)


@recipe("SLICE STRIDED_SLICE")
def part(g, code, x, shape):
    starts = [g.pick(0, g.upto(size - 1, 0)) for size in shape]
    if code == "SLICE":
        return move(
            g, code, [x, starts, [g.pick(-1, g.upto(size - start)) for size, start in zip(shape, starts, strict=True)]]
        )
    ends, strides = [g.pick(size, g.upto(size, -size)) for size in shape], [g.pick(1, 1, 1, 2, -1, -2) for _ in shape]
    masks = {f"{name}Mask": g.upto(2 ** len(shape) - 1, 0) for name in ("begin", "end")}
    masks["shrinkAxisMask"] = (
        g.pick(0, sum(1 << axis for axis in g.chance.sample(range(len(shape)), 1) if strides[axis] == 1))
        & ~masks["beginMask"]
    )
    return move(g, code, [x, starts, ends, strides], "StridedSlice", **masks)


@recipe("GATHER")
def gather(g, code, x, shape):
    axis = g.axis(len(shape))
    return move(
        g, code, [x, g.numbers.integers(shape[axis], size=g.several(g.upto(2, 0), 3)).tolist()], "Gather", axis=axis
    )


@recipe("PAD PADV2 MIRROR_PAD")
def pad(g, code, x, shape):
    require(len(shape) <= 4)
    pads = [g.several(2, g.pick(0, min(size - 1, 2)), 0) for size in shape]
    if code == "MIRROR_PAD":
        return move(g, code, [x, pads], "MirrorPad", mode=g.upto(1, 0))
    return move(g, code, [x, pads, *[g.constant(g.data(1), x)] * (code == "PADV2")])


@recipe("SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND")
def batch_blocks(g, code, x, shape):
    require(len(shape) in (3, 4))
    if code == "SPACE_TO_BATCH_ND":
        block, before = g.several(len(shape) - 2, 3), g.upto(1, 0)
        return move(
            g,
            code,
            [x, block, [[before, -(size + before) % each] for size, each in zip(shape[1:], block, strict=False)]],
        )
    block = g.chance.sample([shape[0], 1][: len(shape) - 2], len(shape) - 2)
    return move(g, code, [x, block, [g.several(2, min(size - 1, 1), 0) for size in shape[1:-1]]])
