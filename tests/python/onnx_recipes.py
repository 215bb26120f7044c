"""A random use of each ONNX operator. A recipe gets the case, the operator, a tensor and its shape."""

import numpy as np
from differential import Recipes, require, resized
from onnx import TensorProto, helper

RECIPES = Recipes()
recipe = RECIPES.for_operators


def floats(g, x):
    return g.node("Cast", x, to=TensorProto.FLOAT)


def positive(g, x):
    return g.node("Add", g.node("Abs", x), g.real(0.1, 2))


def weights(g, *shape):
    return g.data(*shape) / np.float32(np.prod(shape[1:]) ** 0.5)


def window(g, shape):
    require(3 <= len(shape) <= 5)
    count = len(shape) - 2
    kernel = g.several(count, g.pick(3, 3, 5))
    found = {"kernel_shape": kernel, "strides": g.several(count, g.pick(1, 3))}
    if g.upto(4) == 1:
        return found | {"auto_pad": g.pick("SAME_UPPER", "SAME_LOWER", "VALID")}
    return found | {"dilations": g.several(count, g.pick(1, 2)), "pads": [g.upto(size - 1, 0) for size in 2 * kernel]}


def filters_for(g, shape):
    attributes = window(g, shape)
    group = g.pick(1, g.divisor(shape[1]))
    return (group * g.upto(6), shape[1] // group, *attributes["kernel_shape"]), attributes | {"group": group}


@recipe("Conv")
def conv(g, op, x, shape):
    size, attributes = filters_for(g, shape)
    return g.node(op, x, weights(g, *size), g.pick(None, g.data(size[0])), **attributes)


@recipe("ConvTranspose")
def transposed_conv(g, op, x, shape):
    (filters, _, *kernel), attributes = filters_for(g, shape)
    strides = attributes["strides"]
    require("pads" in attributes or np.all(np.greater_equal(kernel, strides)))  # There the sources disagree.
    if "pads" in attributes and g.upto(4) == 1:
        spans = np.multiply(np.subtract(kernel, 1), attributes["dilations"])
        whole = np.multiply(np.subtract(shape[2:], 1), strides) + spans + 1
        attributes |= {"pads": None, "output_shape": [max(int(size) - g.upto(2, 0), 1) for size in whole]}
    elif "pads" in attributes:
        attributes["output_padding"] = [g.upto(stride - 1, 0) for stride in strides]
    taps = weights(g, shape[1], filters // attributes["group"], *kernel)
    return g.node(op, x, taps, g.pick(None, g.data(filters)), **attributes)


@recipe("Col2Im")
def columns_to_image(g, op, x, shape):
    require(len(shape) == 3)
    high, rows = g.divisor(shape[1]), g.divisor(shape[2])
    block, places = np.array([high, g.divisor(shape[1] // high)]), np.array([rows, shape[2] // rows])
    strides, dilations, pads = g.several(2, 2), g.several(2, 2), g.several(4, 1, 0)
    size = (places - 1) * strides + (block - 1) * dilations + 1 - pads[:2] - pads[2:]
    require(size.min() > 0)
    return g.node(op, x, size, block, strides=strides, dilations=dilations, pads=pads)


@recipe("Gemm")
def gemm(g, op, x, shape):
    require(len(shape) == 2)
    turns_a, turns_b, columns = g.upto(1, 0), g.upto(1, 0), g.upto(9)
    other = g.operand(*(shape[1 - turns_a], columns)[:: 1 - 2 * turns_b])
    bias = g.operand(*g.broadcast_of((shape[turns_a], columns)))
    return g.node(op, x, other, bias, transA=turns_a, transB=turns_b, alpha=g.real(-2, 2), beta=g.real(-2, 2))


@recipe("MatMul")
def matmul(g, op, x, shape):
    batch, size = g.broadcast_of(shape[:-2]), g.upto(9)
    if len(shape) > 1 and g.pick(False, True):
        return g.node(op, g.operand(*g.pick((*batch, size, shape[-2]), (shape[-2],))), x)
    return g.node(op, x, g.operand(*g.pick((*batch, shape[-1], size), (shape[-1], size), (shape[-1],))))


@recipe("Einsum")
def einsum(g, op, x, shape):
    sizes = dict(zip("abcdefgh", shape, strict=False))
    first = "".join(sizes)
    sizes["z"] = g.upto(5)
    second = g.chance.sample(list(sizes), g.upto(len(sizes)))
    present = sorted({*first, *second})
    equation = f"{first},{''.join(second)}->{''.join(g.chance.sample(present, g.upto(len(present))))}"
    return g.node(op, x, g.operand(*(sizes[letter] for letter in second)), equation=equation)


@recipe("Attention")
def attention(g, op, x, shape):
    require(len(shape) in (3, 4))
    heads = shape[1] if len(shape) == 4 else g.divisor(shape[2])
    shared, keys, past, width = g.divisor(heads), g.upto(8), g.pick(0, 0, 2), g.upto(6)
    depth = shape[3] if len(shape) == 4 else shape[2] // heads
    named = {"is_causal": g.upto(1, 0), "scale": g.pick(None, g.real(0.1, 1)), "softcap": g.pick(None, 3.0)}
    if len(shape) == 4:
        key, value = (g.computed(shape[0], shared, keys, size) for size in (depth, width))
    else:
        key, value = (g.computed(shape[0], keys, shared * size) for size in (depth, width))
        named |= {"q_num_heads": heads, "kv_num_heads": shared}
    if past:
        named |= {
            f"past_{each}": g.computed(shape[0], shared, past, size)
            for each, size in (("key", depth), ("value", width))
        }
    kept = g.numbers.random((shape[-2], past + keys)) < 0.7
    kept[:, 0] = True
    mask = g.pick(None, kept, np.float32(np.where(kept, 0, -np.inf)), np.float32(g.numbers.normal(size=kept.shape)))
    return g.node(op, x, key, value, mask, results=3, **named)[0] if past else g.node(op, x, key, value, mask, **named)


@recipe("RotaryEmbedding")
def rotary(g, op, x, shape):
    require(len(shape) in (3, 4))
    heads = g.divisor(shape[2]) if len(shape) == 3 else None
    depth = shape[-1] // (heads or 1)
    require(depth % 2 == 0)
    turned = 2 * g.upto(depth // 2)
    angles, places = g.numbers.uniform(0, 6, (20, turned // 2)), g.numbers.integers(20, size=(shape[0], shape[-2]))
    named = {"interleaved": g.upto(1, 0), "num_heads": heads, "rotary_embedding_dim": turned}
    return g.node(op, x, np.cos(angles), np.sin(angles), places, **named)


@recipe("LSTM GRU RNN")
def recurrent(g, op, x, shape):
    require(len(shape) == 3 and shape[1] <= 8)
    x, (batch, steps, width) = g.node("Transpose", x, perm=[1, 0, 2]), shape
    direction, size = g.pick("forward", "reverse", "bidirectional"), g.upto(5)
    gates, functions = {"LSTM": (4, 3), "GRU": (3, 2), "RNN": (1, 1)}[op]
    ways = 1 + (direction == "bidirectional")
    named = {"hidden_size": size, "direction": direction, "clip": g.pick(None, None, 1.5)}
    named |= {"input_forget": g.pick(0, 0, 1), "linear_before_reset": g.upto(1, 0)}
    named |= {"B": g.pick(None, weights(g, ways, 2 * gates * size)), "P": g.pick(None, weights(g, ways, 3 * size))}
    named |= {f"initial_{state}": g.operand(ways, batch, size) for state in "hc"[: g.upto(2 if op == "LSTM" else 1, 0)]}
    named["sequence_lens"] = g.pick(None, np.int32(g.several(batch, steps)))
    if g.upto(3) == 1:
        count = ways * functions
        named["activations"] = [g.pick("HardSigmoid", "ScaledTanh") for _ in range(count)]
        named |= {f"activation_{each}": [g.real(0.2, 0.8) for _ in range(count)] for each in ("alpha", "beta")}
    matrices = (weights(g, ways, gates * size, columns) for columns in (width, size))
    return g.pick(*g.node(op, x, *matrices, results=3 if op == "LSTM" else 2, **named))


@recipe("MaxPool AveragePool LpPool")
def pool(g, op, x, shape):
    attributes = window(g, shape)
    require(
        np.all(np.greater_equal(shape[2:], np.multiply(attributes["kernel_shape"], attributes.get("dilations", 1))))
    )
    rounds_up = g.upto(1, 0) if "pads" in attributes else None
    g.power = g.upto(3 if op == "LpPool" else 1)
    return g.node(op, x, **attributes, ceil_mode=rounds_up, count_include_pad=g.upto(1, 0), p=g.power)


@recipe("GlobalAveragePool GlobalMaxPool GlobalLpPool")
def global_pool(g, op, x, shape):
    require(len(shape) >= 3)
    g.power = g.upto(3 if op == "GlobalLpPool" else 1)
    return g.node(op, x, p=g.power)


@recipe(
    "ReduceMean ReduceSum ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceSumSquare ReduceLogSum ReduceLogSumExp"
)
def reduce(g, op, x, shape):
    g.power = 1 + (op == "ReduceL2")
    axes = g.pick(g.axes(len(shape)), [g.axis(len(shape))], None)
    named = {"axes": axes, "keepdims": g.upto(1, 0), "noop_with_empty_axes": g.pick(None, 0, 1)}
    return g.node(op, positive(g, x) if op == "ReduceLogSum" else x, **named)


@recipe("CumSum")
def running_sum(g, op, x, shape):
    return g.node(op, x, g.axis(len(shape)), exclusive=g.upto(1, 0), reverse=g.upto(1, 0))


@recipe("ArgMax ArgMin")
def index_of_extreme(g, op, x, shape):
    return floats(g, g.node(op, x, axis=g.axis(len(shape)), keepdims=g.upto(1, 0), select_last_index=g.upto(1, 0)))


@recipe("Softmax LogSoftmax Flatten LpNormalization")
def along_an_axis(g, op, x, shape):
    return g.node(op, x, axis=g.axis(len(shape)), p=g.upto(2))


@recipe("BatchNormalization InstanceNormalization GroupNormalization")
def channel_norm(g, op, x, shape):
    require(len(shape) >= 3)
    terms = [g.data(shape[1]) for _ in range(4 if op == "BatchNormalization" else 2)]
    terms[3:] = [variance**2 for variance in terms[3:]]
    return g.node(op, x, *terms, epsilon=g.pick(None, 1e-3, 0.1), num_groups=g.divisor(shape[1]))


@recipe("LayerNormalization RMSNormalization")
def row_norm(g, op, x, shape):
    axis = g.pick(-1, g.axis(len(shape)))
    named = {"B": g.pick(None, g.data(*shape[axis:])), "axis": axis, "epsilon": g.pick(None, 1e-3, 0.1)}
    return g.node(op, x, g.data(*shape[axis:]), **named)


@recipe("LRN")
def local_norm(g, op, x, shape):
    g.power = 2
    return g.node(op, x, size=g.pick(1, 3, 5), alpha=g.real(1e-4, 0.5), beta=g.real(0.3, 1), bias=g.real(0.5, 2))


@recipe("""Relu LeakyRelu Elu Selu Celu Sigmoid Tanh HardSigmoid HardSwish Swish Softplus Softsign Gelu Mish Shrink
    ThresholdedRelu Sin Cos Atan Sinh Cosh Asinh Erf Exp Abs Neg Floor Ceil Sign Round Dropout Identity""")
def function(g, op, x, shape):
    numbers = {name: g.pick(None, g.real(0.1, 2)) for name in ("alpha", "beta", "gamma", "lambd", "bias")}
    return g.node(op, x, **numbers, approximate=g.pick("none", "tanh"))


@recipe("Log Sqrt Reciprocal Acosh")
def function_of_positives(g, op, x, shape):
    return g.node(op, g.node("Add", positive(g, x), float(op == "Acosh")))


@recipe("Tan Asin Acos Atanh")
def function_of_fractions(g, op, x, shape):
    return g.node(op, g.node("Mul", x, g.real(0.5, 0.95) / max(np.abs(g.x).max().item(), 1e-3)))


@recipe("Clip")
def clip(g, op, x, shape):
    return g.node(op, x, min=g.pick(None, 0.0, g.real(-2, 0)), max=g.pick(None, 6.0, g.real(0.1, 2)))


@recipe("PRelu")
def leaky_by_channel(g, op, x, shape):
    return g.node(op, x, g.data(*g.broadcast_of(shape)))


@recipe("Pow")
def power(g, op, x, shape):
    kind = g.upto(3)
    if kind == 1:
        return g.node(op, g.real(0.3, 3), x)
    return g.node(op, x, g.pick(1.0, 2.0, 3.0)) if kind == 2 else g.node(op, positive(g, x), g.real(-2, 2))


@recipe("Add Sub Mul Min Max Sum Mean")
def arithmetic(g, op, x, shape):
    operands = [x, *(g.operand(*g.broadcast_of(shape)) for _ in range(1 if op in "Add Sub Mul" else g.upto(2)))]
    return g.node(op, *g.chance.sample(operands, len(operands)))


@recipe("Div")
def quotient(g, op, x, shape):
    other = g.operand(*g.broadcast_of(shape))
    return g.node(op, x, positive(g, other)) if g.pick(False, True) else g.node(op, other, positive(g, x))


@recipe("Mod Cast CastLike OneHot")
def whole_numbers(g, op, x, shape):
    if op == "Mod" and g.pick(False, True):
        return g.node(op, x, g.pick(-1, 1) * g.real(0.5, 3), fmod=1)
    require(np.abs(g.x).max() < 5000)
    scaled = g.node("Mul", x, 3.0)
    whole = g.node(op, scaled, np.int64([0])) if op == "CastLike" else g.node("Cast", scaled, to=TensorProto.INT64)
    if op == "OneHot":
        return g.node(op, whole, [g.upto(5)], [g.real(-1, 0), g.real(1, 2)], axis=g.axis(len(shape) + 1))
    return floats(g, g.node(op, whole, g.pick(-3, 2, 5), fmod=g.upto(1, 0)) if op == "Mod" else whole)


@recipe("Equal Greater GreaterOrEqual Less LessOrEqual And Or Xor Not Where IsNaN IsInf")
def condition(g, op, x, shape):
    def test(kind):
        return g.node(kind, x, g.operand(*g.broadcast_of(shape)))

    if op == "Equal":
        truth = g.node(op, g.node("Floor", x), g.pick(-1.0, 0.0, 1.0))
    elif op in ("And", "Or", "Xor", "Not"):
        truth = g.node(op, *(test("Less") for _ in range(1 if op == "Not" else 2)))
    else:
        truth = g.node(op, x) if op.startswith("Is") else test("Greater" if op == "Where" else op)
    return (
        g.node("Where", truth, g.operand(*g.broadcast_of(shape)), x) if op in "Where IsNaN IsInf" else floats(g, truth)
    )


@recipe("If")
def branch(g, op, x, shape):
    def body(kind):
        name = g.fresh_name(kind)
        return helper.make_graph(
            [helper.make_node(kind, [x], [name])], name, [], [helper.make_tensor_value_info(name, 1, None)]
        )

    return g.node(
        op, g.node("Greater", floats(g, g.node("Size", x)), 50.0), then_branch=body("Neg"), else_branch=body("Relu")
    )


@recipe("Reshape")
def reshape(g, op, x, shape):
    first = g.divisor(g.x.size)
    second = g.divisor(g.x.size // first)
    return g.node(op, x, g.pick([first, -1], [first, second, -1], [0, -1], [1, first, second, -1], [1, -1, second]))


@recipe("Squeeze Unsqueeze")
def ones(g, op, x, shape):
    if op == "Unsqueeze":
        require(len(shape) < 5)
        return g.node(op, x, axes=[g.axis(len(shape) + 1)])
    require(1 in shape)
    return g.node(op, x, axes=g.pick(None, [shape.index(1)]))


@recipe("Transpose")
def transpose(g, op, x, shape):
    return g.node(op, x, perm=g.pick(None, *3 * [g.chance.sample(range(len(shape)), len(shape))]))


@recipe("Concat")
def concat(g, op, x, shape):
    axis = g.axis(len(shape))
    operands = [x, *(g.operand(*resized(shape, axis, g.pick(shape[axis], g.upto(5)))) for _ in range(g.upto(2)))]
    return g.node(op, *g.chance.sample(operands, len(operands)), axis=axis)


@recipe("Split")
def split(g, op, x, shape):
    axis = g.axis(len(shape))
    first = g.upto(shape[axis] - 1)
    sizes = g.pick({"split": [first, shape[axis] - first]}, {"num_outputs": 2})
    return g.pick(*g.node(op, x, results=2, axis=axis, **sizes))


@recipe("Slice")
def part(g, op, x, shape):
    axes = g.axes(len(shape))[:2]
    starts, ends = ([g.upto(shape[axis] + 2, -shape[axis] - 2) for axis in axes] for _ in range(2))
    return g.node(op, x, starts=starts, ends=ends, axes=axes, steps=[g.pick(1, 1, 2, 3, -1, -2) for _ in axes])


@recipe("Expand Tile")
def repeat(g, op, x, shape):
    counts = [g.upto(3) if op == "Tile" or size == 1 else 1 for size in shape]
    return g.node(op, x, counts if op == "Tile" else g.several(g.upto(1, 0), 2) + counts)


@recipe("DepthToSpace SpaceToDepth")
def blocks(g, op, x, shape):
    return g.node(op, x, blocksize=g.pick(2, 2, 3), mode=g.pick("DCR", "CRD"))


@recipe("Gather GatherElements GatherND")
def gather(g, op, x, shape):
    axis, batch = g.axis(len(shape)), g.upto(min(1, len(shape) - 1), 0)
    if op == "GatherND":
        sizes = shape[batch:][: g.upto(len(shape) - batch)]
        return g.node(op, x, g.numbers.integers(0, sizes, (*shape[:batch], 3, len(sizes))), batch_dims=batch)
    size = g.several(g.upto(2, 0), 3) if op == "Gather" else [g.upto(min(each, 3)) for each in shape]
    return g.node(op, x, g.numbers.integers(-shape[axis], shape[axis], size), axis=axis)


@recipe("Scatter ScatterElements ScatterND")
def scatter(g, op, x, shape):
    axis = 0 if op == "ScatterND" else g.axis(len(shape))
    places = np.array(g.chance.sample(range(shape[axis]), g.upto(min(shape[axis], 3))))
    size = resized(shape if op == "ScatterND" else [min(each, 3) for each in shape], axis, len(places))
    indices = (
        places[:, None]
        if op == "ScatterND"
        else places.reshape(resized([1] * len(shape), axis, -1)) + np.zeros(size, int)
    )
    return g.node(op, x, indices, g.operand(*size), axis=axis, reduction=g.pick("none", "add", "mul", "max", "min"))


@recipe("Trilu")
def triangle(g, op, x, shape):
    return g.node(op, x, g.pick(None, g.upto(2, -2)), upper=g.upto(1, 0))


@recipe(
    "SplitToSequence SequenceConstruct SequenceEmpty SequenceAt "
    "SequenceInsert SequenceErase SequenceLength ConcatFromSequence"
)
def sequence(g, op, x, shape):
    axis = g.axis(len(shape))
    if op == "SplitToSequence":
        return g.node(
            "SequenceAt", g.node(op, x, axis=axis, **g.pick({"split": 2}, {"keepdims": g.upto(1, 0)})), g.pick(0, -1)
        )
    items = g.node("SequenceConstruct", x, g.operand(*shape))
    if op == "SequenceLength":
        return g.node("Mul", x, floats(g, g.node(op, items)))
    if op == "SequenceEmpty":
        items = g.node("SequenceInsert", g.node(op, dtype=TensorProto.FLOAT), x)
    items = g.node("SequenceInsert", items, g.operand(*shape), g.pick(None, 0, -1))
    if op == "SequenceErase":
        items = g.node(op, g.node("SequenceInsert", items, x), g.pick(0, 1))
    return g.node("ConcatFromSequence", items, axis=axis, new_axis=g.upto(1, 0))


@recipe("Pad")
def pad(g, op, x, shape):
    mode, value = g.pick("constant", "edge", "reflect", "wrap"), g.pick(None, g.real(-3, 3))
    pads = [g.pick(0, g.upto(min(size - 1, 2), -(mode == "constant" and size > 2))) for size in 2 * shape]
    return g.node(op, x, pads=pads, mode=mode, value=value, constant_value=value)


@recipe("Resize Upsample")
def resize(g, op, x, shape):
    require(len(shape) == 4 and min(shape[2:]) > 1)
    mode, sizes = g.pick("nearest", "linear", "cubic"), [g.upto(20, 2) for _ in range(2)]
    if op == "Upsample":
        return g.node(
            op, x, scales=[1.0, 1.0, *(g.pick(1.0, 1.5, 2.0, 3.0) for _ in range(2))], mode=g.pick("nearest", "linear")
        )
    places = g.pick(
        "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_crop_and_resize"
    )
    named = {"mode": mode, "coordinate_transformation_mode": places, "cubic_coeff_a": g.pick(-0.5, -0.75)}
    named |= {"nearest_mode": g.pick("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")}
    named |= {"exclude_outside": g.upto(int(mode == "cubic"), 0), "antialias": g.pick(0, 0, int(mode != "nearest"))}
    if places == "tf_crop_and_resize":
        require(np.all(np.not_equal(sizes, shape[2:])))  # There the sources disagree.
        box = [0.0, 0.0, g.real(-0.2, 0.4), g.real(0, 0.4), 1.0, 1.0, g.real(0.6, 1.2), g.real(0.6, 1)]
        return g.node(op, x, roi=box, sizes=[*shape[:2], *sizes], extrapolation_value=g.real(-1, 1), **named)
    if g.opset >= 18 and g.upto(3) == 1:
        policy = g.pick("stretch", "not_larger", "not_smaller")
        return g.node(op, x, sizes=sizes, axes=[2, 3], keep_aspect_ratio_policy=policy, **named)
    if g.opset >= 13 and g.pick(False, True):
        return g.node(op, x, sizes=[*shape[:2], *sizes], **named)
    scales = [1.0, 1.0, *(g.pick(0.5, 1.0, 1.5, 2.0, 2.6, 4.0) for _ in range(2))]
    return g.node(op, x, roi=np.float32([]), scales=scales, **named)


@recipe("Shape Size EyeLike Constant ConstantOfShape Range")
def from_constants(g, op, x, shape):
    makers = {
        "Shape": lambda: floats(g, g.node(op, x, start=-1, end=len(shape))),
        "Size": lambda: floats(g, g.node(op, x)),
        "EyeLike": lambda: g.node(op, x, k=g.upto(1, -1), dtype=TensorProto.FLOAT),
        "Constant": lambda: g.node(op, value_floats=g.data(shape[-1]).tolist()),
        "ConstantOfShape": lambda: g.node(op, g.node("Shape", x), value=helper.make_tensor("", 1, [1], [1.5])),
        "Range": lambda: g.node(op, 1.0, 1 - shape[-1] / 2, -0.5),
    }
    return g.node("Mul", x, makers[op]())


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
    codes = g.node(f"{domain}QuantizeLinear", x, *meaning, axis=axis, block_size=block)
    g.grain = 2 * scale
    return g.node(f"{domain}DequantizeLinear", codes, *meaning, axis=axis, block_size=block)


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
