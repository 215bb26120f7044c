"""Small ONNX files for what the built-in examples lack."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def write_model(path, nodes, inputs, outputs, constants):
    graph = helper.make_graph(
        nodes,
        path.stem,
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
        [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs.items()],
        [numpy_helper.from_array(np.float32(array), name) for name, array in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), path)
    return path


def relu(path, shape):
    return write_model(path, [helper.make_node("Relu", ["x"], ["y"])], {"x": shape}, {"y": TensorProto.FLOAT}, {})


def two_ways(path):
    """Two inputs; an output whose halves differ greatly in scale, and one of indices."""
    random = np.random.default_rng(1)
    nodes = [
        helper.make_node("MatMul", ["left", "large"], ["a"]),
        helper.make_node("MatMul", ["right", "small"], ["b"]),
        helper.make_node("Concat", ["a", "b"], ["both/0"], axis=1),
        helper.make_node("ArgMax", ["a"], ["best"], axis=1, keepdims=0),
    ]
    constants = {"large": random.normal(0, 100, (5, 7)), "small": random.normal(0, 0.01, (6, 3))}
    outputs = {"both/0": TensorProto.FLOAT, "best": TensorProto.INT64}
    return write_model(path, nodes, {"left": (2, 5), "right": (2, 6)}, outputs, constants)
