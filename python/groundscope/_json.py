from __future__ import annotations

import json
from typing import Any

from ._masks import encode_mask, is_image


def _plain(value: Any) -> Any:
    # The run lengths of pycocotools.
    if isinstance(value, bytes):
        return value.decode("ascii")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")


def dumps(value: object) -> str:
    """Also writes the arrays and numbers of NumPy and PyTorch, and a row's mask of pixels as RLE."""
    if isinstance(value, dict) and is_image(value.get("segmentation")):
        value = {**value, "segmentation": encode_mask(value["segmentation"])}
    return json.dumps(value, default=_plain)
