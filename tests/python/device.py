"""Runs one Verilog module in Icarus, a cycle at a time. Ports go by their names without _i and _o."""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

from hdl import INCLUDE, VERILOG, output_of, template

CLOCKS = ("clk_i", "fast_clk_i")

# A line of inputs for each half of the cycle in, and a line of outputs for each half out.
BENCH = """module bench;
  reg clk_i = 0, fast_clk_i = 0;
  reg [{last_bit}:0] first, second;
  {declarations}
  nngen_{module} {parameters} dut ({connections});
  initial while ($fscanf(32'h8000_0000, "%h %h", first, second) == 2) begin
    {{{inputs}}} = first;
    #1 fast_clk_i = 0;
    #1 $display({outputs});
    {{clk_i, fast_clk_i}} = 2'b01;
    #1 {{{inputs}}} = second;
    #1 fast_clk_i = 0;
    #1 $display({outputs});
    {{clk_i, fast_clk_i}} = 2'b11;
    #1 $fflush;
  end
endmodule
"""


def pack(values, bits):
    return sum(int(value) % (1 << bits) << bits * index for index, value in enumerate(values))


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def unpack(value, bits, count):
    """As signed numbers."""
    return [signed(value >> bits * index, bits) for index in range(count)]


def command(module, **fields):
    """Lays fields out as the module reads them from its command."""
    places = dict(re.findall(r"(\w+) = command_[iq]\[(\d+\+:\d+)\]", template(module).read_text()))
    spans = {name: map(int, places[name].split("+:")) for name in fields}
    return sum(fields[name] % (1 << bits) << first for name, (first, bits) in spans.items())


def ports_of(module, parameters, folder):
    settings = "".join(f"chparam -set {name} {value} nngen_{module}; " for name, value in parameters.items())
    script = f'read_verilog -I. "{template(module)}"; {settings}blackbox *; write_json "{folder}/ports.json"'
    output_of("yosys", "-q", "-p", script, cwd=INCLUDE)
    return json.loads((folder / "ports.json").read_text())["modules"][f"nngen_{module}"]["ports"]


class Device:
    """Inputs start at zero and keep their values. An output with unknown bits is None."""

    def __init__(self, module, icarus_options=(), **parameters):
        self.folder = tempfile.TemporaryDirectory()
        folder = Path(self.folder.name)
        ports = ports_of(module, parameters, folder)
        widths = {name: len(port["bits"]) for name, port in ports.items() if name not in CLOCKS}
        self.widths = {name[:-2]: bits for name, bits in widths.items() if name.endswith("_i")}
        self.outputs = [name for name in widths if name.endswith("_o")]
        self.inputs = dict.fromkeys(self.widths, 0)
        settings = ", ".join(f".{name}({value})" for name, value in parameters.items())
        text = BENCH.format(
            module=module,
            last_bit=sum(self.widths.values()) - 1,
            declarations=" ".join(
                f"{'wire' if name in self.outputs else 'reg'} [{bits - 1}:0] {name};" for name, bits in widths.items()
            ),
            parameters=settings and f"#({settings})",
            connections=", ".join(f".{name}({name})" for name in ports),
            inputs=", ".join(f"{name}_i" for name in self.widths),
            outputs=f'"{"%h " * len(self.outputs)}", {", ".join(self.outputs)}',
        )
        (folder / "bench.v").write_text(text)
        compiler = ["iverilog", "-g2005", "-I", INCLUDE, "-s", "bench", "-o", "bench"]
        output_of(*compiler, *icarus_options, "bench.v", *VERILOG.rglob("*.v"), cwd=folder)
        self.process = subprocess.Popen(
            ["vvp", "bench"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        if "reset" in self.inputs:
            self.wait(4, reset=1)
            self.inputs["reset"] = 0

    def __del__(self):
        self.process.communicate()

    def encoded(self, inputs):
        bits = 0
        for name, value in inputs.items():
            bits = bits << self.widths[name] | int(value) % (1 << self.widths[name])
        return f"{bits:x}"

    def read_half(self):
        line = self.process.stdout.readline()
        assert line and not line.startswith("FAIL"), line
        values = (None if re.search("[xzXZ]", word) else int(word, 16) for word in line.split())
        return SimpleNamespace(**{name[:-2]: value for name, value in zip(self.outputs, values, strict=True)})

    def tick(self, second_half=(), **inputs):
        """The outputs just before the clock's edge. Their `early` has those before the fast clock's edge between."""
        self.inputs |= inputs
        print(
            self.encoded(self.inputs),
            self.encoded(self.inputs | dict(second_half)),
            file=self.process.stdin,
            flush=True,
        )
        early, outputs = self.read_half(), self.read_half()
        outputs.early = early
        return outputs

    def pulse(self, **inputs):
        """These inputs are zero again after this cycle."""
        outputs = self.tick(**inputs)
        self.inputs |= dict.fromkeys(inputs, 0)
        return outputs

    def wait(self, cycles, **inputs):
        return [self.tick(**inputs) for _ in range(cycles)]

    def settled(self, **inputs):
        return self.wait(16, **inputs)[-1]

    def stream(self, latency, **columns):
        """Gives each input its values in turn. The outputs that many cycles later."""
        outputs = [self.tick(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
        return (outputs + self.wait(latency))[latency:]

    def until(self, output):
        for _ in range(200):
            if getattr(outputs := self.tick(), output):
                return outputs
        raise AssertionError(f"{output} does not come")


def stated_cycles(unit):
    return int(re.search(rf"NNGEN_{unit}_CYCLES (\d+)", (INCLUDE / "nngen_latencies.vh").read_text())[1])
