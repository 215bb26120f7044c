"""The contiguous memory that the accelerator reads and writes."""

from __future__ import annotations

from typing import Any

import numpy as np

from .errors import AcceleratorError
from .overlay import import_pynq
from .pictures import Array

ALIGNMENT = 64
ADDRESS_SPACE_BYTES = 1 << 32


class Buffer:
    """One region of the manifest. The memory is uncached, so the host only ever copies it whole."""

    def __init__(self, name: str, region: dict[str, Any]) -> None:
        self.name = name
        self.register: int = region["register"]
        # The accelerator reads up to the next boundary, and PYNQ allocates nothing empty.
        self.bytes: int = max(-(-region["bytes"] // ALIGNMENT), 1) * ALIGNMENT
        self._memory = import_pynq().allocate((self.bytes,), np.uint8)
        self.address = int(self._memory.device_address)
        if self.address % ALIGNMENT != 0 or self.address + self.bytes > ADDRESS_SPACE_BYTES:
            self.free()
            raise AcceleratorError(
                f"PYNQ put {name} at {self.address:#x}, but the accelerator needs a multiple of {ALIGNMENT} "
                "below 4 GB; move the kernel's CMA area there"
            )
        # A line left dirty by the allocator would later be written back over a result.
        self._memory.flush()

    def write(self, data: Array) -> None:
        self._memory[: len(data)] = data
        self._memory.flush()

    def read(self) -> Array:
        self._memory.invalidate()
        return np.array(self._memory)

    def free(self) -> None:
        self._memory.freebuffer()
        del self._memory  # Some releases of PYNQ free it only with its last reference.
