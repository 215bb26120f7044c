"""The Verilog's latencies against their one definition, and its assertions outside Verilator."""

import subprocess

from hdl import INCLUDE, TESTS, VERILOG, output_of, template

SOURCES = sorted(VERILOG.rglob("*.v"))


def compile_top(folder, top, *arguments):
    output_of("iverilog", "-g2005", "-I", INCLUDE, "-s", top, "-o", folder / "bench", *arguments)
    return folder / "bench"


def test_each_unit_has_its_stated_latency(tmp_path):
    source = TESTS / "icarus/latency_bench.v"
    bench = compile_top(tmp_path, source.stem, source, *SOURCES)
    rows = [line.split() for line in output_of("vvp", bench).splitlines()]
    assert len(rows) == source.read_text().count("  stopwatch #")
    assert {unit: measured for unit, _, measured in rows} == {unit: stated for unit, stated, _ in rows}


def test_a_parameter_out_of_range_ends_the_simulation(tmp_path):
    top = "nngen_burst_splitter"
    bench = compile_top(tmp_path, top, f"-P{top}.AXI_BYTES=2", template("burst_splitter"))
    result = subprocess.run(["vvp", bench], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, f"FAIL: {top} assumes that AXI_BYTES is 4, 8 or 16\n")


def test_synthesis_sees_no_assertion(tmp_path):
    def preprocessed(*options):
        output_of("iverilog", "-E", "-I", INCLUDE, "-o", tmp_path / "all.v", *options, *SOURCES)
        return (tmp_path / "all.v").read_text()

    simulated, synthesised = preprocessed(), preprocessed("-DSYNTHESIS")
    for word in ("$display", "was_reset_q"):
        assert word in simulated and word not in synthesised
