"""What the verdict and the reports say of where the cycles go."""

import json

import numpy as np
import pytest
from networks import write_model
from onnx import TensorProto, helper
from pages import column, load, part, text
from support import build, noise, report_of, tool


@pytest.fixture
def convolution(tmp_path):
    nodes = [
        helper.make_node("Conv", ["x", "w"], ["c"], pads=[1, 1, 1, 1]),
        helper.make_node("MaxPool", ["c"], ["y"], kernel_shape=[3, 3], pads=[1, 1, 1, 1]),
    ]
    inputs, weights = {"x": (1, 64, 24, 24)}, {"w": noise(128, 64, 3, 3)}
    return write_model(tmp_path / "m.onnx", nodes, inputs, {"y": TensorProto.FLOAT}, weights)


def analyzed(model, *options, board="ultra96"):
    return json.loads(tool("analyze", model, "--board", board, "--json", *options))


def test_kinds_share_out_the_frame_and_floors_follow_from_the_model(convolution):
    report = analyzed(convolution, "--array", "2x16x16", "--precision", "int8")
    kinds, floors = report["speed"]["kinds"], report["speed"]["floors"]
    macs = 24 * 24 * 128 * 64 * 9
    assert [(total["kind"], total["macs"]) for total in kinds] == [("conv", macs), ("pool", 0)]
    assert sum(total["estimated_cycles"] for total in kinds) == report["estimated_cycles"]
    assert sum(total["layers"] for total in kinds) == len(report["layers"])
    assert floors["array"] == macs / (2 * 16 * 16)
    crossing = 128 * 64 * 9 + (64 + 2 * 128) * 24 * 24  # An output has 16 bits.
    assert floors["bus"] == pytest.approx(crossing / report["board"]["dram_bytes_per_cycle"], rel=0.03)


def test_a_dense_layer_is_bound_by_a_narrow_bus(tmp_path):
    nodes, weights = [helper.make_node("MatMul", ["x", "w"], ["y"])], np.random.default_rng(0).normal(size=(1024, 1024))
    model = write_model(tmp_path / "m.onnx", nodes, {"x": (1, 1024)}, {"y": TensorProto.FLOAT}, {"w": weights})
    report = analyzed(model, "--axi-width", "32")
    assert 1024 * 1024 / 4 <= report["speed"]["floors"]["bus"] <= report["estimated_cycles"]
    assert report["speed"]["options"][0]["option"] == "axi-width"


def test_each_option_gives_the_cycles_that_it_promises(convolution):
    report = analyzed(convolution, "--array", "2x8x8")
    without_array, doubled = report["speed"]["options"]
    assert (without_array["option"], without_array["left_out"]) == ("array", True)
    assert without_array["estimated_cycles"] == pytest.approx(analyzed(convolution)["estimated_cycles"], abs=2)
    assert without_array["speedup"] == pytest.approx(report["estimated_cycles"] / without_array["estimated_cycles"])
    assert doubled["option"] == "double-clock"
    assert "Leaving out --array would be" in tool("analyze", convolution, "--board", "ultra96", "--array", "2x8x8")


def test_another_board_is_compared_in_time(convolution):
    slow, fast = analyzed(convolution, board="pynq-z2"), analyzed(convolution)
    (option,) = slow["speed"]["options"]
    assert (option["option"], option["value"]) == ("board", "ultra96")
    gain = fast["estimated_frames_per_second"] / slow["estimated_frames_per_second"]
    assert option["speedup"] == pytest.approx(gain, rel=1e-3)


def test_the_page_shows_them(convolution, tmp_path):
    design = build(convolution, tmp_path / "design")
    speed, page = report_of(design)["speed"], load(design / "report.html")
    assert column(page, "kinds", "Cycles, est.") == [f"{total['estimated_cycles']:,}" for total in speed["kinds"]]
    assert f"{speed['floors']['array']:,} cycles for the MACs" in text(part(page, "floors"))
    assert column(page, "gains", "Options that gain most") == ["without --array", "--double-clock"]
