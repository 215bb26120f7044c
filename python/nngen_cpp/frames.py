"""Between NumPy's arrays and the library's."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import InputError

PathLike = str | os.PathLike[str]
Source = PathLike | ArrayLike | Sequence[ArrayLike]
Frames = Source | Mapping[str, Source]
Outputs = dict[str, NDArray[Any]]


def is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def as_path(value: object, argument: str) -> Path:
    if not is_path(value) or not os.fspath(value) or "\0" in str(value):
        raise InputError(f"`{argument}` takes a path, not {value!r:.80}")
    return Path(value)


def on_host(source: Any) -> Any:
    """A PyTorch tensor may be on a GPU, track gradients, or have a type that NumPy lacks."""
    if isinstance(source, list | tuple):
        return [on_host(each) for each in source]
    if not hasattr(source, "detach"):
        return source
    tensor = source.detach().cpu()
    return (tensor.float() if tensor.is_floating_point() else tensor).numpy()


def as_array(source: object) -> NDArray[Any]:
    advice = "frames are an array of numbers, a path, or a dict of either by input name"
    try:
        array = np.asarray(on_host(source))
    except (TypeError, ValueError) as error:
        raise InputError(f"{advice}: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{advice}, not this {type(source).__name__} of {array.dtype}")
    return array


def feed(name: str, source: object) -> _native.Feed:
    if is_path(source):
        return _native.Feed(name, as_path(source, "frames"))
    array = as_array(source)
    element_type = _native.ElementType.__members__.get(array.dtype.name, _native.ElementType.float32)
    return _native.Feed(name, np.ascontiguousarray(array, np.float32), array.shape, element_type)


def feeds(frames: Frames | None) -> list[_native.Feed]:
    if frames is None:
        return []
    if not isinstance(frames, Mapping):
        return [feed("", frames)]
    if not frames or not all(isinstance(name, str) for name in frames):
        raise InputError(f"a dict of frames needs each input's name as a key, and has {list(frames)}")
    return [feed(name, source) for name, source in frames.items()]


def numpy_type(element_type: _native.ElementType) -> np.dtype[Any]:
    """NumPy has nothing smaller than a byte."""
    return np.dtype(element_type.name.replace("int4", "int8"))


def as_numpy(array: _native.Array) -> NDArray[Any]:
    return np.asarray(array).astype(numpy_type(array.type)).reshape(array.shape)
