"""What the tests of the Verilog share."""

import shutil
import subprocess
from pathlib import Path

TESTS = Path(__file__).parents[1]
VERILOG = TESTS.parent / "templates/verilog"
INCLUDE = VERILOG / "include"


def template(module):
    (path,) = VERILOG.rglob(f"nngen_{module}.v")
    return path


def output_of(*command, **options):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert result.returncode == 0, result.stdout[-4000:]
    return result.stdout


def dsp48e1_options():
    """Makes Icarus take the DSP48E1 instances, and Yosys's model of that slice."""
    return ["-DSYNTHESIS", Path(shutil.which("yosys")).resolve().parents[1] / "share/yosys/xilinx/cells_sim.v"]


def plant_fault(source, right, wrong, copy):
    text = source.read_text()
    assert text.count(right) == 1, f"{source.name} must hold '{right}' once"
    copy.write_text(text.replace(right, wrong))
    return copy
