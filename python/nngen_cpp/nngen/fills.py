"""Constants that repeat one value."""

from __future__ import annotations

from .dtypes import dtype_info
from .tensors import Shape, Tensor, constant
from .tuning import takes_tuning


@takes_tuning
def full(shape: Shape, fill_value: float, dtype: dtype_info | None = None, name: str | None = None) -> constant:
    return constant(fill_value, dtype, shape, name)


@takes_tuning
def zeros(shape: Shape, dtype: dtype_info | None = None, name: str | None = None) -> constant:
    return full(shape, 0, dtype, name)


@takes_tuning
def ones(shape: Shape, dtype: dtype_info | None = None, name: str | None = None) -> constant:
    return full(shape, 1, dtype, name)


@takes_tuning
def full_like(x: Tensor, fill_value: float, dtype: dtype_info | None = None, name: str | None = None) -> constant:
    return full(x.shape, fill_value, dtype, name)


@takes_tuning
def zeros_like(x: Tensor, dtype: dtype_info | None = None, name: str | None = None) -> constant:
    return full(x.shape, 0, dtype, name)


@takes_tuning
def ones_like(x: Tensor, dtype: dtype_info | None = None, name: str | None = None) -> constant:
    return full(x.shape, 1, dtype, name)
