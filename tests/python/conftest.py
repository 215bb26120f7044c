import shutil
import sys
from pathlib import Path

import pytest
from support import build, tool

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT / "runtime/python"), str(ROOT / "examples/detection")]


@pytest.fixture(scope="session")
def tiny_onnx(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tiny-cnn.onnx"
    tool("example", "tiny-cnn", "-o", path)
    return path


@pytest.fixture
def model(tiny_onnx, tmp_path):
    """A copy in the test's own folder."""
    return Path(shutil.copy(tiny_onnx, tmp_path))


@pytest.fixture
def design(tiny_onnx, tmp_path):
    return build(tiny_onnx, tmp_path / "design")


@pytest.fixture
def power_on(tmp_path_factory, monkeypatch):
    """Gives a function that runs a design's build.tcl and starts the simulated board for it."""
    from simulated_board import Board, run_vivado  # PYNQ is slow to import, and few tests need it.

    boards = []

    def start(design, **options):
        run_vivado(design)
        folder = tmp_path_factory.mktemp("board")
        boards.append(Board(design, folder, monkeypatch, **options))
        monkeypatch.setattr("nngen_pynq.overlay.COPIES", folder / "copies")
        monkeypatch.setattr("nngen_pynq.interrupts.select", boards[-1].select)
        return boards[-1]

    yield start
    for board in boards:
        board.power_off()


@pytest.fixture
def board(power_on, design):
    return power_on(design)
