"""Scripts in NNgen's manner, from real values to the IP."""

import subprocess
import sys
from pathlib import Path

import nngen
import nngen_cpp
import nngen_cpp.nngen as ng
import numpy as np
import onnx
import pytest
from onnx_models import normal, parsed, runtime_result, sqnr_db
from support import report_of

ROOT = Path(__file__).parents[2]
FACTOR = 32
PICTURE = np.round(normal(1, 8, 8, 3, seed=9) * FACTOR).astype(np.int64)
WEIGHTS = {"w": normal(6, 3, 3, 3) / 4, "b": normal(6) / 4, "v": normal(20, 96, seed=1) / 8, "c": normal(20)}
MODEL = parsed("""net (float[1,3,8,8] x) => (float[1,20] y) {
    sums = Conv <pads = [1, 1, 1, 1], kernel_shape = [3, 3], strides = [1, 1]> (x, w, b)
    active = Relu (sums)
    pooled = MaxPool <kernel_shape = [2, 2], strides = [2, 2], pads = [0, 0, 0, 0]> (active)
    flat = Flatten <axis = 1> (pooled)
    y = Gemm <transB = 1> (flat, v, c)
}""", '"": 13', **WEIGHTS)
EXPECTED = runtime_result(MODEL, x=np.float32(PICTURE.transpose(0, 3, 1, 2) / FACTOR))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(ng):
    def stored(dtype, values):
        tensor = ng.variable(dtype, values.shape)
        tensor.set_value(values)
        return tensor

    def constants(weights, bias):
        return {"bias": stored(ng.int32, bias), "scale": stored(ng.int8, np.ones(len(weights))), "dtype": ng.int8}

    w, b, v, c = WEIGHTS.values()
    x = ng.placeholder(ng.int8, PICTURE.shape, name="x")
    x = ng.conv2d(x, stored(ng.int8, w.transpose(0, 2, 3, 1)), (1, 1, 1, 1), act_func=ng.relu, **constants(w, b))
    x = ng.reshape(ng.transpose(ng.max_pool(x, (1, 2, 2, 1), (1, 2, 2, 1)), (0, 3, 1, 2)), (1, -1))
    return ng.matmul(x, stored(ng.int8, v), transposed_b=True, name="y", **constants(v, c))


def imported(ng):
    onnx.save(MODEL, "model.onnx")
    dtypes = {f"default_{kind}_dtype": ng.int8 for kind in ("placeholder", "variable", "operator", "scale")}
    outputs, placeholders, *_ = ng.from_onnx("model.onnx", **dtypes)
    assert tuple(placeholders["x"].shape) == PICTURE.shape
    return outputs["y"]


def quantized(ng, script=written):
    y = script(ng)
    ng.quantize([y], {"x": FACTOR}, {"x": 0}, {"x": FACTOR})
    return y


@pytest.mark.parametrize("script", [written, imported])
def test_a_quantized_network_is_as_near_to_onnx_runtime_as_in_nngen(script):
    def decibels(ng):
        y = quantized(ng, script)
        return sqnr_db(EXPECTED, ng.eval([y], x=PICTURE)[0] / y.scale_factor)

    np.random.seed(0)  # For NNgen's samples.
    assert decibels(ng) > decibels(nngen) > 10


def test_the_example_simulates_bit_exactly():
    done = subprocess.run([sys.executable, ROOT / "examples/from_nngen.py"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Bit-exact" in done.stdout
    folder = Path("residual_cnn_v1_0")
    assert (folder / "component.xml").exists()
    assert np.load("parameters.npy").tobytes().startswith((folder / "parameters.bin").read_bytes())


@pytest.mark.parametrize("config, board", [(None, "ultra96"), ({"board": "pynq-z2"}, "pynq-z2")])
def test_the_config_chooses_the_board(config, board):
    ng.to_ipxact([quantized(ng)], "net", config=config, silent=True)
    assert report_of(Path("net_v1_0"))["board"]["name"] == board


def test_to_verilog_gives_one_whole_text():
    text = ng.to_verilog([quantized(ng)], "net", "net.v", silent=True)
    assert text == Path("net.v").read_text()
    subprocess.run(["iverilog", "-g2005", "-s", "net", "-o", "net.out", "net.v"], check=True)


def test_tuning_is_ignored_with_one_notice():
    ng.tuning.notice_tuning.cache_clear()
    y = quantized(ng)
    with pytest.warns(nngen_cpp.Notice, match="tuning arguments") as notices:
        y.attribute(par_ich=4, par_och=2)
        ng.relu(y, par=2)
        ng.to_verilog([y], "net", config={"max_parallel_ops": 2}, silent=True)
    assert len(notices) == 1
    with pytest.raises(TypeError, match="par_ick"):
        y.attribute(par_ick=4)


def changed_after_packaging(y):
    ng.to_verilog([y], "net", silent=True)
    y.args[1].set_value(np.ones(y.args[1].shape))
    ng.export_ndarray([y])


def overflowing(y):
    x = ng.placeholder(ng.int8, (1, 2), name="x")
    ng.eval([ng.add(x, x)], x=np.array([[100, 1]]))


@pytest.mark.parametrize("action, way", [
    (lambda y: ng.to_veriloggen([y], "net"), "nngen-cpp sim"),
    (lambda y: ng.sim.start, "nngen-cpp sim"),
    (lambda y: ng.to_ipxact([y], "net", silent=True).get_params, "nngen-cpp sim"),
    (lambda y: ng.control_reg_start, "use the driver"),
    (lambda y: ng.extern([y], 1), "needs its func"),
    (lambda y: ng.to_verilog([y], "net", config={"reset_polarity": "high"}), "can only be 'low'"),
    (lambda y: ng.export_ndarray([y]), "to_ipxact or ng.to_verilog first"),
    (lambda y: ng.eval([y], x=PICTURE / 3), "takes integers"),
    (lambda y: ng.eval([y], x=PICTURE.transpose(0, 3, 1, 2)), "rows, columns, channels"),
    (lambda y: ng.eval([written(ng)], x=PICTURE), "call ng.quantize first"),
    (lambda y: y.attribute(cshamt_out=3), "ng.quantize has chosen the scales"),
    (changed_after_packaging, "call ng.quantize again"),
    (overflowing, "widen its dtype"),
])
def test_what_cannot_mean_the_same_names_the_way(action, way):
    with pytest.raises(nngen_cpp.InputError, match=way):
        action(quantized(ng))
