"""--axi-ports 2 as a user meets it."""

import json
import re

import pytest
from hdl import output_of
from nngen_pynq import Model
from onnx_models import built, normal, parsed
from support import assert_equals_reference, attempt, build, manifest_of, noise, report_of, tool

TWO = ("--array", "2x4x8", "--axi-ports", "2")


@pytest.fixture
def two_ports(tiny_onnx, tmp_path):
    return build(tiny_onnx, tmp_path / "two", *TWO)


def declared(design):
    return re.findall(r"(\w+put) +wire *(\S*?) *(\w+),?$", (design / "ip/hdl/tiny_cnn.v").read_text(), re.MULTILINE)


def test_the_second_master_has_the_signals_of_the_first(design, two_ports):
    second = [(way, bits, name.replace("maxi", "maxi1")) for way, bits, name in declared(design) if "maxi" in name]
    assert len(second) == 33
    assert sorted(declared(two_ports)) == sorted(declared(design) + second)
    assert "maxi:maxi1:saxi" in (two_ports / "ip/component.xml").read_text()
    assert (report_of(design)["axi_ports"], report_of(two_ports)["axi_ports"]) == (1, 2)
    output_of("verilator", "--lint-only", "-Wall", "--top-module", "tiny_cnn", *two_ports.glob("ip/hdl/*.v"))


def test_the_exported_bench_passes_in_icarus(two_ports, tmp_path):
    bench = tmp_path / "bench"
    tool("sim", two_ports, "--export", bench)
    output_of("iverilog", "-g2005", "-o", "bench", "-s", "tiny_cnn_testbench", "-c", "files.f", cwd=bench)
    assert output_of("vvp", "bench", cwd=bench).endswith("PASS\n")


def test_pynq_sets_the_width_of_hp3(two_ports, power_on):
    board = power_on(two_ports)
    board.mmap(0xFD3B0000, 4)[0] = 2  # Another bitstream left it at 32 bits.
    frame = noise(16, 16, 3)
    assert_equals_reference(Model(two_ports).run(frame), two_ports, frame)
    assert board.mmap(0xFD3B0000, 4)[0] == 0


def test_hardware_keeps_its_ports(tiny_onnx, design, two_ports, tmp_path):
    options = ["build", tiny_onnx, "--board", "ultra96", "-o", tmp_path / "again", "--hardware"]
    tool(*options, two_ports / "hardware.yaml")
    assert manifest_of(tmp_path / "again")["hardware_id"] == manifest_of(two_ports)["hardware_id"]
    assert "--axi-ports differs from" in attempt(*options, design / "hardware.yaml", "--axi-ports", "2").stderr


def test_a_dense_layer_is_told_of_the_second_port_and_gains_what_was_said(tmp_path):
    text = "dense (float[1,512] x) => (float[1,512] y) { y = MatMul(x, w) }"
    built(parsed(text, w=normal(512, 512)), tmp_path)
    options = [tmp_path / "model.onnx", "--board", "kv260", "--array", "2x8x16", "--axi-width", "32"]
    one = json.loads(tool("analyze", *options, "--json"))
    advice = next(option for option in one["speed"]["options"] if option["option"] == "axi-ports")
    tool("build", *options, "--axi-ports", "2", "-o", tmp_path / "two")
    assert tool("sim", tmp_path / "two").startswith("Bit-exact")
    cycles = json.loads((tmp_path / "two/out/sim.json").read_text())["cycles"][0]
    assert cycles == pytest.approx(advice["estimated_cycles"], rel=0.05)
    assert one["estimated_cycles"] > 1.8 * cycles


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--board", "pynq-z2", "--axi-ports", "2"], "needs a Zynq UltraScale+"),
        (["--board", "kv260", "--axi-ports", "3"], "takes 1 or 2, not 3"),
        (["--board", "kv260", "--axi-ports", "2", "--array", "2x8x8"], "try --array 2x8x16"),
    ],
)
def test_what_cannot_have_two_is_refused(tiny_onnx, options, cause):
    result = attempt("analyze", tiny_onnx, *options)
    assert result.returncode == 2 and cause in result.stderr
