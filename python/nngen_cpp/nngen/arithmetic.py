"""Operators that work element by element, with broadcasting."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .activations import Elementwise
from .dtypes import dtype_info
from .onnx_graph import OnnxGraph, integers_of
from .shapes import concat
from .tensors import Tensor


def floor_shift(graph: OnnxGraph, x: str, shift: int | Tensor) -> str:
    """ng.quantize replaces such shifts."""
    if graph.real:
        return x
    step = 0.5 ** np.asarray(integers_of(shift) if isinstance(shift, Tensor) else shift)
    return graph.node("Floor", graph.times(x, step)) if np.any(step != 1) else x


def scaled(graph: OnnxGraph, x: str, factor: ArrayLike) -> str:
    return x if graph.real else graph.times(x, factor)


class Broadcast(Elementwise):
    def __init__(
        self, args: Sequence[Tensor], compute: Callable[..., str], dtype: dtype_info | None, name: str | None
    ) -> None:
        super().__init__(args, np.broadcast_shapes(*(getattr(arg, "shape", ()) for arg in args)), compute, dtype, name)


class Binary(Broadcast):
    kind: str
    grows = True

    def __init__(self, x: Tensor, y: Tensor, dtype: dtype_info | None = None, name: str | None = None) -> None:
        super().__init__([x, y], self.apply, dtype, name)

    def apply(self, graph: OnnxGraph, x: str, y: str) -> str:
        return graph.node(self.kind, x, y)


class add(Binary):
    kind = "Add"


class sub(Binary):
    kind = "Sub"


class multiply(Binary):
    kind = "Mul"


class div(Binary):
    def apply(self, graph: OnnxGraph, x: str, y: str) -> str:
        graph.need_real(self)
        return graph.node("Div", x, y)


class lshift(Binary):
    def apply(self, graph: OnnxGraph, x: str, y: str) -> str:
        return graph.times(x, 2.0 ** integers_of(self.args[1]))


class rshift_round(Binary):
    grows = False

    def apply(self, graph: OnnxGraph, x: str, y: str) -> str:
        return graph.times(x, 0.5 ** integers_of(self.args[1]))


class rshift(rshift_round):
    def apply(self, graph: OnnxGraph, x: str, y: str) -> str:
        return super().apply(graph, x, y) if graph.real else floor_shift(graph, x, self.args[1])


class Comparison(Binary):
    whole, grows, negated = True, False, False

    def apply(self, graph: OnnxGraph, x: str, y: str) -> str:
        truth = self.compare(graph, x, y)
        return graph.as_float(graph.node("Not", truth) if self.negated else truth)

    def compare(self, graph: OnnxGraph, x: str, y: str) -> str:
        return graph.node(self.kind, x, y)


class not_equal(Comparison):
    def compare(self, graph: OnnxGraph, x: str, y: str) -> str:
        """Equal is one table, which cannot single out a code of 16 bits."""
        sides = [graph.widely_settled(graph.node("Sub", *pair)) for pair in ((x, y), (y, x))]
        return graph.node("Or", *(graph.node("Greater", side, graph.constant(0)) for side in sides))


class equal(not_equal):
    negated = True


class less(Comparison):
    kind = "Less"


class greater_equal(Comparison):
    kind, negated = "Less", True


class greater(Comparison):
    kind = "Greater"


class less_equal(Comparison):
    kind, negated = "Greater", True


class Unary(Elementwise):
    kind: str

    def __init__(self, x: Tensor, dtype: dtype_info | None = None, name: str | None = None) -> None:
        super().__init__([x], x.shape, self.apply, dtype, name)

    def apply(self, graph: OnnxGraph, x: str) -> str:
        return graph.node(self.kind, x)


class neg(Unary):
    kind, grows = "Neg", True


class abs(Unary):
    kind, grows = "Abs", True


class sign_ternary(Unary):
    kind, whole = "Sign", True


class sign_binary(sign_ternary):
    def apply(self, graph: OnnxGraph, x: str) -> str:
        return graph.node("Where", graph.node("Greater", x, graph.constant(0)), graph.constant(1), graph.constant(-1))


class where(Broadcast):
    def __init__(
        self, condition: Tensor, x: Tensor, y: Tensor, dtype: dtype_info | None = None, name: str | None = None
    ) -> None:
        def compute(graph: OnnxGraph, truth: str, chosen: str, other: str) -> str:
            return graph.node("Where", graph.node("Equal", truth, graph.constant(0)), other, chosen)

        super().__init__([condition, x, y], compute, dtype, name)


class add_n(Broadcast):
    grows = True

    def __init__(self, arg: Sequence[Tensor], dtype: dtype_info | None = None, name: str | None = None) -> None:
        def compute(graph: OnnxGraph, *terms: str) -> str:
            return functools.reduce(lambda total, term: graph.widely_settled(graph.node("Add", total, term)), terms)

        super().__init__(arg, compute, dtype, name)


class Clipping(Broadcast):
    clips = True

    def __init__(
        self,
        args: Sequence[Tensor],
        compute: Callable[..., str],
        asymmetric_clip: bool,
        dtype: dtype_info | None,
        name: str | None,
    ) -> None:
        super().__init__(args, compute, dtype, name)
        self.asymmetric_clip = asymmetric_clip


class clip(Clipping):
    def __init__(
        self, x: Tensor, asymmetric_clip: bool = False, dtype: dtype_info | None = None, name: str | None = None
    ) -> None:
        super().__init__([x], lambda graph, values: values, asymmetric_clip, dtype, name)


class normalize(Clipping):
    def __init__(
        self,
        x: Tensor,
        y: Tensor,
        z: Tensor,
        shamt: Tensor | int,
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        sum_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        def compute(graph: OnnxGraph, values: str, scale: str, bias: str) -> str:
            return floor_shift(graph, graph.node("Add", graph.node("Mul", values, scale), bias), shamt)

        super().__init__([x, y, z], compute, asymmetric_clip, dtype, name)


class scaled_add(Clipping):
    def __init__(
        self,
        a: Tensor,
        b: Tensor,
        a_scale: int,
        b_scale: int,
        shamt: int,
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        sum_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        def compute(graph: OnnxGraph, x: str, y: str) -> str:
            return floor_shift(graph, graph.node("Add", scaled(graph, x, a_scale), scaled(graph, y, b_scale)), shamt)

        super().__init__([a, b], compute, asymmetric_clip, dtype, name)


class scaled_multiply(Clipping):
    def __init__(
        self,
        a: Tensor,
        b: Tensor,
        shamt: int,
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        mul_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        def compute(graph: OnnxGraph, x: str, y: str) -> str:
            return floor_shift(graph, graph.node("Mul", x, y), shamt)

        super().__init__([a, b], compute, asymmetric_clip, dtype, name)


class scaled_div(div):
    def __init__(
        self,
        a: Tensor,
        b: Tensor,
        shamt: int,
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        div_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(a, b, dtype, name)


class scaled_concat(concat):
    clips = True

    def __init__(
        self,
        values: Sequence[Tensor],
        scales: Sequence[int],
        shamt: int,
        axis: int,
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        mul_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        def compute(graph: OnnxGraph, *parts: str) -> str:
            shifted = [
                floor_shift(graph, scaled(graph, x, scale), shamt) for x, scale in zip(parts, scales, strict=True)
            ]
            return graph.node("Concat", *shifted, axis=self.axis)

        super().__init__(values, axis, dtype, name)
        self.compute, self.asymmetric_clip = compute, asymmetric_clip
