"""The Python package on torch.nn.Modules. PyTorch is large, so these run only where it is installed."""

import nngen_cpp
import numpy as np
import pytest

torch = pytest.importorskip("torch")
nn = torch.nn
SMALL = {"board": "ultra96", "array": (2, 4, 4)}


@pytest.fixture
def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Dropout(), nn.AdaptiveAvgPool2d(1),
                         nn.Flatten(), nn.Linear(8, 4))


class TwoHeads(nn.Module):
    def forward(self, left, right):
        return {"sum": left + right.relu(), "parts": (left.relu(), right.sigmoid())}


@pytest.mark.parametrize("form", [lambda module: module, torch.jit.script, nn.Module.double])
def test_a_module_is_compiled_as_in_evaluation_and_keeps_its_mode(network, form):
    frames = torch.rand(4, 3, 8, 8, requires_grad=True)
    expected = network.eval()(frames).detach()
    module = form(network.train())
    design = nngen_cpp.build(module, **SMALL, calibrate=frames)
    assert all(each.training for each in module.modules())
    np.testing.assert_allclose(design.run(frames, float=True)["output"], expected, atol=1e-5)
    np.testing.assert_allclose(design.run(frames)["output"], expected, atol=0.02)


def test_inputs_and_outputs_go_by_name():
    frames = {"right": torch.randn(2, 4, 3, 3), "left": torch.randn(2, 4, 3, 3)}
    outputs = nngen_cpp.build(TwoHeads(), **SMALL, calibrate=frames).run(frames, float=True)
    expected = TwoHeads()(**frames)
    assert list(outputs) == ["sum", "parts_0", "parts_1"]
    np.testing.assert_allclose(list(outputs.values()), np.array([expected["sum"], *expected["parts"]]), atol=1e-6)


@pytest.mark.parametrize("options, message", [
    ({}, "`calibrate` or `input_shape`"),
    ({"calibrate": "photos"}, "input_shape="),
    ({"input_shape": (1, 5, 8, 8)}, "PyTorch cannot export"),
])
def test_a_missing_or_wrong_example_is_refused(network, options, message):
    with pytest.raises(nngen_cpp.InputError, match=message):
        nngen_cpp.analyze(network, **SMALL, **options)
