"""Small ONNX models from text, and their results in the tool and in ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
from support import attempt, manifest_of, tool

OPSETS = '"": 21, "com.microsoft": 1, "local": 1'


def parsed(text, opsets=OPSETS, **constants):
    model = onnx.parser.parse_model(f"<ir_version: 10, opset_import: [{opsets}]>\n{text}")
    model.graph.initializer.extend(onnx.numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items())
    return model


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def runtime_result(model, **inputs):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, inputs)[0]


def built(model, folder, *options):
    """Gives the warnings."""
    onnx.save(model, folder / "model.onnx")
    array = [] if {"--hardware", "--array"} & set(options) else ["--array", "2x4x4"]
    done = attempt("build", folder / "model.onnx", "--board", "ultra96", *array, "-o", folder / "design", *options)
    assert done.returncode == 0, done.stderr
    return [line for line in done.stderr.splitlines() if "warning" in line]


def tool_result(folder, *command, **inputs):
    for name, data in inputs.items():
        np.save(folder / f"{name}.npy", data)
    tool(*command, folder / "design", *(f"--input={name}={folder / name}.npy" for name in inputs))
    return np.load(folder / "design/out" / manifest_of(folder / "design")["outputs"][0]["file"])


def sqnr_db(expected, actual):
    noise = np.sum((np.float64(expected) - actual) ** 2)
    return 10 * np.log10(np.sum(np.float64(expected) ** 2) / noise) if noise else np.inf
