"""Every normalisation, fused or spelt out, on loud, quiet and empty rows, against ONNX Runtime."""

import numpy as np
import pytest
from encoders import Built
from text_models import decibels, text_model

SHAPE = (1, 8, 6, 48)
PORTS = "(float[1, 8, 6, 48] x) => (float[1, 8, 6, 48] y)"
CENTRED = "m = ReduceMean(x, last) d = Sub(x, m)"
AFFINE = "g = Mul(n, gain) y = Add(g, offset)"

NORMS = {
    "layer": "y = LayerNormalization(x, gain, offset)",
    "layer, over two axes": "y = LayerNormalization<axis = 2>(x, plane)",
    "rms": "y = RMSNormalization(x, gain)",
    "instance": "y = InstanceNormalization(x, eight, eight)",
    "group": "y = GroupNormalization<num_groups = 4>(x, eight, eight)",
    "l1": "y = LpNormalization<p = 1>(x)",
    "l2": "y = LpNormalization(x)",
    "as PyTorch spells it": f"{CENTRED} q = Pow(d, two) v = ReduceMean(q, last) e = Add(v, epsilon) s = Sqrt(e) "
    f"n = Div(d, s) {AFFINE}",
    "as Keras spells it": f"{CENTRED} q = Mul(d, d) v = ReduceMean(q, last) e = Add(v, epsilon) s = Sqrt(e) "
    "r = Reciprocal(s) f = Mul(r, gain) a = Mul(x, f) b = Mul(m, f) "
    "c = Sub(offset, b) y = Add(a, c)",
    "by the mean of squares": f"{CENTRED} q = Mul(x, x) a = ReduceMean(q, last) b = Mul(m, m) w = Sub(a, b) "
    f"v = Relu(w) e = Add(v, epsilon) s = Sqrt(e) n = Div(d, s) {AFFINE}",
    "with epsilon outside": f"{CENTRED} q = Mul(d, d) v = ReduceSum(q, last) u = Div(v, fewer) s = Sqrt(u) "
    "e = Add(s, epsilon) g = Mul(gain, d) n = Div(g, e) y = Add(n, offset)",
    "rms, as Llama spells it": "q = Pow(x, two) v = ReduceMean(q, last) e = Add(v, epsilon) s = Sqrt(e) "
    "r = Div(one, s) n = Mul(x, r) y = Mul(gain, n)",
    "l2, as F.normalize spells it": "a = ReduceL2(x, last) b = Clip(a, tiny) h = Shape(x) "
    "c = Expand(b, h) y = Div(x, c)",
    "l2, as TensorFlow spells it": "v = ReduceSumSquare(x, last) e = Max(v, tiny) r = Pow(e, root) y = Mul(x, r)",
    "l2, without the kept axis": "a = ReduceL2<keepdims = 0>(x, last) b = Add(a, epsilon) "
    "c = Unsqueeze(b, last) y = Div(x, c)",
}


def norm_model(folder, body, ports=PORTS, epsilon=1e-5, **more):
    random = np.random.default_rng(1)
    return text_model(
        folder,
        f"{ports} {{ {body} }}",
        opset=23,
        gain=random.uniform(0.5, 2, 48),
        offset=random.normal(0, 0.2, 48),
        plane=random.uniform(0.5, 2, (6, 48)),
        eight=random.uniform(0.5, 1, 8),
        last=[-1],
        two=2.0,
        one=1.0,
        root=-0.5,
        fewer=47.0,
        epsilon=epsilon,
        tiny=1e-12,
        **more,
    )


def uneven_frames():
    """Two channels are a hundred times as loud as the others, and two are zero."""
    sizes = np.array([100, 100, 1, 1, 0, 0, 1, 1])[:, None, None]
    return {"x": np.float32(np.random.default_rng(0).normal(0.2, 1, (8, *SHAPE[1:])) * sizes)}


@pytest.mark.parametrize("norm", NORMS)
def test_a_norm_holds_on_rows_of_every_size(tmp_path, norm):
    built = Built(norm_model(tmp_path, NORMS[norm]), uneven_frames(), "--precision", "int16")
    result = built.result()
    assert decibels(built.expected[:, :2], result[:, :2]) > 50
    assert decibels(built.expected[:, 2:4], result[:, 2:4]) > 38
    np.testing.assert_allclose(result[:, 4:6], built.expected[:, 4:6], atol=2e-3)


@pytest.mark.parametrize("norm", NORMS)
def test_a_norm_holds_before_a_dense_layer_at_the_default_precision(tmp_path, norm):
    body = NORMS[norm].replace("y = ", "z = ") + " y = MatMul(z, weights)"
    built = Built(norm_model(tmp_path, body, weights=np.random.default_rng(2).normal(size=(48, 48))), uneven_frames())
    result = built.result()
    assert min(decibels(built.expected[:, rows], result[:, rows]) for rows in (np.s_[:2], np.s_[2:])) > 30


@pytest.mark.parametrize("after", ["Identity(z)", "MatMul(z, weights)"])
@pytest.mark.parametrize("norm", ["as PyTorch spells it", "with epsilon outside"])
def test_epsilon_counts_for_rows_that_are_nearly_zero(tmp_path, norm, after):
    body = NORMS[norm].replace("y = ", "z = ") + f" y = {after}"
    sizes = np.geomspace(0.03, 1, 8)[:, None, None]
    frames = {"x": np.float32(np.random.default_rng(0).normal(size=(8, *SHAPE[1:])) * sizes)}
    built = Built(norm_model(tmp_path, body, epsilon=0.03, weights=np.eye(48)), frames, "--precision", "int8")
    assert built.decibels() > (50 if after == "Identity(z)" else 30)


def test_a_long_row_may_hold_one_loud_element(tmp_path):
    frames = np.random.default_rng(0).normal(size=(4, 2, 128, 128))
    frames[:, 0] *= 0.08
    frames[:, 0, 5, 7] = 8
    ports = "(float[1, 2, 128, 128] x) => (float[1, 2, 128, 128] y)"
    built = Built(
        norm_model(tmp_path, "y = InstanceNormalization(x, pair, pair)", ports, pair=[1.0, 1.0]),
        {"x": np.float32(frames)},
    )
    assert built.decibels() > 38
