"""Three modules have a twin that is quicker to simulate. Each must equal what synthesis gets, in every cycle."""

import random

import pytest
from device import Device, pack
from hdl import dsp48e1_options, output_of, plant_fault, template

INFERRED = ["-DSYNTHESIS"]


def bank_verdict(folder, twin, method):
    """ABC's answer to whether the two can differ, from equal contents."""
    script = [
        f'read_verilog "{template("bank")}"; chparam -set WORD_BITS 2; rename nngen_bank built',
        f'read_verilog -nosynthesis "{twin}"; chparam -set WORD_BITS 2 nngen_bank',
        "proc; memory_collect; memory_map; miter -equiv -flatten built nngen_bank both; hierarchy -top both",
        "setundef -zero -init; techmap; opt -keepdc -fast; dffunmap; setundef -zero; aigmap",
        "write_aiger -zinit both.aig",
    ]
    output_of("yosys", "-q", "-p", "; ".join(script), cwd=folder)
    return output_of("yosys-abc", "-c", f"read both.aig; strash; {method}", cwd=folder)


def test_a_bank_is_proved_equal_to_its_twin(tmp_path):
    assert "Property proved" in bank_verdict(tmp_path, template("bank"), "scorr; pdr -T 300")


def test_a_fault_in_the_twin_of_a_bank_breaks_the_proof(tmp_path):
    faulty = plant_fault(template("bank"), "b_enable_i && b_writes_i != 0", "b_writes_i != 0", tmp_path / "faulty.v")
    assert "was asserted in frame" in bank_verdict(tmp_path, faulty, "bmc3 -F 10")


def assert_same_outputs(module, options, draw, **parameters):
    random.seed(0)
    twin, built = Device(module, **parameters), Device(module, options, **parameters)
    outputs = [(twin.tick(**inputs), built.tick(**inputs)) for inputs in (draw() for _ in range(400))][30:]
    assert all(ours == theirs and None not in vars(ours).values() for ours, theirs in outputs)


def number(bits):
    return random.choice([-(1 << bits - 1), (1 << bits - 1) - 1, random.getrandbits(bits) - (1 << bits - 1)])


@pytest.mark.parametrize(("kind", "chain", "pair_bits"), [(0, 8, 27), (1, 2, 25)])
def test_a_dot_product_equals_its_twin_while_the_mode_changes(kind, chain, pair_bits):
    def draw():
        pairs = [max(number(pair_bits), 128 - (1 << pair_bits - 1)) % (1 << 27) for _ in range(8)]  # Pixel b is raised.
        weights = [number(8) for _ in range(8)]
        return {
            "lane_mode": random.random() < 0.3,
            "own_lane": 4,
            "pairs": pack(pairs, 32),
            "weights": pack(weights, 8),
        }

    options = dsp48e1_options() if kind else INFERRED
    assert_same_outputs("dot_product", options, draw, DSP_KIND=kind, LANES=8, CHAIN=chain)


@pytest.mark.parametrize("kind", [0, 1])
def test_a_slice_equals_its_twin_while_it_pauses(kind):
    def draw():
        controls = {"take": random.random() < 0.7, "mute": random.random() < 0.2}
        return controls | {"a": number(25), "b": number(18), "c": number(48)}

    assert_same_outputs("dsp", dsp48e1_options() if kind else INFERRED, draw, DSP_KIND=kind)
