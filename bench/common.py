"""What the benchmarks share: their options, running the tool on a case, and Markdown tables."""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def case_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", type=Path, help="folder with NAME.onnx, NAME/calibration.npy and NAME/input.npy")
    parser.add_argument("--board", default="ultra96")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/nngen-cpp")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench", help="where the designs go")
    return parser


def run_tool(tool: Path, *arguments: str | Path) -> Cost:
    """The tool's own words are shown only if it fails."""
    start = time.monotonic()
    with subprocess.Popen([tool, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout is not None
        words = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"nngen-cpp {' '.join(map(str, arguments))} failed:\n{words}")
    return Cost(time.monotonic() - start, usage.ru_maxrss / 1000)


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |")
    print()


def verdict(misses: list[str]) -> int:
    print("\n".join(misses) or "Every target that was measured is met.")
    return 1 if misses else 0
