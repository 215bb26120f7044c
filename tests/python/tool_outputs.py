import numpy as np
from support import manifest_of, tool


def outputs_of(design, *options):
    """What `run` gives, by name."""
    tool("run", design, *options)
    return {entry["name"]: np.load(design / "out" / entry["file"]) for entry in manifest_of(design)["outputs"]}
