"""Quantized ONNX models in the simulated hardware, against the model as it stands."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from support import attempt, build, manifest_of, report_of, tool

SHAPE = (1, 8, 6, 6)


class Writer:
    """Tensors are names. A quantized one is (codes, scale, zero point)."""

    def __init__(self):
        self.nodes, self.constants, self.inputs = [], [], {}
        self.random = np.random.default_rng(3)

    def constant(self, array):
        self.constants.append(numpy_helper.from_array(np.asarray(array), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, kind, *inputs, **attributes):
        domain, _, kind = kind.rpartition(".")
        self.nodes.append(helper.make_node(kind, inputs, [f"t{len(self.nodes)}"], domain=domain, **attributes))
        return self.nodes[-1].output[0]

    def grid(self, scale, zero):
        return self.constant(np.float32(scale)), self.constant(zero)

    def input(self, scale, zero, shape=SHAPE):
        name = f"x{len(self.inputs)}"
        self.inputs[name] = self.codes(shape, zero.dtype)
        return name, *self.grid(scale, zero)

    def floats(self):
        self.inputs["x"] = self.random.normal(size=SHAPE).astype(np.float32)
        return "x"

    def codes(self, shape, kind):
        return self.random.integers(np.iinfo(kind).min, np.iinfo(kind).max + 1, shape).astype(kind)

    def real(self, quantized):
        return self.node("DequantizeLinear", *quantized)

    def coded(self, real, scale, zero):
        grid = self.grid(scale, zero)
        return self.node("QuantizeLinear", real, *grid), *grid

    def rounded(self, real, scale, zero):
        return self.real(self.coded(real, scale, zero))

    def conv(self, x):
        codes = self.constant(self.codes((8, 8, 3, 3), np.int8).clip(-127))
        weights = self.node("DequantizeLinear", codes, self.constant(np.float32(np.linspace(1, 2, 8) / 1500)), axis=0)
        return self.node("Conv", x, weights, pads=[1] * 4)

    def save(self, folder, output):
        type_of = helper.np_dtype_to_tensor_dtype
        inputs = [helper.make_tensor_value_info(name, type_of(x.dtype), x.shape) for name, x in self.inputs.items()]
        self.nodes.append(helper.make_node("Identity", [output], ["y"]))
        graph = helper.make_graph(self.nodes, "q", inputs, [helper.make_empty_tensor_value_info("y")], self.constants)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), folder / "q.onnx")
        for name, data in self.inputs.items():
            np.save(folder / f"{name}.npy", data)
        return folder / "q.onnx"


def linear_conv(w, weights, zero):
    bias = w.constant(w.random.integers(-9000, 9000, len(weights), dtype=np.int32))
    kernel = w.constant(weights), *w.grid(np.linspace(1, 2, len(weights)) / 200, np.full(len(weights), zero))
    return w.node(
        "QLinearConv", *w.input(0.02, np.uint8(110)), *kernel, *w.grid(0.2, np.uint8(131)), bias, pads=[1] * 4
    )


def with_lowest(w, count):
    weights = w.codes((4, 72), np.int8).clip(-127)
    weights[:, :count] = -128
    return linear_conv(w, weights.reshape(4, 3, 3, 8).transpose(0, 3, 1, 2).copy(), np.int8(0))


def microsoft(kind, *inputs, **attributes):
    def write(w):
        operands = [name for scale, zero in inputs for name in w.input(scale, np.uint8(zero))]
        result = w.grid(1 / 256 if "S" in kind else 0.05, np.uint8(0 if "S" in kind else 100))
        operands = [*result, *operands] if kind == "Concat" else [*operands, *result]
        return w.node(f"com.microsoft.QLinear{kind}", *operands, **attributes)

    return write


def computed_product(w):
    a, b = w.input(0.02, np.uint8(110), (2, 5, 9)), w.input(0.01, np.uint8(0), (2, 9, 4))
    return w.node("QLinearMatMul", *a, *b, *w.grid(0.1, np.uint8(120)))


def silu_block(w):
    x = w.real(w.input(0.02, np.int8(-5)))
    y = w.rounded(w.conv(x), 0.03, np.int8(7))
    gate = w.rounded(w.node("Sigmoid", y), 1 / 256, np.int8(-128))
    y = w.rounded(w.node("Mul", y, gate), 0.04, np.int8(-110))
    return w.coded(w.node("Relu", w.node("Add", y, x)), 0.08, np.int8(-128))[0]


def padded_codes(w):
    codes, *grid = w.input(0.02, np.uint8(110))
    codes = w.node("Pad", codes, w.constant(np.int64([0, 0, 1, 0, 0, 0, 2, 1])), grid[1])
    codes = w.node("MaxPool", codes, kernel_shape=[2, 2])
    return w.coded(w.conv(w.real((codes, *grid))), 0.03, np.uint8(128))[0]


def resized(w):
    scales = w.constant(np.float32([1, 1, 2, 2]))
    return w.coded(w.node("Resize", w.real(w.input(0.02, np.int8(3))), "", scales, mode="linear"), 0.02, np.int8(3))[0]


# The model, and how many of its convolutions need 16-bit weights.
ONE_STEP = {
    "uint8 weights": (lambda w: linear_conv(w, w.codes((4, 8, 3, 3), np.uint8), np.uint8(90)), 1),
    "seven weights of -128": (lambda w: with_lowest(w, 7), 0),
    "a whole chain of -128": (lambda w: with_lowest(w, 8), 1),
    "computed product": (computed_product, 0),
    "add": (microsoft("Add", (0.02, 90), (0.03, 140)), 0),
    "mul": (microsoft("Mul", (0.02, 90), (0.03, 140)), 0),
    "concat": (microsoft("Concat", (0.02, 90), (0.05, 100), axis=1), 0),
    "leaky relu": (microsoft("LeakyRelu", (0.04, 150), alpha=0.1), 0),
    "sigmoid": (microsoft("Sigmoid", (0.05, 128)), 0),
    "softmax": (microsoft("Softmax", (0.05, 128), axis=1, opset=13), 0),
    "softmax behind a mask": (microsoft("Softmax", (4e6, 200), axis=3, opset=13), 0),
    "average pool": (microsoft("AveragePool", (0.06, 100), kernel_shape=[3, 3], pads=[1] * 4), 0),
    "global pool": (microsoft("GlobalAveragePool", (0.2, 128), channels_last=1), 0),
    "silu block": (silu_block, 0),
    "padded codes": (padded_codes, 0),
    "resized": (resized, 0),
}


@pytest.fixture(scope="module")
def hardware(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hardware")
    tool("example", "tiny-cnn", "-o", folder / "first.onnx")
    return build(folder / "first.onnx", folder / "design", "--all-units", "--array", "2x8x8") / "hardware.yaml"


def try_build(model, *options):
    return attempt("build", model, "--board", "ultra96", "-o", model.parent / "design", *options)


def results(w, folder):
    inputs = [f"--input={name}={folder / name}.npy" for name in w.inputs]
    tool("sim", folder / "design", *inputs, "-o", folder / "sim")
    tool("run", folder / "design", *inputs, "-o", folder / "float", "--float")
    return np.load(folder / "sim/y.npy"), np.load(folder / "float/y.npy")


@pytest.mark.parametrize("name", ONE_STEP)
def test_a_quantized_layer_is_within_one_step_without_calibration(name, hardware, tmp_path):
    (write, wide), w = ONE_STEP[name], Writer()
    built = try_build(w.save(tmp_path, write(w)), "--hardware", hardware)
    assert built.returncode == 0 and "warning" not in built.stderr, built.stderr
    actual, expected = results(w, tmp_path)
    assert actual.dtype == expected.dtype and expected.dtype.itemsize == 1 and len(np.unique(expected)) > 1
    assert np.abs(actual.astype(int) - expected).max() <= 1
    assert report_of(tmp_path / "design")["quantized_weights"]["wide_convolutions"] == wide
    assert all(layer["name"] for layer in report_of(tmp_path / "design")["layers"])


def test_rounding_points_fuse_into_one_layer_and_the_ports_keep_their_scales(tmp_path):
    w = Writer()
    built = try_build(w.save(tmp_path, silu_block(w)), "--precision", "int16")
    assert "keeps its own widths" in built.stderr and "None of the model's 576 quantized weights" in built.stdout
    assert [layer["kind"] for layer in report_of(tmp_path / "design")["layers"]] == ["conv"]
    entry = manifest_of(tmp_path / "design")["inputs"][0]
    assert entry["type"] == "int8"
    assert entry["model_quantization"] == {"scale": pytest.approx(0.02), "zero_point": -5}


def test_floats_are_real_values_and_the_inputs_own_type_holds_codes(tmp_path):
    w = Writer()
    assert try_build(w.save(tmp_path, w.real(w.input(0.5, np.uint8(100))))).returncode == 0
    reals = np.float32(0.5) * (w.inputs["x0"].astype(np.float32) - 100)
    np.save(tmp_path / "reals.npy", reals)
    for data in ("x0.npy", "reals.npy"):
        tool("run", tmp_path / "design", "--input", tmp_path / data)
        np.testing.assert_array_equal(np.load(tmp_path / "design/out/y.npy"), reals)


def test_a_weight_that_has_to_change_is_reported(tmp_path):
    w = Writer()
    weights = np.tile(np.uint8([255, 128, 1, 0]), 72).reshape(4, 8, 3, 3)
    assert "72 of the model's 288 quantized" in try_build(w.save(tmp_path, linear_conv(w, weights, np.uint8(0)))).stdout


@pytest.mark.parametrize("rounds_input", [False, True])
def test_what_has_no_scale_is_calibrated(rounds_input, hardware, tmp_path):
    w = Writer()
    x = w.rounded(w.floats(), 0.03, np.int8(0)) if rounds_input else w.floats()
    model = w.save(tmp_path, w.conv(w.node("Tanh", w.conv(x))))
    assert "give --calibrate" in try_build(model).stderr
    assert "warning" not in try_build(model, "--hardware", hardware, "--calibrate", tmp_path / "x.npy").stderr
    actual, expected = results(w, tmp_path)
    assert 10 * np.log10(np.sum(expected**2) / np.sum((expected - actual) ** 2)) > 33
    assert report_of(tmp_path / "design")["quantized_weights"]["changed"] == 0


def test_a_bound_that_a_division_makes_useless_gives_way_to_calibration(hardware, tmp_path):
    w = Writer()
    x = w.real(w.input(0.02, np.int8(0)))
    unit = w.node("Div", x, w.node("Sqrt", w.node("GlobalMaxPool", w.node("Mul", x, x))))
    assert (
        "give --calibrate"
        in try_build(w.save(tmp_path, w.coded(unit, 1 / 128, np.int8(0))[0]), "--hardware", hardware).stderr
    )
    actual, expected = results(w, tmp_path)
    assert np.abs(actual.astype(int) - expected).max() <= 1


def test_a_norm_between_roundings_needs_no_calibration(hardware, tmp_path):
    w = Writer()
    unit = w.node("LpNormalization", w.real(w.input(0.02, np.int8(0))), axis=1)
    built = try_build(w.save(tmp_path, w.coded(unit, 1 / 128, np.int8(0))[0]), "--hardware", hardware)
    assert "warning" not in built.stderr
    actual, expected = results(w, tmp_path)
    assert np.abs(actual.astype(int) - expected).max() <= 1


@pytest.mark.parametrize("scale", [0, -0.5, np.nan, np.inf])
def test_a_senseless_scale_is_refused_with_its_tensor(scale, tmp_path):
    w = Writer()
    built = try_build(w.save(tmp_path, w.real(w.input(scale, np.int8(0)))))
    assert built.returncode == 2 and "the scale 'c0' of the tensor 'x0'" in built.stderr
