"""Stands in for the device beneath PYNQ: /dev/mem, the FPGA manager, XRT's buffers and the UIO device "fabric".

Everything above it is PYNQ's own: the parser, Overlay, Clocks, DefaultIP, MMIO and PynqBuffer.
"""

import os
import select
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import pynq
from pynq.buffer import PynqBuffer
from pynq.pl_server import embedded_device, global_state

BUSY = 0x14
REGISTERS = {"aarch64": 0xA0000000, "armv7l": 0x40000000}
# Each PLL that feeds the programmable logic, as the boot image leaves it: at 1500 MHz.
IO_PLLS = {0xFF5E0020: 90 << 8 | 1 << 16, 0xF8000108: 30 << 12}


def run_vivado(design):
    stand_in = Path(__file__).parents[1] / "gen/vivado_stand_in.tcl"
    subprocess.run(["tclsh", stand_in, os.devnull, design / "vivado/build.tcl"], check=True, stdout=subprocess.PIPE)


class Registers:
    """The accelerator's page of /dev/mem."""

    def __init__(self, board):
        self.board = board

    def __getitem__(self, index):
        self.board.ask("tick", self.board.cycles_per_read)
        return int(self.board.ask("read", 4 * index))

    def __setitem__(self, index, value):
        self.board.ask("write", 4 * index, int(value))


class Buffer(PynqBuffer):
    device = None  # PYNQ sets this, which is read-only in the arrays of NumPy 2.

    def freebuffer(self):
        if self.device and self.device.buffers.get(self.bo) is self:
            del self.device.buffers[self.bo]


class Board(embedded_device.EmbeddedDevice):
    """A design's Verilog with its DRAM. Cycles pass when the host reads a register or sleeps on the interrupt.

    A buffer's array is the host's cache. Only flush and invalidate move data, and new memory holds noise.
    """

    def __init__(self, design, folder, monkeypatch, read_latency=20, arch="aarch64"):
        pynq.Device.__init__(self, "simulated")
        command = [os.environ["NNGEN_BRIDGE"], "board", design, str(read_latency)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.capabilities = {"MEMORY_MAPPED": True}
        self.arch = arch
        self.cycles_per_read = 100
        self.downloads = self.interrupts = 0
        self.buffers, self.clean, self.device_trees = {}, {}, []
        self.pages = defaultdict(lambda: np.zeros(1024, np.uint32))
        for address, value in IO_PLLS.items():
            self.mmap(address, 4)[0] = value
        self.BS_FPGA_MAN, self.BS_FPGA_MAN_FLAGS = folder / "firmware", folder / "flags"
        os.mkfifo(folder / "uio")
        self.uio_devices = {"fabric": str(folder / "uio")}
        self._plug_in(folder, monkeypatch)

    def _plug_in(self, folder, monkeypatch):
        monkeypatch.setattr(pynq.Device, "_active_device", self, raising=False)
        monkeypatch.setattr(pynq.ps, "CPU_ARCH", self.arch)
        monkeypatch.delattr(pynq.Clocks, "_real_instance", raising=False)
        monkeypatch.setattr(pynq.uio, "get_uio_device", self.uio_devices.get)
        # What needs /sys, /lib/firmware or xclbinutil.
        monkeypatch.setattr(global_state, "initial_global_state_file_boot_check", lambda: None)
        monkeypatch.setattr(embedded_device, "_preload_binfile", lambda bitstream, parser: None)
        monkeypatch.setattr(embedded_device, "_create_xclbin", lambda memories: embedded_device.DEFAULT_XCLBIN)
        # PYNQ keeps its record of the loaded bitstream beside its own source.
        monkeypatch.setattr(global_state, "STATE_DIR", str(folder))
        monkeypatch.setattr(embedded_device, "__file__", str(folder / "embedded_device.py"))

    def power_off(self):
        if hasattr(pynq.Clocks, "_real_instance"):
            del pynq.Clocks._real_instance
        self.process.communicate()
        assert self.process.returncode == 0

    def ask(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, "the simulation has ended; see its message"
        return answer.strip()

    def is_busy(self):
        return self.ask("read", BUSY) == "1"

    def run_until_interrupt(self):
        raised = any(self.ask("tick", 500) == "1" for _ in range(100))
        self.interrupts += raised
        return raised

    def select(self, files, writable, broken, seconds):
        """The host sleeps on the UIO device, a pipe, which answers only if it was unmasked and the pin is high."""
        (uio,) = files
        unmasked = select.select(files, [], [], 0)[0] and any(uio.read(4))
        if unmasked and self.run_until_interrupt():
            uio.write(self.interrupts.to_bytes(4, "little"))
        return select.select(files, writable, broken, seconds)

    # What follows is PYNQ's interface to a device.
    name = "simulated"

    def mmap(self, base_addr, length):
        if base_addr == REGISTERS[self.arch]:
            return Registers(self)
        return self.pages[base_addr >> 12][base_addr % 4096 // 4 :][: length // 4]

    def _xrt_download(self, data):
        assert not self.is_busy(), "loading a bitstream during a frame can lock the bus"
        self.downloads += 1

    def insert_device_tree(self, abs_dtbo):
        self.device_trees.append(abs_dtbo)

    def allocate(self, shape, dtype):
        address = int(self.ask("allocate", np.empty(shape, dtype).nbytes))
        buffer = self.buffers[address] = Buffer(shape, dtype, device=self, device_address=address, bo=address)
        assert buffer.size > 0
        buffer.view(np.uint8)[:] = np.random.default_rng(address).integers(256, size=buffer.nbytes)
        return buffer

    def flush(self, bo, offset, ptr, size):
        if self.clean.get(bo) != self.buffers[bo].tobytes():
            self.clean[bo] = self.buffers[bo].tobytes()
            self.ask("store", bo, self.clean[bo].hex())

    def invalidate(self, bo, offset, ptr, size):
        self.flush(bo, offset, ptr, size)  # As a cache may at any time: changed lines go back, over the results.
        self.clean[bo] = bytes.fromhex(self.ask("load", bo, size))
        self.buffers[bo][:] = np.frombuffer(self.clean[bo], self.buffers[bo].dtype)
