"""What `sim` leaves behind: processes, and files in its cache."""

import os
import signal
import subprocess

import pytest
from processes import comes_true, programs_in
from support import attempt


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
