"""Exports the layers of torch.nn and common calls with both of PyTorch's exporters, and builds each.

Prints how far `run --float` and `run` are from PyTorch, or why a model is refused. Exports are kept in --work.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from common import ROOT, print_table, verdict

EXPORTERS = ("script", "dynamo")
FRAMES = 8
LEAST_FLOAT_DB = 60
SEQUENCE, IMAGE, VOLUME = (1, 4, 12), (1, 4, 8, 8), (1, 4, 4, 6, 6)

# Each is a module, or an expression of x. `c(...)` is a random constant, and `places(n, ...)` holds indices below n.
CALLS = {
    IMAGE: """
        nn.Softplus(); nn.Threshold(0.1, 2); nn.Hardshrink(); nn.Softshrink(); nn.LogSigmoid(); nn.Tanhshrink()
        nn.LPPool2d(2, 2); nn.AdaptiveAvgPool2d(3); nn.AdaptiveMaxPool2d(3); nn.AdaptiveAvgPool2d(2)
        nn.AdaptiveMaxPool2d(2); nn.Unfold(3, padding=1); nn.LocalResponseNorm(3); nn.RReLU(); nn.CircularPad2d(1)
        nn.ChannelShuffle(2); nn.PixelShuffle(2); nn.PixelUnshuffle(2); nn.GLU(1); nn.Softmin(1); nn.Softmax2d()
        nn.FractionalMaxPool2d(2, output_size=4, _random_samples=c(1, 4, 2).sigmoid())
        F.max_unpool2d(*F.max_pool2d(x, 2, return_indices=True), 2); F.grid_sample(x, c(1, 3, 3, 2).tanh())
        assigned(x, (slice(None), slice(1, 3)), x[:, :2] * 2); assigned(x, (..., slice(0, None, 2)), 1.5)
        assigned(x, x > 0.5, 0.0); x.masked_fill(x < 0, 1); torch.where(x > 0, x, x.flip(1)); (x > 0.5).float()
        x > x.flip(1); ((x > -1) & (x < 1)).float(); x.sign(); (3 * x).round(); (3 * x).trunc(); x.sin(); x.cos()
        x.atan(); x.sinh(); x.cosh(); x.asinh(); x.tanh().acos(); x.expm1(); x.abs().log1p(); 2 ** x; x % 1.5
        torch.atan2(x, x.flip(1)); x.nan_to_num(); x.cumsum(1); x.logsumexp(1); x.triu(); x.roll(1, 2)
        x.var(1); x.std(1); x.norm(dim=1); x.amax(1); x.max(1)[0]; (x > 1).any(1); x.topk(2, 1)[0]; x.sort(1)[0]
        x.gather(1, places(4, 1, 2, 8, 8)); x.scatter(1, places(4, 1, 1, 8, 8), x[:, :1] * 2)
        x[:, places(4, 3), places(8, 3)]; x.index_select(2, places(8, 5)); x.diagonal(0, 2, 3); x.unfold(2, 2, 2)
        torch.stack(x.unbind(1), 2); x.chunk(2, 1)[1]; x.split([1, 3], 1)[1]; x.repeat_interleave(2, 1)
        F.one_hot(x.argmax(1), 4).float(); F.embedding(x.argmax(1), c(4, 3)); F.normalize(x)
        F.cosine_similarity(x, x.flip(2)); F.pairwise_distance(x, x.flip(2)); F.scaled_dot_product_attention(x, x, x)
        F.scaled_dot_product_attention(x, x, x, is_causal=True); torch.einsum('...ij,...kj->...ik', x, x)
        F.interpolate(x, size=4, mode='area'); F.mse_loss(x, x.flip(1)); F.smooth_l1_loss(x, x.flip(1))
        nn.ELU(); nn.Hardsigmoid(); nn.Hardtanh(); nn.Hardswish(); nn.LeakyReLU(); nn.PReLU(4); nn.ReLU(); nn.ReLU6()
        nn.SELU(); nn.CELU(); nn.GELU(); nn.GELU('tanh'); nn.Sigmoid(); nn.SiLU(); nn.Mish(); nn.Softsign(); nn.Tanh()
        nn.Softmax(1); nn.LogSoftmax(1); nn.Conv2d(4, 4, 3, padding=1, padding_mode='circular')
        nn.ConvTranspose2d(4, 2, 3, 2); nn.MaxPool2d(3, 2, ceil_mode=True); nn.AvgPool2d(3, 2, 1)
        nn.ReflectionPad2d(1); nn.ReplicationPad2d(1); nn.ZeroPad2d(1); nn.ConstantPad2d(1, 2.0); nn.BatchNorm2d(4)
        nn.GroupNorm(2, 4); nn.InstanceNorm2d(4); nn.LayerNorm(8); nn.RMSNorm(8); nn.Dropout2d(); nn.AlphaDropout()
        nn.Upsample(scale_factor=2); nn.UpsamplingBilinear2d(scale_factor=2); nn.Upsample(12, mode='bicubic')
        nn.Flatten(); nn.Unflatten(1, (2, 2)); nn.Identity()
    """,
    VOLUME: """
        nn.Conv3d(4, 6, 3, (2, 1, 1), 1, groups=2); nn.ConvTranspose3d(4, 2, 3, 2, 1); nn.MaxPool3d(3, 2, 1)
        nn.AvgPool3d(2); nn.LPPool3d(2, 2); nn.AdaptiveAvgPool3d(1); nn.AdaptiveMaxPool3d(2); nn.BatchNorm3d(4)
        nn.InstanceNorm3d(4); nn.ReflectionPad3d(1); nn.ReplicationPad3d(1); nn.Upsample(8, mode='trilinear')
    """,
    SEQUENCE: """
        nn.Fold((4, 5), 2); nn.Linear(12, 3); nn.Conv1d(4, 4, 3); nn.ConvTranspose1d(4, 2, 3, 2); nn.MaxPool1d(2)
        nn.AvgPool1d(2); nn.LPPool1d(2, 2); nn.AdaptiveAvgPool1d(5); nn.AdaptiveMaxPool1d(3); nn.BatchNorm1d(4)
        nn.InstanceNorm1d(4); nn.ReflectionPad1d(1); F.bilinear(x, x, c(3, 12, 12)); torch.cdist(x, x.flip(2))
        nn.TransformerEncoderLayer(12, 2, 16, batch_first=True); nn.RNN(12, 4); nn.LSTM(12, 4); nn.GRU(12, 4)
        nn.RNNCell(48, 4); nn.LSTMCell(48, 4); nn.GRUCell(48, 4)
    """,
}


def all_calls() -> list[tuple[str, tuple[int, ...]]]:
    return [
        (call.strip(), shape)
        for shape, text in CALLS.items()
        for call in text.strip().replace("\n", ";").split(";")
    ]


def folder_of(work: Path, call: str) -> Path:
    return work / "".join(c if c.isalnum() else f"_{ord(c):x}" for c in call.replace(" ", ""))


def module_of(call: str) -> Any:
    import torch

    def assigned(x: Any, where: Any, value: Any) -> Any:
        copy = x.clone()
        copy[where] = value
        return copy

    names = {
        "torch": torch,
        "nn": torch.nn,
        "F": torch.nn.functional,
        "assigned": assigned,
        "c": lambda *shape: torch.tensor(np.random.default_rng(1).normal(size=list(shape)).tolist()),
        "places": lambda n, *shape: torch.tensor(np.random.default_rng(n).integers(0, n, size=list(shape)).tolist()),
    }

    class Call(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.layer = eval(call if call.startswith("nn.") else f"lambda x: {call}", names)

        def forward(self, x: Any) -> Any:
            result = self.layer(x.flatten(1) if "Cell" in call else x)
            return result[0] if isinstance(result, tuple) else result

    torch.manual_seed(0)
    return Call().eval()


def export(call: str, shape: tuple[int, ...], exporter: str, folder: Path) -> None:
    import torch

    folder.mkdir(parents=True, exist_ok=True)
    module = module_of(call)
    frames = torch.randn(FRAMES, *shape)
    np.save(folder / "input.npy", frames.flatten(0, 1).numpy())
    np.save(folder / "expected.npy", np.stack([module(frame).detach().numpy() for frame in frames]))
    try:
        torch.onnx.export(
            module, (frames[0],), folder / f"{exporter}.onnx", output_names=["y"], dynamo=exporter == "dynamo",
            external_data=False, verbose=False,
        )  # fmt: skip
    except Exception as error:  # The exporters raise errors of many types.
        (folder / f"{exporter}.failed").write_text(str(error))


def decibels(expected: Any, found: Any) -> float:
    expected, found = expected.astype(float).ravel(), found.astype(float).ravel()
    return float(10 * np.log10((expected**2).sum() / max(((expected - found) ** 2).sum(), 1e-12)))


def measure(tool: Path, folder: Path, exporter: str) -> tuple[float, float] | str:
    """The SQNR of the float reference and of the integer one, or the reason why there is none."""
    model, design, frames = folder / f"{exporter}.onnx", folder / exporter, folder / "input.npy"
    if not model.exists():
        return "not exported"
    commands: list[list[str | Path]] = [
        ["build", model, "--board", "ultra96", "--array", "2x4x4", "--no-host", "--calibrate", frames, "-o", design],
        ["run", design, "--input", frames, "--float", "-o", folder / "float"],
        ["run", design, "--input", frames, "-o", folder / "integer"],
    ]
    for command in commands:
        result = subprocess.run([tool, *command], capture_output=True, text=True)
        if result.returncode != 0:
            return "refused: " + "".join(result.stderr.partition("  node ")[2].splitlines()[:1] or result.stderr)
    expected = np.load(folder / "expected.npy")
    return decibels(expected, np.load(folder / "float/y.npy")), decibels(expected, np.load(folder / "integer/y.npy"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/nngen-cpp")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench/torch_layers")
    parser.add_argument("--only", choices=("export", "measure"), help="do one of the two steps")
    options = parser.parse_args()
    for exporter in EXPORTERS if options.only != "measure" else ():
        for call, shape in all_calls():
            folder = folder_of(options.work, call)
            if not any(folder.glob(f"{exporter}.*")):
                export(call, shape, exporter, folder)
    if options.only == "export":
        return 0
    rows, misses = [], []
    for call, _ in all_calls():
        results = [measure(options.tool, folder_of(options.work, call), exporter) for exporter in EXPORTERS]
        rows.append([f"`{call}`", *(r if isinstance(r, str) else f"{r[0]:.0f} dB, {r[1]:.0f} dB" for r in results)])
        if any(not isinstance(r, str) and not r[0] >= LEAST_FLOAT_DB for r in results):
            misses.append(f"{call}: the float reference is under {LEAST_FLOAT_DB} dB")
    print_table(["Call", *(f"{exporter}: float, int8" for exporter in EXPORTERS)], rows)
    return verdict(misses)


if __name__ == "__main__":
    sys.exit(main())
