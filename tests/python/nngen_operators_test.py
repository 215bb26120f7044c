"""The same scripts through nngen_cpp.nngen and through NNgen itself, on integers that the script gives."""

import inspect

import nngen
import nngen_cpp.nngen
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("error::nngen_cpp.Notice")

SHAPE = (1, 7, 6, 4)
ONE, TWO = (1, 1, 1, 1), (1, 2, 2, 1)


def integers(shape, peak, seed):
    return np.random.default_rng(seed).integers(-peak, peak + 1, shape)


def stored(ng, shape, peak=7, dtype=None):
    tensor = ng.variable(dtype or ng.int8, shape)
    tensor.set_value(integers(shape, peak, seed=sum(shape)))
    return tensor


def number(ng, value):
    tensor = ng.variable(ng.int8, (1,))
    tensor.set_value(np.array([value]))
    return tensor


def conv(ng, x, strides=ONE, **options):
    bias, scale = stored(ng, (5,), 300, ng.int32), stored(ng, (5,), 3)
    return ng.conv2d(x, stored(ng, (5, 3, 2, 4)), strides, bias, scale, rshift_out=6, dtype=ng.int8, **options)


def low_bit_conv(ng, x, kind, low, high):
    weights = ng.variable(ng.int8, (5, 3, 3, 4))
    weights.set_value(np.random.default_rng(3).integers(low, high + 1, weights.shape))
    return getattr(ng, f"{kind}_weight_conv2d")(x, weights, ONE, rshift_out=5, dtype=ng.int8)


def flat(ng, x):
    return ng.reshape(x, (7, -1))


EXACT = {
    "add": lambda ng, x, y: ng.add(x, y),
    "add_broadcast": lambda ng, x, y: ng.add(x, stored(ng, (4,))),
    "add_n": lambda ng, x, y: ng.add_n([x, y, x], dtype=ng.int16),
    "sub": lambda ng, x, y: ng.sub(x, y),
    "neg": lambda ng, x, y: ng.neg(x),
    "abs": lambda ng, x, y: ng.abs(x),
    "multiply": lambda ng, x, y: ng.multiply(x, y, dtype=ng.int16),
    "lshift": lambda ng, x, y: ng.lshift(x, number(ng, 3), dtype=ng.int16),
    "rshift": lambda ng, x, y: ng.rshift(x, number(ng, 2)),
    "clip": lambda ng, x, y: ng.clip(ng.multiply(x, y, dtype=ng.int16), dtype=ng.int8),
    "equal": lambda ng, x, y: ng.equal(x, ng.abs(x)),
    "not_equal": lambda ng, x, y: ng.not_equal(x, ng.abs(x)),
    "less": lambda ng, x, y: ng.less(x, y),
    "less_equal": lambda ng, x, y: ng.less_equal(x, y),
    "greater": lambda ng, x, y: ng.greater(x, y),
    "greater_equal": lambda ng, x, y: ng.greater_equal(x, y),
    "where": lambda ng, x, y: ng.where(ng.less(x, y), x, y),
    "sign_binary": lambda ng, x, y: ng.sign_binary(x),
    "sign_ternary": lambda ng, x, y: ng.sign_ternary(x),
    "relu": lambda ng, x, y: ng.relu(x),
    "relu6": lambda ng, x, y: ng.relu6(x),
    "max_pool": lambda ng, x, y: ng.max_pool(x, (1, 3, 3, 1), TWO),
    "max_pool_serial": lambda ng, x, y: ng.max_pool_serial(x, TWO, TWO),
    "concat": lambda ng, x, y: ng.concat([x, y], 3),
    "slice_": lambda ng, x, y: ng.slice_(x, (0, 1, 0, 1), (1, 7, 5, 4), (1, 2, 1, 1)),
    "pad": lambda ng, x, y: ng.pad(x, (1, 2, 0, 3)),
    "reshape": lambda ng, x, y: flat(ng, x),
    "expand_dims": lambda ng, x, y: ng.reshape(x, ng.expand_dims(x, -1).shape),  # NNgen's eval forgets the axis.
    "transpose": lambda ng, x, y: ng.transpose(x, (0, 3, 1, 2)),
    "upsampling2d": lambda ng, x, y: ng.upsampling2d(x, (1, 2, 3, 1)),
    "reduce_sum": lambda ng, x, y: ng.reduce_sum(x, 3, dtype=ng.int16),
    "reduce_max": lambda ng, x, y: ng.reduce_max(x, axis=3, keep_dims=True),
    "reduce_min": lambda ng, x, y: ng.reduce_min(x, axis=3),
    "argmax": lambda ng, x, y: ng.argmax(x, 3),
    "argmin": lambda ng, x, y: ng.argmin(x, 3),
}
# The two round differently.
WITHIN_A_STEP = {
    "conv2d": lambda ng, x, y: conv(ng, x),
    "conv2d_strided": lambda ng, x, y: conv(ng, x, TWO, act_func=ng.relu),
    "conv2d_valid": lambda ng, x, y: conv(ng, x, padding="VALID", act_func=ng.get_leaky_relu_op(3, 4)),
    "conv2d_padded": lambda ng, x, y: conv(ng, x, padding=(2, 0, 1, 3)),
    "binary_weight_conv2d": lambda ng, x, y: low_bit_conv(ng, x, "binary", 0, 1),
    "ternary_weight_conv2d": lambda ng, x, y: low_bit_conv(ng, x, "ternary", -1, 1),
    "log_weight_conv2d": lambda ng, x, y: low_bit_conv(ng, x, "log", -3, 3),
    "matmul": lambda ng, x, y: ng.matmul(flat(ng, x), stored(ng, (9, 24)), transposed_b=True, rshift_out=5),
    "matmul_computed": lambda ng, x, y: ng.matmul(flat(ng, x), flat(ng, y), transposed_b=True, rshift_out=8),
    "avg_pool": lambda ng, x, y: ng.avg_pool(x, TWO, TWO),
    "leaky_relu": lambda ng, x, y: ng.leaky_relu(x, 13, 7),
    "rshift_round": lambda ng, x, y: ng.rshift_round(x, number(ng, 2)),
    "scaled_add": lambda ng, x, y: ng.scaled_add(x, y, 3, 5, 2),
    "scaled_multiply": lambda ng, x, y: ng.scaled_multiply(x, y, 4),
    "scaled_concat": lambda ng, x, y: ng.scaled_concat([x, y], [3, 5], 2, 3),
}


def result(ng, script):
    x, y = (ng.placeholder(ng.int8, SHAPE, name=name) for name in "xy")
    return ng.eval([script(ng, x, y)], x=integers(SHAPE, 60, seed=1), y=integers(SHAPE, 60, seed=2))[0]


@pytest.mark.parametrize("name", [*EXACT, *WITHIN_A_STEP])
def test_an_operator_gives_nngens_integers(name):
    ours, theirs = (result(ng, (EXACT | WITHIN_A_STEP)[name]) for ng in (nngen_cpp.nngen, nngen))
    assert ours.shape == theirs.shape and len(np.unique(theirs)) > 1
    assert np.abs(ours - theirs).max() <= (name in WITHIN_A_STEP)


def test_normalize_follows_its_formula():
    """NNgen's own eval fails on this operator."""
    ours = result(
        nngen_cpp.nngen, lambda ng, x, y: ng.normalize(x, stored(ng, (4,)), stored(ng, (4,), 90), number(ng, 2))
    )
    exact = (integers(SHAPE, 60, seed=1) * integers((4,), 7, seed=4) + integers((4,), 90, seed=4)) >> 2
    assert np.abs(ours - np.clip(exact, -127, 127)).max() <= 1


@pytest.mark.parametrize("name", [
    "placeholder", "variable", "constant", "conv2d", "matmul", "max_pool", "avg_pool", "leaky_relu", "sigmoid", "add",
    "scaled_add", "normalize", "concat", "slice_", "pad", "reshape", "transpose", "upsampling2d", "reduce_sum",
    "argmax", "from_onnx", "quantize", "to_ipxact", "to_verilog", "export_ndarray",
])
def test_the_arguments_have_nngens_names_and_order(name):
    ours, theirs = (list(inspect.signature(getattr(ng, name)).parameters) for ng in (nngen_cpp.nngen, nngen))
    assert ours == theirs[: len(ours)]
    others = set(theirs[len(ours) :]) - {"input_shape", "filter_shape", "out_shape"}  # For NNgen's own matmul.
    assert all(nngen_cpp.nngen.tuning.TUNING.fullmatch(argument) for argument in others)
