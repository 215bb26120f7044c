"""A compiled network on the accelerator."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike

from .buffers import Buffer
from .core import Core
from .design import bitstream_path, read_manifest, read_parameters
from .overlay import find_ip, load_overlay
from .pictures import Array
from .ports import Input, Output

# The data of the only input, or the data of each input by its name.
Frame = Union[ArrayLike, Mapping[str, ArrayLike]]


class Slot(NamedTuple):
    inputs: list[Buffer]
    outputs: list[Buffer]


class Model:
    """Loads a design folder. Without `ip`, it also loads the folder's bitstream. `timeout` is in seconds."""

    def __init__(self, folder: str | Path, ip: Any = None, *, interrupt: bool = False, timeout: float = 10) -> None:
        self.manifest = read_manifest(Path(folder))
        parameters = read_parameters(Path(folder), self.manifest)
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
            inputs, outputs = self._slots.pop()
            for buffer in inputs + outputs:
                buffer.free()
        while self._regions:
            self._regions.popitem()[1].free()

    def __enter__(self) -> Model:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _connect(self, folder: Path, interrupt: bool) -> Core:
        if self.ip is None:
            self._overlay = load_overlay(bitstream_path(folder, self.manifest))
            self.ip = find_ip(self._overlay, self.manifest["name"])
        return Core(self.ip, self.manifest, interrupt)

    def _allocate(self, name: str, region: dict[str, Any]) -> Buffer:
        return Buffer(name, region)

    def _new_slot(self) -> Slot:
        return Slot(
            [self._allocate(f"input '{port.name}'", port.entry) for port in self._inputs],
            [self._allocate(f"output '{port.name}'", port.entry) for port in self._outputs],
        )

    def _prepare(self, frame: Frame) -> None:
        if not self._slots:
            raise ValueError("the model is closed; make a new one")
        names = [port.name for port in self._inputs]
        named = frame if isinstance(frame, Mapping) else {names[0]: frame}
        if set(named) != set(names):
            raise ValueError(f"the model has the inputs {names}; give a dict with exactly these keys")
        for port, buffer in zip(self._inputs, self._slots[1].inputs):
            buffer.write(port.pack(named[port.name]))

    def _launch(self) -> list[Buffer]:
        buffers = [*self._regions.values(), *self._slots[1].inputs, *self._slots[1].outputs]
        self._core.start(buffers)
        self._slots.reverse()
        return buffers

    def _finish(self) -> Slot:
        self._core.wait(self.timeout)
        self.cycles = self._core.read("cycles")
        return self._slots[0]

    def _results(self, slot: Slot) -> dict[str, Array]:
        return {port.name: port.unpack(buffer.read()) for port, buffer in zip(self._outputs, slot.outputs)}
