"""quantize: the frames that set the scales, and the scale factor of each tensor."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import InputError
from .designs import Compiled, Feeds, Source, checked_input
from .onnx_graph import code_type
from .products import conv2d
from .tensors import Array, Operator, Tensor, Tensors, inputs_of, listed, network_of, variable

Generator = Callable[[Tensor, int], ArrayLike]

LEAST_NOISE_FRAMES = 8
# Noise excites a network less than real data does. NNgen keeps two thirds of each range free for that.
LARGEST_NOISE_GAIN = 3


def noise_frames(tensor: Tensor, mean: ArrayLike, std: ArrayLike, count: int, random: np.random.Generator) -> Array:
    """From white noise as the script describes it to louder noise in patches, as photos have."""
    frames = []
    for number, gain in enumerate(np.linspace(1, LARGEST_NOISE_GAIN, count)):
        noise = random.normal(size=tensor.shape)
        if len(tensor.shape) == 4:
            patch = 2 ** (number % 4)
            rows, columns = (np.arange(size) // patch for size in tensor.shape[1:3])
            noise = noise[:, rows][:, :, columns]
        frames.append(np.round(noise * gain * np.asarray(std) + np.asarray(mean)))
    return np.asarray(np.clip(np.concatenate(frames), *tensor.dtype.held.limits), code_type(tensor.dtype))


def precision_of(network: Sequence[Tensor]) -> str:
    operands = [tensor.args for tensor in network if isinstance(tensor, conv2d)]
    if any(weights.dtype.width > 8 for _, weights, *_ in operands):
        return "int16"
    return (
        "w8a16"
        if any(
            tensor.dtype.width > 8 and not isinstance(tensor, variable) and not tensor.whole
            for tensor in ([args[0] for args in operands] or network)
        )
        else "int8"
    )


def fitting_factor(tensor: Tensor, values: Array) -> float:
    """With room for values that calibration did not see."""
    peak, headroom = float(np.abs(values).max()), 4 if tensor.dtype.width > 8 else 1.5
    if not np.isfinite(peak):
        raise InputError(f"{tensor} is not finite on the samples of ng.quantize; give real data with input_generators")
    return tensor.dtype.held.limits[1] / (headroom * peak) if peak else 1.0


class Calibration:
    def __init__(self, input_factors: dict[Tensor, float], samples: Feeds, precision: str) -> None:
        self.samples, self.precision = samples, precision
        self.outdated = False
        self._input_factors, self._factors = input_factors, dict(input_factors)

    def scale_factors(self, tensors: Sequence[Tensor]) -> list[float]:
        """Found when they are first needed, since that takes a run of the float model."""
        unknown = [t for t in tensors if isinstance(t, Operator) and not t.whole and t not in self._factors]
        if unknown:
            results = Compiled(Source(unknown, self._input_factors)).run(self.samples, in_float=True)
            self._factors.update((tensor, fitting_factor(tensor, values)) for tensor, values in results.items())
        return [self._factors.get(tensor, 1.0) for tensor in tensors]


def quantize(
    outputs: Tensors,
    input_scale_factors: Mapping[str, float],
    input_means: Mapping[str, ArrayLike] | None = None,
    input_stds: Mapping[str, ArrayLike] | None = None,
    input_generators: Mapping[str, Generator] | None = None,
    num_samples: int = 1,
    verbose: bool = False,
) -> None:
    """From here on, variables hold real values. Means, deviations and generated samples are in the input's integers."""
    network, inputs = network_of(listed(outputs)), inputs_of(listed(outputs))
    means, stds, generators = input_means or {}, input_stds or {}, input_generators or {}
    if strangers := {*means, *stds, *generators} - {tensor.name for tensor in inputs} - set(input_scale_factors):
        raise InputError(f"ng.quantize got data for {sorted(strangers)}, but the placeholders are {inputs}")
    factors = {tensor: float(input_scale_factors.get(tensor.name or "", 0)) for tensor in inputs}
    for tensor, factor in factors.items():
        if not 0 < factor < np.inf:
            raise InputError(f"{tensor} needs a name, and under it a positive number in input_scale_factors")

    samples = {
        t: checked_input(t, generators[t.name](t, num_samples)) for t in inputs if t.name and t.name in generators
    }
    counts = {len(frames) // tensor.shape[0] for tensor, frames in samples.items()}
    if len(counts) > 1:
        raise InputError(f"the input_generators give different numbers of frames, {sorted(counts)}; make them equal")
    count, random = max(counts, default=max(num_samples, LEAST_NOISE_FRAMES)), np.random.default_rng(0)
    for tensor in inputs:
        if tensor not in samples:
            name = str(tensor.name)
            samples[tensor] = noise_frames(
                tensor, means.get(name, 0), stds.get(name, factors[tensor] / 3), count, random
            )

    calibration = Calibration(factors, samples, precision_of(network))
    for tensor in network:
        tensor.calibration = calibration
