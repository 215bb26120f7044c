"""The driver's host code against the reference and the simulator."""

import subprocess
import sys

import pytest
from nngen_pynq import AcceleratorError, ReferenceModel, SimulatedModel
from support import assert_equals_reference, noise, report_of

PICTURES = [noise(30, 41, 3, seed=seed) for seed in range(2)]


@pytest.mark.parametrize("kind", [ReferenceModel, SimulatedModel])
def test_a_stream_of_pictures_gives_the_tools_results(design, kind):
    with kind(design) as model:
        for outputs, picture in zip(model.stream(PICTURES), PICTURES, strict=True):
            assert_equals_reference(outputs, design, picture)
        estimate = report_of(design)["estimated_cycles"] if kind is SimulatedModel else 0
        assert model.cycles == pytest.approx(estimate, rel=0.05)


def test_misuse_raises_what_it_does_on_the_board(design):
    with ReferenceModel(design) as model:
        with pytest.raises(AcceleratorError, match="call start"):
            model.wait()
        with pytest.raises(ValueError, match="shape"):
            model.run(noise(5).astype("float32"))


def test_it_needs_no_pynq(design):
    script = """
import sys
sys.modules["pynq"] = None
import numpy, nngen_pynq
assert nngen_pynq.ReferenceModel(sys.argv[1]).run(numpy.zeros((9, 9, 3), "uint8"))
"""
    subprocess.run([sys.executable, "-c", script, design], check=True)
