"""Small models with a detector's ports and metadata."""

import math

import nngen_cpp
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def ultralytics_metadata(task, names, **others):
    """As Python's literals. `names` may be their number."""
    names = [f"thing {label}" for label in range(names)] if isinstance(names, int) else names
    return {key: str(value) for key, value in {"task": task, "names": dict(enumerate(names)), **others}.items()}


def model_of(nodes, constants, size, shapes, metadata):
    source = helper.make_tensor_value_info("images", TensorProto.FLOAT, (1, 3, *size))
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]
    tensors = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "detector", [source], outputs, tensors)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    helper.set_model_props(model, metadata or {})
    return model


def decoder_for(shapes, metadata=None, size=(32, 64), **options):
    """What the compiler chooses for outputs of these shapes."""
    nodes, constants = [helper.make_node("GlobalAveragePool", ["images"], ["means"])], {}
    for name, shape in shapes.items():
        constants.update({f"{name}.w": np.ones((math.prod(shape), 3, 1, 1), np.float32), f"{name}.shape": shape})
        nodes.append(helper.make_node("Conv", ["means", f"{name}.w"], [f"{name}.flat"]))
        nodes.append(helper.make_node("Reshape", [f"{name}.flat", f"{name}.shape"], [name]))
    model = model_of(nodes, constants, size, shapes, metadata)
    return nngen_cpp.analyze(model, board="ultra96", array="2x4x4", **options)["decoder"]


def colour_finder(folder, names):
    """Has a box for each of 4 x 4 cells, whose scores are its red, green and blue."""
    boxes = np.float32([[8 * x + 4, 8 * y + 4, 8, 8] for y in range(4) for x in range(4)]).T[None]
    nodes = [
        helper.make_node("AveragePool", ["images"], ["means"], kernel_shape=[8, 8], strides=[8, 8]),
        helper.make_node("Reshape", ["means", "shape"], ["scores"]),
        helper.make_node("Concat", ["boxes", "scores"], ["output0"], axis=1),
    ]
    constants, metadata = {"boxes": boxes, "shape": [1, 3, 16]}, ultralytics_metadata("detect", names)
    onnx.save(model_of(nodes, constants, (32, 32), {"output0": (1, 7, 16)}, metadata), folder / "colours.onnx")
    return folder / "colours.onnx"


def photo_of_squares(squares):
    """Each is a colour, a column and a row. The cells are 32 pixels wide and 16 high."""
    cells = np.zeros((4, 4, 3), np.uint8)
    for colour, column, row in squares:
        cells[row, column, colour] = 255
    return cells.repeat(16, axis=0).repeat(32, axis=1)
