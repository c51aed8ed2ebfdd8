"""Writes models/graphs. Needs onnx and numpy, and reads only the header of each weights file.

python models/exporter/export.py MODELS_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import owlvit
import sam
import siglip
import smolvlm
from graph import FLOAT, Graph


def probe() -> Graph:
    """The least that shows whether a provider computes: a matrix product whose answer is known."""
    g = Graph()
    g.output("y", g.MatMul(g.input("x", FLOAT, [1, 4]), np.arange(16.0).reshape(4, 4)), [1, 4])
    return g


if __name__ == "__main__":
    weights = Path(sys.argv[1])
    graphs = {
        "probe": probe(),
        "owlvit-image": owlvit.image(weights / "owlvit-base-patch32"),
        "owlvit-image-int8": owlvit.image(weights / "owlvit-base-patch32", int8=["encoder.layers"]),
        "owlvit-text": owlvit.text(weights / "owlvit-base-patch32"),
        "owlvit-text-int8": owlvit.text(weights / "owlvit-base-patch32", int8=["encoder.layers"]),
        "smolvlm-vision": smolvlm.vision(weights / "smolvlm-256m-instruct"),
        "smolvlm-vision-int8": smolvlm.vision(weights / "smolvlm-256m-instruct", int8=["encoder.layers"]),
        "smolvlm-decoder": smolvlm.decoder(weights / "smolvlm-256m-instruct"),
        "smolvlm-decoder-int8": smolvlm.decoder(weights / "smolvlm-256m-instruct", int8=["layers", "lm_head"]),
        "siglip2-patches": siglip.patches(weights / "siglip2-base-patch16-224"),
        "siglip2-patches-int8": siglip.patches(weights / "siglip2-base-patch16-224", int8=["layers", "head.mlp"]),
        "siglip2-head": siglip.head(weights / "siglip2-base-patch16-224"),
        "siglip2-text": siglip.text(weights / "siglip2-base-patch16-224"),
        "siglip2-text-int8": siglip.text(weights / "siglip2-base-patch16-224", int8=["encoder.layers"]),
        "sam-image": sam.image(weights / "sam-vit-base"),
        "sam-mask": sam.mask(weights / "sam-vit-base"),
    }
    for name, graph in graphs.items():
        graph.save(Path(__file__).parent.parent / "graphs" / f"{name}.onnx")
