"""Constants that stand for "absent" before a Softmax, and logarithms after one, against ONNX Runtime."""

import numpy as np
import pytest
from support import attempt, tool
from text_models import decibels, runtime_result, text_model, tools_result

SHOWN = np.tril(np.ones((12, 12), bool))
LOWEST = float(np.finfo(np.float32).min)
PORTS = "(float[1, 2, 12, 12] x) => (float[1, 2, 12, 12] y)"
FRAMES = np.random.default_rng(0).normal(size=(8, 2, 12, 12)).astype(np.float32)

SPELLINGS = {
    "added": "m = Add(s, mask)",
    "added first": "m = Add(mask, s)",
    "subtracted": "n = Neg(mask) m = Sub(s, n)",
    "chosen": "m = Where(shown, s, absent)",
    "chosen, then scaled": "w = Where(shown, s, absent) m = Div(w, two)",
    "multiplied": "f = Cast<to = 1>(shown) p = Mul(s, f) m = Add(p, mask)",
    "before a bias": "a = Add(s, mask) m = Add(a, bias)",
    "with a bias": "b = Add(mask, bias) m = Add(s, b)",
    "before views": "a = Add(s, mask) t = Transpose<perm = [1, 0, 3, 2]>(a) m = Reshape(t, shape)",
    "twice, with a limit": "a = Add(s, mask) b = Add(a, mask) m = Max(b, lowest)",
    "on one row of keys": "m = Add(s, keys)",
}


def attention(folder, spelling, absent, shown=SHOWN):
    text = f"{PORTS} {{ s = MatMul(x, weights) {spelling} y = Softmax(m) }}"
    random = np.random.default_rng(1)
    mask = np.where(shown, 0, absent)
    return text_model(folder, text, weights=random.normal(0, 0.5, (12, 12)), bias=random.normal(size=(2, 1, 12)),
                      mask=mask, keys=mask[7], shown=shown, absent=absent, two=2.0, lowest=LOWEST, shape=[1, 2, 12, 12])


def assert_accurate(model, least=32):
    assert decibels(runtime_result(model, FRAMES[4:]), tools_result(model, FRAMES[:4], FRAMES[4:])) > least


@pytest.mark.parametrize("absent", [-100.0, -1e4, -65504.0, LOWEST, -np.inf])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_mask_keeps_the_scores(tmp_path, spelling, absent):
    assert_accurate(attention(tmp_path, SPELLINGS[spelling], absent))


@pytest.mark.parametrize("absent", [-1e4, LOWEST])
@pytest.mark.parametrize("spelling", ["added", "chosen"])
def test_a_row_that_is_wholly_hidden_is_the_models(tmp_path, spelling, absent):
    assert_accurate(attention(tmp_path, SPELLINGS[spelling], absent, np.tril(SHOWN, -3)))


@pytest.mark.parametrize("absent", [-1e4, LOWEST])
@pytest.mark.parametrize("term", ["h = Sub(one, k) t = Mul(h, absent)", "h = Mul(k, absent) t = Sub(absent, h)"])
def test_a_computed_mask_is_not_taken_apart(tmp_path, term, absent):
    text = f"{PORTS} {{ b = Greater(x, low) k = Cast<to = 1>(b) {term} m = Add(x, t) y = Softmax(m) }}"
    model = text_model(tmp_path, text, low=-0.5, one=1.0, absent=absent)
    tools_result(model, FRAMES[:4], FRAMES[4:])
    tool("run", tmp_path / "design", "--input", tmp_path / "frames.npy", "--float")
    np.testing.assert_allclose(np.load(tmp_path / "design/out/y.npy"), runtime_result(model, FRAMES[4:]), atol=1e-6)


def test_hidden_logarithms_are_refused(tmp_path):
    model = text_model(tmp_path, f"{PORTS} {{ m = Add(x, mask) y = LogSoftmax(m) }}", mask=np.where(SHOWN, 0, -1e9))
    result = attempt("analyze", model, "--board", "ultra96")
    assert result.returncode == 2 and "hidden shares" in result.stderr


@pytest.mark.parametrize("between", ["q = Identity(p)", "q = Add(p, tiny)", "q = Clip(p, tiny)",
                                     "q = Transpose<perm = [0, 1, 3, 2]>(p)"])
def test_the_logarithm_of_a_small_share_is_kept(tmp_path, between):
    text = f"{PORTS} {{ s = Mul(x, four) p = Softmax(s) {between} y = Log(q) }}"
    assert_accurate(text_model(tmp_path, text, four=4.0, tiny=1e-7), 35)
