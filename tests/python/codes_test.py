"""Codes of 4, 8 and 16 bits, and what ONNX Runtime's own quantizer writes, against ONNX Runtime."""

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx_models import built, normal, parsed, runtime_result, sqnr_db, tool_result
from onnxruntime import quantization
from onnxruntime.quantization import QuantFormat, QuantType
from support import manifest_of, report_of

X = normal(1, 4, 8, 8)
CONSTANTS = {
    "w": normal(4, 4, 3, 3, seed=1) / 6,
    "v": normal(4, 4, 1, 1, seed=2) / 2,
    "pads": np.int64([0, 0, 1, 2, 0, 0, 2, 1]),
    "twice": np.float32([1, 1, 2, 2]),
    "places": np.int64([3, 0, 0, 2]),
    "mask": normal(1, 4, 8, 8, seed=3) > 0,
    "low": np.float32(-0.5),
    "high": np.float32(0.75),
}

# From a to b, between two convolutions.
BETWEEN = {
    "pad": "b = Pad(a, pads, high)",
    "reflect": 'b = Pad<mode="reflect">(a, pads)',
    "max pool": "r = Relu(a) b = MaxPool<kernel_shape=[3, 3], pads=[1, 1, 1, 1]>(r)",
    "nearest": "b = Resize(a, , twice)",
    "linear": 'b = Resize<mode="linear">(a, , twice)',
    "sigmoid": "b = Sigmoid(a)",
    "concat": "s = Sigmoid(a) b = Concat<axis=2>(a, s, x)",
    "clip": "c = Clip(a, low, high) b = Add(a, c)",
    "where": "b = Where(mask, a, x)",
    "gather": "g = Gather<axis=1>(a, places) p, q = Split<axis=2, num_outputs=2>(g) b = Mul(p, q)",
}
FORMS = {
    "operators": (QuantFormat.QOperator, QuantType.QUInt8, QuantType.QUInt8, 40),
    "uint16": (QuantFormat.QDQ, QuantType.QUInt16, QuantType.QInt8, 70),
    "int4 weights": (QuantFormat.QDQ, QuantType.QInt8, QuantType.QInt4, 40),
}


class OneFrame(quantization.CalibrationDataReader):
    def __init__(self):
        self.frames = iter([{"x": X}])

    def get_next(self):
        return next(self.frames, None)


def quantized(middle, form, activations, weights, folder):
    text = f"g (float[1,4,8,8] x) => (float[1,4,H,W] y) {{ a = Conv<pads=[1,1,1,1]>(x, w) {middle} y = Conv(b, v) }}"
    model = parsed(text, '"": 21', **{name: value for name, value in CONSTANTS.items() if name in text})
    for index, node in enumerate(model.graph.node):
        node.name = f"n{index}"
    onnx.save(model, folder / "float.onnx")
    options = {"activation_type": activations, "weight_type": weights}
    options["extra_options"] = {"ForceQuantizeNoInputCheck": True}
    quantization.quantize_static(folder / "float.onnx", folder / "q.onnx", OneFrame(), form, **options)
    return onnx.load(folder / "q.onnx")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", BETWEEN)
def test_what_the_runtimes_quantizer_writes_needs_no_calibration(name, form, tmp_path):
    *types, least_db = FORMS[form]
    model = quantized(BETWEEN[name], *types, tmp_path)
    assert not built(model, tmp_path)
    assert sqnr_db(runtime_result(model, x=X), tool_result(tmp_path, "run", x=X)) > least_db


@pytest.mark.parametrize("zero", [ml_dtypes.int4(-3), ml_dtypes.uint4(5)])
@pytest.mark.parametrize("scale", [0.21, [0.11, 0.21, 0.31, 0.41]])
def test_activations_of_four_bits_saturate_and_round(zero, scale, tmp_path):
    text = """g (float[1,4,8,8] x) => (float[1,4,8,8] y) {
        p = QuantizeLinear(x, first, one_zero) q = DequantizeLinear(p, first, one_zero)
        k = DequantizeLinear(codes, step, one_zero) a = Conv<pads=[1,1,1,1]>(q, k)
        b = QuantizeLinear(a, scale, zero) y = DequantizeLinear(b, scale, zero) }"""
    codes = (np.random.default_rng(0).integers(16, size=(4, 4, 3, 3)) + ml_dtypes.iinfo(zero.dtype).min).astype(
        zero.dtype
    )
    scales = {"first": np.float32(0.23), "step": np.float32(0.037), "scale": np.float32(scale)}
    model = parsed(text, codes=codes, one_zero=zero, zero=np.full(np.shape(scale), zero), **scales)
    assert not built(model, tmp_path)
    expected = runtime_result(model, x=X)
    assert len(np.unique(expected[0, 1])) > 12
    assert np.mean(np.abs(tool_result(tmp_path, "run", x=X) - expected) > 1e-3) < 0.01


def test_ports_of_four_bits_are_bytes(tmp_path):
    body = "r = DequantizeLinear(x, a, z) y = QuantizeLinear(r, b, z)"
    constants = {"a": np.float32(1), "b": np.float32(0.7), "z": ml_dtypes.uint4(6)}
    built(parsed(f"g (uint4[15] x) => (uint4[15] y) {{ {body} }}", **constants), tmp_path)
    casts = f"g (float[15] i) => (float[15] o) {{ x = Cast<to=21>(i) {body} o = Cast<to=1>(y) }}"
    x = np.arange(15, dtype=np.uint8)
    expected = runtime_result(parsed(casts, **constants), i=np.float32(x))
    np.testing.assert_array_equal(tool_result(tmp_path, "run", x=x), np.uint8(expected), strict=True)
    assert manifest_of(tmp_path / "design")["inputs"][0]["model_type"] == "uint8"


# A table is off by up to a quarter of a segment's 256 steps where its function bends.
@pytest.mark.parametrize("function, steps", [("Identity(a)", 1), ("Add(a, r)", 4), ("Abs(a)", 64)])
@pytest.mark.parametrize("zero", [0, 60000])
def test_uint16_ports_keep_all_their_bits(function, steps, zero, tmp_path):
    text = f"""g (uint16[1,4,8,8] x) => (uint16[1,4,8,8] y) {{
        r = DequantizeLinear(x, s, first) k = DequantizeLinear(codes, step) c = Conv<pads=[1,1,1,1]>(r, k)
        q = QuantizeLinear(c, s, first) a = DequantizeLinear(q, s, first)
        b = {function} y = QuantizeLinear(b, s, zero) }}"""
    scales = {"s": np.float32(1e-4), "step": np.float32(0.003), "first": np.uint16(21000), "zero": np.uint16(zero)}
    model = parsed(text, codes=np.int8(normal(4, 4, 3, 3) * 30), **scales)
    assert not built(model, tmp_path)
    x = np.random.default_rng(1).integers(1 << 16, size=X.shape, dtype=np.uint16)
    expected, actual = runtime_result(model, x=x), tool_result(tmp_path, "run", x=x)
    assert actual.dtype == np.uint16 and np.ptp(expected) > 1 << 12
    assert np.abs(np.int64(actual) - expected).max() <= steps
    if function == "Add(a, r)" and zero:
        np.testing.assert_array_equal(tool_result(tmp_path, "sim", x=x), actual)


def test_a_clip_on_codes_narrows_them(tmp_path):
    text = """g (float[1,4,8,8] x) => (float[1,4,8,8] y) {
        a = QuantizeLinear(x, s, z) b = Clip(a, low, high) c = Relu(b) y = DequantizeLinear(c, s, z) }"""
    model = parsed(text, s=np.float32(0.1), z=np.int8(3), low=np.int8(-7), high=np.int8(7))
    assert not built(model, tmp_path)
    np.testing.assert_allclose(tool_result(tmp_path, "run", x=X), runtime_result(model, x=X), atol=1e-6)


@pytest.mark.parametrize("zeros", ["", ", zeros"])
def test_packed_weights_with_a_scale_for_each_block(zeros, tmp_path):
    text = f"""g (float[3,40] x) => (float[3,5] y) {{
        y = com.microsoft.MatMulNBits<K=40, N=5, bits=4, block_size=16>(x, w, scales{zeros}) }}"""
    random, x = np.random.default_rng(0), normal(3, 40)
    packed = {"w": random.integers(256, size=(5, 3, 8), dtype=np.uint8), "zeros": random.bytes(10)}
    packed["zeros"] = np.frombuffer(packed["zeros"], np.uint8).reshape(5, 2)
    model = parsed(text, scales=normal(5, 3), **packed)
    built(model, tmp_path)
    assert sqnr_db(runtime_result(model, x=x), tool_result(tmp_path, "run", "--float", x=x)) > 100


CODES = "uint8[16,24] a, uint8[24,8] b"
MACS = {
    f"({CODES}) => (uint8[16,8] y) {{ y = QLinearMatMul(a, s, z, b, s, z, s, z) }}": 16 * 24 * 8,
    f"({CODES}) => (int32[16,8] y) {{ y = MatMulInteger(a, b, z, z) }}": 16 * 24 * 8,
    f"({CODES}) => (float[16,8] y) {{ p = DequantizeLinear(a, s) q = DequantizeLinear(b, s) y = MatMul(p, q) }}": 3072,
    "(float[1,4,5,5] x) => (float[1,4,9,9] y) { y = ConvTranspose<strides=[2,2], pads=[1,1,1,1]>(x, w) }": 25 * 144,
    """(float[1,4,9,9] x) => (float[1,4,2,2] y) {
        a = Conv(x, w) b = MaxPool<kernel_shape=[2,2], strides=[2,2]>(a) y = AveragePool<kernel_shape=[2,2]>(b) }""": 49
    * 144,
}


@pytest.mark.parametrize("graph", MACS)
def test_the_reported_macs_are_the_models_own(graph, tmp_path):
    built(parsed("g " + graph, s=np.float32(0.1), z=np.uint8(7), w=CONSTANTS["w"]), tmp_path)
    assert report_of(tmp_path / "design")["macs"] == MACS[graph]
