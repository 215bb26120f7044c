"""A generated top in four-state Icarus, on buses that others wrote: see tests/icarus/top_bench.py."""

import json
import os
import re
import sys
from xml.etree import ElementTree

import cocotb.config
import find_libpython
import networks
import numpy as np
import pytest
from hdl import TESTS, dsp48e1_options, output_of, plant_fault
from nngen_pynq.ports import Input, Output
from onnx import TensorProto, helper
from support import assert_equals_reference, manifest_of, tool

SHAPE = (1, 5, 9, 11)  # Odd sizes leave beats and vectors partly filled.
FRAME = np.random.default_rng(0).normal(size=SHAPE).astype(np.float32)


def residual_design(folder, *options):
    random = np.random.default_rng(1)
    nodes = [
        helper.make_node("Conv", ["x", "wide"], ["a"], pads=[1] * 4),
        helper.make_node("Tanh", ["a"], ["b"]),
        helper.make_node("Conv", ["b", "narrow"], ["c"]),
        helper.make_node("Add", ["c", "x"], ["y"]),
    ]
    constants = {"wide": random.normal(0, 0.2, (6, 5, 3, 3)), "narrow": random.normal(0, 0.5, (5, 6, 1, 1))}
    model = networks.write_model(folder / "accelerator.onnx", nodes, {"x": SHAPE}, {"y": TensorProto.FLOAT}, constants)
    np.save(folder / "frame.npy", FRAME)
    design = folder / "design"
    fixed = ["--array", "2x4x4", "--disable", "keep-on-chip", "--calibrate", folder / "frame.npy"]
    tool("build", model, "-o", design, *fixed, *options)
    assert "tables: true" in (design / "hardware.yaml").read_text()
    assert json.loads((design / "report.json").read_text())["dram"]["temporaries_bytes"] > 0
    return design


def span(region):
    return slice(region["offset"], region["offset"] + region["bytes"])


def loaded_memory(design):
    manifest = manifest_of(design)
    memory = np.random.default_rng(2).integers(256, size=manifest["map_bytes"] + 4096, dtype=np.uint8)
    parameters = np.fromfile(design / "parameters.bin", np.uint8)
    memory[span(manifest["regions"]["parameters"])][: len(parameters)] = parameters
    memory[span(manifest["inputs"][0])] = Input(manifest["inputs"][0]).pack(FRAME)
    return memory


def compile_bench(design, options):
    top = (design / "ip/hdl/accelerator.v").read_text()
    ports = re.findall(r"(input|output) +wire *(\[.*\])? *(\w+)", top)
    (design / "ports.vh").write_text("".join(f"`{way}_port({bits or '[0:0]'}, {name})\n" for way, bits, name in ports))
    sources = [TESTS / "icarus/top_bench.v", *sorted(design.glob("ip/hdl/*.v"))]
    output_of("iverilog", "-g2012", "-s", "top_bench", "-o", "bench", *options, *sources, cwd=design)


def run_frame(design, memory, options=()):
    compile_bench(design, options)
    memory.tofile(design / "before.bin")
    environment = {
        **os.environ,
        "MODULE": "top_bench",
        "TOPLEVEL": "top_bench",
        "RANDOM_SEED": "1",
        "LIBPYTHON_LOC": find_libpython.find_libpython(),
        "PYTHONPATH": os.pathsep.join([str(TESTS / "icarus"), *sys.path]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    log = output_of("vvp", "-m", cocotb.config.lib_name_path("vpi", "icarus"), "bench", cwd=design, env=environment)
    results = ElementTree.parse(design / "results.xml")
    assert results.find(".//testcase") is not None and results.find(".//failure") is None, log[-4000:]
    return np.fromfile(design / "after.bin", np.uint8)


@pytest.mark.parametrize(
    ("board", "width", "slices"), [("ultra96", 128, False), ("ultra96", 32, False), ("pynq-z2", 64, True)]
)
def test_a_frame_equals_the_reference_and_no_output_is_ever_unknown(tmp_path, board, width, slices):
    design = residual_design(tmp_path, "--board", board, "--axi-width", str(width))
    before = loaded_memory(design)
    after = run_frame(design, before, dsp48e1_options() if slices else [])

    manifest = manifest_of(design)
    output = manifest["outputs"][0]
    assert_equals_reference({"y": Output(output).unpack(after[span(output)])}, design, FRAME)
    changed = before != after
    for region in (output, manifest["regions"]["temporaries"]):
        assert changed[span(region)].any()
        changed[span(region)] = False
    assert not changed.any()


def test_an_output_without_a_reset_is_caught(tmp_path):
    design = residual_design(tmp_path, "--board", "ultra96")
    source = design / "ip/hdl/accelerator__skid_buffer.v"
    plant_fault(source, "clears ? KEPT", "1'b0 ? KEPT", source)
    with pytest.raises(AssertionError, match=r"maxi_w\w+ is unknown"):
        run_frame(design, loaded_memory(design))
