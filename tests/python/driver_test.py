"""The PYNQ driver on the Verilated hardware."""

import asyncio
import importlib
import json

import networks
import numpy as np
import pynq
import pytest
from nngen_pynq import AcceleratorError, BusError, FrameTimeout, Model, WrongHardware
from support import assert_equals_reference, build, manifest_of, noise

PICTURES = [noise(30, 41, 3, seed=seed) for seed in range(4)]
either_way = pytest.mark.parametrize("interrupt", [False, True])


def assert_works(model, design, frame=PICTURES[3]):
    assert_equals_reference(model.run(frame), design, frame)


def test_three_lines_with_the_designs_own_driver(design, board, monkeypatch):
    monkeypatch.chdir(design.parent)
    monkeypatch.syspath_prepend(design.parent)
    assert_works(importlib.import_module("design.driver.nngen_pynq").Model("design"), design)


@either_way
def test_pictures_and_arrays_equal_the_reference(design, board, interrupt):
    board.ip.write(0x80, 0x1000)  # A global offset that other software left.
    model = Model(design, interrupt=interrupt)
    board.cycles_per_read = 10
    for frame in (PICTURES[0], noise(1, 3, 16, 16) / 255, noise(3, 16, 16, seed=1) / 255):
        assert_works(model, design, frame)
    assert model.cycles > 16 * 16 * 27 * 8 / 32
    assert board.ip.irq.waits == (3 if interrupt else 0)
    assert board.ask("tick", 2) == "0"


@pytest.mark.parametrize("method", ["flush", "invalidate"])
def test_the_stand_in_gives_stale_data_without(method, design, board, monkeypatch):
    model = Model(design)
    model.run(PICTURES[0])
    model.run(PICTURES[1])
    monkeypatch.setattr(pynq.Buffer, method, lambda self: None)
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
    with pytest.raises(WrongHardware, match=".*".join(ids)):
        Model(other, board.ip)
    model = Model(design)
    monkeypatch.setattr(board.ip, "read", lambda offset: 0)  # Another bitstream was loaded.
    with pytest.raises(WrongHardware, match="no nngen-cpp accelerator"):
        model.run(PICTURES[0])


@either_way
@pytest.mark.parametrize(("access", "kind", "name"), [("read", "input", "image"), ("write", "output", "features")])
def test_a_bus_error_names_its_address(design, board, interrupt, access, kind, name):
    model = Model(design, interrupt=interrupt)
    board.cycles_per_read = 0
    model.start(PICTURES[0])
    address = board.ip.read(manifest_of(design)[kind + "s"][0]["register"])
    board.ask("fail", address)
    board.cycles_per_read = 100
    with pytest.raises(BusError, match=rf"{access} at {address:#x} \({kind} '{name}' \+ 0\)") as caught:
        model.wait()
    assert caught.value.address == address
    board.ask("fail", 0)
    assert_works(model, design)


@pytest.mark.parametrize(("start", "message"), [(8, "other hardware"), (128, "invalid command")])
def test_overwritten_parameters_are_reported(design, board, start, message):
    model = Model(design)
    parameters = next(buffer for buffer in board.buffers if buffer[:4].tobytes() == b"NNGN")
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


def test_an_interrupt_that_cannot_come_is_refused(design, board):
    async def notebook_cell():
        Model(design, interrupt=True).run(PICTURES[0])

    with pytest.raises(AcceleratorError, match="Jupyter"):
        asyncio.get_event_loop().run_until_complete(notebook_cell())
    board.ip.irq = None
    with pytest.raises(AcceleratorError, match="no interrupt"):
        Model(design, interrupt=True)


@pytest.mark.parametrize("address", [1 << 32, 0x1020])
def test_memory_out_of_reach_is_refused(design, board, monkeypatch, address):
    buffer = pynq.allocate((64,), np.uint8)
    buffer.device_address = address
    monkeypatch.setattr(pynq, "allocate", lambda shape, dtype: buffer)
    with pytest.raises(AcceleratorError, match=hex(address)):
        Model(design)


def test_a_damaged_folder_is_refused(design):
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
