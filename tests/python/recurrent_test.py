"""LSTM, GRU and RNN, against ONNX Runtime."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest
from support import attempt, build, report_of, tool

FRAMES = 8
GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


class Recurrent:
    """A model of one node. `states` and `computed` make inputs of what would be left out or constant."""

    def __init__(self, kind, steps=6, batch=1, depth=5, hidden=12, states=None, lengths=None, peepholes=False,
                 computed=(), **attributes):  # fmt: skip
        self.kind, self.attributes = kind, {"hidden_size": hidden, **attributes}
        directions = 2 if attributes.get("direction") == "bidirectional" else 1
        random, rows = np.random.default_rng(1), GATES[kind] * hidden

        def normal(*shape, scale=0.5):
            return random.normal(size=shape, scale=scale).astype(np.float32)

        self.constants = {
            "W": normal(directions, rows, depth, scale=depth**-0.5),
            "R": normal(directions, rows, hidden, scale=0.7 * hidden**-0.5),
            "B": normal(directions, 2 * rows, scale=0.3),
        }
        self.frames = {"x": normal(FRAMES, steps, batch, depth, scale=1)}
        self.outputs = ["y", "h", "c"] if kind == "LSTM" else ["y", "h"]
        for name in self.outputs[1:] if states else ():
            values = normal(FRAMES, directions, batch, hidden)
            if states == "inputs":
                self.frames[name + "0"] = values
            else:
                self.constants[name + "0"] = values[0]
        if lengths:
            self.constants["lengths"] = np.int32(lengths)
        if peepholes:
            self.constants["P"] = normal(directions, 3 * hidden)
        for name in computed:
            self.frames[name] = np.stack([self.constants.pop(name)] * FRAMES)

    def proto(self):
        order = ["x", "W", "R", "B", "lengths", "h0", "c0", "P"][: 8 if self.kind == "LSTM" else 6]
        inputs = [name if name in self.frames or name in self.constants else "" for name in order]
        declare, type_of = onnx.helper.make_tensor_value_info, onnx.helper.np_dtype_to_tensor_dtype
        graph = onnx.helper.make_graph(
            [onnx.helper.make_node(self.kind, inputs, self.outputs, "cell", **self.attributes)],
            "recurrent",
            [declare(name, type_of(frames.dtype), frames.shape[1:]) for name, frames in self.frames.items()],
            [declare(name, onnx.TensorProto.FLOAT, None) for name in self.outputs],
            [onnx.numpy_helper.from_array(value, name) for name, value in self.constants.items()],
        )
        return onnx.helper.make_model(graph, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 19)])

    def expected(self):
        session = onnxruntime.InferenceSession(self.proto().SerializeToString())
        runs = [session.run(None, {name: data[i] for name, data in self.frames.items()}) for i in range(FRAMES)]
        return {name: np.stack([run[i] for run in runs]) for i, name in enumerate(self.outputs)}

    def write(self, folder):
        folder.mkdir(exist_ok=True)
        onnx.save(self.proto(), folder / "model.onnx")
        for name, frames in self.frames.items():
            np.save(folder / f"{name}.npy", np.concatenate(frames))
        return folder / "model.onnx"

    def data(self, option, folder):
        return [f"{option}={name}={folder / name}.npy" for name in self.frames]

    def build(self, folder, *options):
        return build(self.write(folder), folder / "design", *self.data("--calibrate", folder), *options)


def least_decibels(model, expected, folder, *options):
    """Of the integer reference, once the float reference is seen to agree."""
    design = model.build(folder, *options)

    def run(*flags):
        tool("run", design, *model.data("--input", folder), *flags)
        return [(want, np.load(design / f"out/{name}.npy").reshape(want.shape)) for name, want in expected.items()]

    for want, found in run("--float"):
        np.testing.assert_allclose(found, want, rtol=1e-4, atol=1e-4)
    return min(10 * np.log10((want**2).sum() / ((want - found) ** 2).sum()) for want, found in run())


BOTH = {"direction": "bidirectional"}
VARIANTS = {
    "plain": {},
    "reverse": {"direction": "reverse", "states": "constants"},
    "streaming": {"states": "inputs", "batch": 3, **BOTH},
    "one_step": {"states": "inputs", "steps": 1},
    "lengths": {"lengths": [6, 2, 4], "batch": 3, "states": "inputs", **BOTH},
    "short": {"lengths": [4, 0], "batch": 2, **BOTH},
    "clip": {"clip": 0.6},
}
CASES = {
    **{f"{kind}_{name}": {"kind": kind, **options} for kind in GATES for name, options in VARIANTS.items()},
    "linear_before_reset": {"kind": "GRU", "linear_before_reset": 1, "batch": 2, **BOTH},
    "peepholes": {"kind": "LSTM", "peepholes": True, "states": "inputs", "batch": 2, **BOTH},
    "input_forget": {"kind": "LSTM", "input_forget": 1},
    "relu": {"kind": "RNN", "activations": ["Relu"]},
    "softplus": {"kind": "RNN", "activations": ["Softplus"]},
    "lstm_functions": {
        "kind": "LSTM",
        "activations": ["HardSigmoid", "ScaledTanh", "Softsign", "Sigmoid", "LeakyRelu", "Affine"],
        "activation_alpha": [0.25, 1.5, 0.2, 0.5],
        "activation_beta": [0.4, 0.7, 0.1],
        **BOTH,
    },
    "gru_functions": {"kind": "GRU", "activations": ["HardSigmoid", "Elu"]},
}


@pytest.mark.parametrize("name", CASES)
def test_values_are_near(tmp_path, name):
    model = Recurrent(**CASES[name])
    assert least_decibels(model, model.expected(), tmp_path) > 30


@pytest.mark.parametrize(("precision", "least"), [("int8", 30), ("int16", 55)])
@pytest.mark.parametrize("kind", GATES)
def test_errors_do_not_pile_up(tmp_path, kind, precision, least):
    model = Recurrent(kind, steps=50)
    assert least_decibels(model, model.expected(), tmp_path, "--precision", precision) > least


@pytest.mark.parametrize("kind", GATES)
def test_the_batch_may_come_first(tmp_path, kind):
    model = Recurrent(kind, **VARIANTS["streaming"])
    # ONNX Runtime has only the other layout.
    expected = {name: np.moveaxis(values, -2, 1) for name, values in model.expected().items()}
    model.frames = {name: np.moveaxis(values, -2, 1) for name, values in model.frames.items()}
    model.attributes["layout"] = 1
    assert least_decibels(model, expected, tmp_path) > 30


@pytest.mark.parametrize("kind", GATES)
def test_further_steps_load_and_store_no_weights(tmp_path, kind):
    hidden = 64
    designs = [
        Recurrent(kind, steps, hidden=hidden).build(tmp_path / str(steps), "--array", "2x16x16", "--precision", "w8a16")
        for steps in (10, 20)
    ]
    loaded = [sum(layer["weight_bytes"] for layer in report_of(design)["layers"]) for design in designs]
    assert loaded[0] == loaded[1] > GATES[kind] * hidden**2
    for file in ("parameters.bin", "model/integer.msgpack"):
        short, long = ((design / file).stat().st_size for design in designs)
        assert (long - short) / 10 < GATES[kind] * hidden**2 / 2


def test_the_hardware_is_bit_exact(tmp_path):
    model = Recurrent("LSTM", **VARIANTS["lengths"])
    design = model.build(tmp_path)
    tool("sim", design)
    result = json.loads((design / "out/sim.json").read_text())
    assert result["values"] > 0 and result["mismatches"] == 0


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"computed": ["R"]}, "R is computed"),
        ({"computed": ["lengths"], "lengths": [3]}, "sequence_lens is computed"),
        ({"lengths": [7]}, "sequence_lens holds 7, and there are 6 steps"),
        ({"hidden_size": 3}, "hidden_size = 3 does not suit R"),
        ({"activations": ["Tanh"]}, "it has 1 activations, and needs 3"),
        ({"activations": ["Tanh", "Sin", "Tanh"]}, "the activation 'Sin'"),
        ({"clip": -1.0}, "must be positive"),
        ({"steps": 70_000, "depth": 1}, "past the limit of 65536"),
    ],
)
def test_refusals_name_the_cause(tmp_path, options, reason):
    result = attempt("build", Recurrent("LSTM", **options).write(tmp_path), "--board", "ultra96", "-o", tmp_path / "d")
    assert result.returncode != 0 and reason in result.stderr
