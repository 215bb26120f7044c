"""Runs host parts for the compiler, in the Python package or as a child process of the executable.

A message is a line of JSON, whose "sizes" are those of the blocks of bytes that follow it.
"""

from __future__ import annotations

import io
import itertools
import json
import os
import runpy
import struct
import sys
import traceback
from typing import Any

import numpy as np

from .host import SIZE_BY_DATA, Entry, HostError, HostFunctions, HostPart, check_functions
from .pictures import Array

LENGTH = struct.Struct("<Q")
NUMPY_NAMES = {"float": "float32", "double": "float64", "string": "object"}


def npy_bytes(array: Array) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()


def numpy_name(runtime_type: str) -> str:
    """From "tensor(float)". Empty for a sequence or a map."""
    kind, _, element = runtime_type[:-1].partition("(")
    return NUMPY_NAMES.get(element, element) if kind == "tensor" else ""


def has_fixed_shape(tensor: Entry) -> bool:
    return tensor["shape"] is not None and SIZE_BY_DATA not in tensor["shape"]


def sample_results(part: HostPart) -> dict[str, Any]:
    inputs = part.entry["inputs"]
    return part.unchecked_results({t["name"]: np.ones(np.abs(t["shape"] or []).astype(int), t["type"]) for t in inputs})


def inspect_function(part: HostPart) -> list[Entry]:
    """A function is taken to keep its results' shapes while its arguments keep theirs."""
    is_fixed = all(map(has_fixed_shape, part.entry["inputs"]))
    samples = sample_results(part)
    arrays = {tensor["name"]: np.asarray(samples[tensor["name"]]) for tensor in part.entry["outputs"]}
    # NumPy widens floats unasked, and the model's next node would then have two types to join.
    widest = "float64" if any(tensor["type"] == "float64" for tensor in part.entry["inputs"]) else "float32"
    return [
        {"name": name, "type": array.dtype.name.replace("float64", widest), "shape": array.shape if is_fixed else None}
        for name, array in arrays.items()
    ]


def is_scalar(part: HostPart, name: str) -> bool:
    """ONNX Runtime shows an unknown rank as it shows a scalar."""
    try:
        return all(map(has_fixed_shape, part.entry["inputs"])) and np.ndim(sample_results(part)[name]) == 0
    except (HostError, TypeError):
        return False


def inspect_session(part: HostPart, session: Any) -> list[Entry]:
    outputs: list[Entry] = []
    for output in session.get_outputs():
        kind, shape = numpy_name(output.type), [s if isinstance(s, int) else SIZE_BY_DATA for s in output.shape]
        is_known = kind and (shape or is_scalar(part, output.name))
        outputs.append({"name": output.name, "type": kind, "shape": shape if is_known else None})
    return outputs


class HostServer:
    def __init__(self, functions: HostFunctions) -> None:
        self.functions = functions or {}
        self._loaded: dict[str, HostPart] = {}

    def __call__(self, request: bytes) -> bytes:
        start = request.index(b"\n") + 1
        head = json.loads(request[:start])
        ends = list(itertools.accumulate([start, *head["sizes"]]))
        try:
            return message(*self._answer(head, [request[a:b] for a, b in zip(ends, ends[1:])]))
        except HostError as error:
            return message({"error": str(error)}, [])

    def _answer(self, head: Entry, blocks: list[bytes]) -> tuple[Entry, list[bytes]]:
        if head["do"] == "name_functions":
            return {"names": [str(name) for name in self.functions]}, []
        if head["do"] == "check_functions":
            check_functions(head["parts"], self.functions)
            return {}, []
        entry, files = head["part"], dict(zip(head["files"], blocks))
        if files:
            self._loaded[entry["name"]] = HostPart(entry, files, self.functions)
        part = self._loaded.get(entry["name"])
        if part is None or part.entry != entry:
            return {"needs_files": True}, []
        if head["do"] == "inspect":
            return {"outputs": inspect_session(part, part.session) if part.session else inspect_function(part)}, []
        arrays = (np.load(io.BytesIO(block)) for block in blocks[len(files) :])
        results = part.run({tensor["name"]: array for tensor, array in zip(entry["inputs"], arrays)})
        return {}, [npy_bytes(array) for array in results.values()]


def message(head: Entry, blocks: list[bytes]) -> bytes:
    return b"".join([json.dumps({**head, "sizes": [len(block) for block in blocks]}).encode(), b"\n", *blocks])


def functions_in(path: str) -> HostFunctions:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))  # As for a script, which may import its neighbours.
    try:
        functions = runpy.run_path(path).get("host_functions")
    finally:
        del sys.path[0]
    if not isinstance(functions, dict):
        raise HostError(f"'{path}' must define host_functions, a dict of functions by the name of what each replaces")
    return functions


def main(functions_file: str) -> None:
    """Each message follows its length, on a socket that is the standard input."""
    server = None
    with open(0, "rb", closefd=False) as requests, open(0, "wb", closefd=False) as answers:
        for length in iter(lambda: requests.read(LENGTH.size), b""):
            request = requests.read(*LENGTH.unpack(length))
            try:
                server = server or HostServer(functions_in(functions_file) if functions_file else None)
                answer = server(request)
            except HostError as error:
                answer = message({"error": str(error)}, [])
            except Exception:  # The user's code may raise anything.
                answer = message({"error": f"a host function failed:\n{traceback.format_exc(-2).rstrip()}"}, [])
            answers.write(LENGTH.pack(len(answer)) + answer)
            answers.flush()
