"""From a model to a design."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native, pytorch
from .config import with_config
from .design import Design
from .errors import InputError
from .frames import PathLike, as_path, is_path
from .host import host_server
from .listener import Listener, Progress
from .options import Options, native_options, require_known
from .reports import Report

if TYPE_CHECKING:
    import onnx
    import torch
    from typing_extensions import Unpack

    Model: TypeAlias = PathLike | onnx.ModelProto | torch.nn.Module


def is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module, which is slow and may be missing."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


class Request:
    """A model and its options as the library takes them."""

    def __init__(self, model: Any, keywords: Options, output: PathLike | None = None) -> None:
        require_known(keywords)
        values: dict[str, Any] = {key: value for key, value in keywords.items() if value is not None}
        if "config" in values:
            values = with_config(as_path(values.pop("config"), "config"), values)
        configured_output = values.pop("output", None)
        self.output = configured_output if output is None else as_path(output, "output")
        self.options = native_options(values)
        self.host = host_server(values.get("host_functions"))
        self.onnx: bytes | None = None
        if is_path(model):
            self.file: PathLike = as_path(model, "model")
        elif is_instance(model, "onnx", "ModelProto"):
            self.file, self.onnx = "model.onnx", model.SerializeToString()
        elif is_instance(model, "torch.nn", "Module"):
            self.file, self.onnx = f"{type(model).__name__}.onnx", pytorch.exported(model, values)
        else:
            raise InputError(f"a model is a path, an onnx.ModelProto or a torch.nn.Module, not {type(model).__name__}")


def build(
    model: Model, *, output: PathLike | None = None, progress: Progress = None, **options: Unpack[Options]
) -> Design:
    """Compiles a model for `board`, with the options of `nngen-cpp build` as keywords.

    The design is written to the folder `output`; without one it stays in memory. `progress` is False for no bar, or
    a function of the activity and the fraction done.
    """
    request = Request(model, options, output)
    with Listener(progress) as listener:
        design = Design(_native.compile(request.file, request.onnx, request.options, request.host, listener), request.host)
    if request.output is not None:
        design.write(request.output, progress=progress)
    listener.warning(design.shortfall)
    return design


def analyze(model: Model, *, progress: Progress = None, **options: Unpack[Options]) -> Report:
    """Says whether a model fits and how fast it runs, as report.json would. Writes nothing."""
    request = Request(model, options)
    with Listener(progress) as listener:
        analysis = _native.analyze(request.file, request.onnx, request.options, request.host, listener)
        listener.warning(analysis.shortfall)
    return Report(json.loads(analysis.report), analysis.report_page)


def sweep(model: Model, *, progress: Progress = None, **options: Unpack[Options]) -> list[dict[str, Any]]:
    """The designs that no other beats in speed, DSPs and RAM at once."""
    request = Request(model, options)
    with Listener(progress) as listener:
        found = _native.sweep(request.file, request.onnx, request.options, request.host, listener)
        listener.warning(found.shortfall)
    return list(json.loads(found.json)["sweep"])
