"""Runs sliceline on the trials of bench/findings.ts: python run_sliceline.py IN.json OUT.json"""

import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from sliceline.slicefinder import Slicefinder

# Its default, and the weights at which it looks at ever smaller groups.
ALPHAS = (0.6, 0.95, 0.99)
MOST_SLICES = 5


def answers_at(alpha: float) -> dict[str, list[dict]]:
    given = json.loads(Path(sys.argv[1]).read_text())
    features = np.array(given["columns"]).T
    answers: dict[str, list[dict]] = {}
    for errors in given["errors"]:
        finder = Slicefinder(alpha=alpha, k=MOST_SLICES, max_l=2, min_sup=10, verbose=False)
        start = time.process_time()
        finder.fit(features, np.array(errors))
        seconds = time.process_time() - start
        masks = finder.transform(features).T if finder.top_slices_.size else []
        groups = [np.flatnonzero(mask).tolist() for mask in masks]
        for k in (1, MOST_SLICES):
            answers.setdefault(f"sliceline {alpha}, k={k}", []).append({"groups": groups[:k], "seconds": seconds})
    return answers


def main() -> None:
    with ProcessPoolExecutor(len(ALPHAS)) as pool:
        answers = {name: own for each in pool.map(answers_at, ALPHAS) for name, own in each.items()}
    Path(sys.argv[2]).write_text(json.dumps(answers))


if __name__ == "__main__":
    main()
