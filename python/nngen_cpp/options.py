"""From keywords to the library's options. Each also takes the text that the command line takes."""

from __future__ import annotations

import difflib
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np

from . import _native
from .errors import InputError
from .frames import Frames, PathLike, feeds
from .host import HostFunctions

Sizes = Sequence[int] | str


class Options(TypedDict, total=False):
    """Those of `nngen-cpp build`. None stands for the default."""

    board: PathLike | None
    calibrate: Frames | None
    precision: str | None
    min_sqnr: float | None
    node_precisions: Mapping[str, str] | None
    mean: float | Sequence[float] | None
    std: float | Sequence[float] | None
    bgr: bool | None
    letterbox: bool | None
    layout: str | None
    decoder: str | None
    weights: PathLike | None
    input_shape: Sizes | Mapping[str, Sizes] | None
    outputs: str | Sequence[str] | None
    array: Sizes | None
    max_bram: int | None
    fast_enough: int | None
    axi_width: int | None
    axi_ports: int | None
    clock: float | None
    name: str | None
    hardware: PathLike | None
    double_clock: bool | None
    all_units: bool | None
    disable: str | Sequence[str] | None
    host: str | Sequence[str] | None
    no_host: bool | None
    host_functions: HostFunctions | None
    dump_stages: PathLike | None
    config: PathLike | None


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def switch(value: Any) -> bool:
    if value not in (True, False):
        raise TypeError
    return bool(value)


def whole(value: Any) -> int:
    if isinstance(value, bool):
        raise TypeError
    return int(value) if isinstance(value, str) else operator.index(value)


def names(value: Any) -> list[str]:
    return value.split(",") if isinstance(value, str) else [text(each) for each in value]


def numbers(value: Any) -> list[float]:
    return [float(each) for each in np.ravel(value.split(",") if isinstance(value, str) else value)]


def sizes(value: Any) -> list[int]:
    return [whole(each) for each in (value.split("x") if isinstance(value, str) else value)]


def shapes(value: Any) -> dict[str, list[int]]:
    """By input name, which is empty for a model's only input."""
    if isinstance(value, Mapping):
        return {text(name): sizes(shape) for name, shape in value.items()}
    if isinstance(value, str):
        name, _, shape = value.rpartition("=")
        return {name: sizes(shape)}
    return {"": sizes(value)}


class Kind(NamedTuple):
    convert: Callable[[Any], object]
    description: str


TEXT = Kind(text, "a string")
SWITCH = Kind(switch, "True or False")
WHOLE = Kind(whole, "a whole number")
NUMBER = Kind(float, "a number")
NAMES = Kind(names, "a list of names")
NUMBERS = Kind(numbers, "a number, or one for each channel")
PATH = Kind(os.fspath, "a path")
BOARD = Kind(os.fspath, "a board's name or the path of a board file")
FRAMES = Kind(feeds, "an array, a path, or a dict of either by input name")
SHAPES = Kind(shapes, "a shape such as (1, 3, 224, 224), or a dict of them by input name")

KINDS = {
    "board": BOARD,
    "calibrate": FRAMES,
    "precision": TEXT,
    "min_sqnr": NUMBER,
    "node_precisions": Kind(dict, "a dict of precisions by node name"),
    "mean": NUMBERS,
    "std": NUMBERS,
    "bgr": SWITCH,
    "letterbox": SWITCH,
    "layout": TEXT,
    "decoder": TEXT,
    "weights": PATH,
    "input_shape": SHAPES,
    "outputs": NAMES,
    "array": Kind(sizes, "(pixels, inputs, outputs), such as (2, 16, 16)"),
    "max_bram": WHOLE,
    "fast_enough": WHOLE,
    "axi_width": WHOLE,
    "axi_ports": WHOLE,
    "clock": NUMBER,
    "name": TEXT,
    "hardware": PATH,
    "double_clock": SWITCH,
    "all_units": SWITCH,
    "disable": NAMES,
    "host": NAMES,
    "no_host": SWITCH,
    "host_functions": PATH,
    "dump_stages": PATH,
}


def require_known(keywords: Iterable[str]) -> None:
    known = list(Options.__annotations__)
    for keyword in keywords:
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known, 1)
            advice = f"did you mean `{near[0]}`?" if near else f"the options are {', '.join(known)}"
            raise InputError(f"`{keyword}` is no option; {advice}")


def native_options(values: Mapping[str, object]) -> _native.Options:
    options = _native.Options()
    for keyword, value in values.items():
        if keyword == "host_functions":  # They stay in Python.
            continue
        kind = KINDS[keyword]
        try:
            setattr(options, keyword, kind.convert(value))
        except (TypeError, ValueError):
            raise InputError(f"`{keyword}` takes {kind.description}, not {value!r:.80}") from None
    _native.check_options(options)
    return options
