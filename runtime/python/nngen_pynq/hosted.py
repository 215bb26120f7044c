"""One frame's tensors on their way through a design's host parts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .buffers import Buffer
from .design import read_checked
from .errors import AcceleratorError
from .host import HostFunctions, HostPart
from .pictures import Array
from .ports import Input, ModelInput, Output


class Slot(NamedTuple):
    """The accelerator's inputs and outputs of one frame, and the tensors that the host has of it."""

    inputs: dict[Input, Buffer]
    outputs: dict[Output, Buffer]
    values: dict[str, Array]


def load_parts(folder: Path, manifest: dict[str, Any], functions: HostFunctions) -> list[HostPart]:
    files = {name: read_checked(folder, manifest, name) for name in manifest["files"] if name.startswith("host/")}
    return [HostPart(entry, files, functions) for entry in manifest.get("host", {}).get("parts", [])]


def host_inputs(manifest: dict[str, Any]) -> list[ModelInput]:
    """The model's inputs, if it has host parts."""
    ports = {port["name"]: port for port in manifest["inputs"]}
    entries = manifest.get("host", {}).get("inputs", [])
    return [ModelInput(ports.get(entry["name"], {**entry, "model_type": entry["type"]})) for entry in entries]


def output_names(manifest: dict[str, Any]) -> list[str]:
    return [entry["name"] for entry in manifest.get("host", manifest)["outputs"]]


class HostedFrame:
    def __init__(self, slot: Slot, parts: list[HostPart]) -> None:
        self._slot, self._parts = slot, parts
        self._calls = self._at("during")

    def begin(self, inputs: list[ModelInput], data: Mapping[str, ArrayLike]) -> None:
        self._slot.values.clear()
        self._slot.values.update({port.name: port.values(data[port.name]) for port in inputs})
        self._write(data)
        for part in self._at("before"):
            self._run(part)

    def answer(self, opcode: int) -> None:
        part = next(self._calls, None)
        if part is None or part.entry["opcode"] != opcode:
            raise AcceleratorError(f"the accelerator called the host with the opcode {opcode} out of turn")
        self._run(part)

    def finish(self, names: list[str]) -> dict[str, Array]:
        for part in self._at("after"):
            self._run(part)
        own = {port.name: port.unpack(buffer.read()) for port, buffer in self._slot.outputs.items() if port.name in names}
        results = {name: own[name] if name in own else self._slot.values[name] for name in names}
        return {name: array.astype(np.uint8) if array.dtype == bool else array for name, array in results.items()}

    def _at(self, moment: str) -> Iterator[HostPart]:
        return (part for part in self._parts if part.entry["when"] == moment)

    def _write(self, values: Mapping[str, ArrayLike]) -> None:
        for port, buffer in self._slot.inputs.items():
            if port.name in values:
                buffer.write(port.pack(values[port.name]))

    def _run(self, part: HostPart) -> None:
        values, wanted = self._slot.values, {tensor["name"] for tensor in part.entry["inputs"]}
        for port, buffer in self._slot.outputs.items():
            if port.name in wanted and port.name not in values:
                values[port.name] = port.own_values(port.decoded(buffer.read()))
        made = part.run(values)
        values.update(made)
        self._write(made)
