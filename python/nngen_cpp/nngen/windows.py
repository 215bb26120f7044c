"""Sliding windows over NHWC tensors, and the pools."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Union

from .. import InputError
from .dtypes import dtype_info
from .onnx_graph import OnnxGraph
from .tensors import Operator, Shape, Tensor

TO_NCHW, TO_NHWC = (0, 3, 1, 2), (0, 2, 3, 1)
Padding = Union[str, int, Sequence[int]]


def rows_and_columns(sizes: Shape, what: str) -> list[int]:
    if len(sizes) != 4 or (sizes[0], sizes[3]) != (1, 1) or min(sizes) < 1:
        raise InputError(f"{what} must be (1, rows, columns, 1), but is {tuple(sizes)}")
    return [int(size) for size in sizes[1:3]]


class Window:
    """NNgen puts the odd row and column of SAME before a convolution's input, but after a pool's."""

    def __init__(self, x: Tensor, kernel: Shape, strides: Shape, padding: Padding, odd_first: bool = False) -> None:
        if len(x.shape) != 4:
            raise InputError(f"{x} must have the axes (batch, rows, columns, channels); reshape it")
        self.kernel, self.strides = list(kernel), rows_and_columns(strides, "strides")
        axes = list(zip(x.shape[1:3], self.kernel, self.strides))
        if not isinstance(padding, str):
            edges = [int(edge) for edge in padding] if isinstance(padding, Sequence) else [int(padding)] * 4
            if len(edges) != 4 or min(edges) < 0:
                raise InputError(f"padding must be (top, bottom, left, right), none negative, but is {padding}")
            self.before, self.after = edges[::2], edges[1::2]
        elif padding in ("SAME", "VALID"):
            totals = [max(span - (size % step or step), 0) * (padding == "SAME") for size, span, step in axes]
            self.before = [(total + odd_first) // 2 for total in totals]
            self.after = [total - before for total, before in zip(totals, self.before)]
        else:
            raise InputError(f"padding must be 'SAME', 'VALID', a number or four numbers, but is '{padding}'")
        self.places = [
            (size + before + after - span) // step + 1
            for (size, span, step), before, after in zip(axes, self.before, self.after)
        ]

    def slide(self, graph: OnnxGraph, kind: str, x: str, *others: str, **attributes: Any) -> str:
        attributes.update(kernel_shape=self.kernel, strides=self.strides, pads=self.before + self.after)
        return graph.transpose(graph.node(kind, graph.transpose(x, TO_NCHW), *others, **attributes), TO_NHWC)


class Pool(Operator):
    kind: str
    attributes: dict[str, int] = {}

    def __init__(
        self,
        value: Tensor,
        ksize: Shape,
        strides: Shape,
        padding: Padding = "SAME",
        dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        window = Window(value, rows_and_columns(ksize, "ksize"), strides, padding)
        shape = (value.shape[0], *window.places, value.shape[3])
        super().__init__(
            [value], shape, lambda graph, x: window.slide(graph, self.kind, x, **self.attributes), dtype, name
        )


class max_pool(Pool):
    kind = "MaxPool"


class avg_pool(Pool):
    kind, attributes = "AveragePool", {"count_include_pad": 1}

    def __init__(
        self,
        value: Tensor,
        ksize: Shape,
        strides: Shape,
        padding: Padding = "SAME",
        dtype: dtype_info | None = None,
        sum_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(value, ksize, strides, padding, dtype, name)


class max_pool_serial(max_pool):
    pass


class avg_pool_serial(avg_pool):
    pass
