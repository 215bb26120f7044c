"""TFLite models of one operator each, which flatc makes from JSON."""

import json
import subprocess
from pathlib import Path

import numpy as np
from onnx_seeds import weights

SCHEMA = Path(__file__).parents[2] / "src/import/tflite/format.fbs"
STRIDES = {"stride_w": 2, "stride_h": 1}
X = None  # Stands for the input.
PADS = [[0, 0], [1, 0], [1, 2], [0, 0]]

# Operands, the table of options, and its fields.
OPERATORS = {
    "CONV_2D": ([X, weights(2, 2, 2, 4), weights(2)], "Conv", {**STRIDES, "dilation_h": 2, "activation": "RELU6"}),
    "DEPTHWISE_CONV_2D": ([X, weights(1, 2, 2, 4)], "Depthwise", {**STRIDES, "multiplier": 1}),
    "TRANSPOSE_CONV": ([[1, 4, 8, 2], weights(2, 2, 2, 4), X], "TransposeConv", STRIDES),
    "AVERAGE_POOL_2D": ([X], "Pool", {**STRIDES, "width": 2, "height": 3}),
    "FULLY_CONNECTED": ([X, weights(2, 4)], "Dense", {"keep_rank": True}),
    "BATCH_MATMUL": ([X, X], "MatMul", {"transpose_right": True}),
    "LOCAL_RESPONSE_NORMALIZATION": ([X], "LocalNorm", {"radius": 1, "bias": 1, "alpha": 0.1, "beta": 0.5}),
    "RESIZE_BILINEAR": ([X, [3, 5]], "Bilinear", {"half_pixel": True}),
    "SOFTMAX": ([X], "Softmax", {"beta": 1}),
    "MEAN": ([X, [1, 2]], "Reducer", {"keep_dims": True}),
    "ADD": ([X, weights(4)], "Add", {"activation": "RELU"}),
    "STRIDED_SLICE": ([X, [0, 1], [1, 3], [1, 2]], "StridedSlice", {"begin_mask": 1, "ellipsis_mask": 1}),
    "GATHER": ([X, [2, 0]], "Gather", {"axis": 1}),
    "MIRROR_PAD": ([X, PADS], "MirrorPad", {"mode": "SYMMETRIC"}),
    "PACK": ([X, X], "Pack", {"count": 2, "axis": 1}),
    "SPLIT": ([3, X], "Split", {"count": 1}),
    "PAD": ([X, PADS], None, None),
    "SLICE": ([X, [0, 1, 0, 0], [1, 2, -1, 4]], None, None),
    "GATHER_ND": ([X, [[0, 1], [0, 3]]], None, None),
    "SPACE_TO_BATCH_ND": ([X, [2, 2], [[0, 0], [1, 1]]], None, None),
    "RESHAPE": ([X, [1, -1]], None, None),
}


def model(code):
    operands, kind, options = OPERATORS[code]
    tensors, buffers, inputs = [{"name": "x", "shape": [1, 4, 4, 4]}, {"name": "y"}], [{}], []
    for operand in operands:
        inputs.append(0 if operand is X else len(tensors))
        if operand is not X:
            array = operand if isinstance(operand, np.ndarray) else np.array(operand, np.int32)
            tensors.append({"shape": array.shape, "type": array.dtype.name.upper(), "buffer": len(buffers)})
            buffers.append({"data": list(array.tobytes())})
    operator = {"inputs": inputs, "outputs": [1], **({"options_type": kind, "options": options} if kind else {})}
    graph = {"tensors": tensors, "inputs": [0], "outputs": [1], "operators": [operator]}
    return {"version": 3, "codes": [{"code": code}], "subgraphs": [graph], "buffers": buffers}


def quantized():
    file = model("FULLY_CONNECTED")
    for tensor, scales in zip(file["subgraphs"][0]["tensors"], ([0.5], [0.25], [0.1, 0.2]), strict=True):
        tensor.update(type="INT8", quantization={"scale": scales, "zero_point": [0] * len(scales)})
    file["buffers"][1]["data"] = list(range(8))
    return file


def sparse():
    file = model("FULLY_CONNECTED")
    columns = {"compressed": True, "segments_type": "Ints", "indices_type": "Bytes"}
    columns.update(segments={"values": [0, 1, 2]}, indices={"values": [1, 0]})
    layout = {"order": [0, 1, 2], "block_axes": [1], "levels": [{"size": 2}, columns, {"size": 2}]}
    file["subgraphs"][0]["tensors"][2]["sparsity"] = layout
    file["buffers"][1]["data"] = list(weights(4).tobytes())
    return file


def tflite_seeds(scratch):
    files = {code: model(code) for code in OPERATORS} | {"quantized": quantized(), "sparse": sparse()}
    for name, file in files.items():
        (scratch / f"{name}.json").write_text(json.dumps(file))
    sources = [scratch / f"{name}.json" for name in files]
    subprocess.run(["flatc", "--binary", "--force-defaults", "-o", scratch, SCHEMA, *sources], check=True)
    return {name: (scratch / f"{name}.bin").read_bytes() for name in files}
