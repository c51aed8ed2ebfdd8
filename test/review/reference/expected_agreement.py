"""Writes test/fixtures/analysis/agreement.json with scikit-learn and statsmodels.

Usage: python test/review/reference/expected_agreement.py > test/fixtures/analysis/agreement.json
"""

import json

import numpy as np
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint


def case(items, raters, seed):
    random = np.random.default_rng(seed)
    truth = random.random(items) < 0.35
    ratings = truth[:, None] ^ (random.random((items, raters)) < np.linspace(0.05, 0.3, raters))
    if raters == 2:
        kappa = cohen_kappa_score(ratings[:, 0], ratings[:, 1])
    else:
        kappa = fleiss_kappa(aggregate_raters(ratings.astype(int))[0])
    return {"ratings": ["".join(map(str, row)) for row in ratings.T.astype(int)], "kappa": kappa}


def difference(hits, counts):
    return {
        "shares": [
            {"share": hit / count, "interval": proportion_confint(hit, count, method="wilson")}
            for hit, count in zip(hits, counts)
        ],
        "interval": confint_proportions_2indep(hits[0], counts[0], hits[1], counts[1], method="newcomb"),
    }


cases = [case(items, raters, seed) for seed, (items, raters) in enumerate(((12, 2), (60, 2), (60, 3), (45, 5)))]
print(json.dumps({"cases": cases, "differences": [difference((62, 9), (200, 80)), difference((0, 3), (20, 25))]}))
