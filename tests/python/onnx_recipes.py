"""A random use of each ONNX operator that calculates. A recipe gets the case, the operator, a tensor and its shape."""

import numpy as np
from differential import Recipes, require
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
    if g.upto(4) == 1 and (mask is None or mask.dtype != bool and np.isfinite(mask).all()) and not named["is_causal"]:
        return g.node(op, x, key, value, mask, results=4, qk_matmul_output_mode=g.upto(3, 0), **named)[3]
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
