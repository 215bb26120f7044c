"""Seeded TFLite models of a few steps, in floats or codes, with their results in LiteRT's reference kernels."""

import faulthandler
import os
import resource
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from differential import Case, Step, UnfitError, require
from lite_cases import WITHOUT_KERNEL
from lite_models import Model, Operator, Tensor
from lite_recipes import RECIPES


def works_in_a_child(action):
    """Some of LiteRT's kernels refuse a scale by ending the process."""
    if (child := os.fork()) == 0:
        faulthandler.disable()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


class LiteCase(Case):
    RECIPES = RECIPES

    def start(self):
        self.dtype = self.pick(np.float32, np.float32, np.int8, np.int8, np.uint8, np.int16)
        self.operators, self.tensors, self.count = [], {}, 0
        self.computed(*self.shape())

    def meaning(self, low, high):
        """A tensor whose codes span these values."""
        if self.dtype == np.float32:
            return Tensor(dtype=np.float32)
        low, high = min(low, 0), max(high, 1e-2)
        if self.dtype == np.int16:
            return Tensor(dtype=np.int16, scale=float(np.float32(max(-low, high) / 32767)))
        scale = float(np.float32((high - low) / 255))
        return Tensor(dtype=self.dtype, scale=scale, zero=int(np.iinfo(self.dtype).min) - round(low / scale))

    def constant(self, reals, like=None):
        tensor = like or self.meaning(np.min(reals), np.max(reals))
        if self.dtype != np.float32:
            limits = np.iinfo(self.dtype)
            reals = np.clip(np.round(reals / tensor.scale) + tensor.zero, limits.min, limits.max)
        return replace(tensor, data=np.asarray(reals, self.dtype), is_input=False, name="")

    def reals(self, tensor):
        return (np.float64(tensor.data) - tensor.zero) * (tensor.scale or 1)

    def name(self, stem, tensor):
        self.count += 1
        self.tensors[f"{stem}{self.count}"] = tensor
        return f"{stem}{self.count}"

    def computed(self, *shape, like=None, reals=None):
        tensor = replace(self.constant(self.data(*shape) if reals is None else reals, like), is_input=True)
        tensor.name = self.name("x", tensor)
        self.inputs[tensor.name] = self.values[tensor.name] = tensor.data
        return tensor

    def operand(self, *shape, like=None):
        if shape and self.pick(False, True):
            return self.computed(*shape, like=like)
        reals = self.data(*shape)
        self.constant_peak = max(self.constant_peak, np.abs(reals).max())
        return self.constant(reals, like)

    def op(self, code, operands, options="", like=None, count=1, **fields):
        """The results have the codes of `like`, or else span about what the step's operand spans."""
        require(code not in WITHOUT_KERNEL[self.dtype].split())
        low, high = self.x.min(), self.x.max()
        like = like or self.meaning(self.real(0.7, 2) * min(low, -high / 2), self.real(0.7, 2) * max(high, -low / 2))
        results = [replace(like, data=None, is_input=False, name="") for _ in range(count)]
        self.new_operators.append(Operator(code, operands, results, options, fields))
        return self.pick(*results)

    def add_step(self, code):
        self.new_operators, self.grain = [], {np.float32: 0, np.int16: 128}.get(self.dtype, 1)
        given = replace(self.tensors[self.last], data=self.values[self.last], is_input=True, name=self.last)
        self.x = self.reals(given)
        result = RECIPES[code](self, code, given, given.data.shape)
        result.name = self.name(code, result)
        alone = Model(self.new_operators, [result])
        kernels = OpResolverType.BUILTIN_REF
        if code == "LOCAL_RESPONSE_NORMALIZATION":  # The reference kernel's window is a channel short.
            kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES

        def run(*operands):
            interpreter.allocate_tensors()
            for index, data in zip(alone.graph.inputs, operands, strict=True):
                interpreter.set_tensor(index, data)
            interpreter.invoke()
            return interpreter.get_tensor(alone.graph.outputs[0])

        try:
            interpreter = Interpreter(model_content=alone.to_bytes(), experimental_op_resolver_type=kernels)
        except ValueError as error:
            raise UnfitError from error
        require(works_in_a_child(lambda: run(*alone.inputs.values())))
        self.accept(Step(list(alone.inputs), result.name, run, self.grain))
        for operator in self.new_operators:
            operator.operands = [self.tensors[given.name] if each is given else each for each in operator.operands]
        self.operators += self.new_operators

    def model(self):
        """The file lasts as long as the case."""
        model = Model(self.operators, [self.tensors[self.last]])
        model.run(OpResolverType.BUILTIN_REF)
        self.folder = tempfile.TemporaryDirectory()
        path = Path(self.folder.name) / "drawn.tflite"
        path.write_bytes(model.to_bytes())
        return path

    def __str__(self):
        def brief(each):
            if isinstance(each, Tensor):
                return f"{each.name or np.shape(each.data)} of {each.scale} from {each.zero}"
            return f"{each.shape}" if isinstance(each, np.ndarray) else each

        return "\n".join(
            f"{[*map(brief, each.results)]} = {each.code} {[*map(brief, each.operands)]} {each.fields}"
            for each in self.operators
        )
