"""conv2d and matmul: act_func(((sum >> rshift_sum) + bias) * scale >> rshift_out)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Union

import numpy as np

from .. import InputError
from .activations import Activation
from .dtypes import dtype_info
from .onnx_graph import OnnxGraph, integers_of
from .shapes import transpose
from .tensors import Array, Operator, Shape, Tensor, values_of, variable
from .windows import TO_NCHW, Padding, Window

Shift = Union[int, Tensor, None]

LARGEST_EXPONENT = 14  # Of a 16-bit weight.


def stored_weights(graph: OnnxGraph, weights: Array, gains: Array, axis: int) -> str:
    """Weights times the gain of each filter on `axis`, in a form that keeps a script's integers."""
    spread = np.expand_dims(gains, [other for other in range(weights.ndim) if other != axis])
    if graph.real:
        return graph.constant(weights * spread)
    signed = weights * np.sign(spread).astype(int)
    for dtype in (np.int8, np.int16):
        if (signed.astype(dtype) == signed).all():
            return graph.decoded(graph.constant(signed, dtype), np.where(gains == 0, 1, np.abs(gains)), dtype, axis)
    raise InputError("integer weights must fit 16 bits; set real values, and call ng.quantize")


class conv2d(Operator):
    clips = True
    act_func: Activation | None = None

    def __init__(
        self,
        input: Tensor,
        filter: Tensor,
        strides: Shape,
        bias: Tensor | None = None,
        scale: Tensor | None = None,
        rshift_mul: Shift = None,
        rshift_sum: Shift = None,
        rshift_out: Shift = None,
        act_func: type[Activation] | None = None,
        padding: Padding = "SAME",
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        mul_dtype: dtype_info | None = None,
        sum_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        if len(filter.shape) != 4 or filter.shape[3] != input.shape[-1]:
            raise InputError(f"{filter} must have the shape (filters, rows, columns, {input.shape[-1]}) to fit {input}")
        window = Window(input, filter.shape[1:3], strides, padding, odd_first=True)

        def convolve(graph: OnnxGraph, x: str, gains: Array, offsets: Array) -> str:
            weights = stored_weights(graph, self._meant(self._values(graph, filter)).transpose(TO_NCHW), gains, 0)
            return window.slide(graph, "Conv", x, weights, graph.constant(offsets))

        shape = (input.shape[0], *window.places, filter.shape[0])
        self._set_up([input, filter], shape, convolve, bias, scale, act_func, dtype, name)
        self.cshamt_mul, self.cshamt_sum, self.cshamt_out = rshift_mul, rshift_sum, rshift_out
        self.asymmetric_clip = asymmetric_clip

    def attribute(
        self, cshamt_mul: Shift = None, cshamt_sum: Shift = None, cshamt_out: Shift = None, **tuning: Any
    ) -> None:
        super().attribute(**tuning)
        for name, shift in (("cshamt_mul", cshamt_mul), ("cshamt_sum", cshamt_sum), ("cshamt_out", cshamt_out)):
            if shift is not None:
                setattr(self, name, shift)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("cshamt_") and self.calibration:
            raise InputError(f"ng.quantize has chosen the scales, so {name} of {self} cannot be set; leave it out")
        super().__setattr__(name, value)

    def _set_up(
        self,
        operands: list[Tensor],
        shape: Shape,
        product: Callable[..., str],
        bias: Tensor | None,
        scale: Tensor | None,
        act_func: type[Activation] | None,
        dtype: dtype_info | None,
        name: str | None,
    ) -> None:
        def compute(graph: OnnxGraph, x: str, second: str, *constants: str) -> str:
            factors = self._per_filter(graph, scale, 1) / 2.0 ** self._shift(graph, self.cshamt_out)
            early = self._shift(graph, self.cshamt_sum)
            if self._shift(graph, self.cshamt_mul).any() or (np.abs(factors[early > 0]) > 1).any():
                raise InputError(f"{self} rounds before its sum is complete; move the shift to rshift_out")
            computed = [] if isinstance(operands[1], variable) or not isinstance(self, matmul) else [second]
            result = product(graph, x, factors / 2.0**early, self._per_filter(graph, bias, 0) * factors, *computed)
            if self.act_func is None:
                return result
            return self.act_func.apply(graph, result if graph.real else graph.settled(result, self))

        Operator.__init__(self, operands + [arg for arg in (bias, scale) if arg], shape, compute, dtype, name)
        if act_func is not None:
            if not (isinstance(act_func, type) and issubclass(act_func, Activation)):
                raise InputError("act_func must be ng.relu, ng.relu6, ng.sigmoid or a result of ng.get_leaky_relu_op")
            self.act_func = act_func(self)

    @staticmethod
    def _meant(stored: Array) -> Array:
        """The weights that a filter's values stand for."""
        return stored

    @staticmethod
    def _values(graph: OnnxGraph, tensor: Tensor) -> Array:
        return values_of(tensor) if graph.real else integers_of(tensor)

    def _per_filter(self, graph: OnnxGraph, tensor: Tensor | None, default: float) -> Array:
        if tensor and tensor.length not in (1, self.shape[-1]):
            raise InputError(
                f"{tensor} must hold one value, or one for each of the {self.shape[-1]} channels of {self}"
            )
        return np.full(self.shape[-1], self._values(graph, tensor).ravel() if tensor else default, float)

    def _shift(self, graph: OnnxGraph, shift: Shift) -> Array:
        if not isinstance(shift, Tensor):
            # NNgen's quantizer counts a shift into the scale factor, so the real value stays.
            return self._per_filter(graph, None, 0 if graph.real else shift or 0)
        if graph.real:
            raise InputError(
                f"{self} has a tensor as its shift, but ng.quantize chooses the scales; leave the shift out"
            )
        return self._per_filter(graph, shift, 0)


class binary_weight_conv2d(conv2d):
    """A zero in the filter stands for -1, and anything else for 1."""

    @staticmethod
    def _meant(stored: Array) -> Array:
        return np.asarray(2 * (stored != 0) - 1)


class ternary_weight_conv2d(conv2d):
    """Only the sign of a value in the filter counts."""

    @staticmethod
    def _meant(stored: Array) -> Array:
        return np.asarray(np.sign(stored))


class log_weight_conv2d(conv2d):
    """A value's size is the exponent of a power of two, which takes its sign. Zero stands for 1."""

    @staticmethod
    def _meant(stored: Array) -> Array:
        if (np.abs(stored) > LARGEST_EXPONENT).any() or (stored != np.round(stored)).any():
            raise InputError(f"the filter of ng.log_weight_conv2d takes whole exponents up to {LARGEST_EXPONENT}")
        return np.asarray((1 - 2 * (stored < 0)) << np.abs(stored).astype(np.int64))


class matmul(conv2d):
    def __init__(
        self,
        a: Tensor,
        b: Tensor,
        bias: Tensor | None = None,
        scale: Tensor | None = None,
        transposed_a: bool = False,
        transposed_b: bool = False,
        rshift_mul: Shift = None,
        rshift_sum: Shift = None,
        rshift_out: Shift = None,
        act_func: type[Activation] | None = None,
        asymmetric_clip: bool = False,
        dtype: dtype_info | None = None,
        mul_dtype: dtype_info | None = None,
        sum_dtype: dtype_info | None = None,
        name: str | None = None,
    ) -> None:
        left = transpose(a) if transposed_a else a
        right_shape = b.shape[::-1] if transposed_b else b.shape
        if len(right_shape) != 2 or left.shape[-1] != right_shape[0]:
            raise InputError(f"{a} cannot be multiplied by {b}; check transposed_a and transposed_b")
        order = (1, 0) if transposed_b else (0, 1)

        def multiply(graph: OnnxGraph, x: str, gains: Array, offsets: Array, computed: str | None = None) -> str:
            if computed:
                if not graph.real and b.dtype.width > 8:
                    raise InputError(f"the second factor of {self} gets 8 bits; make it a variable, or of ng.int8")
                result = graph.times(graph.node("MatMul", x, graph.transpose(computed, order)), gains)
            else:
                result = graph.node(
                    "MatMul", x, stored_weights(graph, self._values(graph, b).transpose(order), gains, 1)
                )
            return graph.node("Add", result, graph.constant(offsets)) if bias else result

        self._set_up([left, b], (*left.shape[:-1], right_shape[1]), multiply, bias, scale, act_func, dtype, name)
        self.cshamt_mul, self.cshamt_sum, self.cshamt_out = rshift_mul, rshift_sum, rshift_out
        self.asymmetric_clip = asymmetric_clip
