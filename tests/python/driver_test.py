"""The PYNQ driver, through PYNQ itself, on the Verilated hardware."""

import asyncio
import importlib
import json
import shutil
from types import SimpleNamespace

import networks
import numpy as np
import pynq
import pytest
from nngen_pynq import AcceleratorError, BusError, FrameTimeout, Model, WrongHardware
from nngen_pynq import overlay as loader
from simulated_board import run_vivado
from support import assert_equals_reference, build, manifest_of, noise, tool

PICTURES = [noise(30, 41, 3, seed=seed) for seed in range(4)]
either_way = pytest.mark.parametrize("interrupt", [False, True])


def assert_works(model, design, frame=PICTURES[3]):
    assert_equals_reference(model.run(frame), design, frame)


def test_three_lines_with_the_designs_own_driver(design, board, monkeypatch):
    monkeypatch.chdir(design.parent)
    monkeypatch.syspath_prepend(design.parent)
    driver = importlib.import_module("design.driver.nngen_pynq")
    monkeypatch.setattr(driver.overlay, "COPIES", loader.COPIES)
    assert_works(driver.Model("design"), design)


def test_nothing_beside_the_bitstream_is_loaded_with_it(design, board):
    with pytest.raises(Exception, match="tiny_cnn.bit is not a valid input"):
        pynq.Overlay(str(design / "vivado/tiny_cnn.bit"))  # For the .xsa beside it.
    for ending in ("dtbo", "xclbin"):
        (design / f"vivado/tiny_cnn.{ending}").write_text("for other software")
    shutil.rmtree(design / "vivado/pynq")  # Not every design has it.
    assert_works(Model(design), design)
    assert board.device_trees == []


@pytest.mark.parametrize(("name", "arch", "mhz"), [("ultra96", "aarch64", 250), ("pynq-z2", "armv7l", 100)])
def test_a_plain_overlay_sets_the_clock_and_finds_the_registers(tiny_onnx, tmp_path, power_on, name, arch, mhz):
    design = tmp_path / "design"
    tool("build", tiny_onnx, "--board", name, "--array", "2x4x4", "-o", design)
    board = power_on(design, arch=arch)
    board.mmap(0xFD380000, 4)[0] = 2  # Another bitstream left HP0 at 32 bits.
    overlay = pynq.Overlay(str(design / "vivado/pynq/tiny_cnn.bit"))
    assert type(overlay.tiny_cnn_0) is pynq.DefaultIP
    assert pynq.Clocks.fclk0_mhz == pytest.approx(mhz, rel=1e-4)
    if arch == "aarch64":
        assert board.mmap(0xFD380000, 4)[0] == 0, "HP0 reads 128 bits"
    assert_works(Model(design, overlay.tiny_cnn_0, interrupt=True), design)


def test_a_rebuilt_bitstream_brings_its_own_clock(design, board, tiny_onnx):
    Model(design).close()
    run_vivado(build(tiny_onnx, design, "--clock", "125"))
    loader.load_overlay(design / "vivado/tiny_cnn.bit")
    assert pynq.Clocks.fclk0_mhz == pytest.approx(125, rel=1e-4)
    assert len(list(loader.COPIES.iterdir())) == 1
    pynq.Overlay(str(design / "vivado/pynq/tiny_cnn.bit"))  # PYNQ reads the last one again.


@either_way
def test_pictures_and_arrays_equal_the_reference(design, board, interrupt):
    board.ask("write", 0x80, 0x1000)  # A global offset that other software left.
    model = Model(design, interrupt=interrupt)
    board.cycles_per_read = 10
    for frame in (PICTURES[0], noise(1, 3, 16, 16) / 255, noise(3, 16, 16, seed=1) / 255):
        assert_works(model, design, frame)
    assert model.cycles > 16 * 16 * 27 * 8 / 32
    assert board.interrupts == (3 if interrupt else 0)
    assert board.ask("tick", 2) == "0"


@pytest.mark.parametrize("method", ["flush", "invalidate"])
def test_the_stand_in_gives_stale_data_without(method, design, board, monkeypatch):
    model = Model(design)
    model.run(PICTURES[0])
    model.run(PICTURES[1])
    monkeypatch.setattr(pynq.buffer.PynqBuffer, method, lambda self: None)
    with pytest.raises(AssertionError, match="not equal"):
        assert_works(model, design)


@either_way
def test_a_stream_works_while_the_hardware_does(design, board, interrupt):
    model, busy = Model(design, interrupt=interrupt), []

    def camera():
        for picture in PICTURES:
            busy.append(board.is_busy())
            yield picture

    results = [(outputs, board.is_busy()) for outputs in model.stream(camera())]
    assert busy == [False, True, True, True]
    assert [was_busy for _, was_busy in results] == [True, True, True, False]
    for (outputs, _), picture in zip(results, PICTURES, strict=True):
        assert_equals_reference(outputs, design, picture)
    assert list(model.stream([])) == []


def test_a_stream_that_ends_early_leaves_the_hardware_free(design, board):
    model = Model(design)
    for _ in model.stream(PICTURES):
        break
    assert_works(model, design)
    with pytest.raises(ValueError, match="shape"):
        list(model.stream([PICTURES[0], np.zeros(3)]))
    assert_works(model, design)
    stream = model.stream(PICTURES)
    next(stream)
    model.reset()
    model.start(PICTURES[2])
    with pytest.raises(ValueError, match="new stream"):
        next(stream)
    assert_equals_reference(model.wait(), design, PICTURES[2])


def test_two_models_of_several_ports_share_an_overlay(tmp_path, power_on):
    designs = [build(networks.two_ways(tmp_path / "two.onnx"), tmp_path / "first"), tmp_path / "second"]
    build(networks.relu(tmp_path / "relu.onnx", (2, 5)), designs[1], "--hardware", designs[0] / "hardware.yaml")
    assert len(manifest_of(designs[0])["outputs"][0]["parts"]) == 2
    board = power_on(designs[0])
    first = Model(designs[0])
    second = Model(designs[1], first.ip)
    frame = {"right": noise(2, 6) / 255, "left": noise(2, 5, seed=1) / -255}
    for _ in range(2):
        assert_works(first, designs[0], frame)
        assert_works(second, designs[1], frame["left"] + 0.5)
    assert board.downloads == 1

    first.start(frame)
    board.ask("tick", 20000)
    with pytest.raises(AcceleratorError, match="earlier frame"):
        second.start(frame["left"])
    with pytest.raises(AcceleratorError, match="no frame"):
        second.wait()
    assert_equals_reference(first.wait(), designs[0], frame)
    with pytest.raises(ValueError, match="'left', 'right'"):
        first.run(frame["left"])


def test_other_hardware_is_refused(design, board, tiny_onnx, tmp_path, monkeypatch):
    other = build(tiny_onnx, tmp_path / "other", "--axi-width", "64")
    ids = [manifest_of(folder)["hardware_id"] for folder in (design, other)]
    model = Model(design)
    with pytest.raises(WrongHardware, match=".*".join(ids)):
        Model(other, model.ip)
    monkeypatch.setattr(model.ip, "read", lambda offset: 0)  # Another bitstream was loaded.
    with pytest.raises(WrongHardware, match="no nngen-cpp accelerator"):
        model.run(PICTURES[0])


@either_way
@pytest.mark.parametrize(("access", "kind", "name"), [("read", "input", "image"), ("write", "output", "features")])
def test_a_bus_error_names_its_address(design, board, interrupt, access, kind, name):
    model = Model(design, interrupt=interrupt)
    board.cycles_per_read = 0
    model.start(PICTURES[0])
    address = model.ip.read(manifest_of(design)[kind + "s"][0]["register"])
    board.ask("fail", address)
    board.cycles_per_read = 100
    with pytest.raises(BusError, match=rf"{access} at {address:#x} \({kind} '{name}' \+ 0\)") as caught:
        model.wait()
    assert caught.value.address == address
    board.ask("fail", 0)
    assert_works(model, design)


@pytest.mark.parametrize(("start", "message"), [(8, "other hardware"), (128, r"invalid command at 0x\w+ \(param")])
def test_overwritten_parameters_are_reported(design, board, start, message):
    model = Model(design)
    parameters = next(buffer for buffer in board.buffers.values() if buffer[:4].tobytes() == b"NNGN")
    parameters[start:] = 0
    parameters.flush()
    with pytest.raises(AcceleratorError, match=message):
        model.run(PICTURES[0])


@either_way
def test_a_time_out_resets_the_hardware(design, board, interrupt):
    model = Model(design, interrupt=interrupt, timeout=0)
    with pytest.raises(FrameTimeout, match="had not ended"):
        model.run(PICTURES[0])
    assert not board.is_busy()
    model.timeout = 10
    assert_works(model, design)


@either_way
def test_a_dead_bus_ends_in_an_error_and_keeps_its_memory(design, power_on, interrupt):
    board = power_on(design, read_latency=10**9)
    model = Model(design, interrupt=interrupt, timeout=0.05)
    with pytest.raises(FrameTimeout, match="restart the board"):
        model.run(PICTURES[0])
    held = len(board.buffers)
    with pytest.raises(FrameTimeout):
        model.close()
    assert len(board.buffers) == held


def test_closing_stops_the_frame_and_frees_the_memory(design, board):
    with Model(design) as model:
        model.start(PICTURES[0])
    assert not board.is_busy() and not board.buffers
    model.close()
    with pytest.raises(ValueError, match="closed"):
        model.run(PICTURES[0])


def test_the_direct_interrupt_works_in_a_notebook(design, board):
    async def notebook_cell():
        assert_works(Model(design, interrupt=True), design)

    asyncio.run(notebook_cell())
    assert board.interrupts == 1


def test_an_interrupt_behind_a_controller_is_pynqs_to_wait_for(design, board):
    async def wait():
        assert asyncio.get_running_loop() is loop, "only the first loop watches the UIO device"
        board.run_until_interrupt()

    async def notebook_cell():
        model.run(PICTURES[0])

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    board.uio_devices.clear()
    ip = Model(design).ip
    ip.irq = SimpleNamespace(wait=wait)
    model = Model(design, ip, interrupt=True)
    assert_works(model, design)
    assert board.interrupts == 1
    with pytest.raises(AcceleratorError, match="Jupyter"):
        loop.run_until_complete(notebook_cell())
    loop.close()


def test_an_interrupt_that_cannot_come_is_refused(design, board):
    board.uio_devices.clear()
    with pytest.raises(AcceleratorError, match="no UIO device 'fabric'"):
        Model(design, interrupt=True)


@pytest.mark.parametrize("address", [1 << 32, 0x1020])
def test_memory_out_of_reach_is_refused(design, board, monkeypatch, address):
    buffer = pynq.allocate((64,), np.uint8)
    buffer.device_address = address
    monkeypatch.setattr(pynq, "allocate", lambda shape, dtype: buffer)
    with pytest.raises(AcceleratorError, match=hex(address)):
        Model(design)


def test_a_damaged_folder_is_refused(design):
    run_vivado(design)
    (design / "vivado/tiny_cnn.hwh").unlink()
    with pytest.raises(ValueError, match="tiny_cnn.hwh' is missing"):
        Model(design)
    (design / "parameters.bin").write_bytes((design / "parameters.bin").read_bytes()[:-1])
    with pytest.raises(ValueError, match="parameters.bin' is damaged"):
        Model(design)
    (design / "manifest.json").write_text(json.dumps({**manifest_of(design), "format": 0}))
    with pytest.raises(ValueError, match="format"):
        Model(design)
    with pytest.raises(ValueError, match="manifest.json"):
        Model(design / "driver")
