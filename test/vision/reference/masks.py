"""Writes what pycocotools makes of random polygons: some cross themselves, leave the image or repeat a point."""

import json
import random
from pathlib import Path

from pycocotools import mask as coco

random.seed(1)
WIDTH, HEIGHT = 61, 43


def polygon():
    digits = random.choice([0, 2])
    points = [
        [round(random.uniform(-9, side + 9), digits) for side in (WIDTH, HEIGHT)] for _ in range(random.randint(3, 7))
    ]
    return sum(points + points[-1:] * random.randint(0, 1), [])


shapes = [[polygon() for _ in range(random.randint(1, 3))] for _ in range(40)]
masks = [coco.merge(coco.frPyObjects(shape, HEIGHT, WIDTH)) for shape in shapes]
cases = [
    {"polygons": shape, "counts": mask["counts"].decode(), "area": int(coco.area(mask)), "iouWithFirst": iou[0]}
    for shape, mask, iou in zip(shapes, masks, coco.iou(masks, masks[:1], [0]).tolist())
]
runs = {"size": [HEIGHT, WIDTH], "counts": [0, 5, 1200, 40, 3, 1100, 275]}
crowd = {**runs, "compressed": coco.frPyObjects(runs, HEIGHT, WIDTH)["counts"].decode()}
values = {"width": WIDTH, "height": HEIGHT, "cases": cases, "crowd": crowd}
(Path(__file__).parents[2] / "fixtures/vision/masks.json").write_text(json.dumps(values) + "\n")
