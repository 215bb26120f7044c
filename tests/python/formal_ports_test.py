"""Proves the bus's ports, the bank arbiter and the token logic for all time, and shows that no proof is empty.

ABC finds most invariants itself. Registers and RAMs start at zero: co-simulation covers other starts.
"""

import pytest
from hdl import INCLUDE, TESTS, VERILOG, output_of, plant_fault, template

BY_SEARCH = "scorr; pdr -T 300", "Property proved"
BY_INDUCTION = "ind -F 9", "Networks are equivalent"

# The undriven wires of each harness, and the registers that they stand for.
PROBES = {
    "write_port": {
        "credits_taken": "places.taken_q",
        "beats_queued": "read_beats.count_q",
        "has_beats": "read_beats.filled_q",
        "has_free_spare": "to_bus.spare_free_q",
    },
    "command_queue": {"filling_q": "filling_q"},
}

PROOFS = [
    ("read_port", {}, BY_SEARCH),
    ("write_port", {"CHECKS_COUNTS": 0}, BY_SEARCH),
    ("write_port", {"CHECKS_RULES": 0}, BY_INDUCTION),
    *(
        ("activation_memory", {"READER": reader, "BYTE": byte}, BY_SEARCH)
        for reader in range(4)
        for byte in (0, 31, 33)
    ),
    *(("command_queue", {"OWN_TOKEN": own}, BY_INDUCTION) for own in (0, 1)),
]

FAULTS = [
    ("read_port", "read_port", "data_valid && place_valid && room", "data_valid && place_valid"),
    ("read_port", "read_port", "takes && !failed && !error_o", "takes && !failed"),
    ("read_port", "read_port", ".ready_i(channel_ready && queue_ready)", ".ready_i(queue_ready)"),
    ("read_port", "address_channel", " && !abort_i", ""),
    ("write_port", "write_port", "answered_last && !failed_q", "answered_last"),
    ("write_port", "write_port", "if (strobes[index]) ", ""),
    (
        "write_port",
        "write_port",
        ".valid_i(arrives), .ready_o(beat_room)",
        ".valid_i(arrives && !last), .ready_o(beat_room)",
    ),
    ("write_port", "address_channel", "available && ", ""),
    ("activation_memory", "activation_memory", "load_waiting && (load_claim & operand_claim_q) == 0", "load_waiting"),
    ("activation_memory", "activation_memory", "operand_claim_q | load_claim", "operand_claim_q"),
    ("activation_memory", "bank_claim", "{spills}", "{1'b0}"),
    ("command_queue", "command_queue", "] < tokens[24*other+:24]", "] + 1'b1 < tokens[24*other+:24]"),
    ("command_queue", "command_queue", "] < tokens", "] <= tokens"),
    ("command_queue", "command_queue", "checked_q && !leaves && waits", "full_q && !leaves && waits"),
]


def checked(folder, module, parameters, method, faulty=None):
    sources = [faulty if faulty and path.name == faulty.name else path for path in VERILOG.glob("*/*.v")]
    probes = ({} if faulty else PROBES.get(module, {})) | ({"full_q": "full_q"} if module == "command_queue" else {})
    script = [
        f'read_verilog -sv -formal -I. {"" if faulty else "-DINVARIANTS"} "{TESTS}/formal/{module}_proof.v"',
        f'read_verilog -sv -formal "{TESTS}/formal/checkers.v"',
        "read_verilog -defer -I. " + " ".join(f'"{path}"' for path in sources),
        *(f"chparam -set {name} {value} {module}_proof" for name, value in parameters.items()),
        f"hierarchy -top {module}_proof; proc; flatten",
        *(f"connect -nounset -set {wire} dut.{register}" for wire, register in probes.items()),
        "memory_collect; memory_map; setundef -zero -init; opt -keepdc -fast; techmap; opt -keepdc -fast",
        f'dffunmap; setundef -anyseq; aigmap; opt_clean; write_aiger -zinit "{folder}/proof.aig"',
    ]
    output_of("yosys", "-q", "-p", "; ".join(script), cwd=INCLUDE)
    return output_of("yosys-abc", "-c", f"read proof.aig; strash; orpos; scleanup; {method}", cwd=folder)


@pytest.mark.parametrize(("module", "parameters", "method"), PROOFS, ids=str)
def test_the_properties_hold_for_all_time(module, parameters, method, tmp_path):
    assert method[1] in checked(tmp_path, module, parameters, method[0])
    if method == BY_INDUCTION:  # Its base case.
        assert "No output asserted in 10 frames" in output_of(
            "yosys-abc", "-c", "read proof.aig; strash; bmc3 -F 10", cwd=tmp_path
        )


@pytest.mark.parametrize(("module", "part", "right", "wrong"), FAULTS)
def test_a_planted_fault_breaks_a_property(module, part, right, wrong, tmp_path):
    faulty = plant_fault(template(part), right, wrong, tmp_path / template(part).name)
    assert "was asserted in frame" in checked(tmp_path, module, {}, "bmc3 -F 50 -T 300", faulty)
