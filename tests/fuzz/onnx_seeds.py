"""Small ONNX models that between them reach every family of converters."""

import numpy as np
from onnx import TensorProto, helper


def weights(*shape):
    return np.linspace(-1, 1.5, int(np.prod(shape)), dtype=np.float32).reshape(shape)


def tensor(name, values):
    """In the typed fields, which the mutator changes one number at a time."""
    array = np.asarray(values)
    array = array.astype(np.float32) if array.dtype == np.float64 else array
    kind = {"float32": TensorProto.FLOAT, "int64": TensorProto.INT64, "int8": TensorProto.INT8}[array.dtype.name]
    return helper.make_tensor(name, kind, array.shape, array.flatten().tolist())


def step(operator, *operands, **attributes):
    """An operand is a constant or a name; "." is the result of the step before, and "x" is the input."""
    return operator, operands, attributes


def model(steps, folded=False):
    """With `folded`, the steps work on a constant, and their result scales the input."""
    nodes, constants, last = [], [tensor("x", weights(1, 4, 4, 4))] if folded else [], "x"
    for number, (operator, operands, attributes) in enumerate([*steps, step("Mul", ".", "u")] if folded else steps):
        names = [each if isinstance(each, str) else f"c{number}{i}" for i, each in enumerate(operands)]
        constants += [tensor(names[i], each) for i, each in enumerate(operands) if not isinstance(each, str)]
        inputs, last = [last if name == "." else name for name in names], f"t{number}"
        outputs = [last, f"{last}b"] if operator == "Split" else [last]
        nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
    name, shape = ("u", [1]) if folded else ("x", [1, 4, 4, 4])
    graph = helper.make_graph(nodes, "seed", [port(name, shape)], [port(last)], constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)]).SerializeToString()


def port(name, shape=None):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def branch(operator):
    return helper.make_graph([helper.make_node(operator, ["x"], [operator])], operator, [], [port(operator)])


WINDOW = {"kernel_shape": [2, 2], "strides": [2, 1], "dilations": [1, 1], "pads": [1, 0, 1, 1]}
CONV = step("Conv", ".", weights(4, 2, 2, 2), weights(4), group=2, **WINDOW)
CODING = (0.05, np.int8(3))
CHANNELS = [0.5, 1.0, 2.0, 3.0]
PADS = [0, 0, 1, 0, 0, 0, 2, 1]
STEPS = {
    "network": [CONV, step("Sigmoid", "."), step("MaxPool", ".", **WINDOW), step("Concat", ".", ".", axis=1)],
    "classifier": [step("GlobalAveragePool", "."), step("Flatten", ".", axis=1), step("Softmax", ".", axis=1)],
    "attention": [step("Transpose", ".", perm=[0, 1, 3, 2]), step("MatMul", ".", "x"), step("Add", ".", "x")],
    "codes": [step("QuantizeLinear", ".", *CODING), step("DequantizeLinear", ".", *CODING), CONV],
    "integer_conv": [
        step("QuantizeLinear", ".", *CODING),
        step("QLinearConv", ".", *CODING, np.ones((2, 4, 1, 1), np.int8), *CODING, *CODING),
        step("DequantizeLinear", ".", *CODING),
    ],
    "batch_norm": [CONV, step("BatchNormalization", ".", *[CHANNELS] * 4, epsilon=1e-5), step("Clip", ".", 0.0, 6.0)],
    "transposed": [step("ConvTranspose", ".", weights(4, 1, 2, 2), group=1, output_padding=[1, 0], **WINDOW)],
    "average": [step("AveragePool", ".", ceil_mode=1, count_include_pad=0, **WINDOW)],
    "dense": [step("Reshape", ".", [-1, 4]), step("Gemm", ".", weights(2, 4), weights(2), transB=1, alpha=0.5)],
    "einsum": [step("Einsum", ".", weights(4, 2), equation="nchw,wk->nchk")],
    "layer_norm": [step("LayerNormalization", ".", CHANNELS, CHANNELS, axis=-1, epsilon=1e-5)],
    "local_norm": [step("LRN", ".", size=3, alpha=0.1, beta=0.75, bias=1.0)],
    "reduce": [step("ReduceMean", ".", [2], keepdims=1), step("ReduceProd", ".", [3])],
    "index": [step("ArgMax", ".", axis=1, keepdims=0), step("Cast", ".", to=TensorProto.FLOAT)],
    "functions": [step("LeakyRelu", ".", alpha=0.1), step("Pow", ".", 2.0), step("Div", ".", CHANNELS)],
    "hard": [step("Mul", ".", 2.0), step("HardSigmoid", ".", alpha=0.2, beta=0.5), step("Max", ".", "x")],
    "zeros": [step("Pad", ".", PADS, 0.0), step("MaxPool", ".", **WINDOW)],
    "reflect": [step("Pad", ".", PADS, mode="reflect")],
    "slice": [step("Slice", ".", [0, 3], [3, 0], [1, 2], [2, -1]), step("Split", ".", [1, 3], axis=3)],
    "gather": [step("Gather", ".", [3, 0, -1], axis=1), step("Tile", ".", [1, 1, 2, 1])],
    "axes": [step("Squeeze", ".", [0]), step("Unsqueeze", ".", [1]), step("Expand", ".", [1, 2, 1, 1])],
    "blocks": [step("DepthToSpace", ".", blocksize=2), step("Relu", "."), step("SpaceToDepth", ".", blocksize=2)],
    "nearest": [step("Resize", ".", "", [1.0, 1.0, 2.0, 1.5])],
    "linear": [step("Resize", ".", "", "", [2, 5], axes=[2, 3], mode="linear", antialias=1, exclude_outside=1)],
    "crop": [
        step("Resize", ".", [0.2, 1.2], "", [3], axes=[3], coordinate_transformation_mode="tf_crop_and_resize"),
    ],
    "shape": [step("Shape", ".", start=2), step("ConstantOfShape", "."), step("Trilu", ".", 1), step("Add", ".", "x")],
    "mask": [step("Range", 0, 4, 1), step("Mod", ".", [2]), step("Less", ".", 1), step("Where", ".", "x", 0.5)],
    "choice": [step("If", 1, then_branch=branch("Relu"), else_branch=branch("Tanh"))],
}


def onnx_seeds():
    return {
        name + "_folded" * folded: model(steps, folded) for name, steps in STEPS.items() for folded in (False, True)
    }
