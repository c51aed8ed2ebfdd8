"""SigLIP 2, B/16 at 224 pixels, cut between image and text. Embeddings are unit vectors."""

from collections.abc import Callable, Sequence
from pathlib import Path

from graph import FLOAT, INT64, Graph, Tensor

WIDTH, HEADS, TOKENS, PATCHES, EPSILON = 768, 12, 64, 196, 1e-6
HEAD = "vision_model.head"


def gelu(g: Graph) -> Callable[[Tensor], Tensor]:
    return lambda x: g.FastGelu(x, domain="com.microsoft")


def unit(g: Graph, x: Tensor) -> Tensor:
    return g.Div(x, g.ReduceL2(x, [-1]))


def pooled_alone(g: Graph, x: Tensor) -> Tensor:
    """The head's value and output projections, as one matrix. The first is the last third of a stored one."""
    weight, bias = (
        g.Slice(g.weight(f"{HEAD}.attention.in_proj_{part}"), [2 * WIDTH], [3 * WIDTH]) for part in ("weight", "bias")
    )
    out = g.weight(f"{HEAD}.attention.out_proj.weight")
    product = g.MatMul(x, g.Transpose(g.MatMul(out, weight), perm=[1, 0]))
    return g.Add(product, g.Add(g.MatMul(out, bias), g.weight(f"{HEAD}.attention.out_proj.bias")))


def embedded(g: Graph, pooled: Tensor) -> Tensor:
    hidden = gelu(g)(g.linear(g.layer_norm(pooled, f"{HEAD}.layernorm", EPSILON), f"{HEAD}.mlp.fc1"))
    return unit(g, g.Add(pooled, g.linear(hidden, f"{HEAD}.mlp.fc2")))


def encoded(g: Graph) -> Tensor:
    tower = "vision_model"
    x = g.patches(g.input("pixels", FLOAT, [1, 3, 224, 224]), f"{tower}.embeddings.patch_embedding", 16)
    x = g.Add(x, g.weight(f"{tower}.embeddings.position_embedding.weight"))
    return g.layer_norm(g.encoder(x, tower, HEADS, EPSILON, gelu(g)), f"{tower}.post_layernorm", EPSILON)


def patches(folder: Path, int8: Sequence[str] = ()) -> Graph:
    """What the head would pool if it attended to one patch alone. A mean of these is its result for that attention."""
    g = Graph(folder, int8)
    values = pooled_alone(g, encoded(g))
    g.output("values", values, [1, PATCHES, WIDTH])
    g.output("embeddings", embedded(g, values), [1, PATCHES, WIDTH])
    return g


def head(folder: Path) -> Graph:
    g = Graph(folder)
    g.output("embeddings", embedded(g, g.input("pooled", FLOAT, ["count", WIDTH])), ["count", WIDTH])
    return g


def text(folder: Path, int8: Sequence[str] = ()) -> Graph:
    """It was trained on padded phrases with no mask, and reads the last place."""
    g, tower = Graph(folder, int8), "text_model"
    x = g.Gather(g.weight(f"{tower}.embeddings.token_embedding.weight"), g.input("ids", INT64, [1, TOKENS]))
    x = g.Add(x, g.weight(f"{tower}.embeddings.position_embedding.weight"))
    x = g.Gather(g.encoder(x, tower, HEADS, EPSILON, gelu(g), only=[TOKENS - 1]), 0, axis=1)
    x = g.linear(g.layer_norm(x, f"{tower}.final_layer_norm", EPSILON), f"{tower}.head")
    g.output("embedding", unit(g, x), [1, WIDTH])
    return g
