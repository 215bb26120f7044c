import asyncio
import shutil
import sys
from pathlib import Path

import pynq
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
def power_on():
    """Gives a function that starts the simulated board for a design."""
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)

    def start(design, **options):
        pynq.board = pynq.Board(design, **options)
        return pynq.board

    yield start
    loop.close()
    if pynq.board:
        process, pynq.board = pynq.board.process, None
        process.communicate()
        assert process.returncode == 0


@pytest.fixture
def board(power_on, design):
    return power_on(design)
