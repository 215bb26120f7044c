"""analyze, the sweep, and the ways of looking into a design."""

import hashlib
import json
import os
import pty
import subprocess

import networks
import numpy as np
import pytest
from onnx import TensorProto, helper
from support import attempt, build, manifest_of, report_of, tool


def analysis(model, *options):
    return json.loads(tool("analyze", model, "--board", "ultra96", "--json", *options))


def frames(folder, count):
    np.save(folder / "x.npy", np.random.default_rng(0).random((count, 3, 16, 16), np.float32))
    return folder / "x.npy"


def test_advice_names_flags_and_survives_a_shell(tmp_path):
    nodes = [helper.make_node("MatMul", ["x", "x"], ["a;0"]), helper.make_node("Unknown", ["a;0"], ["y"])]
    model = networks.write_model(tmp_path / "m.onnx", nodes, {"x": (1, 4, 4)}, {"y": TensorProto.FLOAT}, {})
    assert "--outputs 'a;0'" in attempt("analyze", model, "--board", "ultra96").stderr


def test_analyze_writes_nothing_and_foretells_the_build(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sketch = analysis(model, "--array", "2x4x4")
    assert list(tmp_path.iterdir()) == [model]
    built = report_of(build(model, tmp_path / "design"))
    assert all(sketch[key] == built[key] for key in ("estimated_cycles", "resources", "timeline", "macs"))
    assert sketch["outputs"][0]["sqnr_db"] is None and {tensor["scale"] for tensor in sketch["tensors"]} == {None}
    data = frames(tmp_path, 2)
    built = report_of(build(model, tmp_path / "design", "--calibrate", data))
    assert analysis(model, "--array", "2x4x4", "--calibrate", data) == built
    assert all(layer["sqnr_db"] > 30 for layer in built["layers"])


def test_an_unknown_optimisation_level_is_refused(design, monkeypatch):
    monkeypatch.setenv("NNGEN_SIM_OPTIMISATION", "-O2")
    result = attempt("sim", design)
    assert result.returncode == 2 and "NNGEN_SIM_OPTIMISATION is '-O2'" in result.stderr


def test_the_tables_come_with_verbose(model):
    short, long = (tool("analyze", model, "--board", "ultra96", *extra) for extra in ([], ["--verbose"]))
    assert short.startswith("tiny_cnn fits ultra96") and long.startswith(short)
    assert all(title in long and title not in short for title in ("Schedule", "RAMs", "Register map", "Memory map"))


def test_each_point_of_a_sweep_is_what_its_options_give_and_none_beats_another(model):
    points = analysis(model, "--sweep", "--precision", "int16")["sweep"]
    costs = [(point["estimated_cycles"], point["resources"]["dsp"], point["resources"]["bram36"]) for point in points]
    assert len(points) > 2
    assert not any(a is not b and all(np.less_equal(a, b)) for a in costs for b in costs)
    for point in points:
        report = analysis(model, "--precision", "int16", *point["options"].split())
        assert (report["estimated_cycles"], report["resources"]) == (point["estimated_cycles"], point["resources"])


def test_dumped_tensors_follow_the_float_models(model, tmp_path):
    data = frames(tmp_path, 2)
    design = build(model, tmp_path / "design", "--calibrate", data)
    tool("run", design, "--input", data, "--dump", "-o", tmp_path / "integer")
    tool("run", design, "--input", data, "--dump", "-o", tmp_path / "float", "--float")
    for name in ("image", "MaxPool_3_out", "Add_5_out", "features"):
        rounded, exact = (np.load(tmp_path / kind / "tensors" / f"{name}.npy") for kind in ("integer", "float"))
        assert len(rounded) == 2 and 0 < np.abs(rounded - exact).max() < 0.03 * np.abs(exact).max()


@pytest.mark.parametrize("options", [[], ["--disable", "keep-on-chip"]])
@pytest.mark.parametrize("layer, node", [(0, "Conv_1"), (1, "Conv_4")])
def test_sim_names_the_first_wrong_layer(layer, node, options, model, tmp_path):
    first = build(model, tmp_path / "first")
    design = build(model, tmp_path / "design", "--hardware", first / "hardware.yaml", *options)
    report = report_of(design)
    weights = report["tensors"][report["layers"][layer]["reads"][-1]]
    image = np.fromfile(design / "parameters.bin", np.uint8)
    image[weights["address"] : weights["address"] + 16] = 0
    image.tofile(design / "parameters.bin")
    manifest = manifest_of(design)
    manifest["sha256"]["parameters.bin"] = hashlib.sha256(image).hexdigest()  # As if the compiler had erred.
    (design / "manifest.json").write_text(json.dumps(manifest))
    result = attempt("sim", design)
    assert result.returncode == 1 and f"The first wrong layer is {layer}, " in result.stderr and node in result.stderr
    wrong = report_of(design)["simulation"]["first_wrong_layer"]
    assert wrong["layer"] == layer and wrong["index"][1] < 4 and wrong["expected"] != wrong["actual"]


def test_the_listing_has_every_layer_and_byte(model, tmp_path):
    design = build(model, tmp_path / "design")
    listing = tool("commands", design)
    assert [line.split()[-1] for line in listing.splitlines() if line.startswith("layer")] == [
        layer["name"] for layer in report_of(design)["layers"]
    ]
    assert f"last_byte={3 * 16 * 16 - 1} " in listing and "compute 1: after constants 2, after load 1," in listing


@pytest.mark.parametrize(
    "words, meant",
    [
        (["bild"], "build"),
        (["sim", "design", "--stal-seed=1"], "--stall-seed"),
        (["build", "m", "--board", "KV-260"], "kv260"),
    ],
)
def test_a_near_miss_is_suggested(words, meant):
    result = attempt(*words)
    assert result.returncode == 2 and f"did you mean '{meant}'?" in result.stderr


def test_colour_and_bars_are_for_terminals(model, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    words = ["analyze", model, "--board", "ultra96"]
    piped = attempt(*words)
    assert "\033" not in piped.stdout + piped.stderr
    reader, terminal = pty.openpty()
    subprocess.run([os.environ["NNGEN_TOOL"], *words], stdout=terminal, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while b"fits" not in shown:
        shown += os.read(reader, 4096)
    assert b"\033[1mtiny_cnn fits" in shown and b"0% reading the model" in shown
