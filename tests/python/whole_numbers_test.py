"""Whole numbers equal ONNX Runtime's, far outside what calibration saw too."""

import numpy as np
import pytest
from support import attempt, tool
from text_models import runtime_result, text_model, tools_result

TYPES = {"uint8": 2, "int8": 3, "int16": 5, "int32": 6, "int64": 7}


def assert_exact(model, calibration, frames):
    expected = runtime_result(model, frames)
    np.testing.assert_array_equal(tools_result(model, calibration, frames), expected, strict=True)


def on_integers(folder, body, result="int32", **constants):
    numbers = np.arange(-6000, 6000, dtype=np.int32)[None]
    model = text_model(folder, f"(int32[1, 12000] x) => ({result}[1, 12000] y) {{ {body} }}", **constants)
    assert_exact(model, numbers // 50, numbers)


@pytest.mark.parametrize("divisor", [2, 3, 7, 48, 640, -6])
@pytest.mark.parametrize("body", ["y = Div(x, d)", "y = Mod(x, d)", "y = Mod<fmod = 1>(x, d)"])
def test_integer_division(tmp_path, body, divisor):
    on_integers(tmp_path, body, d=np.int32(divisor))


@pytest.mark.parametrize("divisor", [1.0, 2.0, 2.5, 41.0, 48.0])
@pytest.mark.parametrize("rounding", ["Floor", "Ceil", "Round"])
def test_a_rounded_quotient(tmp_path, rounding, divisor):
    on_integers(tmp_path, f"r = Cast<to = 1>(x) q = Div(r, d) y = {rounding}(q)", "float", d=divisor)


@pytest.mark.parametrize("rounding", ["Floor", "Ceil"])
def test_a_rounded_product_with_a_fraction(tmp_path, rounding):
    numbers = np.arange(-100, 100, dtype=np.int32)[None]
    body = f"r = Cast<to = 1>(x) q = Mul(r, k) y = {rounding}(q)"
    assert_exact(text_model(tmp_path, f"(int32[1, 200] x) => (float[1, 200] y) {{ {body} }}", k=0.75), numbers, numbers)


@pytest.mark.parametrize("kind", ["uint8", "int32"])
@pytest.mark.parametrize("offsets", [[0.37], [[0.37], [1.5], [2.81]]])
def test_an_offset_keeps_its_fraction_beside_whole_numbers(tmp_path, kind, offsets):
    numbers = (np.arange(24).reshape(1, 3, 8) % 5).astype(kind)
    text = f"({kind}[1, 3, 8] x) => (float[1, 3, 8] y) {{ r = Cast<to = 1>(x) s = Add(r, k) y = Sqrt(s) }}"
    model = text_model(tmp_path, text, k=np.float32(offsets))
    np.testing.assert_allclose(tools_result(model, numbers, numbers), runtime_result(model, numbers), atol=0.01)
    assert tool("sim", model.parent / "design").startswith("Bit-exact")


@pytest.mark.parametrize("name", TYPES)
def test_a_cast_between_integers_wraps(tmp_path, name):
    on_integers(tmp_path, f"y = Cast<to = {TYPES[name]}>(x)", name)


@pytest.mark.parametrize("body", ["a = Mul(x, k) y = Sub(a, x)", "a = Abs(x) y = Add(a, k)", "y = Max(x, k)"])
def test_arithmetic(tmp_path, body):
    on_integers(tmp_path, body, k=np.int32(5))


@pytest.mark.parametrize("width", [48, 45, 64])
def test_the_row_and_column_of_a_peak(tmp_path, width):
    body = """i = ArgMax<axis = 2>(x) f = Cast<to = 1>(i) q = Div(f, w) row = Floor(q) start = Mul(row, w)
              column = Sub(f, start) y = Concat<axis = 2>(row, column)"""
    size = width * 20
    model = text_model(tmp_path, f"(float[1, 60, {size}] x) => (float[1, 60, 2] y) {{ {body} }}", w=float(width))
    peaks = np.eye(size, dtype=np.float32).reshape(-1, size)[: size // 60 * 60].reshape(-1, 60, size)
    assert_exact(model, peaks[:1], peaks)
    if width == 48:
        tool("sim", tmp_path / "design", "--input", tmp_path / "calibration.npy")


@pytest.mark.parametrize("count", [3, 4, 100])
def test_an_integer_mean_drops_its_fraction(tmp_path, count):
    text = f"(int32[1, 50, {count}] x) => (int32[1, 50, 1] y) {{ y = ReduceMean(x, axes) }}"
    frames = np.random.default_rng(0).integers(-300, 300, (4, 50, count), dtype=np.int32)
    assert_exact(text_model(tmp_path, text, axes=[2]), frames[:1], frames)


@pytest.mark.parametrize("body, result", [("y = Floor(x)", "float"), ("y = Ceil(x)", "float"),
                                          ("y = Cast<to = 6>(x)", "int32"), ("y = Cast<to = 3>(x)", "int8")])
def test_real_numbers_lose_their_fraction(tmp_path, body, result):
    """Zero is the one whole number that an input's codes always hold."""
    values = np.concatenate([np.arange(-100, 100) + 0.1, np.arange(-100, 100) + 0.9, [0]]).astype(np.float32)[None]
    assert_exact(text_model(tmp_path, f"(float[1, 401] x) => ({result}[1, 401] y) {{ {body} }}"), values, values)


def test_an_integer_output_that_cannot_be_exact_is_refused(tmp_path):
    model = text_model(tmp_path, "(int32[1, 4] x) => (int32[1, 4] y) { y = Mul(x, k) }", k=np.int32(1000))
    np.save(tmp_path / "x.npy", np.int32([[1, 2, 3, 100]]))
    result = attempt("analyze", model, "--board", "ultra96", "--calibrate", tmp_path / "x.npy")
    assert result.returncode == 2 and "'y' reaches 100000" in result.stderr
