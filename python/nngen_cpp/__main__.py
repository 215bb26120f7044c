"""The `nngen-cpp` command."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that.
    os.environ.setdefault("NNGEN_PYTHON", sys.executable)  # For host parts.
    os.execv(Path(__file__).parent / "bin/nngen-cpp", ["nngen-cpp", *sys.argv[1:]])


if __name__ == "__main__":
    main()
