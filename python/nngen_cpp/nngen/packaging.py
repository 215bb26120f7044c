"""to_ipxact, to_verilog and export_ndarray: the hardware and its parameters."""

from __future__ import annotations

import copy
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from .. import InputError, Simulation
from ..listener import warn
from .config import options_of
from .designs import Compiled, Source, feeds_of, without_notices
from .refusals import BENCH, Unavailable
from .tensors import Array, Operator, Tensor, Tensors, inputs_of, listed, network_of

Config = Mapping[str, Any] | None


class Package:
    """What to_ipxact returns. `design` is the nngen_cpp.Design."""

    def __init__(self, objs: Tensors, name: str, config: Config, folder: Path) -> None:
        options = options_of(config or {})
        self.network = Compiled(Source(listed(objs)), name=name, **options)
        self.design, self.name = self.network.design, name
        self.verdict = repr(self.design)
        self._warn_of_16_bits()
        self._warn_if_eval_differed()
        # A copy keeps the network in memory, so that eval outlives the folder.
        self.design = copy.copy(self.design)
        self.design.write(folder)
        self._manifest = json.loads((folder / "manifest.json").read_bytes())
        self._parameters = (folder / "parameters.bin").read_bytes()
        for tensor in self.network.ports:
            tensor.packaged = self

    def simulate(self, inputs: Mapping[str, Any] | None = None, /, **named: Any) -> Simulation:
        """Runs the Verilog in Verilator. Inputs and outputs are integers by name, as for eval."""
        feeds = feeds_of(self.network.outputs, {**(inputs or {}), **named})
        with without_notices("the data for"):
            simulation = self.design.simulate(self.network.named(feeds))
        simulation.outputs.update({name: values.astype(np.int64) for name, values in simulation.outputs.items()})
        return simulation

    def port(self, tensor: Tensor) -> dict[str, Any]:
        entries = self._manifest["inputs"] + self._manifest["outputs"]
        return dict(next(entry for entry in entries if entry["name"] == self.network.ports[tensor]))

    def parameters(self) -> bytes:
        if not self.network.is_current():
            raise InputError(
                "the network has changed since its hardware was made; call ng.to_ipxact again, with "
                f"config={{'hardware': '{self.name}_v1_0/hardware.yaml'}} to keep the bitstream"
            )
        return self._parameters

    def __getattr__(self, name: str) -> NoReturn:
        raise Unavailable(f"the result of ng.to_ipxact has no '{name}': {BENCH}")

    def _warn_of_16_bits(self) -> None:
        for tensor in network_of(self.network.outputs):
            if (
                not tensor.calibration
                and isinstance(tensor, Operator)
                and tensor.may_overflow
                and tensor.dtype.width > 16
            ):
                warn(f"{tensor} and others of its dtype saturate at 16 bits; ng.eval checks whether your data fits")
                return

    def _warn_if_eval_differed(self) -> None:
        """Scales depend a little on which tensors are outputs, and on the board."""
        for tensor in self.network.outputs:
            if tensor.evaluated is None or not set(inputs_of(self.network.outputs)) <= set(tensor.evaluated[0]):
                continue
            feeds, values = tensor.evaluated
            if not np.array_equal(self.network.run(feeds)[tensor], values):
                warn(
                    f"this hardware differs from the last ng.eval of {tensor}; call ng.eval again, on the same outputs"
                )
                return


def to_ipxact(
    objs: Tensors, name: str, ipname: str | None = None, config: Config = None, silent: bool = False
) -> Package:
    """Writes the design folder NAME_v1_0, with the IP package at its top, where NNgen has it."""
    if ipname not in (None, name):
        raise InputError(f"the IP and its top module have one name; give '{ipname}' as the name, and leave ipname out")
    folder = Path(f"{name}_v1_0")
    package = Package(objs, name, config, folder)
    shutil.copytree(folder / "ip", folder, dirs_exist_ok=True)
    if not silent:
        print(package.verdict)
    return package


def to_verilog(
    objs: Tensors,
    name: str,
    filename: str | os.PathLike[str] | None = None,
    config: Config = None,
    silent: bool = False,
) -> str:
    """Returns every module in one text."""
    with tempfile.TemporaryDirectory() as folder:
        package = Package(objs, name, config, Path(folder))
        text = "\n".join(path.read_text() for path in sorted(Path(folder, "ip/hdl").glob("*.v")))
    if filename is not None:
        Path(filename).write_text(text)
    if not silent:
        print(package.verdict)
    return text


def export_ndarray(objs: Tensors, chunk_size: int = 64) -> Array:
    """The bytes of the parameter region, which holds the commands too, in whole chunks."""
    packages = {tensor.packaged for tensor in listed(objs)}
    package = packages.pop()
    if packages or package is None:
        raise InputError(
            "the parameters depend on the hardware; give these outputs to ng.to_ipxact or ng.to_verilog first"
        )
    parameters = np.frombuffer(package.parameters(), np.uint8)
    return np.pad(parameters, (0, -len(parameters) % chunk_size))
