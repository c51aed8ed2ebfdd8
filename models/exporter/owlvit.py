"""OWL-ViT B/32, cut between image and text: a logit is (image . text + shift) x scale."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from graph import FLOAT, INT64, Graph, Tensor

GRID, EPSILON = 24, 1e-5


def encoder(g: Graph, x: Tensor, prefix: str, heads: int, **attributes: Any) -> Tensor:
    return g.encoder(x, prefix, heads, EPSILON, lambda h: g.QuickGelu(h, domain="com.microsoft"), **attributes)


def unit(g: Graph, x: Tensor) -> Tensor:
    return g.Div(x, g.Add(g.ReduceL2(x, [-1]), 1e-6))


def box_bias() -> np.ndarray:
    """Each box starts from its own patch."""
    steps = np.arange(1, GRID + 1, dtype=np.float32) / GRID
    x, y = np.meshgrid(steps, steps)
    size = np.full_like(x, 1 / GRID)
    boxes = np.stack([x, y, size, size], axis=-1).reshape(-1, 4)
    return np.log(boxes + 1e-4) - np.log1p(-boxes + 1e-4)


def image(folder: Path, int8: Sequence[str] = ()) -> Graph:
    g, tower = Graph(folder, int8), "owlvit.vision_model"
    x = g.patches(g.input("pixels", FLOAT, [1, 3, 768, 768]), f"{tower}.embeddings.patch_embedding", 32)
    x = g.Concat(g.Reshape(g.weight(f"{tower}.embeddings.class_embedding"), [1, 1, -1]), x, axis=1)
    x = g.Add(x, g.weight(f"{tower}.embeddings.position_embedding.weight"))
    x = encoder(g, g.layer_norm(x, f"{tower}.pre_layernorm", EPSILON), tower, 12)
    whole, patches = g.Split(g.layer_norm(x, f"{tower}.post_layernorm", EPSILON), [1, GRID**2], axis=1, outputs=2)
    x = g.layer_norm(g.Mul(patches, whole), "layer_norm", EPSILON)

    hidden = g.Gelu(g.linear(g.Gelu(g.linear(x, "box_head.dense0")), "box_head.dense1"))
    g.output("boxes", g.Sigmoid(g.Add(g.linear(hidden, "box_head.dense2"), box_bias())), [1, GRID**2, 4])
    g.output("embeddings", unit(g, g.linear(x, "class_head.dense0")), [1, GRID**2, 512])
    g.output("shift", g.linear(x, "class_head.logit_shift"), [1, GRID**2, 1])
    g.output("scale", g.Add(g.Elu(g.linear(x, "class_head.logit_scale")), 1.0), [1, GRID**2, 1])
    return g


def text(folder: Path, int8: Sequence[str] = ()) -> Graph:
    """Attention is causal, so padding after a phrase's end needs no mask."""
    g, tower = Graph(folder, int8), "owlvit.text_model"
    ids = g.input("ids", INT64, ["phrases", "tokens"])
    ends = g.input("ends", INT64, ["phrases"])  # Where each end token is in the flattened ids.
    positions = g.Slice(g.weight(f"{tower}.embeddings.position_embedding.weight"), [0], g.Shape(ids, start=1))
    x = g.Add(g.Gather(g.weight(f"{tower}.embeddings.token_embedding.weight"), ids), positions)
    x = g.Gather(g.Reshape(encoder(g, x, tower, 8, unidirectional=1), [-1, 512]), ends)
    x = g.linear(g.layer_norm(x, f"{tower}.final_layer_norm", EPSILON), "owlvit.text_projection")
    g.output("embeddings", unit(g, x), ["phrases", 512])
    return g
