"""--double-clock as a user meets it, and giving a design another clock."""

import json
import re
import subprocess

import pytest
from hdl import output_of, plant_fault
from nngen_pynq import Model
from support import assert_equals_reference, attempt, build, manifest_of, noise, report_of, tool


@pytest.fixture
def doubled(tiny_onnx, tmp_path):
    return build(tiny_onnx, tmp_path / "doubled", "--array", "2x4x8", "--double-clock")


def ports_of(design):
    return re.findall(r"put +wire[^a-zA-Z]*(\w+)", (design / "ip/hdl/tiny_cnn.v").read_text())


def test_it_adds_one_port_and_the_verilog_is_clean(design, doubled):
    assert ports_of(doubled) == ["CLK", "CLK2X", *ports_of(design)[1:]]
    assert "CLK2X" in (doubled / "ip/component.xml").read_text()
    assert "CLK2X" not in (design / "ip/component.xml").read_text()
    output_of("verilator", "--lint-only", "-Wall", "--top-module", "tiny_cnn", *doubled.glob("ip/hdl/*.v"))


def test_the_verdict_says_what_it_would_gain(tiny_onnx, design, doubled):
    cycles = report_of(doubled)["estimated_cycles"]
    assert report_of(design)["with_double_clock"] == {
        "array": "2x4x8",
        "estimated_cycles": pytest.approx(cycles, abs=2),
    }
    assert report_of(doubled)["with_double_clock"] is None
    assert report_of(doubled)["resources"]["dsp"] == report_of(design)["resources"]["dsp"]
    assert "--double-clock would be 1." in tool("analyze", tiny_onnx, "--board", "ultra96", "--array", "2x4x4")
    assert "double-clock" not in tool("analyze", tiny_onnx, "--board", "pynq-z2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--board", "pynq-z2"], "it needs the DSP48E2"),
        (["--board", "kv260", "--clock", "450"], "10 to 400 MHz, not 450"),
        (["--board", "kv260", "--array", "2x8x8"], "try --array 2x8x16"),
    ],
)
def test_what_cannot_be_doubled_is_refused(tiny_onnx, options, cause):
    result = attempt("analyze", tiny_onnx, "--double-clock", *options)
    assert result.returncode == 2 and cause in result.stderr


def test_hardware_keeps_its_clocks(tiny_onnx, design, doubled, tmp_path):
    again = tmp_path / "again"
    options = ["build", tiny_onnx, "--board", "ultra96", "-o", again, "--hardware"]
    tool(*options, doubled / "hardware.yaml", "--precision", "int16")
    assert manifest_of(again)["hardware_id"] == manifest_of(doubled)["hardware_id"]
    assert (again / "vivado/clocks.v").exists()
    assert tool("sim", again).startswith("Bit-exact")
    assert "--double-clock differs from" in attempt(*options, design / "hardware.yaml", "--double-clock").stderr


def in_icarus(bench, delay):
    top = "tiny_cnn_testbench"
    output_of(
        "iverilog", "-g2005", "-o", "bench", "-s", top, f"-P{top}.RESET_DELAY={delay}", "-c", "files.f", cwd=bench
    )
    return subprocess.run(["vvp", "bench"], cwd=bench, capture_output=True, text=True).stdout


def test_the_exported_bench_passes_in_icarus_from_each_phase_of_reset(doubled, tmp_path):
    bench = tmp_path / "bench"
    tool("sim", doubled, "--export", bench)
    for delay in range(4):  # Both halves of a slow cycle, in an even cycle and in an odd one.
        assert in_icarus(bench, delay).endswith("PASS\n")
    plant_fault(bench / "testbench.v", ".CLK2X(CLK2X)", ".CLK2X(CLK)", bench / "testbench.v")
    assert "assumes that CLK2X is twice CLK" in in_icarus(bench, 0)


def test_pynq_loads_its_block_design(doubled, power_on):
    power_on(doubled)
    frame = noise(16, 16, 3)
    assert_equals_reference(Model(doubled).run(frame), doubled, frame)


def test_a_folder_with_a_clock_gives_what_its_model_gives_with_that_clock(tiny_onnx, doubled, tmp_path):
    direct = build(tiny_onnx, tmp_path / "direct", "--array", "2x4x8", "--double-clock", "--clock", "187.5")
    tool("build", doubled, "--clock", "187.5")
    for path in manifest_of(direct)["files"]:
        assert (doubled / path).read_bytes() == (direct / path).read_bytes(), path
    assert json.loads((doubled / "report.json").read_text())["board"]["clock_mhz"] == 187.5


@pytest.mark.parametrize("options", [[], ["--clock", "200", "--precision", "int16"], ["--board", "ultra96"]])
def test_a_folder_takes_a_clock_and_nothing_else(design, options):
    result = attempt("build", design, *options)
    assert result.returncode == 2 and "a design folder with --clock and no other option" in result.stderr
