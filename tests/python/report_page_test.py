"""What report.html shows in a browser."""

import json
import re

import numpy as np
from networks import write_model
from onnx import TensorProto, helper
from pages import column, load, part, text
from support import build, report_of, tool


def counts(entries, key):
    return [f"{entry[key]:,}" for entry in entries]


def marked(page, name, attribute="data-layer"):
    marks = part(page, name).findall(f".//svg//*[@{attribute}]")
    return {int(mark.get(attribute)) for mark in marks if mark.get("class") != "strip"}


def test_shows_the_reports_figures_and_needs_no_network(design):
    report, page = report_of(design), load(design / "report.html")
    layers, tensors = report["layers"], report["tensors"]
    assert text(page.find(".//h1")) == f"{report['name']} fits ultra96 by estimate"
    assert f"{report['estimated_cycles']:,} estimated" in text(part(page, "cycles"))
    assert f"{report['estimated_frames_per_second']:,.1f} estimated" in text(part(page, "rate"))
    assert "timing not closed" in text(part(page, "rate"))
    assert f"{report['estimated_mac_use']:.1%} estimated" in text(part(page, "mac-use"))
    assert f"{min(output['sqnr_db'] for output in report['outputs']):.1f} dB" in text(part(page, "sqnr"))
    assert f"{report['resources']['lut']:,} of 70,560 estimated" in text(part(page, "lut"))
    assert "Not simulated" in text(part(page, "verdict"))

    assert column(page, "layers", "MACs") == counts(layers, "macs")
    assert column(page, "layers", "Cycles, est.") == counts(layers, "estimated_cycles")
    assert column(page, "tensors", "Bytes") == counts(tensors, "bytes")
    assert column(page, "rams", "Depth") == counts(report["rams"], "depth")
    assert column(page, "regions", "Bytes") == counts(report["regions"], "bytes")
    assert column(page, "registers", "Name") == [register["name"] for register in report["registers"]]

    assert marked(page, "graph") == marked(page, "timeline") == set(range(len(layers)))
    assert marked(page, "roofline") == {i for i, layer in enumerate(layers) if layer["macs"]}
    assert marked(page, "depth") == {i for i, layer in enumerate(layers) if layer["sqnr_db"] is not None}
    assert marked(page, "memory", "data-tensor") == set(range(len(tensors)))
    assert not re.search("NaN|undefined|Infinity|null", text(page.find(".//main")))

    source = (design / "report.html").read_text().replace("http://www.w3.org/${namespace}", "")
    assert not re.search(r"https?:|\b(?<!-)src\b|\bhref\b|url\(|@import", source)


def test_measured_figures_stand_beside_the_estimates(design):
    # `sim` keeps what `synth` left in the report, so these figures spare the test a run of Yosys.
    synthesis = {"dsp": 30, "bram36": 12.5, "uram": 0, "lut": 60001, "ff": 9000, "logic_levels": 5}
    (design / "report.json").write_text(json.dumps(report_of(design) | {"synthesis": synthesis}))
    tool("sim", design)
    simulation = json.loads((design / "out/sim.json").read_text())
    report, page = report_of(design), load(design / "report.html")
    cycles = text(part(page, "cycles"))
    assert f"{simulation['cycles'][0]:,} simulated" in cycles and f"Estimated: {report['estimated_cycles']:,}" in cycles
    assert f"all {simulation['values']:,} output values equal" in text(part(page, "verdict"))
    assert column(page, "layers", "Cycles, sim.") == counts(simulation["layers"], "cycles")
    assert "Simulated" in text(part(page, "timeline").find(".//svg"))
    assert "fits the part, but not the budget" in text(page.find(".//h1"))
    lut = text(part(page, "lut"))
    assert "60,001 of 70,560 by Yosys" in lut and f"Estimated: {report['resources']['lut']:,}" in lut


def test_names_stay_text_in_every_part_and_in_the_inspector(tmp_path):
    name = "</script><b>"
    nodes = [
        helper.make_node("MatMul", ["x", "w"], [f"{name}<!--"], name=name),
        helper.make_node("ArgMax", ["other"], ["best"], axis=1),
    ]
    outputs = {f"{name}<!--": TensorProto.FLOAT, "best": TensorProto.INT64}
    model = write_model(tmp_path / "m.onnx", nodes, {"x": (1, 4), "other": (1, 1)}, outputs, {"w": np.eye(4) + 0.3})
    design = build(model, tmp_path / "design")
    index = next(i for i, layer in enumerate(report_of(design)["layers"]) if name in layer["nodes"])
    mark = f"document.querySelector('#roofline [data-layer=\"{index}\"]')"
    click = f"<script>onload = () => {mark}.dispatchEvent(new Event('click', {{bubbles: true}}))</script>"
    (design / "clicked.html").write_text((design / "report.html").read_text() + click)
    page = load(design / "clicked.html")

    assert column(page, "layers", "The model's nodes")[index] == name
    assert "hidden" not in part(page, "inspector").attrib
    assert text(part(page, "inspector").find("h2")).startswith(f"Layer {index}:")
    assert text(part(page, "inspector").find("p")) == name
    assert {text(bold) for bold in page.iter("b")} == {"DSP", "BRAM36", "LUT"}
    assert "Output best100.0% equal" in text(part(page, "accuracy"))
    assert marked(page, "memory", "data-tensor") == set(range(len(report_of(design)["tensors"])))
