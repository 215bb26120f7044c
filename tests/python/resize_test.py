"""ONNX's Resize against ONNX Runtime: ties, and scales that leave a size as it is."""

import itertools

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from support import build, report_of, tool
from tool_outputs import outputs_of

SCALES = [(1.05, 1.03), (1.05, 2), (0.5, 0.6), (1.5, 1.02), (3, 8)]
SIZES = [(23, 11), (1, 26), (105, 129)]
COORDINATES = ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric"]
FILTERS = [
    *({"nearest_mode": mode} for mode in ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")),
    {"mode": "linear"},
    {"mode": "cubic"},
    {"mode": "linear", "antialias": 1},
]


def assert_as_onnx_runtime(uses, opset, folder):
    """Each use is the constant operands, with None for one left out, and the attributes."""
    nodes, constants = [], []
    for index, (operands, attributes) in enumerate(uses):
        names = ["" if value is None else f"c{index}_{place}" for place, value in enumerate(operands)]
        constants += [numpy_helper.from_array(value, name) for value, name in zip(operands, names, strict=True) if name]
        nodes.append(helper.make_node("Resize", ["x", *names], [f"y{index}"], **attributes))
    x = np.random.default_rng(0).random((1, 1, 14, 26), np.float32)
    ports = [helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, None) for node in nodes]
    graph = helper.make_graph(nodes, "g", [helper.make_tensor_value_info("x", TensorProto.FLOAT, x.shape)], ports)
    graph.initializer.extend(constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=9), folder / "m.onnx")
    np.save(folder / "x.npy", x)
    expected = onnxruntime.InferenceSession(folder / "m.onnx").run(None, {"x": x})
    ours = outputs_of(build(folder / "m.onnx", folder / "design"), "--input", folder / "x.npy", "--float")
    wrong = [
        use
        for use, mine, theirs in zip(uses, ours.values(), expected, strict=True)
        if mine.shape != theirs.shape or not np.allclose(mine, theirs, atol=1e-4)
    ]
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.parametrize("coordinates", COORDINATES)
def test_every_filter(coordinates, tmp_path):
    filters = [{**how, "coordinate_transformation_mode": coordinates} for how in FILTERS]
    targets = [[None, np.float32([1, 1, *scales])] for scales in SCALES]
    targets += [[None, None, np.int64([1, 1, *sizes])] for sizes in SIZES]
    assert_as_onnx_runtime(list(itertools.product(targets, filters)), 19, tmp_path)


def test_crops(tmp_path):
    crop = {"coordinate_transformation_mode": "tf_crop_and_resize", "extrapolation_value": 2.0}
    filters = [{**crop, "mode": mode} for mode in ("nearest", "linear")]
    roi = np.float32([0, 0, 0.21, -0.13, 1, 1, 0.83, 0.94])
    targets = [[roi, None, np.int64([1, 1, *sizes])] for sizes in ((5, 30), (17, 1))]
    assert_as_onnx_runtime(list(itertools.product(targets, filters)), 19, tmp_path)


def test_opset_10(tmp_path):
    uses = [([np.float32([1, 1, *scales])], {"mode": mode}) for scales in SCALES for mode in ("nearest", "linear")]
    assert_as_onnx_runtime(uses, 10, tmp_path)


@pytest.mark.parametrize(("size", "rounded"), [(80, False), (75, False), (80, True)])
def test_a_large_bilinear_one_writes_each_result_once_and_keeps_16_bits(size, rounded, tmp_path):
    constants = {"scale": np.float32(1 / 32), "zero": np.int8(-20), "sizes": np.int64([1, 5, size, size])}
    nodes = [helper.make_node("Resize", ["r" if rounded else "x", "", "", "sizes"], ["y"], mode="linear")]
    if rounded:
        nodes.insert(0, helper.make_node("QuantizeLinear", ["x", "scale", "zero"], ["q"]))
        nodes.insert(1, helper.make_node("DequantizeLinear", ["q", "scale", "zero"], ["r"]))
    x = np.random.default_rng(0).normal(size=(8, 5, 10, 18)).astype(np.float32)
    shapes = {"x": x[:1].shape, "y": None}
    ports = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name, shape in shapes.items()]
    graph = helper.make_graph(nodes, "g", *ports)
    graph.initializer.extend(numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items())
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9), tmp_path / "m.onnx")
    np.save(tmp_path / "all.npy", x)
    np.save(tmp_path / "x.npy", x[:1])
    calibration = [] if rounded else ["--calibrate", tmp_path / "all.npy"]
    design = build(tmp_path / "m.onnx", tmp_path / "design", *calibration)
    report = report_of(design)
    assert report["calibration"]["own_scales"] == rounded and report["macs"] == 0
    results = [np.prod(layer["shape"]) for layer in report["layers"]]
    assert sum(results) < 2 * 5 * size * size

    (expected,) = onnxruntime.InferenceSession(tmp_path / "m.onnx").run(None, {"x": x[:1]})
    error = outputs_of(design, "--input", tmp_path / "x.npy")["y"] - expected
    assert np.abs(error).max() < 1e-3 * np.abs(expected).max()
    assert "Bit-exact" in tool("sim", design, "--input", tmp_path / "x.npy")
