"""Builds ONNX graphs whose weights stay in the publisher's safetensors file."""

import json
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Optional

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Tensor = str  # A graph knows its tensors by name.

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
WEIGHTS_FILE = "model.safetensors"
STORED_TYPES = {"F32": FLOAT, "BF16": TensorProto.BFLOAT16}


class Graph:
    """`graph.Add(a, b)` appends that operator and returns its output. Numbers, lists and arrays become constants."""

    def __init__(self, folder: Optional[Path] = None, int8: Sequence[str] = ()) -> None:
        """Linear layers whose names hold one of the strings in `int8` multiply in 8 bits."""
        self.int8 = int8
        self.nodes, self.inputs, self.outputs = [], [], []
        self.initializers, self.constants = {}, {}
        if folder:
            with open(folder / WEIGHTS_FILE, "rb") as file:
                (length,) = struct.unpack("<Q", file.read(8))
                self.header, self.data_start = json.loads(file.read(length)), 8 + length

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        def append(*inputs: Any, outputs: int = 1, domain: Optional[str] = None, **attributes: Any) -> Any:
            names = [f"t{len(self.nodes)}_{index}" for index in range(outputs)]
            values = [value if isinstance(value, str) else self.constant(value) for value in inputs]
            self.nodes.append(helper.make_node(operator, values, names, domain=domain, **attributes))
            return names[0] if outputs == 1 else names

        return append

    def constant(self, value: Any) -> Tensor:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        name = self.constants.setdefault((array.dtype, array.shape, array.tobytes()), f"c{len(self.constants)}")
        self.initializers[name] = numpy_helper.from_array(array, name)
        return name

    def input(self, name: str, kind: int, shape: Sequence[Any]) -> Tensor:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: Tensor, shape: Sequence[Any]) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, FLOAT, shape))

    def stored(self, name: str) -> Tensor:
        """A tensor of the checkpoint, in the type that it has there."""
        entry = self.header[name]
        start, end = entry["data_offsets"]
        tensor = TensorProto(name=name, data_type=STORED_TYPES[entry["dtype"]], dims=entry["shape"])
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in [("location", WEIGHTS_FILE), ("offset", self.data_start + start), ("length", end - start)]:
            tensor.external_data.add(key=key, value=str(value))
        self.initializers[name] = tensor
        return name

    def weight(self, name: str) -> Tensor:
        """As float32. The runtime folds the cast at load, as it does every operator on weights alone."""
        return self.stored(name) if self.header[name]["dtype"] == "F32" else self.Cast(self.stored(name), to=FLOAT)

    def linear(self, x: Tensor, layer: str) -> Tensor:
        weight = self.weight(f"{layer}.weight")
        is_int8 = any(part in layer for part in self.int8)
        product = self.int8_product(x, weight) if is_int8 else self.MatMul(x, self.Transpose(weight, perm=[1, 0]))
        return self.Add(product, self.weight(f"{layer}.bias")) if f"{layer}.bias" in self.header else product

    def int8_product(self, x: Tensor, weight: str) -> Tensor:
        """Weights stay within 64, since x86 without VNNI adds pairs of products in 16 bits, which saturate above that.

        Each token is scaled by itself first: a few huge ones would leave the others no precision."""
        # The runtime holds on to what it folds, so no step here makes a float copy of the weights.
        highest, lowest = self.ReduceMax(weight, [1], keepdims=0), self.ReduceMin(weight, [1], keepdims=0)
        step = self.Div(self.Max(highest, self.Neg(lowest)), 64.0)
        zeros = self.Cast(self.Mul(step, 0.0), to=TensorProto.INT8)
        levels = self.Transpose(self.QuantizeLinear(weight, step, zeros, axis=0), perm=[1, 0])
        peak = self.Max(self.ReduceMax(x, [-1]), self.Neg(self.ReduceMin(x, [-1])), 1e-12)
        return self.Mul(self.DynamicQuantizeMatMul(self.Div(x, peak), levels, step, domain="com.microsoft"), peak)

    def layer_norm(self, x: Tensor, layer: str, epsilon: float) -> Tensor:
        return self.LayerNormalization(x, self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias"), epsilon=epsilon)

    def attention(self, query: Tensor, key: Tensor, value: Tensor, heads: int, **attributes: Any) -> Tensor:
        """Fused, on [batch, tokens, width]: it never holds the whole matrix of scores. Named, for providers.ts."""
        name = f"attention{sum(node.op_type == 'MultiHeadAttention' for node in self.nodes)}"
        return self.MultiHeadAttention(
            query, key, value, domain="com.microsoft", name=name, num_heads=heads, **attributes
        )

    def patches(self, pixels: Tensor, layer: str, size: int) -> Tensor:
        """The patch convolution as one matrix product: [1, 3, side, side] to [1, patches, width]."""
        count = self.Div(self.Shape(pixels, start=3), size)
        tiles = self.Reshape(pixels, self.Concat([3], count, [size], count, [size], axis=0))
        rows = self.Reshape(self.Transpose(tiles, perm=[1, 3, 0, 2, 4]), [1, -1, 3 * size * size])
        kernel = self.Transpose(self.Reshape(self.weight(f"{layer}.weight"), [0, -1]), perm=[1, 0])
        product = self.MatMul(rows, kernel)
        return self.Add(product, self.weight(f"{layer}.bias")) if f"{layer}.bias" in self.header else product

    def encoder(
        self,
        x: Tensor,
        prefix: str,
        heads: int,
        epsilon: float,
        activation: Callable[[Tensor], Tensor],
        only: Sequence[int] = (),
        **attributes: Any,
    ) -> Tensor:
        """The twelve pre-norm layers that CLIP and SigLIP share. The last can compute `only` some tokens."""
        for index in range(12):
            layer = f"{prefix}.encoder.layers.{index}"
            normed = asking = self.layer_norm(x, f"{layer}.layer_norm1", epsilon)
            if only and index == 11:
                x, asking = self.Gather(x, only, axis=1), self.Gather(normed, only, axis=1)
            sources = {"q": asking, "k": normed, "v": normed}
            projected = [self.linear(source, f"{layer}.self_attn.{part}_proj") for part, source in sources.items()]
            x = self.Add(x, self.linear(self.attention(*projected, heads, **attributes), f"{layer}.self_attn.out_proj"))
            hidden = activation(self.linear(self.layer_norm(x, f"{layer}.layer_norm2", epsilon), f"{layer}.mlp.fc1"))
            x = self.Add(x, self.linear(hidden, f"{layer}.mlp.fc2"))
        return x

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self.nodes, path.stem, self.inputs, self.outputs, self.initializers.values())
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        path.write_bytes(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())
