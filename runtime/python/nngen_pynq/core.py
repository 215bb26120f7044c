"""The life of a frame, through the accelerator's registers."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from .buffers import Buffer
from .errors import AcceleratorError, BusError, FrameTimeout, WrongHardware
from .interrupts import find_interrupt

MAGIC = 0x4E474E4E
IRQ_OPCODE = 2
EVERY_IRQ = 3
READ_ERROR, WRITE_ERROR, FOREIGN_PARAMETERS = 1, 2, 4
POLL_SECONDS = 1e-4
DRAIN_SECONDS = 1.0

# The frame that each IP has started. Models may share an IP, and memory in use must outlive its model.
_started: dict[Any, tuple[Core, list[Buffer]]] = {}


def _poll(seconds: float) -> None:
    time.sleep(min(seconds, POLL_SECONDS))


class Core:
    """One model's hold on an IP."""

    def __init__(self, ip: Any, manifest: dict[str, Any], interrupt: bool) -> None:
        self._ip, self._manifest = ip, manifest
        self._check_hardware()
        self._interrupt = find_interrupt(ip) if interrupt else None

    @property
    def frame(self) -> list[Buffer] | None:
        """The buffers of the frame that this model has started and not yet collected."""
        owner, buffers = _started.get(self._ip, (None, None))
        return buffers if owner is self else None

    def read(self, register: str) -> int:
        return int(self._ip.read(self._manifest["registers"][register]))

    def check_free(self) -> None:
        self._check_hardware()  # Another bitstream may have been loaded since.
        if self._ip in _started or self.read("busy"):
            raise AcceleratorError("an earlier frame is still under way; call its model's wait(), or reset()")

    def start(self, buffers: list[Buffer]) -> None:
        self.check_free()
        if self._interrupt:
            self._interrupt.check_usable()
        self._write("global_offset", 0)
        for buffer in buffers:
            self._ip.write(buffer.register, buffer.address)
        self._write("irq_acknowledge", EVERY_IRQ)
        self._write("irq_enable", EVERY_IRQ if self._interrupt else 0)
        _started[self._ip] = self, buffers
        self._write("start", 1)

    def wait(self, timeout: float, answer: Callable[[int], None] | None = None) -> None:
        """`answer` gets the opcode of each call to the host.

        However the wait ends, even by Ctrl-C, it leaves the accelerator ready for the next frame.
        """
        buffers = self.frame
        if buffers is None:
            raise AcceleratorError("this model has no frame under way; call start() first")
        try:
            if not self._becomes_idle(timeout, self._interrupt.sleep if self._interrupt else _poll, answer):
                raise FrameTimeout(
                    f"the frame had not ended after {timeout:g} s, at cycle {self.read('cycles')} in layer "
                    f"{self.read('layer')}; check the clock, or raise the timeout"
                )
            self._check_error(buffers)
        except BaseException:
            self.reset()
            raise
        self._write("irq_acknowledge", EVERY_IRQ)
        del _started[self._ip]

    def reset(self) -> None:
        self._write("reset", 1)
        if not self._becomes_idle(DRAIN_SECONDS, _poll):
            raise FrameTimeout(
                "the memory does not answer the accelerator, so a reset cannot take effect; "
                "restart the board, and check the clock and the wiring of maxi"
            )
        _started.pop(self._ip, None)

    def _write(self, register: str, value: int) -> None:
        self._ip.write(self._manifest["registers"][register], value)

    def _check_hardware(self) -> None:
        if self.read("magic") != MAGIC:
            raise WrongHardware("this IP is no nngen-cpp accelerator; check the bitstream and the cell's name")
        found, wanted = f"{self.read('id_high'):08x}{self.read('id_low'):08x}", self._manifest["hardware_id"]
        if found != wanted:
            raise WrongHardware(
                f"the bitstream has the hardware id {found}, but the design needs {wanted}; "
                "load the design's own bitstream, or build the model with --hardware"
            )

    def _becomes_idle(self, timeout: float, sleep: Callable[[float], None], answer: Callable[[int], None] | None = None) -> bool:
        deadline = time.monotonic() + timeout
        while True:
            # The time is read first, so that a host that was held up does not blame the accelerator.
            left = deadline - time.monotonic()
            if not self.read("busy"):
                return True
            if answer and (opcode := self.read("opcode")):
                self._answer_call(answer, opcode)
                deadline = time.monotonic() + left
            elif left <= 0:
                return False
            else:
                sleep(left)

    def _answer_call(self, answer: Callable[[int], None], opcode: int) -> None:
        frame = self.frame
        self._write("irq_acknowledge", IRQ_OPCODE)
        answer(opcode)
        if self.frame is not frame or self.read("opcode") != opcode:
            self._check_error(frame or [])
            raise AcceleratorError("the frame was reset while a host part ran; start it again")
        self._write("resume", 1)

    def _check_error(self, buffers: list[Buffer]) -> None:
        error = self.read("error")
        if error == 0:
            return
        if error == FOREIGN_PARAMETERS:
            raise WrongHardware("the accelerator read parameters made for other hardware; check its address map")
        address = self.read("error_address")
        places = [f"{b.name} + {address - b.address}" for b in buffers if 0 <= address - b.address < b.bytes]
        where = f" at {address:#010x} ({places[0] if places else 'in no region'})"
        if error in (READ_ERROR, WRITE_ERROR):
            raise BusError(
                f"the memory answered a {'read' if error == READ_ERROR else 'write'}{where} with an error; "
                "check the block design's address map",
                address,
            )
        # Older bitstreams give no address for it.
        raise AcceleratorError(
            f"the accelerator read an invalid command{where if address else ''}; its memory was overwritten"
        )
