"""A compiled network, and what can be done with it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from nngen_pynq.host_server import HostServer
from numpy.typing import NDArray

from . import _native
from .errors import InputError
from .frames import Frames, Outputs, PathLike, Source, as_numpy, as_path, feed, feeds, numpy_type
from .host import HostFunctions, host_server
from .listener import Listener, Progress
from .reports import Report


class Port(NamedTuple):
    name: str
    shape: tuple[int, ...]  # A size of -1 depends on the data.
    dtype: np.dtype[Any]


class Results(Outputs):
    """The outputs by name. For each input that was given pictures, `pictures` has the file of each row."""

    pictures: dict[str, list[Path]]
    shapes: dict[str, list[list[int]]]  # Each frame's, for the outputs whose shapes depend on the data.

    def by_frame(self, name: str) -> list[NDArray[Any]]:
        """Parts an output whose shape depends on the data."""
        if name not in self.shapes:
            raise InputError(f"'{name}' is no output whose shape depends on the data; those are {list(self.shapes)}")
        ends = np.cumsum([np.prod(shape, dtype=int) for shape in self.shapes[name]])
        return [part.reshape(shape) for part, shape in zip(np.split(self[name].ravel(), ends), self.shapes[name])]


class Evaluation(dict[str, Any]):
    """What `evaluate --json` prints. It shows as the command's text."""

    summary: str

    def __repr__(self) -> str:
        return self.summary.rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    outputs: Results
    cycles: list[int]  # For each frame.
    mismatches: int  # Output codes that are not the integer reference's.
    failure: str  # Empty if the hardware was right.
    report: dict[str, Any]  # sim.json
    summary: str

    def __repr__(self) -> str:
        return (self.summary + self.failure).rstrip()


def ports(described: list[_native.Port]) -> list[Port]:
    return [Port(port.name, tuple(port.shape), numpy_type(port.type)) for port in described]


class Design:
    """Made by `build` or `load`. `frames` is an array, a path, or a dict of either by input name."""

    def __init__(self, native: _native.Design, host: HostServer) -> None:
        self._native, self._host = native, host

    @property
    def folder(self) -> Path | None:
        """None while the design is only in memory."""
        folder = self._native.folder()
        return folder if folder.is_absolute() else None

    @property
    def inputs(self) -> list[Port]:
        return ports(self._native.inputs())

    @property
    def outputs(self) -> list[Port]:
        return ports(self._native.outputs())

    @property
    def report(self) -> Report:
        """report.json as a dict."""
        return Report(json.loads(self._native.report()), self._native.report_page())

    @property
    def shortfall(self) -> str:
        """Empty unless the build left an output below `min_sqnr`."""
        return self._native.shortfall()

    def tables(self) -> str:
        """The schedule, the RAMs, the register map and the memory map."""
        return self._native.tables()

    def commands(self) -> str:
        return self._native.commands(Listener(False))

    def write(self, folder: PathLike, *, progress: Progress = None) -> None:
        """Writes the design folder, and from then on works on its files."""
        with Listener(progress) as listener:
            self._native = self._native.written(as_path(folder, "folder").absolute(), listener)

    def run(self, frames: Frames, *, float: bool = False, progress: Progress = None) -> Results:
        """What the board will give, bit for bit; with `float`, what the imported model gives."""
        with Listener(progress) as listener:
            return self._arrays(self._native.run(feeds(frames), float, None, self._host, listener))

    def evaluate(self, frames: Frames, labels: Source | None = None, *, progress: Progress = None) -> Evaluation:
        """Compares the design with the float model. Without `labels`, they come from class subfolders."""
        with Listener(progress) as listener:
            classes = None if labels is None else feed("", labels)
            found = self._native.evaluate(feeds(frames), classes, self._host, listener)
        evaluation = Evaluation(json.loads(found.json))
        evaluation.summary = found.summary
        return evaluation

    def dump(self, frames: Frames, folder: PathLike, *, float: bool = False, progress: Progress = None) -> None:
        """As `run`, but writes the outputs to the folder, and every computed tensor to its tensors/."""
        with Listener(progress) as listener:
            self._native.run(feeds(frames), float, as_path(folder, "folder"), self._host, listener)

    def simulate(
        self,
        frames: Frames | None = None,
        *,
        stall_seed: int | None = None,
        trace: PathLike | None = None,
        testbench: PathLike | None = None,
        progress: Progress = None,
    ) -> Simulation:
        """Runs the Verilog in Verilator, against the integer reference; without frames, on a seeded random one."""
        if stall_seed is not None and not (isinstance(stall_seed, int | np.integer) and 0 <= stall_seed < 2**32):
            raise InputError(f"`stall_seed` takes a whole number from 0 to {2**32 - 1}, not {stall_seed}")
        trace = "" if trace is None else as_path(trace, "trace")
        testbench = "" if testbench is None else as_path(testbench, "testbench")
        with Listener(progress) as listener:
            result = self._native.simulate(feeds(frames), stall_seed, trace, testbench, self._host, listener)
            listener.warning(result.failure)
        outputs, figures = self._arrays(result), json.loads(result.json)
        return Simulation(outputs, result.cycles, result.mismatches, result.failure, figures, result.summary)

    def synthesize(self, *, timing: bool = False, progress: Progress = None) -> dict[str, Any]:
        """Counts resources with Yosys, and gives synth.json as a dict. `timing` adds its cell delays."""
        with Listener(progress) as listener:
            count = self._native.synthesize(bool(timing), listener)
            listener.warning(count.failure)
        return dict(json.loads(count.json))

    def _arrays(self, results: _native.Results) -> Results:
        """In the model's order."""
        arrays = results.outputs
        ordered = Results({port.name: as_numpy(arrays[port.name]) for port in self._native.outputs()})
        ordered.pictures, ordered.shapes = results.pictures, results.shapes
        return ordered

    def __repr__(self) -> str:
        return self._native.verdict().rstrip() or f"nngen_cpp.load({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


def load(folder: PathLike, *, host_functions: HostFunctions | None = None, progress: Progress = None) -> Design:
    """Opens a design folder."""
    with Listener(progress) as listener:
        return Design(_native.Design.load(as_path(folder, "folder").absolute(), listener), host_server(host_functions))
