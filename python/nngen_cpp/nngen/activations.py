"""Functions of one tensor, which conv2d and matmul also take as act_func."""

from __future__ import annotations

import functools

from .dtypes import dtype_info
from .onnx_graph import OnnxGraph
from .tensors import Operator, Tensor
from .tuning import takes_tuning


class Elementwise(Operator):
    pass


class Activation(Elementwise):
    def __init__(self, features: Tensor, dtype: dtype_info | None = None, name: str | None = None) -> None:
        super().__init__([features], features.shape, self.apply, dtype, name)

    def apply(self, graph: OnnxGraph, x: str) -> str:
        return graph.node("Relu", x)


class relu(Activation):
    pass


class relu6(relu):
    def apply(self, graph: OnnxGraph, x: str) -> str:
        return graph.clip(x, 0, 6 if graph.real else 6 * round(self.args[0].scale_factor))


class leaky_relu_base(Activation):
    slope: float
    rshift: int

    def apply(self, graph: OnnxGraph, x: str) -> str:
        gain = self.slope / 2**self.rshift
        if graph.real or self.args[0].dtype.width <= 8:
            return graph.node("LeakyRelu", x, alpha=gain)
        # A table is too coarse for 16 bits.
        above, below = (graph.widely_settled(graph.node("Relu", side)) for side in (x, graph.node("Neg", x)))
        return graph.node("Add", above, graph.widely_settled(graph.times(below, -gain)))


@functools.cache
def get_leaky_relu_op(
    slope: float, rshift: int | None = None, dtype: dtype_info | None = None
) -> type[leaky_relu_base]:
    """The gain below zero is slope / 2**rshift."""
    if rshift is None:
        rshift = dtype.width - 1 if dtype else 31
    return type("leaky_relu", (leaky_relu_base,), {"slope": slope, "rshift": rshift})


@takes_tuning
def leaky_relu(
    features: Tensor, slope: float, rshift: int | None = None, dtype: dtype_info | None = None, name: str | None = None
) -> leaky_relu_base:
    return get_leaky_relu_op(slope, rshift, dtype)(features, dtype, name)


class sigmoid(Activation):
    def __init__(
        self,
        features: Tensor,
        lut_addrwidth: int = 8,
        lut_clip: float = 6.0,
        range_rate: float = 0.95,
        dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(features, dtype, name)

    def apply(self, graph: OnnxGraph, x: str) -> str:
        graph.need_real(self)
        return graph.node("Sigmoid", x)


class exp(Activation):
    def __init__(
        self,
        features: Tensor,
        lut_addrwidth: int = 8,
        lut_clip: float = 6.0,
        lut_bias: float = 0.0,
        range_rate: float = 0.95,
        dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(features, dtype, name)

    def apply(self, graph: OnnxGraph, x: str) -> str:
        graph.need_real(self)
        return graph.node("Exp", x)


def is_elementwise_operator(obj: object) -> bool:
    return isinstance(obj, Elementwise)
