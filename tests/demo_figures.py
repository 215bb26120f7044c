"""Guards the exact figures of the design that scripts/demo.sh simulated. Lower one when a change earns it."""

import json
from pathlib import Path

design = Path(__file__).parents[1] / "build/demo/design"
report, sim = (json.loads((design / file).read_text()) for file in ("report.json", "out/sim.json"))

assert sim["cycles"] == [5_762_178], sim["cycles"]
assert abs(report["estimated_cycles"] / sim["cycles"][0] - 1) < 0.05, report["estimated_cycles"]
assert report["dram"]["temporaries_bytes"] == 692_224, report["dram"]
