"""Attention as exporters spell it and as opset 23 has it, with masks that are inputs, against ONNX Runtime."""

import warnings

import numpy as np
import pytest
from encoders import Built
from nngen_pynq.ports import Input
from support import manifest_of, report_of
from text_models import decibels, text_model

TOKENS, WIDTH = 20, 32
LOWEST = float(np.finfo(np.float32).min)
RANDOM = np.random.default_rng(0)
X = np.float32(RANDOM.normal(size=(12, TOKENS, WIDTH)))
KEYS = np.arange(TOKENS) < RANDOM.integers(3, TOKENS + 1, (12, 1))
PAIRS = KEYS[:, None, :, None] & KEYS[:, None, None, :]  # A padded query sees nothing at all.

HEADS = " ".join(
    f"{n}p = MatMul(x, w{n}) {n}r = Reshape({n}p, split) {n} = Transpose<perm = [0, 2, 1, 3]>({n}r)" for n in "qkv"
)
SCORES = "t = Transpose<perm = [0, 1, 3, 2]>(k) u = MatMul(q, t) s = Mul(u, scale)"
JOINED = "b = Transpose<perm = [0, 2, 1, 3]>(a) y = Reshape(b, joined)"
KEY_AXES = "e = Unsqueeze(mask, middle)"


def attention_model(folder, body, frames, **more):
    random = np.random.default_rng(1)
    types = {"float32": "float", "int64": "int64", "bool": "bool"}
    inputs = ", ".join(f"{types[values.dtype.name]}{[1, *values.shape[1:]]} {name}" for name, values in frames.items())
    weights = {f"w{name}": random.normal(0, 0.2, (WIDTH, WIDTH)) for name in "qkv"}
    return text_model(
        folder,
        f"({inputs}) => (float[1, {TOKENS}, {WIDTH}] y) {{ {body} }}",
        opset=23,
        **weights,
        scale=0.25,
        split=[1, TOKENS, 2, 16],
        joined=[1, TOKENS, WIDTH],
        middle=[1, 2],
        one=1.0,
        zero=0.0,
        **more,
    )


def spelt_out(folder, masking, mask, *options, **more):
    frames = {"x": X} if mask is None else {"x": X, "mask": mask}
    body = f"{HEADS} {SCORES} {masking} p = Softmax(m) n = IsNaN(p) o = Where(n, zero, p) a = MatMul(o, v) {JOINED}"
    return Built(attention_model(folder, body, frames, **more), frames, *options)


MASKS = {
    "ones, times a constant": (
        f"{KEY_AXES} f = Cast<to = 1>(e) h = Sub(one, f) d = Mul(h, absent) m = Add(s, d)",
        np.int64(KEYS),
    ),
    "ones as floats": (f"{KEY_AXES} h = Sub(one, e) d = Mul(h, absent) m = Add(s, d)", np.float32(KEYS)),
    "a choice of constants": (f"{KEY_AXES} d = Where(e, zero, absent) m = Add(s, d)", KEYS),
    "a choice of scores": (f"{KEY_AXES} m = Where(e, s, absent)", KEYS),
    "a choice for each query": ("d = Where(mask, zero, absent) m = Add(s, d)", PAIRS),
    "scores for each query": ("m = Where(mask, s, absent)", PAIRS),
    "beside a causal one": (f"{KEY_AXES} c = Add(s, causal) d = Where(e, zero, absent) m = Add(c, d)", KEYS),
    "beside a bias": (f"{KEY_AXES} c = Add(s, bias) d = Where(e, zero, absent) m = Add(c, d)", KEYS),
}


@pytest.mark.parametrize("precision", ["int8", "int16"])
@pytest.mark.parametrize("absent", [-1e4, LOWEST, -np.inf])
@pytest.mark.parametrize("spelling", MASKS)
def test_a_mask_may_be_computed_from_an_input(tmp_path, spelling, absent, precision):
    if np.isinf(absent) and spelling.startswith("ones"):
        absent = -1e9  # Zero times infinity is no mask.
    causal = np.triu(np.full((TOKENS, TOKENS), absent), 1)
    built = spelt_out(
        tmp_path,
        *MASKS[spelling],
        "--precision",
        precision,
        absent=absent,
        causal=causal,
        bias=np.float64(X[0, :, :TOKENS]),
    )
    assert built.decibels("run", "--float") > 100
    assert built.decibels() > 30


@pytest.mark.parametrize("absent", [-1e4, LOWEST, -np.inf])
@pytest.mark.parametrize("shown", [KEYS[:, None, None], PAIRS], ids=["keys", "pairs"])
def test_an_input_may_be_the_mask_itself(tmp_path, shown, absent):
    levels = np.random.default_rng(2).normal(size=shown.shape)
    built = spelt_out(tmp_path, "m = Add(s, mask)", np.float32(np.where(shown, levels, absent)))
    assert built.decibels() > 30
    assert manifest_of(built.design)["inputs"][1]["mask"]


def test_the_driver_takes_minus_infinity_in_a_mask_alone(tmp_path):
    mask = np.float32(np.where(KEYS, 0, -np.inf))[:, None, None]
    scores, hiding = map(Input, manifest_of(spelt_out(tmp_path, "m = Add(s, mask)", mask).design)["inputs"])
    with warnings.catch_warnings(action="error"):
        np.testing.assert_array_equal(hiding.codes_in(hiding.pack(mask[:1])), np.where(mask[:1] < 0, -32768, 0))
    with pytest.raises(ValueError, match="infinity"):
        scores.pack(X[:1] - np.inf)


def test_a_mask_works_though_calibration_saw_nothing_hidden(tmp_path):
    mask = np.float32(np.where(KEYS, 0, LOWEST))[:, None, None]
    mask[:6] = 0
    assert spelt_out(tmp_path, "m = Add(s, mask)", mask).decibels() > 30


def test_no_score_is_stored_and_the_hardware_agrees(tmp_path):
    built = spelt_out(
        tmp_path, *MASKS["a choice of constants"], "--precision", "int8", "--fast-enough", "0", absent=LOWEST
    )
    squares = [layer["output_bits"] for layer in built.layers if layer["shape"][-2:] == [TOKENS, TOKENS]]
    assert squares == [8]
    assert all(25 < layer["sqnr_db"] < 100 for layer in built.layers if layer["kind"] == "matmul")
    assert "row_operations: true" in (built.design / "hardware.yaml").read_text()
    np.testing.assert_array_equal(built.result("sim"), built.result())


def test_hardware_without_the_row_operations_gives_the_same_more_slowly(tmp_path):
    options = ("m = Identity(s)", None, "--precision", "int8")
    quick = spelt_out(tmp_path, *options, "--fast-enough", "0")
    result, cycles = quick.result(), report_of(quick.design)["estimated_cycles"]
    (tmp_path / "old.yaml").write_text(
        (quick.design / "hardware.yaml").read_text().replace("  row_operations: true\n", "")
    )
    slow = spelt_out(tmp_path, *options, "--hardware", tmp_path / "old.yaml")
    np.testing.assert_array_equal(slow.result("sim"), result)
    assert report_of(slow.design)["estimated_cycles"] > cycles


PROJECTED = "q = MatMul(x, wq) k = MatMul(x, wk) v = MatMul(x, wv)"
NARROW = "q = MatMul(x, wq) k = MatMul(x, narrow) v = Neg(k)"
FUSED = {
    "plain": (f"{HEADS} a = Attention(q, k, v) {JOINED}", None),
    "three axes": (f"{PROJECTED} y = Attention<q_num_heads = 4, kv_num_heads = 4, scale = 0.2>(q, k, v)", None),
    "shared keys": (f"{NARROW} y = Attention<q_num_heads = 4, kv_num_heads = 2>(q, k, v)", None),
    "causal": (f"{HEADS} a = Attention<is_causal = 1>(q, k, v) {JOINED}", None),
    "capped": (f"{HEADS} a = Attention<softcap = 1.5>(q, k, v) {JOINED}", None),
    "a boolean mask": (f"{HEADS} a = Attention(q, k, v, mask) {JOINED}", PAIRS | np.eye(TOKENS, dtype=bool)),
    "a float mask, causal": (
        f"{HEADS} a = Attention<is_causal = 1>(q, k, v, mask) {JOINED}",
        np.float32(np.where(PAIRS | np.eye(TOKENS, dtype=bool), 0.5, -np.inf)),
    ),
    "a past": (f'{HEADS} a, pk, pv = Attention<is_causal = 1>(q, k, v, "", past, past) {JOINED}', None),
}


@pytest.mark.parametrize("form", FUSED)
def test_the_attention_operator(tmp_path, form):
    body, mask = FUSED[form]
    frames = {"x": X} if mask is None else {"x": X, "mask": mask}
    random = np.random.default_rng(2)
    model = attention_model(
        tmp_path, body, frames, narrow=random.normal(0, 0.2, (WIDTH, 16)), past=random.normal(size=(1, 2, 5, 16))
    )
    built = Built(model, frames)
    assert built.decibels("run", "--float") > 100
    assert built.decibels() > 29


@pytest.mark.parametrize("positions", [True, False])
@pytest.mark.parametrize("interleaved", [0, 1])
@pytest.mark.parametrize("rotated", [16, 6])
def test_the_rotary_operator(tmp_path, rotated, interleaved, positions):
    angles = np.arange(30)[:, None] * 0.5 ** np.arange(rotated // 2)
    angles = angles if positions else angles[None, :TOKENS]
    attributes = f"num_heads = 2, interleaved = {interleaved}, rotary_embedding_dim = {rotated}"
    body = f"y = RotaryEmbedding<{attributes}>(x, cosines, sines{', places' if positions else ''})"
    model = attention_model(
        tmp_path, body, {"x": X}, cosines=np.cos(angles), sines=np.sin(angles), places=np.arange(3, 23)[None]
    )
    built = Built(model, {"x": X})
    assert built.decibels("run", "--float") > 100
    assert built.decibels() > 35


def test_shares_as_the_second_operand_of_interleaved_heads(tmp_path):
    """As YOLO11 has it: one convolution, whose channels are each head's queries, keys and values."""
    body = """c = Transpose<perm = [0, 2, 1]>(x) d = Conv(c, filters) r = Reshape(d, heads)
              q, k, v = Split<axis = 2>(r, parts) t = Transpose<perm = [0, 1, 3, 2]>(q) u = MatMul(t, k)
              s = Mul(u, scale) p = Softmax(s) o = Transpose<perm = [0, 1, 3, 2]>(p) a = MatMul(v, o)
              b = Transpose<perm = [0, 3, 1, 2]>(a) y = Reshape(b, joined)"""
    sizes = np.tile(np.repeat([0.1, 0.3, 10], [8, 8, 16]), 2)[:, None, None]
    filters = np.random.default_rng(2).normal(size=(64, WIDTH, 1)) * sizes
    model = attention_model(tmp_path, body, {"x": X}, filters=filters, heads=[1, 2, 32, TOKENS], parts=[8, 8, 16])
    built = Built(model, {"x": X}, "--precision", "int8")
    assert built.decibels() > 30
    assert [layer["output_bits"] for layer in built.layers if layer["shape"][-2:] == [TOKENS, TOKENS]] == [8]


def test_padded_tokens_do_not_move_the_biases_of_real_ones(tmp_path):
    """Padding alone meets a spike that no table can follow, which is harmless unless the mean is restored."""
    body = f"""{HEADS} {SCORES} {KEY_AXES} m = Where(e, s, absent) p = Softmax(m) a = MatMul(p, v)
               b = Transpose<perm = [0, 2, 1, 3]>(a) j = Reshape(b, joined) d = Sub(x, three) c = Mul(d, d)
               n = Mul(c, steep) spike = Exp(n) g = Add(x, spike) l = MatMul(g, wk) y = Add(l, j)"""
    frames = {"x": np.float32(np.where(KEYS[..., None], X / 2, 3)), "mask": KEYS}
    model = attention_model(tmp_path, body, frames, absent=LOWEST, three=3.0, steep=-1e8)
    built = Built(model, frames, "--precision", "int8")
    real = built.frames["mask"]
    assert decibels(built.expected[real], built.result()[real]) > 28
