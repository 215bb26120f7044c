"""Exports a torch.nn.Module as ONNX."""

from __future__ import annotations

import importlib
import inspect
import io
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .errors import InputError
from .frames import as_array, is_path
from .options import shapes

OPSET = 17


def frame_like(source: object) -> tuple[int, ...]:
    """The shape of one frame of calibration data."""
    if not is_path(source):
        return (1, *as_array(source).shape[1:])
    if Path(source).suffix.lower() != ".npy":
        raise InputError("a torch.nn.Module does not say its input's size; give it as input_shape=(1, 3, 224, 224)")
    try:
        return (1, *np.load(source, mmap_mode="r").shape[1:])
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"cannot read '{source}': {error}") from error


def input_shapes(values: Mapping[str, Any]) -> dict[str, Any]:
    given = shapes(values.get("input_shape", {}))
    frames = values.get("calibrate", {})
    sources = frames if isinstance(frames, Mapping) else {"": frames}
    if len(given) == len(sources) == 1:
        return {next(iter(given)) or next(iter(sources)): next(iter(given.values()))}
    found = {name: frame_like(source) for name, source in sources.items() if name not in given} | given
    if not found:
        raise InputError("a torch.nn.Module needs an example of its input; give `calibrate` or `input_shape`")
    return found


def as_arguments(module: Any, inputs: dict[str, Any]) -> dict[str, Any]:
    """Names that are `forward`'s own take its order; others go to it in the order given."""
    parameters = inspect.signature(module.forward).parameters
    named = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    if inputs.keys() <= set(named):
        if inputs.keys() != set(named[: len(inputs)]):
            raise InputError(f"the inputs must be the first arguments of forward({', '.join(named)}); wrap the module")
        return {name: inputs[name] for name in named[: len(inputs)]}
    return {name or (named[0] if named else "input"): shape for name, shape in inputs.items()}


def output_names(result: Any, name: str = "output") -> list[str]:
    """In the order in which the exporter flattens them. A dict's outputs take its keys."""
    if isinstance(result, Mapping):
        prefix = "" if name == "output" else name + "_"
        return [each for key, value in result.items() for each in output_names(value, f"{prefix}{key}")]
    if isinstance(result, list | tuple):
        return [each for index, value in enumerate(result) for each in output_names(value, f"{name}_{index}")]
    return [] if result is None else [name]


def exported(module: Any, values: Mapping[str, Any]) -> bytes:
    """Traces the module in evaluation mode, and leaves it in the modes that it had."""
    torch = importlib.import_module("torch")
    inputs = as_arguments(module, input_shapes(values))
    like = next((each for each in module.parameters() if each.is_floating_point()), torch.zeros(0))
    example = tuple(like.new_zeros(tuple(shape)) for shape in inputs.values())
    modes = [(each, each.training) for each in module.modules()]
    file = io.BytesIO()
    try:
        module.eval()
        with torch.no_grad(), warnings.catch_warnings():
            # PyTorch advises its newer exporter, which needs more packages and time.
            warnings.simplefilter("ignore", DeprecationWarning)
            names = {"input_names": list(inputs), "output_names": output_names(module(*example))}
            torch.onnx.export(module, example, file, opset_version=OPSET, dynamo=False, **names)
    except Exception as error:
        raise InputError(
            f"PyTorch cannot export the module with inputs of {inputs}: {error}\n"
            "Give another `input_shape`, or export it with torch.onnx.export yourself and give the file."
        ) from error
    finally:
        for each, training in modes:
            each.training = training
    return file.getvalue()
