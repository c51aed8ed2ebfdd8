"""Writes test/fixtures/analysis/statistics.json with statsmodels and SciPy.

Usage: python test/analysis/reference/expected_statistics.py PREDICTIONS_FOLDER > test/fixtures/analysis/statistics.json
The folder holds refcoco_testA_refs.jsonl and the three models' predictions.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint


def clustered(values, images):
    groups = np.unique(images, return_inverse=True)[1]
    return sm.OLS(np.asarray(values, float), np.ones(len(values))).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
    )


def rate(correct, images):
    p = float(np.mean(correct))
    effective = min(len(correct), p * (1 - p) / clustered(correct, images).bse[0] ** 2)
    # statsmodels' Wilson interval uses the normal quantile; this scaling puts Student's in its place.
    effective *= (stats.norm.ppf(0.975) / stats.t.ppf(0.975, len(set(images)) - 1)) ** 2
    return {"accuracy": p, "interval": list(proportion_confint(p * effective, effective, method="wilson"))}


def compare(runs, images):
    fits = [clustered(np.subtract(a, b), images) for a, b in itertools.combinations(runs, 2)]
    adjusted = multipletests([fit.pvalues[0] for fit in fits], method="holm")[1]
    pairs = [
        {
            "difference": fit.params[0],
            "interval": list(np.clip(fit.conf_int()[0], -1, 1)),
            "pValue": fit.pvalues[0],
            "adjustedPValue": holm,
        }
        for fit, holm in zip(fits, adjusted)
    ]
    return {"runs": [rate(run, images) for run in runs], "pairs": pairs}


def generated(count, seed):
    random = np.random.default_rng(seed)
    images = random.permutation(np.repeat(np.arange(count), random.integers(2, 9, count)))
    runs = [(random.random(len(images)) < random.beta(skill, 2, count)[images]).astype(int) for skill in (5, 3, 2)]
    return {
        "images": images.tolist(),
        "correct": ["".join(map(str, run)) for run in runs],
        "expected": compare(runs, images),
    }


def is_correct(box, xywh):
    if not box:
        return 0
    x, y, w, h = xywh
    shared = max(0, min(box[2], x + w) - max(box[0], x)) * max(0, min(box[3], y + h) - max(box[1], y))
    return int(shared > 0 and shared / ((box[2] - box[0]) * (box[3] - box[1]) + w * h - shared) > 0.5)


def real(folder):
    def rows(name):
        return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]

    samples = rows("refcoco_testA_refs")
    runs = []
    for name in ("internvl", "qwen25vl", "llava"):
        boxes = {row["id"]: row["bbox_xyxy"] for row in rows(name)}
        runs.append([is_correct(boxes[sample["id"]], sample["bbox_xywh"]) for sample in samples])
    return compare(runs, [sample["image"] for sample in samples])


student = [
    {"degrees": degrees, "t": t, "p": 2 * stats.t.sf(t, degrees), "critical": stats.t.ppf(0.975, degrees)}
    for degrees in (1, 2, 5, 30, 749, 21000)
    for t in (0.01, 1, 1.96, 4, 12)
]
cases = [generated(count, seed) for seed, count in enumerate((4, 15, 60, 200))]
print(json.dumps({"student": student, "generated": cases, "predictions": real(Path(sys.argv[1]))}))
