"""Writes a mask of pixels as COCO's RLE, with no need of pycocotools."""

from __future__ import annotations

from itertools import chain, groupby
from typing import Any

# An array with fewer rows or columns may be polygons.
SMALLEST_SIDE = 16


def is_image(value: Any) -> bool:
    shape = getattr(value, "shape", ())
    return len(shape) >= 2 and min(shape[-2:]) >= SMALLEST_SIDE


def encode_mask(mask: Any) -> list[dict[str, Any]]:
    """Of an array or tensor of height by width, or of a stack of such."""
    height, width = mask.shape[-2:]
    return [{"size": [height, width], "counts": _counts(rows)} for rows in mask.reshape(-1, height, width).tolist()]


def _counts(rows: list[list[Any]]) -> list[int]:
    """Down the columns, starting outside."""
    runs = [(value, len(list(run))) for value, run in groupby(chain.from_iterable(zip(*rows)))]
    if len({value for value, _ in runs if value}) > 1:
        raise ValueError("The mask holds a score for each pixel. Give zeros and ones, such as those of `logits > 0`.")
    return [0] * bool(runs[0][0]) + [length for _, length in runs]
