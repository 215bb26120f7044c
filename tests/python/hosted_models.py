"""Small models with nodes that the hardware lacks."""

import numpy as np
import onnx
import onnxruntime
from onnx_models import OPSETS, normal, parsed
from support import attempt


def weights(*shape, seed=0):
    return normal(*shape, seed=seed) / np.float32(np.sqrt(np.prod(shape[1:])))


def warp():
    """`a` also lives on across the host part."""
    text = """m (float[1,3,12,12] x) => (float[1,4,12,12] y) {
        [first] a = Conv<pads=[1,1,1,1]>(x, w1)
        [flow] f = Conv(a, w2)
        t = Tanh(f)
        g = Transpose<perm=[0,2,3,1]>(t)
        [sample] s = GridSample(a, g)
        b = Add(s, a)
        [last] y = Conv<pads=[1,1,1,1]>(b, w3) }"""
    return parsed(text, w1=weights(8, 3, 3, 3), w2=weights(2, 8, 1, 1) / 8, w3=weights(4, 8, 3, 3))


def embedding():
    text = """m (int64[1,6] ids, bool[1,6,1] keep) => (float[1,6,4] y) {
        words = Gather(table, ids)
        back = Sub(most, ids)
        more = Gather(table, back)
        both = Add(words, more)
        z = MatMul(both, w)
        y = Where(keep, z, zero) }"""
    return parsed(text, table=normal(5000, 8), most=np.int64(4999), w=weights(8, 4), zero=np.float32(0))


def peaks():
    """The number of peaks depends on the data, and may be 0."""
    text = """m (float[1,3,8,8] x) => (int64[?,?] places, float[?] heights, float[1,1,8,8] map) {
        map = Conv<pads=[1,1,1,1]>(x, w)
        high = Greater(map, level)
        places = NonZero(high)
        rows = Transpose(places)
        heights = GatherND(map, rows) }"""
    return parsed(text, w=weights(1, 3, 3, 3), level=np.float32(1))


def custom():
    text = """m (float[1,3,8,8] x) => (float[1,4,8,8] y) {
        a = Conv(x, w1)
        [mine] b = my.lab.Roll<axis=3>(a, steps)
        y = Conv(b, w2) }"""
    return parsed(text, OPSETS + ', "my.lab": 1', w1=weights(4, 3, 1, 1), w2=weights(4, 4, 1, 1), steps=np.int64(3))


def roll(values, steps, axis):
    return np.roll(values, steps, axis)


def runtime_frames(model, frames):
    """ONNX Runtime's outputs for each frame."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    count = len(next(iter(frames.values())))
    return [session.run(None, {name: data[i : i + 1] for name, data in frames.items()}) for i in range(count)]


def flags(flag, folder, frames):
    for name, data in frames.items():
        np.save(folder / f"{flag}_{name}.npy", data)
    return [f"--{flag}={name}={folder}/{flag}_{name}.npy" for name in frames]


def try_build(model, folder, *options, **keywords):
    onnx.save(model, folder / "net.onnx")
    size = [] if "--hardware" in options else ["--array", "2x4x4"]
    return attempt("build", folder / "net.onnx", "--board", "ultra96", "-o", folder / "design", *size, *options, **keywords)


def build_on(model, folder, frames, *options):
    done = try_build(model, folder, *flags("calibrate", folder, frames), *options)
    assert done.returncode == 0, done.stderr
    return folder / "design"
