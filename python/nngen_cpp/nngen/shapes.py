"""Operators that move values and change none."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from .. import InputError
from .dtypes import dtype_info
from .onnx_graph import OnnxGraph
from .tensors import Array, Operator, Shape, Tensor
from .windows import TO_NCHW, TO_NHWC, Padding, Window, rows_and_columns


def shaped_like(tensor: Tensor) -> Array:
    """An array without memory, on which NumPy works out shapes."""
    return np.empty(tensor.shape, np.dtype([]))


class Move(Operator):
    def __init__(
        self,
        args: Sequence[Tensor],
        shape: Shape,
        compute: Callable[..., str],
        dtype: dtype_info | None,
        name: str | None,
    ) -> None:
        super().__init__(args, shape, compute, dtype, name)
        self.whole = all(arg.whole for arg in self.args)


class reshape(Move):
    def __init__(self, tensor: Tensor, shape: Shape, dtype: dtype_info | None = None, name: str | None = None) -> None:
        sizes = shaped_like(tensor).reshape([-1 if size is None else size for size in shape]).shape
        super().__init__([tensor], sizes, lambda graph, x: graph.node("Reshape", x, graph.indices(sizes)), dtype, name)


def expand_dims(input: Tensor, axis: int, name: str | None = None) -> reshape:
    """Unlike NumPy's, an axis of -1 is the place before the last axis."""
    return reshape(input, np.expand_dims(shaped_like(input), axis + len(input.shape) * (axis < 0)).shape, name=name)


def cast(x: Tensor, dtype: dtype_info, name: str | None = None) -> reshape:
    return reshape(x, x.shape, dtype, name)


class transpose(Move):
    def __init__(
        self, a: Tensor, perm: Shape | None = None, dtype: dtype_info | None = None, name: str | None = None
    ) -> None:
        shape, axes = shaped_like(a).transpose(perm).shape, range(len(a.shape))
        order = axes[::-1] if perm is None else [axes[axis] for axis in perm]
        super().__init__([a], shape, lambda graph, x: graph.transpose(x, order), dtype, name)


class concat(Move):
    def __init__(
        self, values: Sequence[Tensor], axis: int, dtype: dtype_info | None = None, name: str | None = None
    ) -> None:
        shape = np.concatenate([shaped_like(value) for value in values], axis).shape
        self.axis = axis % len(shape)
        super().__init__(values, shape, lambda graph, *parts: graph.node("Concat", *parts, axis=self.axis), dtype, name)


class slice_(Move):
    def __init__(
        self,
        value: Tensor,
        begins: Shape,
        ends: Shape,
        strides: Shape,
        dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        if not len(begins) == len(ends) == len(strides) == len(value.shape) or min(strides) < 1:
            raise InputError(f"slice_ takes a begin, an end and a positive stride for each axis of {value}")
        kept = [range(size)[begin:end:step] for size, begin, end, step in zip(value.shape, begins, ends, strides)]

        def compute(graph: OnnxGraph, x: str) -> str:
            graph.need_opset(10, self)
            bounds = [axis.start for axis in kept], [axis.stop for axis in kept], range(len(kept)), strides
            return graph.node("Slice", x, *map(graph.indices, bounds))

        super().__init__([value], [len(axis) for axis in kept], compute, dtype, name)


class pad(Move):
    def __init__(
        self, value: Tensor, padding: Padding, dtype: dtype_info | None = None, name: str | None = None
    ) -> None:
        window = Window(value, (1, 1), (1, 1, 1, 1), padding)

        def compute(graph: OnnxGraph, x: str) -> str:
            graph.need_opset(11, self)
            edges = graph.indices([0, 0, *window.before, 0, 0, *window.after])
            return graph.transpose(graph.node("Pad", graph.transpose(x, TO_NCHW), edges), TO_NHWC)

        super().__init__([value], (value.shape[0], *window.places, value.shape[3]), compute, dtype, name)


class upsampling2d(Move):
    def __init__(self, value: Tensor, factors: Shape, dtype: dtype_info | None = None, name: str | None = None) -> None:
        scales = [1, 1, *rows_and_columns(factors, "factors")]

        def compute(graph: OnnxGraph, x: str) -> str:
            graph.need_opset(11, self)
            operands = graph.transpose(x, TO_NCHW), "", graph.constant(scales)
            result = graph.node("Resize", *operands, coordinate_transformation_mode="asymmetric", nearest_mode="floor")
            return graph.transpose(result, TO_NHWC)

        shape = [size * factor for size, factor in zip(value.shape, factors, strict=True)]
        super().__init__([value], shape, compute, dtype, name)
