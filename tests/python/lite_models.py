"""Writes TFLite models with LiteRT's own schema, and runs them on its kernels."""

from dataclasses import dataclass, field

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter


@dataclass(eq=False)
class Tensor:
    """An input or a constant has data; an operator's result has only a type."""

    data: np.ndarray | None = None
    dtype: type | None = None
    scale: float | list = field(default_factory=list)
    zero: int = 0
    axis: int = 0
    is_input: bool = False
    name: str = ""


@dataclass
class Operator:
    code: str
    operands: list
    results: list
    options: str = ""
    fields: dict = field(default_factory=dict)


def filled(kind, **fields):
    table = getattr(schema, f"{kind}T")()
    for key, value in fields.items():
        assert hasattr(table, key), key
        setattr(table, key, value)
    return table


class Model:
    """Unless they are given, its outputs are the results that no operator reads."""

    def __init__(self, operators, outputs=()):
        self.graph = filled("SubGraph", tensors=[], inputs=[], outputs=[], operators=[])
        self.file = filled("Model", version=3, operatorCodes=[], subgraphs=[self.graph], buffers=[filled("Buffer")])
        self.indices, self.inputs = {}, {}
        for operator in operators:
            self.add_operator(operator)
        read = {index for operator in self.graph.operators for index in operator.inputs}
        self.graph.outputs = [i for operator in self.graph.operators for i in operator.outputs if i not in read]
        self.graph.outputs = [self.indices[tensor] for tensor in outputs] or self.graph.outputs

    def add_operator(self, operator):
        code = getattr(schema.BuiltinOperator, operator.code)
        entry = filled("Operator", opcodeIndex=len(self.file.operatorCodes))
        version = 2 if operator.code == "BROADCAST_TO" else 1
        self.file.operatorCodes.append(
            filled("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, 127), version=version)
        )
        entry.inputs = [self.index(operand, "x") for operand in operator.operands]
        entry.outputs = [self.index(result, operator.code) for result in operator.results]
        if operator.options:
            entry.builtinOptionsType = getattr(schema.BuiltinOptions, f"{operator.options}Options")
            entry.builtinOptions = filled(f"{operator.options}Options", **operator.fields)
        self.graph.operators.append(entry)

    def index(self, tensor, stem):
        if not isinstance(tensor, Tensor):
            tensor = Tensor(tensor if isinstance(tensor, np.ndarray) else np.array(tensor, np.int32))
        if tensor not in self.indices:
            self.indices[tensor] = len(self.graph.tensors)
            self.add_tensor(tensor, tensor.name or f"{stem}_{self.indices[tensor]}")
        return self.indices[tensor]

    def add_tensor(self, tensor, name):
        dtype = np.dtype(tensor.dtype or tensor.data.dtype)
        entry = filled("Tensor", name=name, type=getattr(schema.TensorType, dtype.name.upper()))
        entry.shape = [] if tensor.data is None else list(tensor.data.shape)
        if scales := np.ravel(tensor.scale).tolist():
            zeros = [tensor.zero] * len(scales)
            entry.quantization = filled(
                "QuantizationParameters", scale=scales, zeroPoint=zeros, quantizedDimension=tensor.axis
            )
        if tensor.is_input:
            self.graph.inputs.append(len(self.graph.tensors))
            self.inputs[name] = tensor.data
        elif tensor.data is not None:
            entry.buffer = len(self.file.buffers)
            self.file.buffers.append(filled("Buffer", data=np.frombuffer(tensor.data.tobytes(), np.uint8)))
        self.graph.tensors.append(entry)

    def to_bytes(self):
        builder = flatbuffers.Builder()
        builder.Finish(self.file.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def run(self, kernels):
        """Gives the outputs by name, and enters the shapes that LiteRT found, as a converter would."""
        interpreter = Interpreter(model_content=self.to_bytes(), experimental_op_resolver_type=kernels)
        interpreter.allocate_tensors()
        for index, data in zip(self.graph.inputs, self.inputs.values(), strict=True):
            interpreter.set_tensor(index, data)
        interpreter.invoke()
        for details in interpreter.get_tensor_details():
            if details["index"] < len(self.graph.tensors):
                self.graph.tensors[details["index"]].shape = details["shape"].tolist()
        return {self.graph.tensors[index].name: interpreter.get_tensor(index) for index in self.graph.outputs}
