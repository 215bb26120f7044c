"""A compiled network on the accelerator."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike

from .buffers import Buffer
from .core import Core
from .design import bitstream_path, read_manifest, read_parameters
from .host import HostFunctions, HostPart, check_functions
from .hosted import HostedFrame, Slot, host_inputs, load_parts, output_names
from .overlay import find_ip, load_overlay
from .pictures import Array
from .ports import Input, Output

# The data of the only input, or the data of each input by its name.
Frame = Union[ArrayLike, Mapping[str, ArrayLike]]


class Model:
    """Loads a design folder. Without `ip`, it also loads the folder's bitstream.

    `timeout` is in seconds, and leaves out the time of host parts. `host_functions` take the place of such parts.
    """

    def __init__(
        self,
        folder: str | Path,
        ip: Any = None,
        *,
        interrupt: bool = False,
        timeout: float = 10,
        host_functions: HostFunctions = None,
    ) -> None:
        self.manifest = read_manifest(Path(folder))
        parameters = read_parameters(Path(folder), self.manifest)
        check_functions(self.manifest.get("host", {}).get("parts", []), host_functions)
        self._host_functions = host_functions
        self._host_inputs = host_inputs(self.manifest)
        self._host_parts = self._load_host_parts(Path(folder))
        self.ip = ip
        self.timeout = timeout
        self.cycles = 0  # Of the last frame.
        self._core = self._connect(Path(folder), interrupt)
        self._inputs = [Input(entry) for entry in self.manifest["inputs"]]
        self._outputs = [Output(entry) for entry in self.manifest["outputs"]]
        self._regions = {name: self._allocate(name, region) for name, region in self.manifest["regions"].items()}
        self._regions["parameters"].write(np.frombuffer(parameters, np.uint8))
        # The host fills and empties one while the accelerator works on the other.
        self._slots = [self._new_slot(), self._new_slot()]

    def run(self, frame: Frame) -> dict[str, Array]:
        """Returns each output by its name."""
        self.start(frame)
        return self.wait()

    def start(self, frame: Frame) -> None:
        """Starts a frame and returns at once."""
        self._core.check_free()
        self._prepare(frame)
        self._launch()

    def wait(self) -> dict[str, Array]:
        """Returns the outputs of the frame that was started."""
        return self._results(self._finish())

    def stream(self, frames: Iterable[Frame]) -> Generator[dict[str, Array], None, None]:
        """Yields each frame's outputs. While one frame runs, it converts the one before and prepares the next."""
        self._core.check_free()
        launched = None
        try:
            for frame in frames:
                self._prepare(frame)
                finished = self._finish() if launched else None
                launched = self._launch()
                if finished:
                    yield self._results(finished)
                    if self._core.frame is not launched:
                        raise ValueError("the model was reset or used while it streamed; start a new stream")
            if launched:
                yield self.wait()
        finally:
            if launched and self._core.frame is launched:
                self.reset()

    def reset(self) -> None:
        """Abandons the accelerator's frame, whichever model started it."""
        self._core.reset()

    def close(self) -> None:
        """Abandons this model's frame and frees its memory."""
        if self._core.frame:
            self.reset()
        while self._slots:
            slot = self._slots.pop()
            for buffer in (*slot.inputs.values(), *slot.outputs.values()):
                buffer.free()
        while self._regions:
            self._regions.popitem()[1].free()

    def __enter__(self) -> Model:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _load_host_parts(self, folder: Path) -> list[HostPart]:
        return load_parts(folder, self.manifest, self._host_functions)

    def _connect(self, folder: Path, interrupt: bool) -> Core:
        if self.ip is None:
            self._overlay = load_overlay(bitstream_path(folder, self.manifest))
            self.ip = find_ip(self._overlay, self.manifest["name"])
        return Core(self.ip, self.manifest, interrupt)

    def _allocate(self, name: str, region: dict[str, Any]) -> Buffer:
        return Buffer(name, region)

    def _new_slot(self) -> Slot:
        return Slot(
            {port: self._allocate(f"input '{port.name}'", port.entry) for port in self._inputs},
            {port: self._allocate(f"output '{port.name}'", port.entry) for port in self._outputs},
            {},
        )

    def _prepare(self, frame: Frame) -> None:
        if not self._slots:
            raise ValueError("the model is closed; make a new one")
        names = [port.name for port in self._host_inputs or self._inputs]
        named = frame if isinstance(frame, Mapping) else {names[0]: frame}
        if set(named) != set(names):
            raise ValueError(f"the model has the inputs {names}; give a dict with exactly these keys")
        HostedFrame(self._slots[1], self._host_parts).begin(self._host_inputs, named)

    def _launch(self) -> list[Buffer]:
        buffers = [*self._regions.values(), *self._slots[1].inputs.values(), *self._slots[1].outputs.values()]
        self._core.start(buffers)
        self._slots.reverse()
        return buffers

    def _finish(self) -> Slot:
        self._core.wait(self.timeout, HostedFrame(self._slots[0], self._host_parts).answer if self._slots else None)
        self.cycles = self._core.read("cycles")
        return self._slots[0]

    def _results(self, slot: Slot) -> dict[str, Array]:
        return HostedFrame(slot, self._host_parts).finish(output_names(self.manifest))
