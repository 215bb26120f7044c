"""QONNX's operators, against ONNX Runtime running their definitions in ONNX's own operators."""

import numpy as np
import pytest
from onnx_models import built, normal, parsed, runtime_result, tool_result
from support import report_of

DOMAIN = "qonnx.custom_op.general"
X = normal(1, 4, 8, 8)
WEIGHTS = normal(4, 4, 1, 1, seed=1)
BY_MAGNITUDE = "m = Abs(c) h = Add(m, shift) f = {}(h) sign = Sign(c) n = Mul(f, sign)"
ROUNDINGS = {
    "ROUND": ("n = Round(c)", 0),
    "floor": ("n = Floor(c)", 0),
    "CEIL": ("n = Ceil(c)", 0),
    "UP": (BY_MAGNITUDE.format("Ceil"), 0),
    "DOWN": (BY_MAGNITUDE.format("Floor"), 0),
    "HALF_UP": (BY_MAGNITUDE.format("Floor"), 0.5),
    "HALF_DOWN": (BY_MAGNITUDE.format("Ceil"), -0.5),
}
BIPOLAR = "g = GreaterOrEqual(t, nothing) n = Where(g, high, low)"


def defined_quant(x, scale, zero, low, high, rounding, shift=0):
    text = f"""g (float[N,C,H,W] x) => (float[N,C,H,W] y) {{
        d = Div(x, scale) t = Add(d, zero) c = Clip(t, low, high) {rounding} u = Sub(n, zero) y = Mul(u, scale) }}"""
    values = {"scale": scale, "zero": zero, "low": low, "high": high, "shift": shift, "nothing": 0}
    return runtime_result(parsed(text, **{name: np.float32(value) for name, value in values.items()}), x=x)


def write(body, domain=DOMAIN, **constants):
    text = f"g (float[1,4,8,8] x) => (float[1,4,8,8] y) {{ {body.replace('Q.', domain + '.')} }}"
    return parsed(text, f'"": 13, "{domain}": 1', **{name: np.float32(value) for name, value in constants.items()})


def assert_same_levels(folder, expected, x=X):
    np.testing.assert_allclose(tool_result(folder, "run", "--float", x=x), expected, atol=1e-5)
    assert np.mean(np.abs(tool_result(folder, "run", x=x) - expected) > 1e-3) < 0.02


@pytest.mark.parametrize(
    "domain, name, bits, signed, narrow, scale, zero, low, high",
    [
        (DOMAIN, "Quant", 8, 1, 1, 0.01, 0, -127, 127),
        (DOMAIN, "IntQuant", 8, 0, 0, 0.01, 31, 0, 255),
        ("onnx.brevitas", "Quant", 2, 1, 1, 0.7, 0, -1, 1),
        ("finn.custom_op.general", "Quant", 3, 0, 1, 0.2, 2, 0, 6),
        (DOMAIN, "Quant", 1, 0, 0, 0.5, 0, 0, 1),
        (DOMAIN, "Quant", 12, 1, 0, 0.001, -5, -2048, 2047),
        (DOMAIN, "Quant", 4, 1, 0, np.reshape([0.1, 0.2, 0.3, 0.4], (4, 1, 1)), 0.25, -8, 7),
    ],
)
def test_activations_take_the_levels_of_their_width(
    domain, name, bits, signed, narrow, scale, zero, low, high, tmp_path
):
    body = f"y = Q.{name}<signed={signed}, narrow={narrow}>(x, s, z, b)"
    np.save(tmp_path / "x.npy", X)
    options = ["--calibrate", tmp_path / "x.npy", "--precision", "int16"] if np.ndim(scale) else []
    warnings = built(write(body, domain, s=scale, z=zero, b=bits), tmp_path, *options)
    assert options or not warnings
    assert_same_levels(tmp_path, defined_quant(X, scale, zero, low, high, "n = Round(c)"))


@pytest.mark.parametrize("mode", ROUNDINGS)
def test_each_rounding_mode_on_weights_and_activations(mode, tmp_path):
    quant = f'Q.Quant<signed=1, narrow=0, rounding_mode="{mode}">'
    body = f"a = {quant}(x, s, z, b) k = {quant}(w, steps, z, b) y = Conv(a, k)"
    steps = np.reshape([0.25, 0.5, 0.125, 1], (4, 1, 1, 1))
    weights = np.float32(np.round(WEIGHTS * 8) / 8)  # Many lie on ties.
    np.save(tmp_path / "x.npy", X)
    model = write(body, s=0.3, z=1, b=4, w=weights, steps=steps)
    built(model, tmp_path, "--calibrate", tmp_path / "x.npy", "--precision", "int16")
    a, k = (defined_quant(*each, 1, -8, 7, *ROUNDINGS[mode]) for each in [(X, 0.3), (weights, steps)])
    assert_same_levels(tmp_path, np.einsum("mc,nchw->nmhw", k[:, :, 0, 0], a))
    assert report_of(tmp_path / "design")["quantized_weights"]["changed"] == 0


@pytest.mark.parametrize("bipolar", ["Q.BipolarQuant({}, s)", "Q.Quant<signed=1, narrow=0>({}, s, z, one)"])
def test_a_bipolar_zero_is_positive(bipolar, tmp_path):
    body = f"""a = Q.Quant<signed=1, narrow=0>(x, s, z, b) k = {bipolar.format("w")}
        c = Conv(a, k) y = {bipolar.format("c")}"""
    assert not built(write(body, s=0.5, z=0, b=8, one=1, w=WEIGHTS), tmp_path)
    a, k = defined_quant(X, 0.5, 0, -128, 127, "n = Round(c)"), defined_quant(WEIGHTS, 0.5, 0, -1, 1, BIPOLAR)
    sums = np.einsum("mc,nchw->nmhw", k[:, :, 0, 0], a)
    assert (sums == 0).any()
    np.testing.assert_array_equal(tool_result(tmp_path, "run", x=X), defined_quant(sums, 0.5, 0, -1, 1, BIPOLAR))


@pytest.mark.parametrize("operands, scale", [("five", 0.02), ("wide, five", 0.16)])
@pytest.mark.parametrize("mode", ["floor", "CEIL"])
def test_trunc_drops_low_bits(operands, scale, mode, tmp_path):
    body = (
        f"""a = Q.Quant<signed=1, narrow=0>(x, s, z, b) y = Q.Trunc<rounding_mode="{mode}">(a, s, z, b, {operands})"""
    )
    assert not built(write(body, s=0.02, z=0, b=8, five=5, wide=0.16), tmp_path)
    codes = np.round(defined_quant(X, 0.02, 0, -128, 127, "n = Round(c)") / np.float32(0.02))
    highest = 15 if "wide" in operands else 16  # The first version does not clip.
    assert_same_levels(tmp_path, defined_quant(codes, 8, 0, -16, highest, *ROUNDINGS[mode]) / 8 * scale)
