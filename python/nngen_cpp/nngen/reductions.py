"""Sums, extremes and their places along axes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import InputError
from .dtypes import dtype_info
from .onnx_graph import OnnxGraph
from .tensors import Operator, Tensor


class Reduction(Operator):
    kind: str
    axes_are_an_input_from = 18  # An opset.

    def __init__(
        self,
        input_tensor: Tensor,
        axis: int | Sequence[int] | None = None,
        keep_dims: bool = False,
        dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        sizes, every = input_tensor.shape, np.arange(len(input_tensor.shape))
        self.axes: list[int] = sorted(set(every[every if axis is None else np.atleast_1d(axis)].tolist()))
        shape = [
            1 if at in self.axes else size for at, size in enumerate(sizes) if keep_dims or at not in self.axes
        ] or [1]

        def compute(graph: OnnxGraph, x: str) -> str:
            return graph.node("Reshape", self.reduce(graph, x), graph.indices(shape))

        super().__init__([input_tensor], shape, compute, dtype, name)

    def reduce(self, graph: OnnxGraph, x: str) -> str:
        if graph.opset >= self.axes_are_an_input_from:
            return graph.node(self.kind, x, graph.indices(self.axes))
        return graph.node(self.kind, x, axes=self.axes)


class reduce_sum(Reduction):
    kind, axes_are_an_input_from, grows = "ReduceSum", 13, True


class reduce_max(Reduction):
    kind = "ReduceMax"


class reduce_min(Reduction):
    kind = "ReduceMin"


class Place(Reduction):
    whole = True

    def reduce(self, graph: OnnxGraph, x: str) -> str:
        source = self.args[0]
        if source.length // self.length - 1 > self.dtype.limits[1]:
            raise InputError(f"the indices of {self} do not fit its dtype; give dtype=ng.int16")
        if len(self.axes) == 1:
            return graph.as_float(graph.node(self.kind, x, axis=self.axes[0]))
        if len(self.axes) != len(source.shape):
            raise InputError(f"{self} takes one axis, or None for all")
        return graph.as_float(graph.node(self.kind, graph.node("Reshape", x, graph.indices([-1])), axis=0))


class argmax(Place):
    kind = "ArgMax"


class argmin(Place):
    kind = "ArgMin"
