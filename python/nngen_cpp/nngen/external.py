"""extern: work that the host does in mid-frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import InputError
from .dtypes import dtype_info
from .onnx_graph import OnnxGraph, code_type
from .tensors import Array, Operator, Shape, Tensor


class extern(Operator):
    """`func` takes and returns the script's integers. After ng.quantize, its result has its first value's scale."""

    clips = asymmetric_clip = True

    def __init__(
        self,
        values: Tensor | Sequence[Tensor],
        opcode: int,
        shape: Shape | None = None,
        dtype: dtype_info | None = None,
        name: str | None = None,
        func: Callable[..., ArrayLike] | None = None,
    ) -> None:
        args = [values] if isinstance(values, Tensor) else list(values)
        if not isinstance(opcode, int) or not 0 < opcode < 2**32:
            raise InputError(f"the opcode of ng.extern is a whole number from 1 to {2**32 - 1}, not {opcode!r}")
        if func is None:
            raise InputError("ng.extern needs its func, since the ranges of later tensors follow from its results")
        super().__init__(args, args[0].shape if shape is None else shape, self._nodes, dtype or args[0].dtype, name)
        self.opcode, self.func = opcode, func

    def _nodes(self, graph: OnnxGraph, *arguments: str) -> str:
        factors = [arg.scale_factor if graph.real else 1 for arg in self.args]

        def on_host(*reals: Array, opcode: int) -> Array:
            integers = (np.rint(real * factor).astype(np.int64) for real, factor in zip(reals, factors))
            result = np.asarray(self.func(*integers))
            if result.size != self.length:
                raise InputError(f"the func of {self} gave the shape {result.shape}")
            held = np.clip(np.rint(result), *self.dtype.held.limits)
            return np.asarray(held, code_type(self.dtype)).reshape(self.shape)

        codes = graph.host_node(on_host, arguments, self.opcode)
        return graph.decoded(codes, 1 / factors[0], code_type(self.dtype)) if graph.real else graph.as_float(codes)
