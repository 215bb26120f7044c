"""Models in ONNX's text syntax, run by the tool and by ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper
from support import build, tool


def text_model(folder, text, opset=18, **constants):
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": {opset}]> model {text}')
    for name, values in constants.items():
        array = np.float32(values) if np.asarray(values).dtype == float else np.asarray(values)
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    onnx.save(model, folder / "model.onnx")
    return folder / "model.onnx"


def runtime_result(model, frames):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model, options)
    return np.concatenate([session.run(None, {"x": frame[None]})[0] for frame in frames])


def tools_result(model, calibration, frames, *options):
    folder = model.parent
    np.save(folder / "calibration.npy", calibration)
    np.save(folder / "frames.npy", frames)
    build(model, folder / "design", "--calibrate", folder / "calibration.npy", *options)
    tool("run", folder / "design", "--input", folder / "frames.npy")
    return np.load(folder / "design/out/y.npy")


def decibels(expected, actual):
    return 10 * np.log10(np.square(expected, dtype=float).sum() / np.square(expected - actual, dtype=float).sum())
