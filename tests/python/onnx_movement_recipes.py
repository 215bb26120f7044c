"""The recipes of the ONNX operators that move data or make constants."""

import numpy as np
from differential import Recipes, require, resized
from onnx import TensorProto, helper, numpy_helper
from onnx_recipes import floats

RECIPES = Recipes()
recipe = RECIPES.for_operators


@recipe("Reshape")
def reshape(g, op, x, shape):
    first = g.divisor(g.x.size)
    second = g.divisor(g.x.size // first)
    wanted = g.pick([first, -1], [first, second, -1], [0, -1], [1, first, second, -1], [1, -1, second])
    return g.node(op, x, wanted, allowzero=g.upto(int(0 not in wanted), 0))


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
    row = g.data(shape[-1])
    values = {"value": numpy_helper.from_array(row), "value_floats": row.tolist(), "value_float": g.real(-2, 2)}
    values |= {"value_ints": g.several(shape[-1], 3, -3), "value_int": g.upto(5)}
    makers = {
        "Shape": lambda: floats(g, g.node(op, x, start=-1, end=len(shape))),
        "Size": lambda: floats(g, g.node(op, x)),
        "EyeLike": lambda: g.node(op, x, k=g.upto(1, -1), dtype=TensorProto.FLOAT),
        "Constant": lambda: floats(g, g.node(op, **dict([g.pick(*values.items())]))),
        "ConstantOfShape": lambda: g.node(op, g.node("Shape", x), value=helper.make_tensor("", 1, [1], [1.5])),
        "Range": lambda: g.node(op, 1.0, 1 - shape[-1] / 2, -0.5),
    }
    return g.node("Mul", x, makers[op]())
