"""Writes a made-up dataset, two runs' masks for it, and the figures that pycocotools gives them."""

import json
import math
import random
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco

random.seed(1)
FOLDER = Path(__file__).parents[2] / "fixtures/masks"
Row = dict[str, Any]


def blob(x: float, y: float, radius: float) -> list[float]:
    reaches = [(corner * math.tau / 7, radius * random.uniform(0.85, 1.15)) for corner in range(7)]
    return [round(at, 2) for angle, far in reaches for at in (x + far * math.cos(angle), y + far * math.sin(angle))]


def rle_of(segmentation: Any, row: Row) -> Row:
    if not segmentation:
        return coco.encode(np.zeros((row["height"], row["width"]), np.uint8, order="F"))
    if isinstance(segmentation, list):
        return coco.merge(coco.frPyObjects(segmentation, row["height"], row["width"]))
    return segmentation


def written(polygons: list[list[float]], row: Row) -> Any:
    """As polygons or as RLE, by chance."""
    rle = rle_of(polygons, row)
    return random.choice([polygons, {**rle, "counts": rle["counts"].decode()}])


def figures(rows: list[Row], answers: list[Row]) -> Row:
    pairs = [[rle_of(each["segmentation"], row) for each in (row, answer)] for row, answer in zip(rows, answers)]
    ious = np.array([coco.iou([answer], [truth], [0])[0, 0] for truth, answer in pairs])
    shared, union = (sum(int(coco.area(coco.merge(pair, intersect))) for pair in pairs) for intersect in (True, False))
    precision = {str(at): float((ious > at).mean()) for at in (0.5, 0.6, 0.7, 0.8, 0.9)}
    return {"maskIou": ious.mean(), "cumulativeMaskIou": shared / union, "maskPrecision": precision}


files: dict[str, list[Row]] = {"dataset": [], "close": [], "loose": []}
for index in range(48):
    width, height = [(96, 64), (51, 77), (120, 90)][index // 2 % 3]
    row = {"id": f"s{index}", "image": f"{index // 2}.jpg", "expression": "it", "width": width, "height": height}
    # Some have two parts, which may overlap, and some leave the image.
    places = [
        (random.uniform(0, width), random.uniform(0, height), random.uniform(8, 30)) for _ in range(1 + index % 2)
    ]
    files["dataset"].append({**row, "segmentation": written([blob(*place) for place in places], row)})
    for name, slip in (("close", 0.5), ("loose", 4)):
        polygons = [blob(x + random.gauss(0, slip), y + random.gauss(0, slip), radius) for x, y, radius in places]
        files[name].append({"id": row["id"], "segmentation": None if index % 17 == 0 else written(polygons, row)})

for name, rows in files.items():
    (FOLDER / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
expected = {name: figures(files["dataset"], files[name]) for name in ("close", "loose")}
(FOLDER / "expected.json").write_text(json.dumps(expected) + "\n")
