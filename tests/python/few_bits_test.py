"""Weights of few levels are packed however the model spells them, and thresholds fall where float32 puts them."""

import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper
from onnx_models import built, normal, parsed, runtime_result, sqnr_db, tool_result
from support import report_of, tool

SIZE = 256
SIGNATURE = f"g (float[1,{SIZE}] x) => (float[1,{SIZE}] y)"
ARRAY = ("--array", "2x8x16")
X = normal(16, SIZE)
STEPS = np.float32(np.random.default_rng(1).uniform(0.01, 0.03, (SIZE, 1)))


def drawn(levels):
    return np.random.default_rng(2).choice(np.array(levels), (SIZE, SIZE))


def dense(weights_from="", opsets='"": 21', **constants):
    return parsed(f"{SIGNATURE} {{ {weights_from}\n y = Gemm<transB=1>(x, w) }}", opsets, **constants)


def qonnx(domain, node, bits, low, high):
    """The model, and its weights."""
    raw = normal(SIZE, SIZE, seed=3) * STEPS * max(high, 1) / 2
    model = dense(f"w = {domain}.{node}", f'"": 13, "{domain}": 1', r=raw, s=STEPS, z=np.float32(0), b=np.float32(bits))
    return model, STEPS * (np.clip(np.round(raw / STEPS), low, high) if bits > 1 else np.where(raw < 0, -1, 1))


def clipped_codes():
    raw = normal(SIZE, SIZE, seed=3) * STEPS
    nodes = "q = QuantizeLinear<axis=0>(r, s, z) c = Clip(q, low, high) w = DequantizeLinear<axis=0>(c, s, z)"
    model = dense(nodes, r=raw, s=STEPS[:, 0], z=np.zeros(SIZE, np.int8), low=np.int8(-2), high=np.int8(1))
    return model, STEPS * np.clip(np.round(raw / STEPS), -2, 1)


def nibbles(kind, codes, zero_points):
    model = dense("w = DequantizeLinear<axis=0>(q, s, z)", s=STEPS[:, 0])
    for name, values in (("q", codes), ("z", zero_points)):
        model.graph.initializer.append(helper.make_tensor(name, kind, values.shape, values.ravel().tolist()))
    return model, STEPS * (codes - zero_points[:, None])


def floats(levels):
    weights = np.float32(drawn(levels) * STEPS)
    return dense(w=weights), weights


SPELLINGS = {
    "Quant": (4, lambda: qonnx("qonnx.custom_op.general", "Quant<signed=1, narrow=0>(r, s, z, b)", 4, -8, 7)),
    "narrow Quant": (2, lambda: qonnx("onnx.brevitas", "Quant<signed=1, narrow=1>(r, s, z, b)", 2, -1, 1)),
    "BipolarQuant": (1, lambda: qonnx("finn.custom_op.general", "BipolarQuant(r, s)", 1, -1, 1)),
    "clipped codes": (2, clipped_codes),
    "int4": (4, lambda: nibbles(TensorProto.INT4, drawn(range(-8, 8)), np.zeros(SIZE, int))),
    "uint4 with zero points": (4, lambda: nibbles(TensorProto.UINT4, drawn(range(16)), np.arange(SIZE) % 5 + 6)),
    "binary floats": (1, lambda: floats([-1, 1])),
    "ternary floats": (2, lambda: floats([-1, 0, 1])),
    "powers of two": (4, lambda: floats([sign << shift for sign in (-1, 1) for shift in range(7)])),
}


def build_calibrated(model, folder, *options):
    np.save(folder / "frames.npy", X)
    onnx.save(model, folder / "model.onnx")
    flags = ["--board", "ultra96", "--calibrate", folder / "frames.npy", *ARRAY, *options]
    tool("build", folder / "model.onnx", "-o", folder / "design", *flags)
    return report_of(folder / "design")


def simulated_cycles(folder):
    assert tool("sim", folder / "design").startswith("Bit-exact")
    return json.loads((folder / "design/out/sim.json").read_text())["cycles"][0]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_few_levels_are_packed_unasked_and_without_loss(spelling, tmp_path):
    bits, write = SPELLINGS[spelling]
    model, weights = write()
    report = build_calibrated(model, tmp_path, "--precision", "w8a16")
    assert report["dram"]["weights_bytes"] == SIZE * SIZE * bits // 8
    (layer,) = (layer for layer in report["layers"] if layer["zero_share"] is not None)
    assert layer["weight_bits"] == bits and layer["zero_share"] == pytest.approx(np.mean(weights == 0), abs=1e-3)
    assert sqnr_db(X @ weights.T, tool_result(tmp_path, "run", x=X)) > 70  # Rounded to bytes, weights give about 45.


@pytest.mark.parametrize("spelling", ["int4", "uint4 with zero points", "ternary floats", "binary floats"])
def test_packing_keeps_the_result_and_saves_the_bus(spelling, tmp_path):
    model, _ = SPELLINGS[spelling][1]()
    results, cycles = [], []
    for options in ([], ["--disable", "pack-weights"]):
        build_calibrated(model, tmp_path, *options)
        results.append(tool_result(tmp_path, "run", x=X))
        cycles.append(simulated_cycles(tmp_path))
    np.testing.assert_array_equal(*results)
    assert cycles[1] > 1.5 * cycles[0]


def test_seventeen_levels_stay_bytes(tmp_path):
    assert build_calibrated(floats(range(-8, 9))[0], tmp_path)["dram"]["weights_bytes"] == SIZE * SIZE


@pytest.mark.parametrize(
    "step, low, high", [("BipolarQuant(n, one)", 0, 0), ("Quant<signed=1, narrow=0>(n, one, z, two)", -2, 1)]
)
def test_a_batch_norm_before_a_step_flips_nothing_that_float32_is_sure_of(step, low, high, tmp_path):
    """The norms' factors span five decades, of either sign."""
    random, domain = np.random.default_rng(4), "qonnx.custom_op.general"
    weights, x = np.float32(drawn([-1, 1])), np.float32(random.choice([-1, 1], (400, SIZE)))
    gain = np.float32(random.choice([-1, 1], SIZE) * 10 ** random.uniform(-3, 2, SIZE))
    mean, offset = normal(SIZE, seed=5) * 10, normal(SIZE, seed=6) * np.abs(gain)
    body = f"""a = {domain}.BipolarQuant(x, one) k = {domain}.BipolarQuant(w, one) s = Gemm<transB=1>(a, k)
        n = BatchNormalization<epsilon=0.0>(s, gain, offset, mean, variance) y = {domain}.{step}"""
    numbers = {
        "one": np.float32(1),
        "two": np.float32(2),
        "z": np.float32(0),
        "variance": np.full(SIZE, 16, np.float32),
    }
    model = parsed(
        f"{SIGNATURE} {{ {body} }}", f'"": 13, "{domain}": 1', w=weights, gain=gain, mean=mean, offset=offset, **numbers
    )
    assert not built(model, tmp_path)

    normed = (np.float64(x) @ weights.T - mean) / 4 * gain + offset
    lower, upper = (normed + side * 1e-6 * (np.abs(normed) + np.abs(mean * gain)) for side in (-1, 1))
    stepped = [np.clip(np.round(n), low, high) if high else np.where(n < 0, -1, 1) for n in (lower, upper)]
    sure = stepped[0] == stepped[1]
    assert sure.mean() > 0.999
    np.testing.assert_array_equal(tool_result(tmp_path, "run", x=x)[sure], stepped[0][sure])


def float_network():
    """Its inputs are smooth, as pictures are, which gives the rounding something to make up errors with."""
    nodes = "".join(f"[conv{i}] c{i} = Conv<pads=[1,1,1,1]>(r{i}, w{i}) r{i + 1} = Relu(c{i})\n" for i in range(4))
    weights = {f"w{i}": normal(32, 32, 3, 3, seed=i) / 12 for i in range(4)}
    frames = np.cumsum(np.cumsum(normal(40, 32, 8, 8, seed=9), 2), 3) / 4
    return parsed(f"g (float[N,32,8,8] r0) => (float[N,32,8,8] r4) {{ {nodes} }}", **weights), frames


def weight_bits(folder):
    return [layer["weight_bits"] for layer in report_of(folder / "design")["layers"] if layer["weight_bits"]]


def test_w4a8_spares_the_ends_and_beats_rounding_to_nearest(tmp_path):
    model, frames = float_network()
    np.save(tmp_path / "frames.npy", frames[:32])
    built(model, tmp_path, "--calibrate", tmp_path / "frames.npy", "--precision", "w4a8", *ARRAY)
    assert weight_bits(tmp_path) == [8, 4, 4, 8]
    expected, ours = runtime_result(model, r0=frames[32:]), tool_result(tmp_path, "run", r0=frames[32:])
    np.testing.assert_allclose(tool_result(tmp_path, "run", "--float", r0=frames[32:]), expected, atol=1e-3)
    simulated_cycles(tmp_path)

    for tensor in model.graph.initializer[1:3]:
        weights = onnx.numpy_helper.to_array(tensor)
        steps = np.abs(weights).max((1, 2, 3), keepdims=True) / 7
        tensor.CopyFrom(onnx.numpy_helper.from_array(np.round(weights / steps) * steps, tensor.name))
    assert sqnr_db(expected, ours) > sqnr_db(expected, runtime_result(model, r0=frames[32:])) + 4


@pytest.mark.parametrize(
    "precision, node, bits",
    [("int8", "conv0: {precision: w4a8}", [4, 8, 8, 8]), ("w4a8", "conv1: {precision: int8}", [8, 8, 4, 8])],
)
def test_a_config_file_names_single_nodes(precision, node, bits, tmp_path):
    model, frames = float_network()
    np.save(tmp_path / "frames.npy", frames)
    (tmp_path / "config.yaml").write_text(f"precision: {precision}\nnodes:\n  {node}\n")
    built(model, tmp_path, "--calibrate", tmp_path / "frames.npy", "--config", tmp_path / "config.yaml", *ARRAY)
    assert weight_bits(tmp_path) == bits


def test_w4a8_warns_where_the_hardware_cannot_unpack(tmp_path):
    model, frames = float_network()
    np.save(tmp_path / "frames.npy", frames)
    (warning,) = built(model, tmp_path, "--calibrate", tmp_path / "frames.npy", "--precision", "w4a8")
    assert "stores 4-bit weights as bytes" in warning


def test_another_clock_keeps_the_weights_packed(tmp_path):
    model, _ = SPELLINGS["uint4 with zero points"][1]()
    before = build_calibrated(model, tmp_path)
    tool("build", tmp_path / "design", "--clock", "200")
    after = report_of(tmp_path / "design")
    assert after["board"]["clock_mhz"] == 200
    assert after["dram"]["weights_bytes"] == before["dram"]["weights_bytes"] == SIZE * SIZE // 2
    simulated_cycles(tmp_path)
