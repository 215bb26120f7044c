"""Seeded ONNX models of a few steps, at any of several opsets, with their results in ONNX Runtime."""

import numpy as np
import onnx
import onnx_movement_recipes
import onnx_quantized_recipes
import onnx_recipes
import onnxruntime
from differential import Case, Step, UnfitError, require
from onnx import helper, numpy_helper

onnxruntime.set_default_logger_severity(4)

OPSETS = 9, 11, 13, 17, 18, 21, 23, 24

# Attributes that leave a float result as it is, whichever operator has them. ONNX Runtime has no other layout.
IDLE_ATTRIBUTES = {
    **dict.fromkeys(("detect_negative", "detect_positive", "saturate", "seed", "storage_order"), (0, 1)),
    **dict.fromkeys(("precision", "softmax_precision", "stash_type"), (onnx.TensorProto.FLOAT,)),
    **dict.fromkeys(("momentum", "ratio"), (0.3,)),
    **dict.fromkeys(("layout", "training_mode"), (0,)),
    "round_mode": ("up", "nearest"),
}


class OnnxCase(Case):
    RECIPES = onnx_recipes.RECIPES | onnx_movement_recipes.RECIPES | onnx_quantized_recipes.RECIPES

    def start(self):
        self.opset, self.count = self.pick(*OPSETS), 0
        self.nodes, self.constants = [], []
        self.new_input(self.shape())

    def fresh_name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def new_input(self, shape):
        name = self.fresh_name("x")
        self.inputs[name] = self.values[name] = self.data(*shape)
        return name

    def computed(self, *shape):
        """An earlier tensor of that shape, or a new input."""
        earlier = [name for name, values in self.values.items() if values.shape == shape]
        return self.pick(*earlier) if earlier and self.pick(False, True) else self.new_input(shape)

    def operand(self, *shape):
        return self.computed(*shape) if shape and self.pick(False, True) else self.data(*shape)

    def name_of(self, operand):
        if operand is None or isinstance(operand, str):
            return operand or ""
        array = np.asarray(operand)
        if array.dtype.kind == "f":
            self.constant_peak = np.abs(array[np.isfinite(array)]).max(initial=self.constant_peak)
        self.new_constants.append(numpy_helper.from_array(np.float32(array) if array.dtype == float else array))
        self.new_constants[-1].name = self.fresh_name("c")
        return self.new_constants[-1].name

    def node(self, operator, *operands, results=1, **named):
        """A named argument becomes an input or an attribute, as the opset has it, or is left out if it has neither."""
        domain, _, kind = operator.rpartition(".")
        named, operands = {key: value for key, value in named.items() if value is not None}, list(operands)
        if not domain:
            require(onnx.defs.has(kind, self.opset) and not onnx.defs.get_schema(kind, self.opset).deprecated)
            schema = onnx.defs.get_schema(kind, self.opset)
            operands += [named.get(each.name) for each in schema.inputs[len(operands) :]]
            idle = {key: self.pick(*values) for key, values in IDLE_ATTRIBUTES.items() if self.pick(False, True)}
            named = {key: value for key, value in (idle | named).items() if key in schema.attributes}
        while operands and operands[-1] is None:
            operands.pop()
        names = [self.fresh_name(kind) for _ in range(results)]
        self.new_nodes.append(helper.make_node(kind, map(self.name_of, operands), names, domain=domain, **named))
        return names[0] if results == 1 else names

    def model_of(self, nodes, constants, inputs, output):
        ports = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, self.values[name].shape) for name in inputs
        ]
        result = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(nodes, "drawn", ports, [result], constants)
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def add_step(self, name):
        self.new_nodes, self.new_constants, self.grain = [], [], 0
        self.x = self.values[self.last]
        result = self.RECIPES[name](self, name, self.last, self.x.shape)
        reads = [each for each in self.values if any(each in node.input for node in self.new_nodes)]
        model = self.model_of(self.new_nodes, self.new_constants, reads, result)
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = 1
        try:
            session = onnxruntime.InferenceSession(model.SerializeToString(), options)
            self.accept(
                Step(reads, result, lambda *x: session.run(None, dict(zip(reads, x, strict=True)))[0], self.grain)
            )
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise UnfitError from error
        self.nodes += self.new_nodes
        self.constants += self.new_constants

    def model(self):
        return self.model_of(self.nodes, self.constants, self.inputs, self.last)

    def __str__(self):
        return onnx.printer.to_text(self.model_of(self.nodes, [], self.inputs, self.last))
