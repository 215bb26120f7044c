"""Stands in for PYNQ, on the Verilated hardware, and is as strict as PYNQ on a board with cached buffers."""

import asyncio
import os
import subprocess
from pathlib import Path

import numpy as np

board = None  # The one that Overlay and allocate use.


class Board:
    """A design's Verilog with its DRAM. Cycles pass when the host reads a register or awaits the interrupt."""

    def __init__(self, design, read_latency=20):
        command = [os.environ["NNGEN_BRIDGE"], "board", design, str(read_latency)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.cycles_per_read = 100
        self.downloads = 0
        self.buffers = []
        self.ip = IP()

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, "the simulation has ended; see its message"
        return answer.strip()

    def is_busy(self):
        return self.ask("read", 0x14) == "1"


class Interrupt:
    def __init__(self):
        self.loop = asyncio.get_event_loop()
        self.waits = 0

    async def wait(self):
        assert asyncio.get_running_loop() is self.loop, "only the first loop watches the UIO device"
        self.waits += 1
        while board.ask("tick", 500) == "0":
            await asyncio.sleep(0)


class IP:
    def __init__(self):
        self.irq = Interrupt()

    def read(self, offset):
        assert offset % 4 == 0
        board.ask("tick", board.cycles_per_read)
        return int(board.ask("read", offset))

    def write(self, offset, value):
        if type(value) is not int:
            raise ValueError("a register takes a plain int")
        assert offset % 4 == 0 and 0 <= value < 1 << 32
        board.ask("write", offset, value)


class Overlay:
    def __init__(self, bitstream):
        assert type(bitstream) is str and Path(bitstream).is_file() and Path(bitstream).with_suffix(".hwh").is_file()
        assert not board.is_busy(), "loading a bitstream during a frame can lock the bus"
        board.downloads += 1
        name = Path(bitstream).stem
        self.ip_dict = {
            "zynq": {"type": "xilinx.com:ip:zynq_ultra_ps_e:3.5"},
            f"{name}_0": {"type": f"nngen-cpp:user:{name}:1.0"},
        }
        setattr(self, f"{name}_0", board.ip)


class Buffer(np.ndarray):
    """The array is the host's cache. Only flush and invalidate move data, and new memory holds noise."""

    def flush(self):
        if self.clean != self.tobytes():
            board.ask("store", self.device_address, self.tobytes().hex())
            self.clean = self.tobytes()

    def invalidate(self):
        self.flush()  # As a cache may at any time: changed lines go back, over the accelerator's results.
        self.clean = bytes.fromhex(board.ask("load", self.device_address, self.nbytes))
        self[:] = np.frombuffer(self.clean, self.dtype)

    def freebuffer(self):
        board.buffers = [buffer for buffer in board.buffers if buffer is not self]


def allocate(shape, dtype="u4"):
    buffer = Buffer(shape, dtype)
    assert buffer.size > 0
    buffer.view(np.uint8)[:] = np.random.default_rng(len(board.buffers)).integers(256, size=buffer.nbytes)
    buffer.clean = None
    buffer.device_address = np.uint64(board.ask("allocate", buffer.nbytes))
    board.buffers.append(buffer)
    return buffer
