"""Proves the harnesses of tests/formal by induction, and shows that no proof is empty.

A harness assumes nothing: registers start with any value, and its assertions hold from the first reset on. Those under
INVARIANTS only help the induction, and are the only ones that look inside the module.
"""

import re

import pytest
from hdl import INCLUDE, TESTS, output_of, plant_fault, template

# The undriven wires of each harness that stand for the module's registers of the same name.
PROBES = {
    "fifo": ["head_q", "tail_q", "count_q"],
    "skid_buffer": ["spare_q"],
    "lite_slave": ["reading_q"],
    "burst_splitter": ["address_q", "chip_address_q", "left_q", "span_q", "last_q", "ends_run_q", "measuring_q"],
}

CONFIGURATIONS = [
    *(("fifo", {"WIDTH": 8, "DEPTH_BITS": bits}) for bits in (2, 4, 5)),
    *(("skid_buffer", {"WIDTH": 73, "CLEARED": bits}) for bits in (0, 16, 73)),
    ("lite_slave", {}),
    *(("burst_splitter", {"AXI_BYTES": size}) for size in (4, 8, 16)),
]

FAULTS = [
    ("fifo", "!count_q[DEPTH_BITS]", "1'b1"),
    ("fifo", "push || count_q != 1", "push"),
    ("fifo", "if (push) entries", "if (valid_i) entries"),
    ("fifo", "if (pop) head_q", "if (ready_i) head_q"),
    ("skid_buffer", "if (spare_free_q) spare_q", "if (valid_i) spare_q"),
    ("skid_buffer", "has_next = valid_i || !spare_free_q", "has_next = valid_i"),
    ("skid_buffer", "reset_i || (front_moves && !has_next)", "reset_i"),
    ("skid_buffer", "spare_free_q ? data_i : spare_q", "valid_i ? data_i : spare_q"),
    ("lite_slave", "has_data_q && !bvalid_o", "has_data_q"),
    ("lite_slave", "write_o || (bvalid_o && !bready_i)", "write_o"),
    ("lite_slave", "if (reading_q[1]) rdata_o", "rdata_o"),
    ("lite_slave", "if (awready_o) write_address_o", "if (awvalid_i) write_address_o"),
    ("burst_splitter", "~address_q[7:0] & BURST_MASK[7:0]", "~(address_q[7:0] & BEAT_MASK[7:0]) & BURST_MASK[7:0]"),
    ("burst_splitter", "left_q[23:8] == 0", "left_q[22:8] == 0"),
    ("burst_splitter", "left_q + ~{16'd0, span_q}", "left_q - {16'd0, span_q}"),
    ("burst_splitter", "(offering_q && !ready_i)", "1'b0"),
]


def harness(module):
    return TESTS / "formal" / f"{module}_proof.v"


def probes(module, parameters):
    pairs = [(name, name) for name in PROBES[module]]
    if module == "fifo":
        width, depth = parameters["WIDTH"], 1 << parameters["DEPTH_BITS"]
        pairs += [(f"entries[{width * (n + 1) - 1}:{width * n}]", f"entries[{n}]") for n in range(depth)]
    return [f"connect -nounset -set {wire} dut.{register}" for wire, register in pairs]


def yosys(module, parameters, checks, source=None, invariants=False):
    script = [
        f'read_verilog -sv -formal {"-DINVARIANTS" * invariants} "{harness(module)}"',
        f'read_verilog -I. "{source or template(module)}"',
        *(f"chparam -set {name} {value} {module}_proof" for name, value in parameters.items()),
        f"hierarchy -top {module}_proof; proc; memory_collect; memory_map; flatten",
        *(probes(module, parameters) if invariants else []),
        "opt -keepdc; wreduce -keepdc; opt_clean; check -assert",
        *checks,
    ]
    return output_of("yosys", "-p", "; ".join(script), cwd=INCLUDE)


@pytest.mark.parametrize(("module", "parameters"), CONFIGURATIONS, ids=str)
def test_the_properties_hold_for_all_time(module, parameters):
    log = yosys(module, parameters, ["sat -tempinduct -prove-asserts -maxsteps 3"], invariants=True)
    assert "Induction step proven: SUCCESS!" in log, log[-4000:]


@pytest.mark.parametrize(("module", "parameters"), CONFIGURATIONS, ids=str)
def test_the_states_that_matter_are_reachable(module, parameters):
    goals = re.findall(r"wire (reach_\w+)", harness(module).read_text())
    steps = 6 + (1 << parameters.get("DEPTH_BITS", 0))
    log = yosys(module, parameters, [f"sat -seq {steps} -set-at {steps} {goal} 1" for goal in goals])
    assert log.count("SAT solving finished - model found") == len(goals) > 0, log[-4000:]


@pytest.mark.parametrize(("module", "right", "wrong"), FAULTS)
def test_a_planted_fault_breaks_a_property_of_the_ports(tmp_path, module, right, wrong):
    source = plant_fault(template(module), right, wrong, tmp_path / "faulty.v")
    log = yosys(module, {}, ["sat -tempinduct-baseonly -prove-asserts -maxsteps 10"], source)
    assert "model found for base case: FAIL!" in log, log[-4000:]
