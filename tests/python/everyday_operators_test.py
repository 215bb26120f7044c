"""Comparisons, choices, constant places, running sums and volumes, against ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
import pytest
from support import attempt, build, report_of, tool

FRAMES = 6
IMAGE, VOLUME = (1, 4, 5, 6), (2, 2, 5, 4, 4)


def integers(*values):
    return np.array(values, np.int64)


def normal(*shape):
    return np.random.default_rng(1).normal(size=shape).astype(np.float32)


def places(size, *shape):
    return np.random.default_rng(2).integers(-size, size, shape)


CONSTANTS = {
    **{name: np.float32(value) for name, value in dict(zero=0, third=0.3, three=3, twenty=20, lowest=-np.inf).items()},
    **{f"i{value}": np.int64(value) for value in range(5)},
    "channels": integers(1),
    "sides": integers(1, 3),
    "off_on": np.float32([0, 1]),
    "mix": normal(4, 4, 1, 1),
    "filters": normal(4, 1, 3, 2, 2),
    "spreaders": normal(2, 3, 3, 2, 2),
    "anywhere": places(4, 1, 3, 5, 6),
    "same_everywhere": np.broadcast_to(integers(2, -1, 0).reshape(1, 3, 1, 1), (1, 3, 5, 6)),
    "pairs": places(4, 1, 7, 2),
    "two_columns": np.stack(np.meshgrid([0], range(4), range(5), [4, 1], indexing="ij"), -1),
    "from": integers(2),
    "to": integers(4),
    "last": integers(3),
    "patches": integers(1, 8, 15),
    "size": integers(6, 6),
    "block": integers(2, 2),
}
# Each case may read x, and c and d, which are convolutions of it.
PRELUDE = "c = Conv(x, mix) d = Conv(c, mix)"
PART = "p = Slice(c, from, to, last)"
NUMBER = "y = Cast<to=1>(t)"

SMOOTH = {
    "softplus": "s = Softplus(c) t = Greater(c, twenty) y = Where(t, c, s)",
    "guarded_logarithm": "a = Add(c, three) l = Log(a) t = Greater(c, zero) y = Where(t, l, zero)",
    "larger": "t = Greater(c, d) y = Where(t, c, d)",
    "never_nan": "t = IsNaN(c) u = IsInf(c) v = Or(t, u) y = Where(v, lowest, c)",
    "soft_shrink": "y = Shrink<lambd=0.5, bias=0.5>(c)",
    **{name: f"y = {name}(x)" for name in ("Sin", "Cos", "Atan", "Sinh", "Cosh", "Asinh", "Trilu")},
    **{name: f"s = Sin(x) t = Mul(s, third) y = {name}(t)" for name in ("Asin", "Acos", "Atanh", "Tan")},
    "power_of_three": "t = Tanh(c) y = Pow(three, t)",
    "lower_triangle": "y = Trilu<upper=0>(c, i1)",
    "gather_elements": "y = GatherElements<axis=1>(c, anywhere)",
    "gather_one_list": "y = GatherElements<axis=1>(c, same_everywhere)",
    "gather_batch": "y = GatherND<batch_dims=1>(c, pairs)",
    "assignment": f"{PART} y = ScatterND(d, two_columns, p)",
    "added_twice": 'g = GatherElements<axis=1>(c, anywhere) '
    'y = ScatterElements<axis=1, reduction="add">(d, anywhere, g)',
    "running_sum": "y = CumSum<exclusive=1, reverse=1>(c, i2)",
    "log_sum_exp": "y = ReduceLogSumExp<keepdims=0>(c, sides)",
    "norm_pool": "y = LpPool<kernel_shape=[2, 3], pads=[1, 0, 0, 1], p=3>(c)",
    "global_norm_pool": "y = GlobalLpPool(c)",
    "fold": "r = Reshape(c, patches) y = Col2Im<strides=[2, 1]>(r, size, block)",
    "ellipsis": 'y = Einsum<equation="...ij,...kj">(c, d)',
    "sequence": "s = SplitToSequence<axis=1, keepdims=0>(c) a = SequenceAt(s, i2) e = SequenceErase(s, i0) "
    "n = SequenceInsert(e, a) y = ConcatFromSequence<axis=-1, new_axis=1>(n)",
}
VOLUMES = {
    "conv": "y = Conv<group=2, strides=[2, 1, 2], pads=[1, 0, 1, 2, 1, 0]>(x, filters)",
    "transposed": "y = ConvTranspose<strides=[2, 1, 2], pads=[1, 0, 1, 0, 1, 0], output_padding=[1, 0, 0]>"
    "(x, spreaders)",
    "max": "y = MaxPool<kernel_shape=[2, 3, 2], strides=[2, 1, 2], ceil_mode=1>(x)",
    "average": "y = AveragePool<kernel_shape=[3, 2, 2], pads=[1, 0, 1, 1, 1, 0]>(x)",
}
WHOLE = {
    **{name: f"t = {name}(c, third) {NUMBER}" for name in ("Greater", "LessOrEqual")},
    "two_tensors": f"t = Less(c, d) {NUMBER}",
    "band": f"a = Greater(c, third) b = Less(c, three) t = And(a, b) {NUMBER}",
    "either": f"a = Greater(c, third) b = Less(d, zero) t = Xor(a, b) {NUMBER}",
    "above_a_relu": f"r = Relu(c) t = Greater(r, zero) {NUMBER}",
    "zeros_of_a_relu": f"r = Relu(c) p = MaxPool<kernel_shape=[1, 2]>(r) t = Equal(p, zero) {NUMBER}",
    "peaks": f"p = MaxPool<kernel_shape=[3, 3], pads=[1, 1, 1, 1]>(c) t = Equal(p, c) {NUMBER}",
    "class": f"a = ArgMax<axis=1>(c) t = Equal(a, i2) {NUMBER}",
    "one_hot": "a = ArgMax<axis=1>(c) y = OneHot(a, i4, off_on)",
    "truth_of_numbers": f"r = Relu(c) t = Cast<to=9>(r) {NUMBER}",
    "sign": "y = Sign(c)",
    "sign_of_a_relu": "r = Relu(c) y = Sign(r)",
    "round": "y = Round(c)",
}


def write_model(folder, body, shape=IMAGE, result="float"):
    prelude = PRELUDE if shape == IMAGE else ""
    sizes = ", ".join(map(str, shape))
    model = onnx.parser.parse_model(
        f'<ir_version: 9, opset_import: ["": 19]> g (float[{sizes}] x) => ({result}[] y) {{ {prelude} {body} }}'
    )
    read = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(onnx.numpy_helper.from_array(CONSTANTS[n], n) for n in sorted(read & set(CONSTANTS)))
    onnx.save(model, folder / "model.onnx")
    np.save(folder / "x.npy", normal(FRAMES * shape[0], *shape[1:]))
    return folder / "model.onnx"


def results(folder, body, *options, shape=IMAGE, result="float"):
    """ONNX Runtime's result, once the float reference is seen to agree, and the integer reference's."""
    model, frames = write_model(folder, body, shape, result), folder / "x.npy"
    session = onnxruntime.InferenceSession(model)
    expected = np.stack([session.run(None, {"x": frame})[0] for frame in np.split(np.load(frames), FRAMES)])
    design = build(model, folder / "design", "--calibrate", frames, *options)
    tool("run", design, "--input", frames, "--float")
    np.testing.assert_allclose(np.load(design / "out/y.npy").reshape(expected.shape), expected, rtol=1e-4, atol=1e-4)
    tool("run", design, "--input", frames)
    return expected, np.load(design / "out/y.npy").reshape(expected.shape)


def decibels(expected, found):
    return 10 * np.log10((expected**2).sum() / ((expected - found) ** 2).sum())


@pytest.mark.parametrize("name", SMOOTH)
def test_values_are_near(tmp_path, name):
    # One element on the wrong side of the logarithm's jump costs much.
    assert decibels(*results(tmp_path, SMOOTH[name])) > (20 if name == "guarded_logarithm" else 28)


@pytest.mark.parametrize("name", VOLUMES)
def test_windows_over_volumes(tmp_path, name):
    assert decibels(*results(tmp_path, VOLUMES[name], shape=VOLUME)) > 30


@pytest.mark.parametrize("precision", ["int8", "int16"])
@pytest.mark.parametrize("name", WHOLE)
def test_steps_give_whole_numbers(tmp_path, name, precision):
    expected, found = results(tmp_path, WHOLE[name], "--precision", precision)
    np.testing.assert_array_equal(found, np.round(found))
    assert np.mean(found != expected) < (0.04 if precision == "int8" else 0.01)


@pytest.mark.parametrize("precision", ["int8", "int16"])
def test_a_jump_has_no_values_within_it(tmp_path, precision):
    expected, found = results(tmp_path, "t = Greater(c, third) y = Where(t, twenty, c)", "--precision", precision)
    assert not np.any((found > 0.6) & (found < 19.7))
    assert np.mean(abs(found - expected) > 0.3) < 0.02


def test_a_truth_value_is_an_output(tmp_path):
    expected, found = results(tmp_path, "y = Greater(c, d)", result="bool")
    assert set(found.flat) == {0, 1}
    assert np.mean(found != expected) < 0.02


def test_a_computed_mask_hides_scores(tmp_path):
    body = "m = ReduceMax(x, channels) t = Less(x, m) w = Where(t, c, lowest) y = Softmax<axis=1>(w)"
    assert decibels(*results(tmp_path, body, "--precision", "int16")) > 35


def test_a_huge_choice_elsewhere_needs_the_host(tmp_path):
    model = write_model(tmp_path, "t = Less(c, d) y = Where(t, c, lowest)")
    command = ["build", model, "--board", "ultra96", "--calibrate", tmp_path / "x.npy", "-o", tmp_path / "design"]
    result = attempt(*command, "--no-host")
    assert result.returncode != 0 and "leaves other values no precision" in result.stderr
    tool(*command)
    (part,) = report_of(tmp_path / "design")["host"]
    assert part["when"] == "after" and "Where" in part["operators"]
