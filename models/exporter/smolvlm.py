"""SmolVLM 256M: one tile to image tokens, and a decoder step with its key-value cache."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from graph import FLOAT, INT64, Graph, Tensor

LAYERS, WIDTH, HEADS, KEY_HEADS, HEAD, VOCABULARY = 30, 576, 9, 3, 64, 49280


def vision(folder: Path, int8: Sequence[str] = ()) -> Graph:
    g, tower = Graph(folder, int8), "model.vision_model"
    pixels = g.input("pixels", FLOAT, [1, 3, 512, 512])
    x = g.patches(pixels, f"{tower}.embeddings.patch_embedding", 16)
    x = g.Add(x, g.weight(f"{tower}.embeddings.position_embedding.weight"))
    x = g.encoder(x, tower, 12, 1e-6, lambda h: g.FastGelu(h, domain="com.microsoft"))
    x = g.layer_norm(x, f"{tower}.post_layernorm", 1e-6)
    # Each square of 4 x 4 patches becomes one token.
    squares = g.Transpose(g.Reshape(x, [8, 4, 8, 4 * 768]), perm=[0, 2, 1, 3])
    tokens = g.linear(g.Reshape(squares, [-1, 16 * 768]), "model.connector.modality_projection.proj")
    g.output("tokens", tokens, [64, WIDTH])
    return g


def decoder(folder: Path, int8: Sequence[str] = ()) -> Graph:
    """The caller gives positions and the mask, so that one pass can score several continuations of one past."""
    g, tower = Graph(folder, int8), "model.text_model"
    ids = g.input("ids", INT64, ["new"])
    image = g.input("image", FLOAT, ["image_tokens", WIDTH])
    sources = g.input("sources", INT64, ["new"])  # Each token's row among the embedded ids followed by the image.
    positions = g.input("positions", FLOAT, ["new", 1])
    mask = g.input("mask", FLOAT, ["new", "all"])
    wanted = g.input("wanted", INT64, ["wanted"])

    frequencies = (1 / 100_000 ** (np.arange(0, HEAD, 2) / HEAD)).astype(np.float32)
    angles = g.Mul(positions, np.tile(frequencies, 2))
    cos, sin = g.Cos(angles), g.Mul(g.Sin(angles), np.repeat([-1.0, 1.0], HEAD // 2))
    # The query heads that share a key head are stacked as rows, so keys and values are never repeated.
    mask = g.Tile(mask, [HEADS // KEY_HEADS, 1])

    def norm(x: Tensor, layer: str) -> Tensor:
        return g.SimplifiedLayerNormalization(x, g.weight(f"{layer}.weight"), epsilon=1e-5, axis=-1, stash_type=1)

    def heads(x: Tensor, layer: str) -> Tensor:
        return g.Transpose(g.Reshape(g.linear(x, layer), [0, -1, HEAD]), perm=[1, 0, 2])

    def rotate(x: Tensor) -> Tensor:
        first, second = g.Split(x, axis=-1, num_outputs=2, outputs=2)
        return g.Add(g.Mul(x, cos), g.Mul(g.Concat(second, first, axis=-1), sin))

    def remember(name: str, new: Tensor) -> Tensor:
        both = g.Concat(g.input(f"past_{name}", FLOAT, [KEY_HEADS, "past", HEAD]), new, axis=1)
        g.output(name, both, [KEY_HEADS, "all", HEAD])
        return both

    # Gathering before the cast leaves the table in the file, at half the size.
    x = g.Cast(g.Gather(g.stored(f"{tower}.embed_tokens.weight"), ids), to=FLOAT)
    x = g.Gather(g.Concat(x, image, axis=0), sources)
    for index in range(LAYERS):
        layer = f"{tower}.layers.{index}"
        normed = norm(x, f"{layer}.input_layernorm")
        query = g.Reshape(rotate(heads(normed, f"{layer}.self_attn.q_proj")), [KEY_HEADS, -1, HEAD])
        key = remember(f"key{index}", rotate(heads(normed, f"{layer}.self_attn.k_proj")))
        value = remember(f"value{index}", heads(normed, f"{layer}.self_attn.v_proj"))
        scores = g.Mul(g.MatMul(query, g.Transpose(key, perm=[0, 2, 1])), HEAD**-0.5)
        mixed = g.Reshape(g.MatMul(g.Softmax(g.Add(scores, mask)), value), [HEADS, -1, HEAD])
        x = g.Add(x, g.linear(g.Reshape(g.Transpose(mixed, perm=[1, 0, 2]), [-1, WIDTH]), f"{layer}.self_attn.o_proj"))
        normed = norm(x, f"{layer}.post_attention_layernorm")
        gate = g.QuickGelu(g.linear(normed, f"{layer}.mlp.gate_proj"), domain="com.microsoft", alpha=1.0)
        x = g.Add(x, g.linear(g.Mul(gate, g.linear(normed, f"{layer}.mlp.up_proj")), f"{layer}.mlp.down_proj"))
    logits = g.linear(norm(g.Gather(x, wanted), f"{tower}.norm"), "lm_head")
    g.output("log_probabilities", g.LogSoftmax(logits), ["wanted", VOCABULARY])
    return g
