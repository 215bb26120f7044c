from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NoReturn, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .frames import PathLike
from .listener import Listener

Host: TypeAlias = Callable[[bytes], bytes]

class ElementType:
    __members__: ClassVar[dict[str, ElementType]]
    float32: ClassVar[ElementType]
    name: str

class Array:
    shape: list[int]
    type: ElementType

class Feed:
    @overload
    def __init__(self, input: str, path: PathLike, /) -> None: ...
    @overload
    def __init__(self, input: str, values: NDArray[np.float32], shape: Sequence[int], type: ElementType, /) -> None: ...

class Port:
    name: str
    shape: list[int]
    type: ElementType

# It has an attribute for each of options.KINDS.
class Options: ...

class YamlMap:
    def __init__(self, file: PathLike, keys: list[str], /) -> None: ...
    def map(self, key: str, keys: list[str], /) -> YamlMap: ...
    def keys(self) -> list[str]: ...
    def text(self, key: str, /) -> str: ...
    def texts(self, key: str, /) -> list[str]: ...
    def flag(self, key: str, /) -> bool: ...
    def refuse_key(self, key: str, problem: str, /) -> NoReturn: ...
    def require_format(self, newest: int, /) -> None: ...

class Results:
    outputs: dict[str, Array]
    pictures: dict[str, list[Path]]
    shapes: dict[str, list[list[int]]]

class Evaluation:
    json: str
    summary: str

class Simulation(Results):
    cycles: list[int]
    mismatches: int
    json: str
    summary: str
    failure: str

class SynthesisCount:
    json: str
    failure: str

class Analysis:
    report: str
    report_page: str
    shortfall: str

class TradeOffs:
    json: str
    shortfall: str

class Design:
    @staticmethod
    def load(folder: PathLike, listener: Listener, /) -> Design: ...
    def written(self, folder: PathLike, listener: Listener, /) -> Design: ...
    def run(
        self, data: list[Feed], in_float: bool, dump: PathLike | None, host: Host, listener: Listener, /
    ) -> Results: ...
    def evaluate(self, data: list[Feed], labels: Feed | None, host: Host, listener: Listener, /) -> Evaluation: ...
    def simulate(
        self,
        data: list[Feed],
        stall_seed: int | None,
        trace: PathLike,
        testbench: PathLike,
        host: Host,
        listener: Listener,
        /,
    ) -> Simulation: ...
    def synthesize(self, timing: bool, listener: Listener, /) -> SynthesisCount: ...
    def commands(self, listener: Listener, /) -> str: ...
    def report(self) -> str: ...
    def report_page(self) -> str: ...
    def folder(self) -> Path: ...
    def inputs(self) -> list[Port]: ...
    def outputs(self) -> list[Port]: ...
    def tables(self) -> str: ...
    def verdict(self) -> str: ...
    def shortfall(self) -> str: ...

def check_options(options: Options, /) -> None: ...
def compile(file: PathLike, onnx: bytes | None, options: Options, host: Host, listener: Listener, /) -> Design: ...
def analyze(file: PathLike, onnx: bytes | None, options: Options, host: Host, listener: Listener, /) -> Analysis: ...
def sweep(file: PathLike, onnx: bytes | None, options: Options, host: Host, listener: Listener, /) -> TradeOffs: ...
def version() -> str: ...
