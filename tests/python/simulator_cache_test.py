"""What `sim` leaves behind: processes, and files in its cache."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import attempt


def programs_in(folder):
    """The names of the processes that work in a folder, even one that has been removed."""
    names = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.readlink(process / "cwd").startswith(str(folder)):
                names.append((process / "comm").read_text().strip())
    return names


def comes_true(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_the_compiler_ends_with_sim(interruption, design, tmp_path):
    cache = tmp_path / "cache"
    with subprocess.Popen(
        [os.environ["NNGEN_TOOL"], "sim", design],
        env=os.environ | {"NNGEN_CACHE_DIR": str(cache)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert comes_true(lambda: "cc1plus" in programs_in(cache), 120)
        process.send_signal(interruption)
        assert b"error" not in process.communicate()[1]
    assert process.returncode == -interruption
    assert comes_true(lambda: not programs_in(cache), 1)
    assert interruption == signal.SIGKILL or not list(cache.iterdir())


def test_a_senseless_limit_is_refused(design):
    result = attempt("sim", design, env=os.environ | {"NNGEN_CACHE_MB": "1G"})
    assert result.returncode == 2 and "NNGEN_CACHE_MB is '1G'" in result.stderr
