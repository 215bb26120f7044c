"""The parts of NNgen that cannot mean the same here."""

from __future__ import annotations

from typing import Any, NoReturn

from .. import InputError

BENCH = (
    "there is no Veriloggen module or test bench; simulate the Verilog with "
    "ng.to_ipxact(outputs, name).simulate(inputs), or with `nngen-cpp sim NAME_v1_0`"
)


class Unavailable(InputError, AttributeError):
    """A missing attribute, for which hasattr() still works."""


def to_veriloggen(*arguments: Any, **keywords: Any) -> NoReturn:
    raise InputError(f"ng.to_veriloggen: {BENCH}")


def missing_attribute(name: str) -> NoReturn:
    if name.startswith(("control_reg_", "header_reg")):
        raise Unavailable(f"ng.{name}: the registers are not NNgen's; use the driver in NAME_v1_0/driver")
    raise AttributeError(f"module 'nngen_cpp.nngen' has no attribute '{name}'")


class RefusedModule:
    def __init__(self, name: str, way: str) -> None:
        self._name, self._way = name, way

    def __getattr__(self, name: str) -> NoReturn:
        raise Unavailable(f"ng.{self._name}.{name}: {self._way}")


sim = RefusedModule("sim", BENCH)
verify = RefusedModule("verify", "there are no software operators on arrays; build the network, and call ng.eval")
