"""Talks to `groundscope serve`."""

from __future__ import annotations

import io
import itertools
import json
import numbers
import os
import re
import tempfile
import urllib.error
import urllib.parse
import urllib.request
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, Literal, cast

from ._json import dumps

Row = dict[str, Any]

NEW_TAG_COLOUR = "#8a94a3"


class GroundscopeError(Exception):
    """The engine refused a request, or cannot be reached."""


class PredictionLog:
    """Collects a run's rows. `result` is set once they are saved."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self.lines: list[str] = []
        self.result: Row | None = None

    def add(self, id: str | int, **answer: Any) -> None:
        """Takes the fields of a prediction's row, such as `bbox_xyxy`, `segmentation` or `text`, and any of yours."""
        line = dumps({"id": id, **answer})
        # At once, since a kill leaves no time to write.
        self._file.write(f"{line}\n")
        self._file.flush()
        self.lines.append(line)


@dataclass(frozen=True)
class ProbeSample:
    """A changed sample, for a model to answer. Boxes are pixels of this image."""

    id: str
    probe: str
    query: str
    width: int
    height: int
    image: bytes

    @property
    def file(self) -> io.BytesIO:
        """For `PIL.Image.open`."""
        return io.BytesIO(self.image)


class Client:
    def __init__(self, url: str | None = None, *, labels: Literal["source", "corrected"] = "source") -> None:
        """Takes the address that `groundscope serve` printed, token included, or else GROUNDSCOPE_URL.

        Reports, filters and probes use the `labels`.
        """
        address = urllib.parse.urlsplit(url or os.environ.get("GROUNDSCOPE_URL", ""))
        tokens = urllib.parse.parse_qs(address.query).get("token")
        if not tokens:
            raise GroundscopeError('Give the address that "groundscope serve" printed, token included.')
        self._origin = f"{address.scheme}://{address.netloc}"
        self._headers = {
            "authorization": f"Bearer {tokens[0]}",
            "content-type": "application/json",
            "groundscope-labels": labels,
        }
        self._sampled: set[str] = set()
        # The engine is on loopback, and a proxy must not see its token.
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def _post(self, route: str, body: Row) -> bytes:
        request = urllib.request.Request(f"{self._origin}/api/{route}", dumps(body).encode(), self._headers)
        try:
            with self._opener.open(request) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            text = error.read().decode()
            raise GroundscopeError(json.loads(text)["message"] if text.startswith("{") else text) from None
        except urllib.error.URLError as error:
            raise GroundscopeError(f"Groundscope does not answer at {self._origin}: {error.reason}") from None

    def call(self, route: str, **body: Any) -> Any:
        """Any route of /api/openapi.json that answers with JSON, such as "analysis/report"."""
        return json.loads(self._post(route, body) or "null")

    def datasets(self) -> list[Row]:
        return list(self.call("datasets/list"))

    def runs(self) -> list[Row]:
        return list(self.call("runs/list"))

    def report(self, run: str) -> Row:
        return dict(self.call("analysis/report", runId=_named(self.runs(), run, "run")["id"]))

    def samples(self, dataset: str) -> list[Row]:
        """With corrections applied. A `log` on this dataset is then taken to answer these words."""
        self._sampled.add(dataset)
        return self._export("dataset", {"dataset": _named(self.datasets(), dataset, "dataset")["id"]})

    def rows(self, run: str, **filter: Any) -> list[Row]:
        """A run's results, for `pandas.DataFrame`. The filter is the grid's, such as `miss=["other-object"]`."""
        return self._export("jsonl", {**filter, "run": _named(self.runs(), run, "run")["id"]})

    def _export(self, format: str, filter: Row) -> list[Row]:
        known = self.call("browse/filterNames")
        for name in filter.keys() - known:
            raise GroundscopeError(f'There is no filter "{name}". There are: {", ".join(known)}.')
        lines = self._post("exports/file", {"format": format, "filter": filter}).splitlines()
        return [json.loads(line) for line in lines]

    @contextmanager
    def log(self, dataset: str, name: str, **rules: Any) -> Iterator[PredictionLog]:
        """Saves the rows as a run when the block ends. Until then they are in a file, which outlives a kill.

        `rules` are `box`, `boxes`, `maxPixels` and `keepBox`, which say how the answers are read, and `labels`,
        which says whose words the model was asked.
        """
        _named(self.datasets(), dataset, "dataset")
        if any(run["name"] == name for run in self.runs()):
            raise GroundscopeError(f'A run named "{name}" exists.')

        def upload(lines: str) -> Any:
            asked = {"labels": "corrected"} if dataset in self._sampled else {}
            return self.call("datasets/uploadPredictions", dataset=dataset, name=name, lines=lines, **(asked | rules))

        with _collecting(name, upload) as log:
            yield log

    def probe(
        self,
        run: str,
        answer: Callable[[ProbeSample], Mapping[str, Any]],
        *,
        probes: Iterable[str] | None = None,
        limit: int | None = None,
        seed: int = 0,
        paraphraser: Row | None = None,
        **rules: Any,
    ) -> Row:
        """Calls `answer` for each sample of the run's probes, saves the answers, and returns the report.

        `answer` returns a prediction's row, as an agent does. `rules` are those of `log`.
        """
        options = {"probes": None if probes is None else list(probes), "limit": limit, "paraphraser": paraphraser}
        given = {name: value for name, value in options.items() if value is not None}
        rows = self.call("probes/samples", run=run, seed=seed, **given)
        with _collecting(
            f"{run}-probes", lambda lines: self.call("probes/uploadAnswers", run=run, lines=lines, **rules)
        ) as log:
            for image_id, own in itertools.groupby(rows, lambda row: row["imageId"]):
                image = self._post("probes/image", {"imageId": image_id})
                for row in own:
                    sample = ProbeSample(row["id"], row["probe"], row["expression"], row["width"], row["height"], image)
                    log.add(sample.id, **answer(sample))
        saved = cast(Row, log.result)
        return dict(self.call("probes/report", runId=saved["runId"], draw=saved["draw"]))

    def tag(self, run: str, ids: Iterable[str | int] | str | int, tag: str, *, on: bool = True) -> None:
        """Puts a tag on these samples of a run, or takes it off. A tag that does not exist is made."""
        found = _named(self.runs(), run, "run")
        listed = [ids] if isinstance(ids, (str, numbers.Integral)) else cast("Iterable[str | int]", ids)
        sample_ids = self.call("datasets/findSamples", datasetId=found["datasetId"], ids=[str(id) for id in listed])
        known = [each for each in self.call("review/tags/list") if each["name"].lower() == tag.strip().lower()]
        made = known[0] if known else self.call("review/tags/create", name=tag, colour=NEW_TAG_COLOUR, scope="result")
        edit = {"kind": "tag", "tagId": made["id"], "sampleIds": sample_ids, "on": on}
        # A script's tag does not make a sample reviewed.
        self.call("review/apply", runId=found["id"], edits=[edit], exact=True)


@contextmanager
def _collecting(name: str, save: Callable[[str], Row]) -> Iterator[PredictionLog]:
    path, file = _open_rows_file(name)
    log = PredictionLog(file)
    try:
        with file:
            yield log
        log.result = save("\n".join(log.lines))
    finally:
        if log.lines and log.result is None:
            warnings.warn(f"The run was not saved. Its rows are in {path}.", stacklevel=5)
        else:
            os.remove(path)
    for warning in log.result["warnings"] if log.result else []:
        warnings.warn(warning, stacklevel=5)


def _open_rows_file(run: str) -> tuple[str, IO[str]]:
    """In the working folder where that can be written, since a cluster empties a job's temporary one."""
    stem = re.sub(r"[^\w.-]+", "_", run)[:40]
    folder = os.getcwd() if os.access(".", os.W_OK) else None
    descriptor, path = tempfile.mkstemp(prefix=f"groundscope-{stem}-", suffix=".jsonl", dir=folder)
    return path, os.fdopen(descriptor, "w", encoding="utf-8")


def _named(rows: list[Row], name: str, kind: str) -> Row:
    for row in rows:
        if row["name"] == name:
            return row
    known = ", ".join(row["name"] for row in rows) or "none"
    raise GroundscopeError(f'There is no {kind} "{name}". The workspace has: {known}.')
