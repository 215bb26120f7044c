"""The Python package, against the command line and ONNX Runtime."""

import html
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import nngen_cpp
import numpy as np
import onnx
import pytest
from nngen_cpp.options import KINDS, Options
from onnx_models import normal, parsed, runtime_result
from support import build, noise, report_of, saved, tool

ROOT = Path(__file__).parents[2]
SMALL = {"board": "ultra96", "array": (2, 4, 4)}
FRAMES = normal(3, 3, 16, 16)

pytestmark = pytest.mark.filterwarnings("ignore::nngen_cpp.Notice")


def files_of(design):
    return {str(path.relative_to(design)): path.read_bytes() for path in design.rglob("*") if path.is_file()}


def keywords_of(function):
    parameters = inspect.signature(function).parameters
    return set(parameters) | (set(Options.__annotations__) if "options" in parameters else set())


# The last column has the flags that are a method, a result, another word, or a keyword of `load` in Python.
@pytest.mark.parametrize("command, function, otherwise", [
    ("build", nngen_cpp.build, {"verbose"}),
    ("analyze", nngen_cpp.analyze, {"verbose", "json", "sweep"}),
    ("run", nngen_cpp.Design.run, {"input", "output", "dump", "host_functions"}),
    ("sim", nngen_cpp.Design.simulate, {"input", "output", "export", "host_functions"}),
    ("synth", nngen_cpp.Design.synthesize, set()),
    ("commands", nngen_cpp.Design.commands, set()),
])
def test_every_flag_is_a_keyword(command, function, otherwise):
    flags = re.findall(r"^  (?:-\w,)?--([\w-]+)", tool(command, "--help"), re.MULTILINE)
    assert {flag.replace("-", "_") for flag in flags} - keywords_of(function) == {"help", *otherwise}


def test_every_option_of_the_library_is_bound_and_typed():
    members = re.search(r"struct Options \{(.*?)\};", (ROOT / "include/nngen/options.h").read_text(), re.DOTALL)[1]
    names = set(re.findall(r"(\w+)(?: = \w+)?[,;]", re.sub(r"//.*|<.*>", "", members)))
    names.remove("host_access")  # The package is the host itself, and keeps the user's functions.
    assert names | {"host_functions"} == set(KINDS) == set(Options.__annotations__) - {"config"}
    assert names == {name for name in dir(nngen_cpp._native.Options) if not name.startswith("_")}


def test_keywords_give_the_folder_that_flags_give(model, tmp_path):
    picture = saved(noise(20, 30, 3), tmp_path / "picture")
    flags = "--precision w8a16 --mean 1,2,3 --std 60 --bgr --letterbox --clock 150 --axi-width 64 --max-bram 40"
    flags += " --name net --disable overlap,fuse-pools --input-shape 1x3x16x16"
    build(model, tmp_path / "flags", "--calibrate", picture, *flags.split())
    design = nngen_cpp.build(
        model, **SMALL, output=tmp_path / "keywords", calibrate=picture, precision="w8a16", mean=np.array([1, 2, 3]),
        std=60, bgr=True, letterbox=True, clock=150, axi_width=64, max_bram=40, name="net",
        disable=["overlap", "fuse-pools"], input_shape=(1, 3, 16, 16), weights=None)
    assert files_of(design.folder) == files_of(tmp_path / "flags")
    assert design.report == report_of(tmp_path / "flags")


def test_a_config_file_means_what_it_does_on_the_command_line(model, tmp_path):
    np.save(tmp_path / "frames.npy", FRAMES)
    node = nngen_cpp.analyze(model, **SMALL)["layers"][0]["nodes"][0]
    config = tmp_path / "config.yaml"
    config.write_text("board: ultra96\narray: 2x4x4\ncalibrate: image=frames.npy\nmean: [1, 2, 3]\nbgr: true\n"
                      f"clock: 100\noutput: keywords\nnodes: {{'{node}': {{precision: int16}}}}\n")
    tool("build", model, "--config", config, "--clock", "150", "-o", tmp_path / "flags")
    nngen_cpp.build(model, config=config, clock=150)
    assert files_of(tmp_path / "keywords") == files_of(tmp_path / "flags")

    config.write_text("board: ultra96\nmax-bram: lots\n")
    with pytest.raises(nngen_cpp.InputError, match="config.yaml.*whole number"):
        nngen_cpp.analyze(model, config=config)


def test_analyze_and_sweep_give_the_json_of_the_command(model):
    assert nngen_cpp.analyze(model, board="kv260") == json.loads(tool("analyze", model, "--board=kv260", "--json"))
    swept = json.loads(tool("analyze", model, "--board=ultra96", "--sweep", "--json"))
    assert nngen_cpp.sweep(model, board="ultra96") == swept["sweep"]


def test_a_model_in_memory_with_two_inputs_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = parsed("g (float[1,4,5,5] a, float[1,4,5,5] b) => (float[1,4,5,5] y) { r = Relu(a)  y = Add(r, b) }")
    frames = {"b": normal(1, 4, 5, 5, seed=1), "a": normal(1, 4, 5, 5)}
    design = nngen_cpp.build(model, **SMALL, calibrate=frames)
    expected = runtime_result(model, **frames)
    np.testing.assert_array_equal(design.run(frames, float=True)["y"], expected, strict=True)
    np.testing.assert_allclose(design.run(frames)["y"], expected, atol=0.06)
    assert design.outputs == [("y", (1, 4, 5, 5), np.float32)]
    assert design.folder is None and not list(tmp_path.iterdir())


@pytest.mark.parametrize("form", [np.asfortranarray, np.float64, np.ndarray.tolist, lambda array: array.astype(">f4")])
def test_arrays_of_any_form_run_as_a_file_does(design, tmp_path, form):
    tool("run", design, "--input", saved(FRAMES, tmp_path / "frames"))
    outputs = nngen_cpp.load(design).run(form(FRAMES))
    np.testing.assert_array_equal(outputs["features"], np.load(design / "out/features.npy"), strict=True)


def test_quantized_ports_take_and_give_codes():
    text = """g (uint8[1,4,2,2] x) => (int8[1,4,2,2] y) {
        real = DequantizeLinear(x, scale, middle)  positive = Relu(real)  y = QuantizeLinear(positive, scale, zero) }"""
    model = parsed(text, scale=np.float32(0.5), middle=np.uint8(128), zero=np.int8(0))
    codes = noise(1, 4, 2, 2)
    outputs = nngen_cpp.build(model, **SMALL).run(codes)
    np.testing.assert_array_equal(outputs["y"], runtime_result(model, x=codes), strict=True)


def test_a_simulation_is_the_reference_and_takes_the_commands_cycles(tiny_onnx, design, tmp_path):
    in_memory = nngen_cpp.build(onnx.load(tiny_onnx), **SMALL, name="tiny_cnn")
    simulation = in_memory.simulate(FRAMES)
    tool("sim", design, "--input", saved(FRAMES, tmp_path / "frames"))
    assert simulation.report == json.loads((design / "out/sim.json").read_text())
    assert (simulation.mismatches, simulation.failure, len(simulation.cycles)) == (0, "", 3)
    np.testing.assert_array_equal(simulation.outputs["features"], in_memory.run(FRAMES)["features"], strict=True)


@pytest.mark.parametrize("options, message", [
    ({"board": None}, "`board`"),
    ({"board": "ultra69"}, "ultra96"),
    ({"max_brams": 4}, "did you mean `max_bram`"),
    ({"max_bram": 2.5}, "`max_bram` takes a whole number, not 2.5"),
    ({"max_bram": 2**40}, "`max_bram` takes a whole number"),
    ({"max_bram": True}, "`max_bram` takes a whole number"),
    ({"array": (2, 4)}, "`array` takes"),
    ({"bgr": "no"}, "`bgr` takes True or False"),
    ({"name": "3d"}, 'try name="nn_3d"'),
    ({"config": 3}, "`config` takes a path"),
    ({"output": 3}, "`output` takes a path"),
    ({"output": ""}, "`output` takes a path"),
    ({"calibrate": FRAMES.transpose(0, 2, 3, 1)}, "looks NHWC"),
    ({"calibrate": FRAMES * np.nan}, "finite"),
    ({"calibrate": {}}, "each input's name"),
    ({"calibrate": {"picture": FRAMES}}, "names no input"),
    ({"calibrate": [object()]}, "frames are an array of numbers"),
])
def test_a_refusal_names_keywords(tiny_onnx, options, message):
    with pytest.raises(nngen_cpp.Error) as refusal:
        nngen_cpp.build(tiny_onnx, **SMALL | options)
    assert message in str(refusal.value) and "--" not in str(refusal.value)


@pytest.mark.parametrize("call", [
    lambda design: nngen_cpp.build(3, board="ultra96"),
    lambda design: nngen_cpp.build("absent.onnx", board="ultra96"),
    lambda design: nngen_cpp.build(onnx.ModelProto(), board="ultra96"),
    lambda design: nngen_cpp.load(design.folder / "ip"),
    lambda design: nngen_cpp.load(None),
    lambda design: design.run(None),
    lambda design: design.run("a\0b"),
    lambda design: design.simulate(stall_seed=-1),
    lambda design: design.simulate(stall_seed=0.5),
    lambda design: design.simulate(trace=True),
    lambda design: design.write(design.folder),
])
def test_other_bad_input_is_refused(design, call):
    with pytest.raises(nngen_cpp.InputError):
        call(nngen_cpp.load(design))


def test_a_missed_goal_is_a_warning_at_the_callers_line(tiny_onnx, capfd):
    with pytest.warns(nngen_cpp.Notice) as warnings:
        design = nngen_cpp.build(tiny_onnx, **SMALL, calibrate=FRAMES, min_sqnr=200)
    assert design.shortfall and str(warnings[-1].message) == design.shortfall
    assert {warning.filename for warning in warnings} == {__file__}
    assert capfd.readouterr() == ("", "")


def test_a_notebook_gets_the_page_and_may_run_its_script(design):
    frame = nngen_cpp.load(design)._repr_html_()
    assert html.unescape(re.search('srcdoc="([^"]*)"', frame)[1]) == (design / "report.html").read_text()
    assert 'sandbox="allow-scripts"' in frame


def test_neither_pytorch_nor_onnx_is_imported_unasked():
    subprocess.run([sys.executable, "-c", "import nngen_cpp, sys; assert not {'onnx', 'torch'} & set(sys.modules)"],
                   check=True)
