"""What the random ONNX and TFLite models share: awkward data, and how far a right result may lie from the runtime's.

A model is a few steps, each of which the other runtime can run alone. Running them again with noise on every tensor
shows what rounding of that size can do, however the steps amplify it.
"""

import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

import nngen_cpp
import numpy as np

# Noise, as a share of each tensor's peak: 30 roundings of a float, half a segment of a table, and 4 codes of a byte.
NOISE = {"float": 2**-18, "int16": 2**-8, "int8": 2**-5}
NOISY_RUNS, MOST_STEPS, MOST_ELEMENTS = 12, 4, 2000


class UnfitError(Exception):
    """A draw does not suit its operand or the other runtime, and is drawn again."""


def require(condition):
    if not condition:
        raise UnfitError


def resized(shape, axis, size):
    return np.where(np.arange(len(shape)) == axis % len(shape), size, shape).tolist()


class Recipes(dict):
    def for_operators(self, names):
        return lambda function: self.update(dict.fromkeys(names.split(), function))


@dataclass
class Step:
    reads: list
    result: str
    run: Callable
    grain: float = 0  # One code of a quantized result, by which runtimes may differ.
    constant_peak: float = 0
    power: int = 1  # Of its operand, if it adds such up.


class Draw:
    def __init__(self, seed):
        self.chance, self.numbers = random.Random(seed), np.random.default_rng(seed)

    def pick(self, *options):
        return self.chance.choice(options)

    def upto(self, most, least=1):
        require(least <= most)
        return self.chance.randint(least, most)

    def several(self, count, most, least=1):
        return [self.upto(most, least) for _ in range(count)]

    def real(self, low, high):
        return self.chance.uniform(low, high)

    def axis(self, rank):
        return self.upto(rank - 1, -rank)

    def axes(self, rank):
        return [axis - self.pick(0, rank) for axis in self.chance.sample(range(rank), self.upto(rank))]

    def divisor(self, number):
        return self.pick(*(each for each in range(1, number + 1) if number % each == 0))

    def shape(self):
        sizes = [self.pick(1, 2, 3, 4, 4, 5, 6, 8, 9, 12, 17) for _ in range(self.pick(1, 2, 2, 3, 3, 4, 4, 4, 4, 5))]
        sizes = [self.pick(1, 1, 2), *sizes[1:]] if len(sizes) > 2 else sizes
        return sizes if np.prod(sizes) <= 10 * MOST_ELEMENTS else self.shape()

    def broadcast_of(self, shape):
        return [self.pick(size, size, 1) for size in shape[self.pick(0, 0, self.upto(len(shape), 0)) :]]

    def data(self, *shape):
        """Half are plain. The others have a row of zeros, an outlier of 1,000 times or a constant channel."""
        require(np.prod(shape) <= 10 * MOST_ELEMENTS)
        values = self.numbers.normal(self.pick(0, 0, 0.5), 1, shape).astype(np.float32)
        kind = self.pick("plain", "plain", "plain", "zeros", "outlier", "constant") if values.size > 3 else "plain"
        if kind == "zeros":
            values[tuple(self.upto(size - 1, 0) for size in shape[:-1])] = 0
        elif kind == "outlier":
            values.flat[self.upto(values.size - 1, 0)] = self.pick(-1000, 1000)
        elif kind == "constant":
            axis = self.pick(min(1, len(shape) - 1), -1)
            np.moveaxis(values, axis, 0)[self.upto(shape[axis] - 1, 0)] = self.real(-2, 2)
        return values


class Case(Draw):
    """A subclass has RECIPES, `start` and `add_step`. Seeds take the recipes in turn for the first step."""

    def __init__(self, seed):
        super().__init__(seed)
        recipes = list(self.RECIPES)
        self.steps = []
        while not self.steps:
            self.inputs, self.values = {}, {}
            self.start()
            self.try_step(recipes[seed % len(recipes)])
        for _ in range(self.upto(MOST_STEPS - 1, 0)):
            self.try_step(self.pick(*recipes))

    @property
    def last(self):
        return self.steps[-1].result if self.steps else next(iter(self.inputs))

    def try_step(self, name):
        before = dict(self.inputs), dict(self.values)
        self.constant_peak, self.power = 0, 1
        try:
            self.add_step(name)
        except UnfitError:
            self.inputs, self.values = before

    def accept(self, step):
        result = step.run(*(self.values[name] for name in step.reads))
        require(result.ndim and 0 < result.size <= MOST_ELEMENTS and np.abs(np.float64(result)).max() < 1e7)
        require(np.ptp(np.float64(result)) > 0)
        self.values[step.result] = result
        self.steps.append(replace(step, constant_peak=self.constant_peak, power=self.power))

    def disturbed(self, values, share, grain=0):
        if values.dtype.kind == "f":
            size = share * np.abs(values).max() + grain
            return np.float32(values + size * self.numbers.uniform(-1, 1, values.shape))
        limits = np.iinfo(values.dtype)
        moved = values + grain * self.numbers.integers(-1, 2, values.shape)
        return moved.clip(limits.min, limits.max).astype(values.dtype)

    def disturbed_within(self, step, values, share):
        """For the rounding of the step's constants and of its powers, which is finer than that of a table."""
        fine = share / 16
        by_power = fine ** (1 / step.power) if share > NOISE["float"] else 0
        grain = fine * step.constant_peak
        return self.disturbed(values, by_power, grain if values.dtype.kind == "f" else int(grain > 0.1))

    def doubt(self, share):
        """For each element of the result, the furthest that the noise moved it."""
        furthest = 0
        for _ in range(NOISY_RUNS):
            values = {name: self.disturbed(data, share) for name, data in self.inputs.items()}
            for step in self.steps:
                result = step.run(*(self.disturbed_within(step, values[name], share) for name in step.reads))
                values[step.result] = self.disturbed(result, share, step.grain)
            moved = np.abs(np.float64(values[self.last]) - self.values[self.last])
            furthest = np.maximum(furthest, np.nan_to_num(moved, nan=np.inf))
        return furthest


def rms(values):
    return np.sqrt(np.mean(np.float64(values) ** 2))


class Outcome(Enum):
    AGREES = "agree"
    IN_DOUBT = "agree, but the noise leaves a third of the result in doubt"
    WARNED = "are right in float, and `build` warns of the integers"
    BEYOND_A_LIMIT = "are refused for a limit in the manual"


KNOWN_LIMIT = "the logarithms of its hidden shares"


def compare(case, model):
    """Raises AssertionError for a result that is wrong, and silently so."""
    expected, precision = case.values[case.last], case.pick("int8", "int16")
    options = {"board": "ultra96", "array": (2, 4, 4), "no_host": True, "progress": False, "precision": precision}
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        try:
            design = nngen_cpp.build(model, calibrate=case.inputs, **options)
        except nngen_cpp.Error as error:
            assert KNOWN_LIMIT in str(error), f"refused: {error}"
            return Outcome.BEYOND_A_LIMIT
        (floats,), (integers,) = (design.run(case.inputs, float=is_float).values() for is_float in (True, False))
        assert floats.shape == expected.shape, f"the shape is {floats.shape}, not {expected.shape}"
        least = NOISE["float"] * np.abs(np.float64(expected)).max()
        error, doubt = np.abs(np.float64(floats) - expected), 4 * (case.doubt(NOISE["float"]) + least)
        if any(step.grain for step in case.steps):  # A few runs cannot find each element that a code may flip.
            error, doubt = rms(error), rms(doubt) / 4
        assert np.all(error <= doubt), f"`run --float` is off by {np.max(error):.3g}, in values of {rms(expected):.3g}"
        error, doubt = rms(np.float64(integers) - expected), rms(case.doubt(NOISE[precision]) + least)
    if error <= doubt:
        return Outcome.AGREES if doubt < rms(expected) / 3 else Outcome.IN_DOUBT
    is_warned = any("the largest source of its noise" in str(notice.message) for notice in notices)
    assert is_warned, f"`run` at {precision} is off by {error:.3g}, not {doubt:.3g}, in values of {rms(expected):.3g}"
    return Outcome.WARNED
