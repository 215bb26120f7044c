#!/usr/bin/env python3
"""Co-simulates thousands of random graphs on the hostile bus, or measures the Verilog's line coverage."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from common import ROOT, verdict

# Of a hundred graphs, for each kind of hardware. The large arrays are slow to simulate.
SHARES = {
    "FourLanesTwoSlices": 20,
    "EightLanesShortChainsNarrowBusUram": 10,
    "SixteenLanesRoomierBanks": 8,
    "EightLanesOnTheDoubledClock": 10,
    "FourPixelsOnTheDoubledClockUram": 10,
    "WideEpilogueTwoPorts": 6,
    "DISABLED_OneBankPlainMultipliers": 12,
    "DISABLED_EightSlicesManyBanks": 6,
    "DISABLED_SixteenLanesOnTheDoubledClock": 4,
    "DISABLED_FourPixelsOnOneClock": 12,
    "DISABLED_TheArrayOfTheKv260": 2,
}
LEAST_COVERAGE = 0.95
COVERED_GRAPHS = 60  # For each kind of hardware. Counting is slow, and every run writes a file.


def run_tests(tests: Path, pattern: str, graphs: int, **environment: str) -> bool:
    command: list[str | Path] = [
        tests,
        f"--gtest_filter={pattern}",
        "--gtest_also_run_disabled_tests",
        "--gtest_brief=1",
    ]
    return subprocess.run(command, env=os.environ | environment | {"NNGEN_RANDOM_GRAPHS": str(graphs)}).returncode == 0


def hits_by_point(folder: Path) -> Counter[tuple[str, int, str]]:
    """A point is a block or a branch of a template's line, in whichever instance and hardware."""
    hits: Counter[tuple[str, int, str]] = Counter()
    for file in folder.iterdir():
        for key, count in re.findall(r"^C '(.*)' (\d+)$", file.read_text(), re.MULTILINE):
            fields = dict(field.split("\x02") for field in key.split("\x01")[1:])
            hits[Path(fields["f"]).name.split("_", 1)[-1], int(fields["l"]), fields["n"] + fields["o"]] += int(count)
    return hits


def coverage_misses(tests: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        pattern = "RandomGraphs.*:Faults.*:HostileBus.*:Counter.*:HostCode*"
        if not run_tests(tests, pattern, COVERED_GRAPHS, NNGEN_COVERAGE_DIR=folder):
            return ["a test failed while coverage was measured"]
        hits = hits_by_point(Path(folder))
    unreached = sorted(point for point, count in hits.items() if count == 0)
    coverage = 1 - len(unreached) / len(hits)
    print(f"Line coverage: {coverage:.1%} of {len(hits)} blocks and branches")
    print(*(f"  not reached: nngen_{file}:{line}" for file, line, _ in unreached), sep="\n", flush=True)
    return [f"line coverage is {coverage:.1%}"] if coverage < LEAST_COVERAGE else []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=Path, default=ROOT / "build/tests/system_tests")
    parser.add_argument("--graphs", type=int, default=50_000)
    parser.add_argument("--coverage", action="store_true", help="measure that instead")
    options = parser.parse_args()
    if options.coverage:
        return verdict(coverage_misses(options.tests))

    misses = []
    for kind, share in SHARES.items():
        count = options.graphs * share // 100
        if run_tests(options.tests, f"RandomGraphs.{kind}", count, NNGEN_ALWAYS_STALL="1"):
            print(f"{count} graphs are bit-exact on {kind.removeprefix('DISABLED_')}", flush=True)
        else:
            misses.append(f"a random graph failed on {kind}")
    return verdict(misses)


if __name__ == "__main__":
    sys.exit(main())
