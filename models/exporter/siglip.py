"""SigLIP B/16 at 224 pixels, cut between image and text. Both give unit vectors."""

from graph import FLOAT, INT64, Graph

WIDTH, HEADS, TOKENS, EPSILON = 768, 12, 64, 1e-6


def gelu(g):
    return lambda x: g.FastGelu(x, domain="com.microsoft")


def unit(g, x):
    return g.Div(x, g.ReduceL2(x, [-1]))


def pooled(g, x, head):
    """A learned token attends to the patches. Its three projections are stored as one matrix."""
    weights = g.Split(g.weight(f"{head}.attention.in_proj_weight"), num_outputs=3, outputs=3)
    biases = g.Split(g.weight(f"{head}.attention.in_proj_bias"), num_outputs=3, outputs=3)
    projected = [
        g.Add(g.MatMul(source, g.Transpose(weight, perm=[1, 0])), bias)
        for source, weight, bias in zip([g.weight(f"{head}.probe"), x, x], weights, biases)
    ]
    x = g.linear(g.attention(*projected, HEADS), f"{head}.attention.out_proj")
    hidden = gelu(g)(g.linear(g.layer_norm(x, f"{head}.layernorm", EPSILON), f"{head}.mlp.fc1"))
    return g.Add(x, g.linear(hidden, f"{head}.mlp.fc2"))


def image(folder, int8=()):
    g, tower = Graph(folder, int8), "vision_model"
    x = g.patches(g.input("pixels", FLOAT, [1, 3, 224, 224]), f"{tower}.embeddings.patch_embedding", 16)
    x = g.Add(x, g.weight(f"{tower}.embeddings.position_embedding.weight"))
    x = g.layer_norm(g.encoder(x, tower, HEADS, EPSILON, gelu(g)), f"{tower}.post_layernorm", EPSILON)
    g.output("embedding", unit(g, pooled(g, x, f"{tower}.head")), [1, 1, WIDTH])
    return g


def text(folder, int8=()):
    """It was trained on padded phrases with no mask, and reads the last place."""
    g, tower = Graph(folder, int8), "text_model"
    x = g.Gather(g.weight(f"{tower}.embeddings.token_embedding.weight"), g.input("ids", INT64, [1, TOKENS]))
    x = g.Add(x, g.weight(f"{tower}.embeddings.position_embedding.weight"))
    x = g.Gather(g.encoder(x, tower, HEADS, EPSILON, gelu(g)), TOKENS - 1, axis=1)
    x = g.linear(g.layer_norm(x, f"{tower}.final_layer_norm", EPSILON), f"{tower}.head")
    g.output("embedding", unit(g, x), [1, WIDTH])
    return g
