"""Compiles a script's network, and runs it on the script's integers."""

from __future__ import annotations

import contextlib
import hashlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .. import InputError, Notice, build
from .onnx_graph import OnnxGraph, code_type
from .tensors import Array, Tensor, calibration_of, inputs_of

DEFAULT_BOARD = "ultra96"
# A whole number keeps a step of 1 only if it fits 16 bits on the samples, and so must a difference of two.
LARGEST_INTEGER_SAMPLE = 2**14 - 1
Feeds = dict[Tensor, Array]


@contextlib.contextmanager
def without_notices(pattern: str = "") -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", pattern, Notice)
        yield


def checked_input(tensor: Tensor, value: Any) -> Array:
    array, batch = np.asarray(value), tensor.shape[0]
    if array.ndim != len(tensor.shape) or array.shape[1:] != tensor.shape[1:] or not len(array) or len(array) % batch:
        raise InputError(
            f"the data for {tensor} has the shape {array.shape}; mind that images are (batch, rows, columns, channels)"
        )
    if array.dtype.kind not in "biuf" or (array != np.round(array * 1)).any():
        raise InputError(f"{tensor} takes integers; multiply real values by its scale factor, and round them")
    low, high = tensor.dtype.held.limits
    if array.min() < low or array.max() > high:
        if tensor.dtype.held != tensor.dtype:
            raise InputError(f"the data for {tensor} exceeds the hardware's {low}..{high}; lower its scale factor")
        # NNgen's own examples clip their inputs one step too late.
        if array.min() < low - 1 or array.max() > high + 1:
            raise InputError(f"the data for {tensor} lies outside {low}..{high}; clip it, or widen the dtype")
    return np.asarray(np.clip(array.astype(np.int64), low, high), code_type(tensor.dtype))


def feeds_of(outputs: Sequence[Tensor], named: Mapping[str, Any]) -> Feeds:
    feeds = {}
    for tensor in inputs_of(outputs):
        value = named.get(tensor.name or "", tensor.value)
        if value is None:
            raise InputError(f"there is no data for {tensor}; give it by that name, or with its set_value")
        feeds[tensor] = checked_input(tensor, value)
    return feeds


def integer_samples(outputs: Sequence[Tensor]) -> Feeds:
    """For the few values within an operator that need a range, when the script gives the integers itself."""
    random, samples = np.random.default_rng(0), {}
    for tensor in inputs_of(outputs):
        low, high = np.clip(tensor.dtype.held.limits, -LARGEST_INTEGER_SAMPLE, LARGEST_INTEGER_SAMPLE)
        shape = (8 * tensor.shape[0], *tensor.shape[1:])
        samples[tensor] = random.integers(low, high, shape, code_type(tensor.dtype), endpoint=True)
    return samples


class Source:
    """A network as it stands, as an ONNX model with the options that its results depend on."""

    def __init__(
        self, outputs: Sequence[Tensor], factors: Mapping[Tensor, float] | None = None, roomy: bool = False
    ) -> None:
        self.outputs = list(dict.fromkeys(outputs))
        self.calibration = calibration_of(outputs)
        if self.calibration and factors is None:
            ports = [*inputs_of(outputs), *self.outputs]
            factors = dict(zip(ports, self.calibration.scale_factors(ports)))
        graph = OnnxGraph(self.outputs, factors, roomy)
        self.model, self.ports, self.host_functions = graph.model(), graph.ports, graph.host_functions
        self.identity = hashlib.sha256(self.model.SerializeToString()).digest(), self.calibration, self.outputs


class Compiled:
    def __init__(self, source: Source, **options: Any) -> None:
        self.identity, self.outputs, self.ports = source.identity, source.outputs, source.ports
        calibration = source.calibration
        self.samples = calibration.samples if calibration else integer_samples(self.outputs)
        options = {"board": DEFAULT_BOARD, "precision": calibration.precision if calibration else "int16", **options}
        # The ports always have scales of their own; eval judges the accuracy, on the script's data.
        with without_notices("the model is quantized|the output .* its noise|the data for"):
            self.design = build(source.model, calibrate=self.named(self.samples), host_functions=source.host_functions, **options)

    def is_current(self) -> bool:
        return Source(self.outputs).identity == self.identity

    def named(self, feeds: Feeds) -> dict[str, Array]:
        return {self.ports[tensor]: array for tensor, array in feeds.items() if tensor in self.ports}

    def run(self, feeds: Feeds, in_float: bool = False) -> Feeds:
        with without_notices("the data for"):
            results = self.design.run(self.named(feeds), float=in_float)
        return {tensor: results[self.ports[tensor]] for tensor in self.outputs}


def compiled(outputs: Sequence[Tensor], roomy: bool = False) -> Compiled:
    """The IP's own design where there is one. Compiles again only if the network has changed."""
    package = outputs[0].packaged
    if not roomy and package and set(outputs) <= set(package.network.outputs) and package.network.is_current():
        return package.network
    source, known = Source(outputs, roomy=roomy), outputs[0].compiled
    if roomy not in known or known[roomy].identity != source.identity:
        known[roomy] = Compiled(source)
    return known[roomy]
