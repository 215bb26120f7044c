"""The two ways by which the accelerator's pin irq reaches the host."""

from __future__ import annotations

import asyncio
import contextlib
import importlib
import sys
from select import select
from typing import Any

from .errors import AcceleratorError

# The UIO device to which PYNQ's images give the first interrupt from the programmable logic.
FABRIC = "fabric"
# So that a pin that is not wired to it costs time, but no frame.
LONGEST_SLEEP_SECONDS = 0.1


class DirectInterrupt:
    """The pin is wired straight to the processing system, as by build.tcl. PYNQ lists no such pin."""

    def __init__(self, device: str) -> None:
        self._device = device

    def check_usable(self) -> None:
        open(self._device, "r+b", buffering=0).close()

    def sleep(self, seconds: float) -> None:
        with open(self._device, "r+b", buffering=0) as uio:
            uio.write((1).to_bytes(4, sys.byteorder))  # Unmasks it. The pin stays high, so it cannot be missed.
            if select([uio], [], [], min(seconds, LONGEST_SLEEP_SECONDS))[0]:
                uio.read(4)


class ControllerInterrupt:
    """The pin lies behind an AXI interrupt controller, which PYNQ drives from the thread's own event loop."""

    def __init__(self, pin: Any) -> None:
        self._pin = pin

    def check_usable(self) -> None:
        if asyncio.get_event_loop().is_running():
            raise AcceleratorError("an event loop is running here, as in Jupyter; leave interrupt=True out")

    def sleep(self, seconds: float) -> None:
        with contextlib.suppress(asyncio.TimeoutError):
            asyncio.get_event_loop().run_until_complete(asyncio.wait_for(self._pin.wait(), seconds))


def find_interrupt(ip: Any) -> DirectInterrupt | ControllerInterrupt:
    if getattr(ip, "irq", None) is not None:
        return ControllerInterrupt(ip.irq)
    with contextlib.suppress(FileNotFoundError):  # A kernel without UIO.
        if device := importlib.import_module("pynq.uio").get_uio_device(FABRIC):
            return DirectInterrupt(device)
    raise AcceleratorError(
        f"PYNQ lists no interrupt on the IP's pin irq, and Linux has no UIO device '{FABRIC}'; "
        "boot with uio_pdrv_genirq.of_id=generic-uio, or leave interrupt=True out"
    )
