"""Broken models, and small ones that ask for huge work, are refused at once and with their cause."""

import os
import subprocess

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node as node

SIDE = 1 << 14  # Its square is the most that a tensor holds.
CONSTANTS = "constants is past the limit"
TENSOR = "elements a tensor"
ONE = np.ones((1, 1, 1, 1), np.float32)
ONES = np.ones((1, 1, 2, 2), np.float32)


def port(name, shape=None):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def model(*nodes, shape=(1, 1, 2, 2), **constants):
    """From the input x to the output y."""
    tensors = [
        values if isinstance(values, TensorProto) else numpy_helper.from_array(np.asarray(values), name)
        for name, values in constants.items()
    ]
    graph = helper.make_graph(nodes, "bad", [port("x", shape)], [port("y")], tensors)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)])


def applied(operator, *operands, shape=(1, 1, 2, 2), **attributes):
    """One node. An operand is a name or a constant."""
    names = [each if isinstance(each, str) else f"c{i}" for i, each in enumerate(operands)]
    constants = {name: each for name, each in zip(names, operands, strict=True) if not isinstance(each, str)}
    return model(node(operator, names, ["y"], **attributes), shape=shape, **constants)


def convolved(dims, **fields):
    return model(node("Conv", ["x", "w"], ["y"]), w=TensorProto(name="w", data_type=1, dims=dims, **fields))


def chain(count, operator, *operands, first="x"):
    names = [first, *(f"t{i}" for i in range(count - 1)), "y"]
    return [node(operator, [names[i], *operands], [names[i + 1]]) for i in range(count)]


def outer(operator, kind):
    """Of a long column and a long row."""
    spread = [node("Expand", ["one", side], [f"long_{side}"]) for side in ("column", "row")]
    last = node(operator, ["long_column", "long_row"], ["y"])
    return model(*spread, last, one=kind(1), column=[SIDE, 1], row=[1, SIDE])


def nested(levels):
    """Built in place, as protobuf would not copy it."""
    whole = model(yes=True)
    graph = whole.graph
    for level in range(levels):
        choice = graph.node.add(op_type="If", input=["yes"], output=[graph.output[0].name])
        for name in ("else_branch", "then_branch"):
            graph = choice.attribute.add(name=name, type=5).g
            graph.output.add(name=f"level{level}")
            if name == "else_branch":
                graph.node.add(op_type="Abs", input=["x"], output=[f"level{level}"])
    graph.node.add(op_type="Relu", input=["x"], output=[graph.output[0].name])
    return whole


def many_constants():
    parts = [node("ConstantOfShape", ["size"], [f"c{i}"]) for i in range(1000)]
    return model(*parts, node("Sum", ["x", *(f"c{i}" for i in range(1000))], ["y"]), size=[1 << 23, 1, 1, 1])


def folded(size, *nodes, **constants):
    """The nodes read c, a constant of this size."""
    return model(node("ConstantOfShape", ["size"], ["c"]), *nodes, size=size, **constants)


def shared_side_file():
    place = {"data_type": TensorProto.INT8, "dims": [1 << 16], "data_location": TensorProto.EXTERNAL}
    place["external_data"] = [{"key": "location", "value": "side.bin"}]
    tensors = {f"w{i}": TensorProto(name=f"w{i}", **place) for i in range(4000)}
    return model(node("Concat", list(tensors), ["y"], axis=0), **tensors)


CASES = {
    "cycle": (lambda: model(node("Add", ["x", "a"], ["y"]), node("Relu", ["y"], ["a"])), "a cycle"),
    "own input": (lambda: applied("Add", "x", "y"), "a cycle"),
    "dangling input": (lambda: applied("Add", "x", "lost"), "'lost', which nothing defines"),
    "dangling output": (lambda: model(node("Relu", ["x"], ["z"])), "no tensor 'y'"),
    "two producers": (lambda: model(node("Relu", ["x"], ["y"]), node("Abs", ["x"], ["y"])), "defined twice"),
    "unequal terms": (lambda: applied("Add", "x", np.ones(3, np.float32)), "broadcast"),
    "unequal channels": (lambda: convolved([1, 2, 1, 1], float_data=[1, 1]), "do not suit an input"),
    "unequal reshape": (lambda: applied("Reshape", "x", [5]), "cannot reshape"),
    "index of nothing": (lambda: applied("ArgMax", np.zeros((2, 0), np.int64), axis=1), "axis 1 is empty"),
    "negative input": (lambda: applied("Relu", "x", shape=[1, -3]), "negative size"),
    "negative weights": (lambda: convolved([-1, 1, 1, -1], float_data=[1]), "negative size"),
    "huge input": (lambda: applied("Relu", "x", shape=[1 << 32, 1 << 32]), TENSOR),
    "huge weights": (lambda: convolved([1 << 62, 4, 1, 1]), TENSOR),
    "many axes": (lambda: applied("Relu", "x", shape=[1] * 13), "13 axes"),
    "short weights": (lambda: convolved([SIDE, SIDE, 1, 1], raw_data=bytes(4)), "does not match its shape"),
    "NaN weights": (lambda: convolved([1, 1, 1, 1], float_data=[np.nan]), "'w' holds a NaN"),
    "infinite weights": (lambda: convolved([1, 1, 1, 1], float_data=[np.inf]), "or an infinity"),
    "deep nesting": (lambda: nested(31), "limit of 30 levels"),
    "deeper than protobuf": (lambda: nested(200), "limit of 30 levels"),
    "Expand": (lambda: applied("Expand", "x", [SIDE, SIDE, 1, 1]), TENSOR),
    "Tile": (lambda: applied("Tile", "x", [1, 1, SIDE, SIDE]), TENSOR),
    "Pad": (lambda: applied("Pad", "x", [0, 0, SIDE, SIDE] * 2), TENSOR),
    "Resize": (lambda: applied("Resize", "x", "", "", [1, 1, SIDE, SIDE + 1]), TENSOR),
    "constant Expand": (lambda: applied("Expand", 1, [SIDE, SIDE]), CONSTANTS),
    "constant Tile": (lambda: applied("Tile", ONE, [1, 1, SIDE, SIDE]), CONSTANTS),
    "constant Pad": (lambda: applied("Pad", ONE, [0, 0, 0, 0, 0, 0, SIDE - 1, SIDE - 1]), CONSTANTS),
    "constant Resize": (lambda: applied("Resize", ONES, "", "", [1, 1, SIDE, SIDE], mode="cubic"), CONSTANTS),
    "ConstantOfShape": (lambda: applied("ConstantOfShape", [SIDE, SIDE]), CONSTANTS),
    "Range": (lambda: applied("Range", 0, SIDE * SIDE, 1), CONSTANTS),
    "endless Range": (lambda: applied("Range", 0, 1, 0), "endless"),
    "Range past a float": (lambda: applied("Range", *np.float32([-3e38, 3e38, 1e38])), "too long"),
    "long reflection": (lambda: applied("Pad", "x", [0, 1 << 27], shape=[9], mode="reflect"), CONSTANTS),
    "long Resize": (lambda: applied("Resize", "x", "", "", [1 << 28], shape=[3]), CONSTANTS),
    "wide filter": (lambda: applied("Resize", "x", "", "", [1], shape=[1 << 24], mode="cubic", antialias=1), CONSTANTS),
    "wide ConvTranspose": (lambda: applied("ConvTranspose", "x", ONES, strides=[SIDE // 2] * 2), CONSTANTS),
    "wide average": (lambda: applied("AveragePool", "x", shape=[1, 1, 1 << 22], kernel_shape=[1 << 16]), CONSTANTS),
    "outer Add": (lambda: outer("Add", np.float32), CONSTANTS),
    "outer Pow": (lambda: outer("Pow", np.float32), CONSTANTS),
    "outer Mod": (lambda: outer("Mod", np.int64), CONSTANTS),
    "outer Less": (lambda: outer("Less", np.int64), CONSTANTS),
    "constant MatMul": (lambda: folded([2048, 2048], node("MatMul", ["c", "c"], ["y"])), CONSTANTS),
    "constant pool": (lambda: folded([1, 1, 1 << 20], node("MaxPool", ["c"], ["y"], kernel_shape=[SIDE])), CONSTANTS),
    "many constants": (many_constants, CONSTANTS),
    "many passes": (lambda: folded([1 << 20], *chain(1000, "Round", first="c")), CONSTANTS),
    "shared side file": (shared_side_file, CONSTANTS),
    "many operators": (lambda: applied("Gather", "x", np.arange(1 << 17) ** 2 % 1009, shape=[1009]), "65536 operators"),
    "many elements": (lambda: model(*chain(100, "Relu"), shape=[SIDE, SIDE]), "elements a frame"),
    "many products": (lambda: applied("MaxPool", "x", shape=[1, 1, 1 << 26], kernel_shape=[1 << 20]), "comparisons"),
}


def analyze(content, folder):
    """Gives the exit status, the messages and the resources used."""
    (folder / "model.onnx").write_bytes(content.SerializeToString())
    (folder / "side.bin").write_bytes(bytes(1 << 16))
    command = [os.environ["NNGEN_TOOL"], "analyze", folder / "model.onnx", "--board", "ultra96", "--array", "2x4x4"]
    limited = ["prlimit", "--cpu=10", *command]
    with subprocess.Popen(limited, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status), messages, usage


@pytest.mark.parametrize("case", CASES)
def test_is_refused_within_a_second_and_a_gigabyte(case, tmp_path):
    make, cause = CASES[case]
    status, messages, usage = analyze(make(), tmp_path)
    assert status == 2, messages
    assert cause in messages
    assert usage.ru_utime + usage.ru_stime < 1  # The processor's time, which a busy machine does not stretch.
    assert usage.ru_maxrss * 1024 < 1e9


def test_nesting_up_to_the_limit_is_taken(tmp_path):
    status, messages, _ = analyze(nested(30), tmp_path)
    assert status == 0, messages
