"""ONNX's Resize against ONNX Runtime: ties, and scales that leave a size as it is."""

import itertools

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from support import build
from tool_outputs import outputs_of

SCALES = [(1.05, 1.03), (1.05, 2), (0.5, 0.6), (1.5, 1.02)]
SIZES = [(23, 11), (1, 26)]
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
