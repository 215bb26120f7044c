"""from_onnx: a model's own nodes, behind tensors that have NNgen's classes and layouts."""

from __future__ import annotations

import collections
import os
from collections.abc import Mapping, Sequence
from typing import Any

import onnx
import onnx.inliner
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import numpy_helper

from .. import InputError
from . import activations, arithmetic, products, reductions, shapes, windows
from .dtypes import dtype_info, int32
from .onnx_graph import OnnxGraph
from .tensors import Array, Operator, Shape, Tensor, constant, placeholder, variable
from .windows import TO_NHWC

Opsets = tuple[tuple[str, int], ...]
Named = dict[str, Tensor]

CLASSES: dict[str, type[Operator]] = {
    "Add": arithmetic.scaled_add,
    "ArgMax": reductions.argmax,
    "ArgMin": reductions.argmin,
    "AveragePool": windows.avg_pool,
    "BatchNormalization": arithmetic.normalize,
    "Concat": arithmetic.scaled_concat,
    "Conv": products.conv2d,
    "Div": arithmetic.scaled_div,
    "Exp": activations.exp,
    "Flatten": shapes.reshape,
    "Gemm": products.matmul,
    "GlobalAveragePool": windows.avg_pool_serial,
    "LeakyRelu": activations.leaky_relu_base,
    "MatMul": products.matmul,
    "MaxPool": windows.max_pool,
    "Mul": arithmetic.scaled_multiply,
    "Pad": shapes.pad,
    "ReduceMax": reductions.reduce_max,
    "ReduceMin": reductions.reduce_min,
    "ReduceSum": reductions.reduce_sum,
    "Relu": activations.relu,
    "Reshape": shapes.reshape,
    "Resize": shapes.upsampling2d,
    "Sigmoid": activations.sigmoid,
    "Slice": shapes.slice_,
    "Sub": arithmetic.sub,
    "Transpose": shapes.transpose,
    "Upsample": shapes.upsampling2d,
}
# These make their input and their result NHWC. Most others pass that on.
WINDOWED = {
    "Conv",
    "ConvTranspose",
    "MaxPool",
    "AveragePool",
    "GlobalAveragePool",
    "GlobalMaxPool",
    "Pad",
    "Resize",
    "Upsample",
}
REORDERING = {"Reshape", "Transpose"}
FUSED_AFTER_A_PRODUCT = ({"BatchNormalization"}, {"Relu", "LeakyRelu"})
WHOLE_MODEL = "compile the file with nngen_cpp.build"


def read_model(filename: str | os.PathLike[str], value_shapes: Mapping[str, Shape]) -> onnx.ModelProto:
    """With the shape of every value that ONNX can work out."""
    try:
        model = onnx.load(filename)
    except (OSError, DecodeError) as error:
        raise InputError(f"cannot read the ONNX model '{filename}': {error}") from error
    if model.functions:
        model = onnx.inliner.inline_local_functions(model)
    for port in model.graph.input:
        sizes = port.type.tensor_type.shape.dim
        if port.name in value_shapes:
            del sizes[:]
            for size in value_shapes[port.name]:
                sizes.add().dim_value = size
        if sizes and sizes[0].dim_value < 1:
            sizes[0].dim_value = 1
        if any(size.dim_value < 1 for size in sizes):
            raise InputError(f"the input '{port.name}' has a dynamic shape; give it in value_shapes")
    if value_shapes:
        del model.graph.value_info[:]
        for port in model.graph.output:
            port.type.tensor_type.ClearField("shape")
    return onnx.shape_inference.infer_shapes(model, data_prop=True)


class Importer:
    def __init__(self, model: onnx.ModelProto, dtypes: Mapping[str, dtype_info]) -> None:
        self._graph, self._dtypes = model.graph, dtypes
        self._opsets = tuple(
            sorted((opset.domain.removeprefix("ai.onnx"), opset.version) for opset in model.opset_import)
        )
        values = (*self._graph.input, *self._graph.value_info, *self._graph.output)
        self._types = {value.name: value.type.tensor_type for value in values}
        self._readers: dict[str, list[onnx.NodeProto]] = collections.defaultdict(list)
        for node in self._graph.node:
            for name in node.input:
                self._readers[name].append(node)
        self._output_names = [port.name for port in self._graph.output]
        self._tensors: Named = {}

    def outputs(self) -> Named:
        return {name: self._tensors[name] for name in self._output_names}

    def variables(self, dtype: dtype_info) -> Named:
        return {
            data.name: self._stored(variable, data.name, numpy_helper.to_array(data), dtype)
            for data in self._graph.initializer
        }

    def constants(self, dtype: dtype_info) -> Named:
        return {
            node.output[0]: self._stored(constant, node.output[0], numpy_helper.to_array(node.attribute[0].t), dtype)
            for node in self._graph.node
            if node.op_type == "Constant" and node.attribute[0].name == "value"
        }

    def placeholders(self, dtype: dtype_info) -> Named:
        found: Named = {}
        for name in (port.name for port in self._graph.input if port.name not in self._tensors):
            if self._types[name].elem_type != onnx.TensorProto.FLOAT:
                raise InputError(f"from_onnx takes float32 inputs, which '{name}' is not; {WHOLE_MODEL}")
            windowed = any(node.op_type in WINDOWED for node in self._readers[name])
            found[name] = self._place(placeholder(dtype, 1, name), self._shape(name), windowed)
        return found

    def operators(self, dtype: dtype_info, fuse: bool) -> Named:
        found: Named = {}
        fused: set[str] = set()
        for node in self._graph.node:
            if any(attribute.HasField("g") for attribute in node.attribute):
                raise InputError(f"from_onnx takes no {node.op_type}, which holds a graph; {WHOLE_MODEL}")
            if node.output[0] not in self._tensors and node.output[0] not in fused:
                chain = self._fused_chain(node) if fuse else [node]
                fused.update(link.output[0] for link in chain)
                found.update((name, self._operator(chain, name, dtype)) for name in chain[-1].output if name)
        return found

    def _shape(self, name: str) -> Shape:
        """A size that ONNX cannot work out is 0."""
        return [max(size.dim_value, 0) for size in self._types[name].shape.dim] if name in self._types else []

    def _is_scalar(self, name: str) -> bool:
        """An output without axes has one in NNgen."""
        is_last = name in self._output_names and not self._readers[name]
        return is_last and self._types[name].HasField("shape") and not self._shape(name)

    def _place(self, tensor: Tensor, shape: Shape, channels_last: bool) -> Tensor:
        name = str(tensor.name)
        tensor.perm = TO_NHWC if channels_last and len(shape) == 4 else None
        tensor.shape = tuple(shape[axis] for axis in tensor.perm or range(len(shape)))
        tensor.dtype = self._dtypes.get(name, tensor.dtype)
        self._tensors[name] = tensor
        return tensor

    def _stored(self, kind: type[variable], name: str, values: Array, dtype: dtype_info) -> Tensor:
        tensor = kind.__new__(kind)
        Tensor.__init__(tensor, dtype, 1, name)
        self._place(tensor, values.shape, any(node.op_type == "Conv" for node in self._readers[name]))
        tensor.value, tensor.onnx_type = values.transpose(tensor.perm or range(values.ndim)), values.dtype
        return tensor

    def _fused_chain(self, node: onnx.NodeProto) -> list[onnx.NodeProto]:
        chain = [node]
        for kinds in FUSED_AFTER_A_PRODUCT if node.op_type in ("Conv", "Gemm") else ():
            result = chain[-1].output[0]
            if len(self._readers[result]) == 1 and result not in self._output_names:
                reader = self._readers[result][0]
                if reader.op_type in kinds and all(name in self._tensors for name in reader.input[1:]):
                    chain.append(reader)
        return chain

    def _operator(self, chain: list[onnx.NodeProto], name: str, dtype: dtype_info) -> Tensor:
        inner = {"", *(link.output[0] for link in chain)}
        sources = [source for link in chain for source in link.input if source not in inner]
        if missing := [source for source in sources if source not in self._tensors]:
            raise InputError(f"the ONNX model reads '{missing[0]}' before it makes it; export it again")
        args = [self._tensors[source] for source in sources]

        def compute(graph: OnnxGraph, *arguments: str) -> str:
            graph.need_real(tensor)
            names = {source: graph.transpose(x, arg.reversed_perm) for source, arg, x in zip(sources, args, arguments)}
            for link in chain:
                names.update(zip(link.output, graph.add(link, [names.get(source, "") for source in link.input])))
            if self._is_scalar(name):
                return graph.node("Reshape", names[name], graph.indices([1]))
            return graph.transpose(names[name], tensor.perm)

        first = chain[0].op_type
        kind = CLASSES.get(first, Operator)
        tensor = kind.__new__(kind)
        Operator.__init__(tensor, args, [1], compute, dtype, name)
        tensor.opsets = self._opsets
        tensor.whole = name in self._types and self._types[name].elem_type not in (onnx.TensorProto.FLOAT, 0)
        if isinstance(tensor, products.conv2d) and chain[-1].op_type in FUSED_AFTER_A_PRODUCT[-1]:
            function: Any = CLASSES[chain[-1].op_type]
            tensor.act_func = function(tensor)
        if tensor.whole:
            tensor.dtype = int32  # Indices outgrow the type of the activations.
        inherited = first not in REORDERING and any(arg.perm and not isinstance(arg, variable) for arg in args)
        shape = [1] if self._is_scalar(name) else self._shape(name)
        return self._place(tensor, shape, first in WINDOWED or inherited)


def from_onnx(
    filename: str | os.PathLike[str],
    value_dtypes: Mapping[str, dtype_info] | None = None,
    value_shapes: Mapping[str, Shape] | None = None,
    default_placeholder_dtype: dtype_info = int32,
    default_variable_dtype: dtype_info = int32,
    default_constant_dtype: dtype_info = int32,
    default_operator_dtype: dtype_info = int32,
    default_scale_dtype: dtype_info = int32,
    default_bias_dtype: dtype_info = int32,
    onnx_input_layout: Sequence[str] = "NCHW",
    onnx_filter_layout: Sequence[str] = "OIHW",
    disable_fusion: bool = False,
    verbose: bool = False,
) -> tuple[Named, Named, Named, Named, Named]:
    """Returns the outputs, placeholders, variables, constants and operators, each by its name in the model."""
    if ("".join(onnx_input_layout), "".join(onnx_filter_layout)) != ("NCHW", "OIHW"):
        raise InputError(
            "ONNX defines its convolutions on NCHW and OIHW; leave onnx_input_layout and onnx_filter_layout out"
        )
    importer = Importer(read_model(filename, value_shapes or {}), value_dtypes or {})
    variables = importer.variables(default_variable_dtype)
    constants = importer.constants(default_constant_dtype)
    placeholders = importer.placeholders(default_placeholder_dtype)
    operators = importer.operators(default_operator_dtype, not disable_fusion)
    return importer.outputs(), placeholders, variables, constants, operators
