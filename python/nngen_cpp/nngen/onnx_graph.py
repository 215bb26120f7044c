"""Writes a script's network as an ONNX model whose ports hold the script's integers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from .. import InputError
from .dtypes import dtype_info, int16
from .tensors import Array, Operator, Tensor, inputs_of, network_of, placeholder, values_of

DEFAULT_OPSET = 13
# Its QuantizeLinear takes 16 bits at any opset, so that imported nodes keep theirs.
CODING_DOMAIN = "com.microsoft"
HOST_DOMAIN = "nngen"


def code_type(dtype: dtype_info) -> np.dtype[Any]:
    return np.dtype(f"{'i' if dtype.held.signed else 'u'}{dtype.held.wordsize}")


def integers_of(tensor: Tensor) -> Array:
    values, (low, high) = values_of(tensor), tensor.dtype.limits
    if (values != np.round(values)).any():
        raise InputError(f"{tensor} holds fractions; call ng.quantize first, or set integers")
    if values.min() < low or values.max() > high:
        raise InputError(f"{tensor} holds values outside {low}..{high}; widen its dtype, or call ng.quantize")
    return values.astype(np.int64)


class OnnxGraph:
    """With `factors`, the scale factors of the ports, tensors are real values; without, they are the script's integers.

    An output that `factors` lacks stays a float. With `roomy`, tensors that may overflow get all 16 bits.
    """

    def __init__(self, outputs: Sequence[Tensor], factors: Mapping[Tensor, float] | None, roomy: bool = False) -> None:
        self.real = factors is not None
        self.ports: dict[Tensor, str] = {}
        self.host_functions: dict[str, Callable[..., Array]] = {}
        self._factors, self._roomy = factors or {}, roomy
        self._nodes: dict[str, onnx.NodeProto] = {}
        self._constants: dict[str, Array] = {}
        self._transposed: dict[str, tuple[str, list[int]]] = {}
        self._names: set[str] = set()
        self._stem = ""
        self._network, self._outputs = network_of(outputs), outputs
        self._inputs = [tensor for tensor in self._network if isinstance(tensor, placeholder)]
        self._opsets = self._common_opsets()
        self.opset = self._opsets[""]

    def model(self) -> onnx.ModelProto:
        if not all(isinstance(output, Operator) and inputs_of([output]) for output in self._outputs):
            raise InputError("every output must be an operator that depends on a placeholder")
        for kind, tensors in (("input", self._inputs), ("output", self._outputs)):
            for number, tensor in enumerate(tensors):
                self.ports[tensor] = self._unique(tensor.name or f"{kind}_{number}")
        names: dict[Tensor, str] = {}
        for tensor in self._network:
            self._stem = tensor.name or type(tensor).__name__
            names[tensor] = self._tensor(tensor, [names[arg] for arg in tensor.args])
        inputs = [self._port(tensor, code_type(tensor.dtype), tensor.shape) for tensor in self._inputs]
        outputs = [self._output(tensor, names[tensor]) for tensor in self._outputs]
        needed, nodes = {output.name for output in outputs}, []
        for node in reversed(self._nodes.values()):
            if needed.intersection(node.output):
                needed.update(node.input)
                nodes.append(node)
        constants = [numpy_helper.from_array(array, name) for name, array in self._constants.items() if name in needed]
        graph = helper.make_graph(nodes[::-1], "network", inputs, outputs, constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid(*opset) for opset in self._opsets.items()])

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.add(helper.make_node(kind, inputs, ["result"], **attributes), inputs)[0]

    def host_node(self, function: Callable[..., Array], inputs: Sequence[str], opcode: int) -> str:
        self._opsets[HOST_DOMAIN] = 1
        result = self.node("Extern", *inputs, opcode=opcode, domain=HOST_DOMAIN)
        self.host_functions[next(reversed(self._nodes))] = function
        return result

    def add(self, template: onnx.NodeProto, inputs: Sequence[str]) -> list[str]:
        """A copy of a node, on other inputs."""
        name = self._unique(f"{self._stem}/{template.op_type}")
        outputs = [output and self._unique(f"{name}:{number}") for number, output in enumerate(template.output)]
        self._nodes[name] = helper.make_node(template.op_type, inputs, outputs, name, domain=template.domain)
        self._nodes[name].attribute.extend(template.attribute)
        return outputs

    def constant(self, values: ArrayLike, dtype: Any = np.float32) -> str:
        name = self._unique(f"{self._stem}/constant")
        self._constants[name] = np.asarray(values, dtype)
        return name

    def indices(self, values: Sequence[int]) -> str:
        return self.constant(values, np.int64)

    def transpose(self, x: str, perm: Sequence[int] | None) -> str:
        if perm is None:
            return x
        if x in self._constants:
            return self.constant(self._constants[x].transpose(perm), None)
        source, earlier = self._transposed.get(x, (x, sorted(perm)))
        combined = [earlier[axis] for axis in perm]
        if combined == sorted(combined):
            return source
        result = self.node("Transpose", source, perm=combined)
        self._transposed[result] = source, combined
        return result

    def times(self, x: str, factor: ArrayLike) -> str:
        return x if np.all(np.equal(factor, 1)) else self.node("Mul", x, self.constant(factor))

    def clip(self, x: str, low: float, high: float) -> str:
        if self.opset < 11:
            return self.node("Clip", x, min=float(low), max=float(high))
        return self.node("Clip", x, self.constant(low), self.constant(high))

    def as_float(self, x: str) -> str:
        return self.node("Cast", x, to=onnx.TensorProto.FLOAT)

    def decoded(self, codes: str, scale: ArrayLike, dtype: Any, axis: int = 0) -> str:
        coding = self.constant(scale), self.constant(np.zeros_like(scale), dtype)
        return self.node("DequantizeLinear", codes, *coding, axis=axis, domain=CODING_DOMAIN)

    def settled(self, x: str, tensor: Operator) -> str:
        """Rounded to the tensor's integers."""
        dtype = int16 if self._roomy and tensor.may_overflow else tensor.dtype
        # The compiler adds exactly only what stays above -32768.
        return self._rounded(x, dtype, not tensor.asymmetric_clip if tensor.clips else dtype.held == int16)

    def widely_settled(self, x: str) -> str:
        """For a whole number within an operator, which would otherwise get a calibrated scale."""
        return x if self.real else self._rounded(x, int16, symmetric=True)

    def need_real(self, tensor: Tensor) -> None:
        if not self.real:
            raise InputError(f"{tensor} has no meaning on plain integers here; set real values, and call ng.quantize")

    def need_opset(self, least: int, tensor: Tensor) -> None:
        if self.opset < least:
            raise InputError(
                f"{tensor} cannot follow an ONNX model of opset {self.opset}; export it at {least} or later"
            )

    def _common_opsets(self) -> dict[str, int]:
        imported = {tensor.opsets for tensor in self._network if isinstance(tensor, Operator) and tensor.opsets}
        if len(imported) > 1:
            raise InputError("the network joins ONNX models of different opsets; export them at the same one")
        return {"": DEFAULT_OPSET, **dict(next(iter(imported), ())), CODING_DOMAIN: 1}

    def _unique(self, wish: str) -> str:
        name = wish
        while name in self._names:
            name = f"{name}_{len(self._names)}"
        self._names.add(name)
        return name

    def _tensor(self, tensor: Tensor, arguments: list[str]) -> str:
        if isinstance(tensor, placeholder):
            if not self.real:
                return self.as_float(self.ports[tensor])  # The compiler keeps whole numbers exact, but not codes.
            return self.decoded(self.ports[tensor], 1 / self._factors[tensor], code_type(tensor.dtype))
        if isinstance(tensor, Operator):
            result = tensor.compute(self, *arguments)
            if not self.real:
                return self.settled(result, tensor)
            return self.node("Relu", result) if tensor.clips and not tensor.dtype.signed else result
        if tensor.onnx_type is not None:
            return self.constant(values_of(tensor), tensor.onnx_type)
        return self.constant(values_of(tensor) if self.real else integers_of(tensor))

    def _rounded(self, x: str, dtype: dtype_info, symmetric: bool) -> str:
        low, high = dtype.held.limits
        codes = self._encoded(x, 1, dtype, (max(low, -high) if symmetric else low, high))
        return self.decoded(codes, 1, code_type(dtype))

    def _encoded(self, x: str, factor: float, dtype: dtype_info, limits: tuple[int, int]) -> str:
        codes = np.iinfo(code_type(dtype))
        if limits != (codes.min, codes.max):
            x = self.clip(x, limits[0] / factor, limits[1] / factor)
        coding = self.constant(1 / factor), self.constant(0, code_type(dtype))
        return self.node("QuantizeLinear", x, *coding, domain=CODING_DOMAIN)

    def _port(self, tensor: Tensor, dtype: np.dtype[Any], shape: Sequence[int] | None) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(self.ports[tensor], helper.np_dtype_to_tensor_dtype(dtype), shape)

    def _output(self, tensor: Tensor, x: str) -> onnx.ValueInfoProto:
        self._stem = self.ports[tensor]
        element: np.dtype[Any] = np.dtype(np.float32)
        if tensor.whole and self.real:
            x = self.as_float(x)
        if tensor in self._factors or not self.real:
            dtype = int16 if self._roomy else tensor.dtype
            x, element = self._encoded(x, self._factors.get(tensor, 1), dtype, dtype.held.limits), code_type(dtype)
        name = self._unique(f"{self._stem}/Identity")
        self._nodes[name] = helper.make_node("Identity", [x], [self.ports[tensor]], name)
        return self._port(tensor, element, None)
