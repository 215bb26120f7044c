"""Runs inside Icarus: a host and a memory from cocotbext-axi, both pausing at random, take a design through a frame.

It starts in the design's folder with the memory map in before.bin, and leaves it in after.bin.
"""

import json
import random
from pathlib import Path

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiRam

BASE = 0x9000_0F40  # Above 2 GB, and just short of a 4 KB line.


def pauses():
    while True:
        yield from [False] * random.randint(1, 8)
        yield from [True] * random.choice([1, 1, 2, 3, 20])


def pause_every_channel(port):
    write, read = port.write_if, port.read_if
    for channel in (write.aw_channel, write.w_channel, write.b_channel, read.ar_channel, read.r_channel):
        channel.set_pause_generator(pauses())


@cocotb.test(timeout_time=500, timeout_unit="us")
async def one_frame(bench):
    manifest = json.loads(Path("manifest.json").read_text())
    registers = manifest["registers"]
    image = Path("before.bin").read_bytes()

    bench.RESETN.value = 0
    clocking = {"clock": bench.CLK, "reset": bench.RESETN, "reset_active_level": False}
    memory = AxiRam(AxiBus.from_prefix(bench, "maxi"), size=2**32, **clocking)
    host = AxiLiteMaster(AxiLiteBus.from_prefix(bench, "saxi"), **clocking)
    pause_every_channel(memory)
    pause_every_channel(host)
    memory.write(BASE, image)
    await ClockCycles(bench.CLK, 16)
    bench.RESETN.value = 1

    # Every register is read, so that an unknown one reaches the port.
    await host.read(0, 256)
    assert await host.read_qword(registers["id_low"]) == int(manifest["hardware_id"], 16)
    await host.write_dword(registers["global_offset"], BASE)
    await host.write_dword(registers["irq_enable"], 1)
    await host.write_dword(registers["start"], 1)
    assert await host.read_dword(registers["busy"]) == 1
    await RisingEdge(bench.irq)
    Path("after.bin").write_bytes(memory.read(BASE, len(image)))

    assert await host.read_dword(registers["busy"]) == 0
    assert await host.read_dword(registers["error"]) == 0
    await host.write_dword(registers["irq_acknowledge"], 1)
    await host.read(0, 256)
    assert bench.irq.value == 0
