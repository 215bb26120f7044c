"""From a detector's outputs to boxes, keypoints and masks in the photo. Needs NumPy only.

model = Model("design")
decoder = Decoder.of(model.manifest)
for found in decoder(model.run(picture), picture.shape):
    print(found.name, found.score, found.box)
"""

from .decoder import Decoder, Detection
from .names import read_names

__all__ = ["Decoder", "Detection", "read_names"]
