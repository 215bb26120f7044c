"""The Python package beside other threads, and under Ctrl-C."""

import fcntl
import os
import signal
import subprocess
import sys
import threading

import nngen_cpp
import pytest
from onnx_models import normal
from processes import comes_true, programs_in

SCRIPT = """
import nngen_cpp, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    nngen_cpp.load(sys.argv[1], progress=True).simulate()
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""


def started(design, **environment):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", SCRIPT, design], env=os.environ | environment, **pipes)


def test_ctrl_c_ends_the_simulators_compiler_and_not_python(design, tmp_path):
    cache = tmp_path / "cache"
    with started(design, NNGEN_CACHE_DIR=str(cache), NNGEN_SIM_OPTIMISATION="3") as process:
        assert comes_true(lambda: "cc1plus" in programs_in(cache), 120)
        process.send_signal(signal.SIGINT)
        assert comes_true(lambda: not programs_in(cache), 3)
        assert process.stdout.readline() == b"interrupted\n"
        assert not list(cache.iterdir())
    assert process.returncode == 0


def test_ctrl_c_ends_the_wait_for_a_folder(design):
    folder = os.open(design, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    with started(design) as process:
        try:
            assert b"waiting" in process.stderr.read1()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=10)[0] == b"interrupted\n"
        finally:
            os.close(folder)


def test_an_exception_from_progress_cancels_a_build(tiny_onnx, tmp_path):
    def cancel(activity, fraction):
        if activity == "calibrating":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        nngen_cpp.build(tiny_onnx, board="ultra96", calibrate=normal(2, 3, 16, 16), output=tmp_path / "design",
                        progress=cancel)
    assert not list(tmp_path.iterdir())


def test_other_threads_run_while_the_library_works(design):
    """Python itself never takes turns here, so the thread can only run if the library lets go of the GIL."""
    loaded, frames = nngen_cpp.load(design), normal(200, 3, 16, 16) / 10 + 0.5
    begun, fractions, seen = threading.Event(), [], []
    thread = threading.Thread(target=lambda: (begun.wait(), seen.append(fractions[-1])))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        loaded.run(frames, progress=lambda activity, fraction: (fractions.append(fraction), begun.set()))
        assert seen and seen[0] < fractions[-1]
    finally:
        sys.setswitchinterval(interval)
        begun.set()
        thread.join()
