"""The parts of a model that the accelerator lacks: ONNX Runtime runs each, or a function of the user's."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Optional

import numpy as np

from .pictures import Array

Entry = Mapping[str, Any]
HostFunctions = Optional[Mapping[str, Callable[..., Any]]]
SIZE_BY_DATA = -1


class HostError(ValueError):
    """A host part cannot be run, or has given what the design cannot take."""


def import_runtime() -> Any:
    try:
        return importlib.import_module("onnxruntime")
    except ImportError as error:
        raise HostError(
            f"host parts need ONNX Runtime ({error}); install it with: {sys.executable} -m pip install onnxruntime"
        ) from error


def open_session(model: bytes) -> Any:
    runtime = import_runtime()
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL  # Some rewrites change results.
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return runtime.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no base class of their own.
        raise HostError(f"ONNX Runtime cannot load it: {str(error).strip():.400}") from error


def function_keys(part: Entry) -> list[str]:
    """The names by which a function takes a part's place, the most particular first."""
    if "function" not in part:
        return [part["name"]]
    node, operator = part["function"]["node"], part["function"]["operator"]
    return [part["name"], node, operator, operator.rpartition(".")[2]]


def check_functions(parts: Sequence[Entry], functions: HostFunctions) -> None:
    known = list(dict.fromkeys(key for part in parts for key in function_keys(part)))
    for key, function in (functions or {}).items():
        if not callable(function):
            raise HostError(f"`host_functions` holds {function!r:.80} for '{key}', which is no function")
        if key not in known:
            choices = f"it takes {', '.join(known)}" if known else "the model has no host part"
            raise HostError(f"`host_functions` names '{key}', which no host part would call; {choices}")


def as_declared(value: Any, tensor: Entry) -> Array:
    array = np.asarray(value)
    if array.dtype.kind == "f" and np.dtype(tensor["type"]).kind in "biu":
        array = np.rint(array)
    return array.astype(tensor["type"], copy=False)


class HostPart:
    """`files` has the part's files by their paths."""

    def __init__(self, entry: Entry, files: Mapping[str, bytes], functions: HostFunctions) -> None:
        self.entry = entry
        self.name: str = entry["name"]
        self._function = next((functions[key] for key in function_keys(entry) if functions and key in functions), None)
        self.session = None if self._function else self._load(files[entry["file"]])
        self._constants: dict[str, Array] = {}
        if self._function and entry.get("function", {}).get("constants"):
            session = open_session(files[entry["function"]["constants"]])
            self._constants = dict(zip((output.name for output in session.get_outputs()), session.run(None, {})))

    def run(self, values: Mapping[str, Any]) -> dict[str, Array]:
        """Takes its inputs from `values`, and gives its outputs by name."""
        results = self.unchecked_results(values)
        for tensor in self.entry["outputs"]:
            shape, found = tensor["shape"], np.shape(results[tensor["name"]])
            if shape is not None and SIZE_BY_DATA not in shape and found != tuple(shape):
                raise HostError(f"{self.name} gave '{tensor['name']}' the shape {found}; it must be {tuple(shape)}")
        return {t["name"]: as_declared(results[t["name"]], t) if t["type"] else results[t["name"]] for t in self.entry["outputs"]}

    def unchecked_results(self, values: Mapping[str, Any]) -> dict[str, Any]:
        inputs = {tensor["name"]: as_declared(values[tensor["name"]], tensor) for tensor in self.entry["inputs"]}
        names = [tensor["name"] for tensor in self.entry["outputs"]]
        if self._function is None:
            return dict(zip(names, self._in_session(names, inputs)))
        call = self.entry.get("function", {"arguments": list(inputs), "results": names, "attributes": {}})
        # A function may change its arguments, which other parts may still read.
        known = {name: array.copy() for name, array in {**self._constants, **inputs}.items()}
        given = self._function(*(known.get(name) for name in call["arguments"]), **call["attributes"])
        results = list(given) if isinstance(given, (tuple, list)) else [given]
        if len(results) != len(call["results"]) or given is None:
            raise HostError(f"the function for {self.name} must return an array for each of {call['results']}")
        return dict(zip(call["results"], results))

    def _load(self, model: bytes) -> Any:
        try:
            return open_session(model)
        except HostError as error:
            if "function" not in self.entry:
                raise
            operator = self.entry["function"]["operator"]
            raise HostError(f"{self.name} is the operator {operator}; give its function in `host_functions`") from error

    def _in_session(self, names: list[str], inputs: dict[str, Array]) -> Any:
        assert self.session is not None
        try:
            return self.session.run(names, inputs)
        except Exception as error:
            raise HostError(f"ONNX Runtime failed in {self.name}: {str(error).strip():.400}; check the data") from error
