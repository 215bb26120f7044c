"""Host parts in the two drivers, in the Python package and in scripts for NNgen."""

import os
import subprocess
import time
from pathlib import Path

import nngen as original
import nngen_cpp
import nngen_cpp.nngen as ng
import numpy as np
import pytest
from hosted_models import build_on, custom, embedding, peaks, roll, runtime_frames, warp, weights
from nngen_pynq import AcceleratorError, FrameTimeout, HostError, Model, ReferenceModel
from onnx_models import normal, parsed
from PIL import Image
from support import noise

pytestmark = pytest.mark.filterwarnings("ignore::nngen_cpp.Notice")
OPCODE, BUSY = 0x1C, 0x14


def assert_same(actual, expected):
    assert list(actual) == list(expected)
    for name, values in expected.items():
        np.testing.assert_array_equal(actual[name], values, strict=True)


@pytest.fixture
def warped(tmp_path):
    return build_on(warp(), tmp_path, {"x": normal(8, 3, 12, 12)})


@pytest.mark.parametrize("interrupt", [False, True])
def test_the_board_gives_what_run_gives(warped, power_on, interrupt):
    board, design, frames = power_on(warped), nngen_cpp.load(warped), normal(3, 1, 3, 12, 12, seed=1)
    with Model(warped, interrupt=interrupt) as model:
        for frame, outputs in zip(frames, model.stream(frames), strict=True):
            assert_same(outputs, design.run(frame))
    assert board.interrupts == (6 if interrupt else 0)
    assert_same(ReferenceModel(warped).run(frames[0]), design.run(frames[0]))


def test_the_next_frame_is_right_after_any_trouble(warped, power_on):
    board, frame, troubles = power_on(warped), normal(1, 3, 12, 12), []

    def halve(values, grid):
        return troubles.pop()(values) if troubles else values / 2

    expected = nngen_cpp.load(warped, host_functions={"host_1": halve}).run(frame)
    assert not np.array_equal(expected["y"], nngen_cpp.load(warped).run(frame)["y"])
    model = Model(warped, host_functions={"host_1": halve}, timeout=1)
    for trouble, error in (
        (lambda values: 1 / 0, ZeroDivisionError),
        (lambda values: values[0], HostError),
        (lambda values: values * np.nan, ValueError),
        (lambda values: model.reset() or values, AcceleratorError),
    ):
        troubles.append(trouble)
        with pytest.raises(error):
            model.run(frame)
        assert (model.ip.read(BUSY), model.ip.read(OPCODE)) == (0, 0)
        assert_same(model.run(frame), expected)

    model.start(frame)
    board.run_until_interrupt()
    assert model.ip.read(OPCODE) == 1
    model.timeout = 0  # The call is answered, and what follows it times out.
    with pytest.raises(FrameTimeout):
        model.wait()
    model.timeout = 1
    troubles.append(lambda values: time.sleep(1.1) or values / 2)
    assert_same(model.run(frame), expected)


def test_parts_before_and_after_the_frame(tmp_path, power_on):
    text = """m (float[1,3,8,8] x) => (int64[?,?] places, bool[?] seen, bool[1,1,8,8] high) {
        most = Hardmax<axis=1>(x)
        s = Mul(most, x)
        c = Conv(s, w)
        high = Greater(c, level)
        places = NonZero(high)
        rows = Transpose(places)
        seen = GatherND(high, rows) }"""
    model = parsed(text, w=np.float32([1, 0.5, 0]).reshape(1, 3, 1, 1), level=np.float32(0.4))
    folder = build_on(model, tmp_path, {"x": np.abs(normal(8, 3, 8, 8)) / 2}, "--bgr", "--mean", "1,2,3", "--letterbox")
    power_on(folder)
    Image.fromarray(noise(20, 30, 3)).save(tmp_path / "photo.png")
    expected = nngen_cpp.load(folder).run(tmp_path / "photo.png")
    assert expected["seen"].size in range(1, 64)
    for kind in (Model, ReferenceModel):
        assert_same(kind(folder).run(noise(20, 30, 3)), expected)


def test_a_c_program_does_the_parts_at_each_moment(tmp_path):
    text = """m (float[1,4,4,4] x) => (float[1,4,4,4] y) {
        [before] a = Neg(x)
        b = Conv(a, w)
        [during] c = Neg(b)
        d = Conv(c, w)
        [after] y = Neg(d) }"""
    model, frame = parsed(text, w=weights(4, 4, 1, 1)), normal(1, 4, 4, 4, seed=1)
    folder = build_on(model, tmp_path, {"x": normal(8, 4, 4, 4)}, "--host", "before,during,after")
    (tmp_path / "model.c").write_text('#include "net_model.h"\nconst nngen_network* const model = &net_model;\n')
    here, driver = Path(__file__).parent, folder / "driver"
    sources = [here / "host_program.c", "model.c", *driver.glob("*.c")]
    includes = [f"-I{driver}", f"-I{here.parents[1]}"]
    subprocess.run(["cc", "-Wall", "-Werror", *includes, *sources], cwd=tmp_path, check=True)
    frame.tofile(tmp_path / "x")
    bridge = [os.environ["NNGEN_BRIDGE"], "board", folder, "20"]
    with subprocess.Popen(bridge, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as board:
        program = [tmp_path / "a.out", folder / "parameters.bin", tmp_path / "x", tmp_path / "y"]
        subprocess.run(program, stdin=board.stdout, stdout=board.stdin, check=True)
    expected = nngen_cpp.load(folder).run(frame)["y"]
    np.testing.assert_array_equal(np.fromfile(tmp_path / "y", np.float32), expected.ravel())


def test_integers_reach_the_host_as_they_are(tmp_path, power_on):
    frames = {"ids": np.arange(4952, 5000).reshape(8, 6), "keep": np.arange(48).reshape(8, 6, 1) % 3 > 0}
    folder, frame = build_on(embedding(), tmp_path, frames), {name: data[:1] for name, data in frames.items()}
    power_on(folder)
    for kind in (Model, ReferenceModel):
        assert_same(kind(folder).run(frame), nngen_cpp.load(folder).run(frame))


def test_the_package_parts_frames_of_varying_shapes():
    frames = normal(3, 3, 8, 8)
    design = nngen_cpp.build(peaks(), board="ultra96", calibrate=frames)
    assert [port.shape for port in design.outputs] == [(4, -1), (-1,), (1, 1, 8, 8)]
    found = design.run(frames, float=True).by_frame("places")
    for places, expected in zip(found, runtime_frames(peaks(), {"x": frames}), strict=True):
        np.testing.assert_array_equal(places, expected[0], strict=True)


def test_a_custom_operator_in_the_package_and_on_the_board(tmp_path, power_on):
    frames, folder = normal(4, 3, 8, 8), tmp_path / "design"
    options = {"board": "ultra96", "calibrate": frames, "array": (2, 4, 4)}
    design = nngen_cpp.build(custom(), output=folder, host_functions={"my.lab.Roll": roll}, **options)
    assert design.simulate(frames[:1]).mismatches == 0
    power_on(folder)
    assert_same(Model(folder, host_functions={"mine": roll}).run(frames[:1]), design.run(frames[:1]))
    with pytest.raises(HostError, match="give its function"):
        Model(folder)
    with pytest.raises(nngen_cpp.InputError, match="give its function"):
        nngen_cpp.load(folder).run(frames)
    with pytest.raises(ZeroDivisionError):
        nngen_cpp.build(custom(), host_functions={"Roll": lambda *arguments, axis: 1 / 0}, **options)


def with_extern(module):
    x = module.placeholder(module.int8, shape=(1, 4, 4, 4), name="x")
    flipped = module.extern([module.relu(x), x], opcode=77, func=lambda a, b: (a - b // 2)[:, ::-1])
    return module.add(flipped, x, dtype=module.int16)


def test_extern_equals_nngens_and_keeps_its_opcode(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, ours = noise(1, 4, 4, 4).astype(int) - 128, with_extern(ng)
    (expected,) = original.eval([with_extern(original)], x=x)
    np.testing.assert_array_equal(ng.eval([ours], x=x)[0], expected)
    package = ng.to_ipxact([ours], "net", silent=True)
    assert [(part["when"], part["opcode"]) for part in package.design.report["host"]] == [("during", 77)]
    np.testing.assert_array_equal(*package.simulate(x=x).outputs.values(), expected)


def test_extern_gets_integers_after_quantize():
    x, seen = ng.placeholder(ng.int8, shape=(1, 4, 4, 4), name="x"), []
    y = ng.relu(ng.extern([x], 1, func=lambda values: seen.append(values) or -values))
    ng.quantize([y], {"x": 64})
    data = noise(1, 4, 4, 4).astype(int) // 2 - 64
    (result,) = ng.eval([y], x=data)
    np.testing.assert_array_equal(seen[-1], data, strict=True)
    np.testing.assert_allclose(result / y.scale_factor, np.maximum(-data, 0) / 64, atol=1 / y.scale_factor)
