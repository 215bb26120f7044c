"""eval: the integers that the hardware gives, with a word where they are not what the script means."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .. import InputError
from ..listener import warn
from .designs import Feeds, compiled, feeds_of
from .dtypes import int16
from .tensors import Array, Operator, Tensor, Tensors, calibration_of, inputs_of, listed, network_of, variable

LEAST_SQNR_DB = 15


def refuse_overflow(outputs: Sequence[Tensor], feeds: Feeds) -> None:
    """NNgen's eval lets such a value grow and its hardware wraps it. Here it would saturate."""
    risky = [t for t in network_of(outputs) if isinstance(t, Operator) and t.may_overflow and inputs_of([t])]
    if not risky:
        return
    results = compiled(risky, roomy=True).run(feeds, in_float=True)
    for tensor in risky:
        values = results[tensor]
        low, high = tensor.dtype.limits
        if tensor.dtype.width >= int16.width and np.abs(values.astype(int)).max() >= int16.limits[1]:
            raise InputError(
                f"{tensor} outgrows the hardware's 16 bits; shift it down, or use real values and ng.quantize"
            )
        if not tensor.clips and (values.min() < low or values.max() > high):
            raise InputError(f"{tensor} overflows on this data; widen its dtype")


def warn_of_noise(tensor: Tensor, exact: Array, actual: Array) -> None:
    advice = "give ng.quantize real data with input_generators"
    if np.abs(exact).max() >= tensor.dtype.held.limits[1] > 1:
        warn(f"{tensor} saturates on this data; {advice}")
    errors = np.abs(exact - actual)
    if errors.max() > 1 and (decibels := 10 * np.log10(max(np.sum(exact**2), 1) / np.sum(errors**2))) < LEAST_SQNR_DB:
        warn(f"{tensor} has an SQNR of only {decibels:.1f} dB against the float model; {advice}, or use ng.int16")


def warn_of_rounding(tensor: Tensor, exact: Array, actual: Array) -> None:
    if (steps := np.abs(exact - actual).max()) > (0 if tensor.whole else 1):
        warn(f"{tensor} is up to {steps:.0f} steps from exact arithmetic; use real values and ng.quantize")


@contextlib.contextmanager
def variables_set(outputs: Sequence[Tensor], named: Mapping[str, Any]) -> Iterator[None]:
    """Values that eval gets for variables hold for that call alone."""
    with contextlib.ExitStack() as undo:
        for tensor in network_of(outputs):
            if isinstance(tensor, variable) and tensor.name and tensor.name in named:
                if tensor.calibration:
                    raise InputError(
                        f"{tensor} is quantized, so ng.eval cannot take it; call set_value and ng.quantize"
                    )
                undo.callback(setattr, tensor, "value", tensor.value)
                tensor.set_value(named[tensor.name])
        yield


def eval(objs: Tensors, /, **input_dict: Any) -> list[Array]:
    """Takes the integers of each placeholder by its name, and returns those of each tensor."""
    outputs = listed(objs)
    feeds = feeds_of(outputs, input_dict)
    with variables_set(outputs, input_dict):
        if not calibration_of(outputs):
            refuse_overflow(outputs, feeds)
        network = compiled(outputs)
    results, exact = network.run(feeds), network.run(feeds, in_float=True)
    for tensor in outputs:
        pair = exact[tensor].astype(float), results[tensor].astype(float)
        if not tensor.calibration:
            warn_of_rounding(tensor, *pair)
        elif not tensor.whole:
            warn_of_noise(tensor, *pair)
        tensor.evaluated = feeds, results[tensor]
    return [results[tensor].astype(np.int64) for tensor in outputs]
