"""Runs a design's host parts in this Python, with the driver's own code."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from nngen_pynq.host import HostError
from nngen_pynq.host_server import HostServer, functions_in

from .errors import InputError
from .frames import PathLike, is_path

HostFunctions = Mapping[str, Callable[..., Any]] | PathLike


def host_server(functions: HostFunctions | None) -> HostServer:
    if is_path(functions):
        try:
            return HostServer(functions_in(os.fspath(functions)))
        except (HostError, OSError) as error:
            raise InputError(f"`host_functions`: {error}") from error
    if functions is not None and not isinstance(functions, Mapping):
        raise InputError(f"`host_functions` takes a dict of functions by name, or a path, not {functions!r:.80}")
    return HostServer(functions)
