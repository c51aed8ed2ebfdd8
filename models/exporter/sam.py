"""SAM ViT-B: an image to its embedding, and that with a box, clicks and an earlier mask to the logits of one mask."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from graph import FLOAT, INT64, Graph, Tensor

GRID, WINDOW, WINDOWS, HEADS, GLOBAL_LAYERS, EPSILON = 64, 14, 5, 12, (2, 5, 8, 11), 1e-6


def attend(g: Graph, query: Tensor, key: Tensor, value: Tensor, layer: str, side: int) -> Tensor:
    """Attention within squares, [squares, side * side, 64], with a learned bias for each offset in y and in x."""
    offsets = g.Add(g.Sub(np.arange(side)[:, None], np.arange(side)), side - 1)

    def table(axis: str) -> Tensor:
        return g.Transpose(g.Gather(g.weight(f"{layer}.rel_pos_{axis}"), offsets), perm=[0, 2, 1])

    def swap(x: Tensor) -> Tensor:
        return g.Transpose(x, perm=[0, 2, 1, 3])

    rows = g.Reshape(query, [-1, side, side, 64])
    by_y = g.Reshape(g.MatMul(rows, table("h")), [-1, side, 1])
    by_x = g.Reshape(swap(g.MatMul(swap(rows), table("w"))), [-1, 1, side])
    scores = g.Reshape(g.MatMul(g.Mul(query, 0.125), g.Transpose(key, perm=[0, 2, 1])), [-1, side, side])
    return g.MatMul(g.Softmax(g.Reshape(g.Add(g.Add(scores, by_y), by_x), [-1, side**2, side**2])), value)


def attention(g: Graph, x: Tensor, layer: str, side: int) -> Tensor:
    parts = g.Transpose(g.Reshape(g.linear(x, f"{layer}.qkv"), [-1, side**2, 3, HEADS, 64]), perm=[2, 0, 3, 1, 4])
    parts = [g.Reshape(g.Gather(parts, index), [-1, side**2, 64]) for index in range(3)]
    # Over the whole image, the scores of all heads at once would take 805 MB.
    groups = zip(*(g.Split(part, num_outputs=HEADS, outputs=HEADS) for part in parts)) if side == GRID else [parts]
    mixed = g.Reshape(g.Concat(*(attend(g, *group, layer, side) for group in groups), axis=0), [-1, HEADS, side**2, 64])
    return g.linear(g.Reshape(g.Transpose(mixed, perm=[0, 2, 1, 3]), [-1, side, side, 768]), f"{layer}.proj")


def windowed_attention(g: Graph, x: Tensor, layer: str) -> Tensor:
    padded = WINDOW * WINDOWS

    def swap(x: Tensor) -> Tensor:
        return g.Transpose(x, perm=[0, 2, 1, 3])

    x = g.Pad(x, [0, 0, 0, 0, 0, padded - GRID, padded - GRID, 0])
    x = g.Reshape(swap(g.Reshape(x, [WINDOWS, WINDOW, WINDOWS, -1])), [-1, WINDOW, WINDOW, 768])
    x = g.Reshape(attention(g, x, layer, WINDOW), [WINDOWS, WINDOWS, WINDOW, -1])
    return g.Slice(g.Reshape(swap(x), [1, padded, padded, 768]), [0, 0], [GRID, GRID], [1, 2])


def channels_first(g: Graph, x: Tensor) -> Tensor:
    return g.Transpose(x, perm=[0, 3, 1, 2])


def channel_norm(g: Graph, x: Tensor, layer: str) -> Tensor:
    return channels_first(g, g.layer_norm(g.Transpose(x, perm=[0, 2, 3, 1]), layer, EPSILON))


def image(folder: Path) -> Graph:
    g, tower = Graph(folder), "vision_encoder"
    pixels = g.input("pixels", FLOAT, [1, 3, "height", "width"])
    pixels = g.Pad(pixels, g.Concat([0] * 6, g.Sub(1024, g.Shape(pixels, start=2)), axis=0))
    x = g.patches(g.Reshape(pixels, [1, 3, 1024, 1024]), f"{tower}.patch_embed.projection", 16)
    x = g.Add(g.Reshape(x, [1, GRID, GRID, 768]), g.weight(f"{tower}.pos_embed"))
    for index in range(12):
        layer = f"{tower}.layers.{index}"
        normed, name = g.layer_norm(x, f"{layer}.layer_norm1", EPSILON), f"{layer}.attn"
        x = g.Add(
            x, attention(g, normed, name, GRID) if index in GLOBAL_LAYERS else windowed_attention(g, normed, name)
        )
        hidden = g.Gelu(g.linear(g.layer_norm(x, f"{layer}.layer_norm2", EPSILON), f"{layer}.mlp.lin1"))
        x = g.Add(x, g.linear(hidden, f"{layer}.mlp.lin2"))
    x = g.Conv(channels_first(g, x), g.weight(f"{tower}.neck.conv1.weight"))
    x = g.Conv(channel_norm(g, x, f"{tower}.neck.layer_norm1"), g.weight(f"{tower}.neck.conv2.weight"), pads=[1] * 4)
    x = g.layer_norm(g.Transpose(x, perm=[0, 2, 3, 1]), f"{tower}.neck.layer_norm2", EPSILON)
    g.output("embedding", g.Reshape(x, [1, GRID**2, 256]), [1, GRID**2, 256])
    return g


def mask(folder: Path) -> Graph:
    g, tower = Graph(folder), "mask_decoder"
    embedding = g.input("embedding", FLOAT, [1, GRID**2, 256])
    points = g.input("points", FLOAT, ["points", 2])  # In pixels of the fitted image.
    kinds = g.input("kinds", INT64, ["points"])  # 0 is outside, 1 inside, and 2 and 3 are a box's corners.
    prior = g.input("prior", FLOAT, [1, 1, 256, 256])  # The logits of an earlier mask.
    has_prior = g.input("has_prior", FLOAT, [1])
    fitted = g.input("fitted", INT64, [2])

    def place(fractions: Any) -> Tensor:
        angles = g.MatMul(g.Sub(g.Mul(fractions, 2.0), 1.0), g.weight("shared_image_embedding.positional_embedding"))
        angles = g.Mul(angles, 2 * math.pi)
        return g.Concat(g.Sin(angles), g.Cos(angles), axis=-1)

    def attend_to(layer: str, *sources: Tensor) -> Tensor:
        projected = [g.linear(x, f"{layer}.{part}_proj") for part, x in zip("qkv", sources)]
        return g.linear(g.attention(*projected, 8), f"{layer}.out_proj")

    def upscale(x: Tensor, layer: str) -> Tensor:
        return g.ConvTranspose(x, g.weight(f"{layer}.weight"), g.weight(f"{layer}.bias"), strides=[2, 2])

    def convolve(x: Tensor, index: int, stride: int) -> Tensor:
        layer = f"prompt_encoder.mask_embed.conv{index}"
        return g.Conv(x, g.weight(f"{layer}.weight"), g.weight(f"{layer}.bias"), strides=[stride, stride])

    for index in (1, 2):
        prior = g.Gelu(channel_norm(g, convolve(prior, index, 2), f"prompt_encoder.mask_embed.layer_norm{index}"))
    prior = g.Transpose(g.Reshape(convolve(prior, 3, 1), [1, 256, GRID**2]), perm=[0, 2, 1])
    no_prior = g.Mul(g.weight("prompt_encoder.no_mask_embed.weight"), g.Sub(1.0, has_prior))

    centres = (np.arange(GRID) + 0.5) / GRID
    places = place(np.stack(np.meshgrid(centres, centres), axis=-1).reshape(1, -1, 2))
    meanings = g.Concat(*(g.weight(f"prompt_encoder.point_embed.{index}.weight") for index in range(4)), axis=0)
    given = g.Add(place(g.Div(g.Add(points, 0.5), 1024.0)), g.Gather(meanings, kinds))
    prompt = g.Concat(g.weight(f"{tower}.iou_token.weight"), g.weight(f"{tower}.mask_tokens.weight"), given, axis=0)
    tokens = prompt = g.Unsqueeze(prompt, [0])
    x = g.Add(embedding, g.Add(g.Mul(prior, has_prior), no_prior))
    for index in range(2):
        layer = f"{tower}.transformer.layers.{index}"
        asking = g.Add(tokens, prompt) if index else tokens
        own = attend_to(f"{layer}.self_attn", asking, asking, tokens)
        tokens = g.layer_norm(g.Add(tokens, own) if index else own, f"{layer}.layer_norm1", EPSILON)
        placed = g.Add(x, places)
        seen = attend_to(f"{layer}.cross_attn_token_to_image", g.Add(tokens, prompt), placed, x)
        tokens = g.layer_norm(g.Add(tokens, seen), f"{layer}.layer_norm2", EPSILON)
        hidden = g.linear(g.Relu(g.linear(tokens, f"{layer}.mlp.lin1")), f"{layer}.mlp.lin2")
        tokens = g.layer_norm(g.Add(tokens, hidden), f"{layer}.layer_norm3", EPSILON)
        told = attend_to(f"{layer}.cross_attn_image_to_token", placed, g.Add(tokens, prompt), tokens)
        x = g.layer_norm(g.Add(x, told), f"{layer}.layer_norm4", EPSILON)
    seen = attend_to(f"{tower}.transformer.final_attn_token_to_image", g.Add(tokens, prompt), g.Add(x, places), x)
    tokens = g.layer_norm(g.Add(tokens, seen), f"{tower}.transformer.layer_norm_final_attn", 1e-5)

    # A box is not ambiguous, so only the token of the single mask is read.
    head = f"{tower}.output_hypernetworks_mlps.0"
    token = g.Relu(g.linear(g.Gather(tokens, 1, axis=1), f"{head}.proj_in"))
    token = g.linear(g.Relu(g.linear(token, f"{head}.layers.0")), f"{head}.proj_out")
    x = upscale(channels_first(g, g.Reshape(x, [1, GRID, GRID, 256])), f"{tower}.upscale_conv1")
    x = g.Gelu(upscale(g.Gelu(channel_norm(g, x, f"{tower}.upscale_layer_norm")), f"{tower}.upscale_conv2"))
    logits = g.Reshape(g.MatMul(token, g.Reshape(x, [32, -1])), [1, 1, 256, 256])
    logits = g.Slice(g.Resize(logits, "", "", [1, 1, 1024, 1024], mode="linear"), [0, 0], fitted, [2, 3])
    g.output("logits", logits, [1, 1, "height", "width"])
    return g
