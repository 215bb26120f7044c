"""The driver on a PC: the same host code, with the package nngen_cpp in the accelerator's place."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .errors import AcceleratorError
from .host import HostFunctions, HostPart
from .hosted import Slot
from .model import Model
from .pictures import Array
from .ports import Input, Output, Port


@contextlib.contextmanager
def driver_errors() -> Iterator[None]:
    """Host code catches the same exceptions as on the board."""
    package = importlib.import_module("nngen_cpp")
    try:
        yield
    except package.InputError as error:
        raise ValueError(str(error)) from error
    except package.Error as error:
        raise AcceleratorError(str(error)) from error


class PlainBuffer:
    def __init__(self, size: int) -> None:
        self._memory = np.zeros(size, np.uint8)

    def write(self, data: Array) -> None:
        self._memory[: len(data)] = data

    def read(self) -> Array:
        return self._memory.copy()

    def free(self) -> None:
        del self._memory


class SoftwareCore:
    """Works a frame out when it is waited for."""

    def __init__(self, folder: Path, manifest: dict[str, Any], simulate: bool, functions: HostFunctions) -> None:
        with driver_errors():
            self._design = importlib.import_module("nngen_cpp").load(folder, host_functions=functions, progress=False)
        self._simulate = simulate
        self._inputs = [Input(entry) for entry in manifest["inputs"]]
        self._outputs = [Output(entry) for entry in manifest["outputs"]]
        self._first_port = len(manifest["regions"])
        self._registers = {"cycles": 0}
        self.frame: list[PlainBuffer] | None = None

    def read(self, register: str) -> int:
        return self._registers[register]

    def check_free(self) -> None:
        if self.frame:
            raise AcceleratorError("an earlier frame is still under way; call its model's wait(), or reset()")

    def start(self, buffers: list[PlainBuffer]) -> None:
        self.check_free()
        self.frame = buffers

    def take_frame(self) -> list[PlainBuffer]:
        buffers, self.frame = self.frame, None
        if buffers is None:
            raise AcceleratorError("this model has no frame under way; call start() first")
        return buffers

    def wait(self, timeout: float, answer: Callable[[int], None] | None) -> None:
        buffers = self.take_frame()
        ports: list[Port] = [*self._inputs, *self._outputs]
        regions = dict(zip(ports, buffers[self._first_port :]))
        with driver_errors():
            results = self.results({port.name: port.decoded(regions[port].read()) for port in self._inputs})
        for port in self._outputs:
            regions[port].write(port.encoded(port.real_values(results[port.name])))

    def reset(self) -> None:
        self.frame = None

    def results(self, inputs: dict[str, Array]) -> dict[str, Array]:
        if not self._simulate:
            return dict(self._design.run(inputs, progress=False))
        simulation = self._design.simulate(inputs, progress=False)
        if simulation.failure:
            raise AcceleratorError(simulation.failure)
        (self._registers["cycles"],) = simulation.cycles
        return dict(simulation.outputs)


class ReferenceModel(Model):
    """Runs the integer reference. `ip`, `interrupt` and `timeout` have no effect, and `cycles` stays 0."""

    _simulates = False

    def _load_host_parts(self, folder: Path) -> list[HostPart]:
        return []  # The package runs them.

    def _finish(self) -> Slot:
        if "host" not in self.manifest:
            return super()._finish()
        core: Any = self._core
        core.take_frame()
        slot = self._slots[0]
        with driver_errors():
            slot.values.update(core.results(slot.values))
        self.cycles = core.read("cycles")
        for port, buffer in slot.outputs.items():
            if port.name in slot.values:
                buffer.write(port.encoded(port.real_values(slot.values[port.name])))
        return slot

    def _connect(self, folder: Path, interrupt: bool) -> Any:
        return SoftwareCore(folder, self.manifest, self._simulates, self._host_functions)

    def _allocate(self, name: str, region: dict[str, Any]) -> Any:
        return PlainBuffer(region["bytes"])


class SimulatedModel(ReferenceModel):
    """Runs the design's Verilog in Verilator, and counts its `cycles`."""

    _simulates = True
