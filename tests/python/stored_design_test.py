"""A design folder of each released format, as it was written then. These archives never change."""

import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from hosted_models import build_on, weights
from onnx_models import normal, parsed
from support import report_of, tool


@pytest.fixture(params=["format_1"])
def stored(request, tmp_path):
    """Holds design/, input.npy, and what that release made of it in integer/ and float/."""
    with tarfile.open(Path(__file__).parent.parent / "stored" / f"{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("command", ["run", "sim"])
def test_it_gives_the_codes_that_it_gave(command, stored):
    tool(command, stored / "design", "--input", stored / "input.npy", "-o", stored / "now")
    np.testing.assert_array_equal(np.load(stored / "now/features.npy"), np.load(stored / "integer/features.npy"))


def test_its_float_model_still_runs(stored):
    tool("run", stored / "design", "--input", stored / "input.npy", "-o", stored / "now", "--float")
    np.testing.assert_allclose(np.load(stored / "now/features.npy"), np.load(stored / "float/features.npy"), rtol=1e-5)


def test_its_verilog_runs_what_is_compiled_for_it_today(stored, model):
    new = stored / "new"
    tool(
        "build",
        model,
        "--board",
        "ultra96",
        "--precision",
        "int16",
        "--hardware",
        stored / "design/hardware.yaml",
        "-o",
        new,
    )
    shutil.rmtree(new / "ip")
    shutil.copytree(stored / "design/ip", new / "ip")
    assert tool("sim", new).startswith("Bit-exact")


def test_its_verilog_runs_a_model_with_host_parts_at_both_ends(stored):
    text = "m (float[1,4,8,8] x) => (float[1,4,8,8] y) { s = Hardmax(x)\n c = Conv(s, w)\n y = Hardmax(c) }"
    model, hardware = parsed(text, w=weights(4, 4, 1, 1)), stored / "design/hardware.yaml"
    (stored / "new").mkdir()
    new = build_on(model, stored / "new", {"x": normal(4, 4, 8, 8)}, "--hardware", hardware)
    assert [part["when"] for part in report_of(new)["host"]] == ["before", "after"]
    shutil.rmtree(new / "ip")
    shutil.copytree(stored / "design/ip", new / "ip")
    assert tool("sim", new).startswith("Bit-exact")


@pytest.mark.parametrize("board", ["kv260", "ultra96"])
def test_a_board_file_and_a_config_of_format_1_build_and_simulate(board, model, tmp_path):
    files, new = Path(__file__).parent.parent / "stored/format_1", tmp_path / "new"
    tool("build", model, "--config", files / "config.yaml", "--board", files / f"{board}.yaml", "-o", new)
    assert report_of(new)["board"]["dram_bytes_per_cycle"] == pytest.approx(13.2)
    assert tool("sim", new).startswith("Bit-exact")


def test_building_over_it_loses_no_edit(stored, model):
    (stored / "design/vivado/build.tcl").write_text("mine")
    tool("build", model, "--board", "ultra96", "-o", stored / "design")
    assert (stored / "design/replaced-1/vivado/build.tcl").read_text() == "mine"
