import json
import os
import re
import subprocess
import sys
import threading
import urllib.request
from pathlib import Path

import groundscope
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/own-model.md").read_text(encoding="utf-8"), re.S)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("workspace")
    return lambda *args: ["node", str(ROOT / "bin/groundscope.js"), *args, "--workspace", str(workspace)]


@pytest.fixture(scope="module")
def cli(command):
    return lambda *args: json.loads(subprocess.run(command(*args, "--json"), stdout=subprocess.PIPE).stdout)


@pytest.fixture(scope="module")
def url(command, cli):
    assert cli("import", "dataset", str(ROOT / "resources/demo"), "--name", "demo")["missingImages"] == 0
    with subprocess.Popen(command("serve", "--port", "0"), stdout=subprocess.PIPE, text=True) as server:
        yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        server.terminate()


def test_the_examples_of_the_docs(cli, url, monkeypatch):
    serving, *others = EXAMPLES
    on_any_port = serving.replace("port=8100", "port=0")
    with subprocess.Popen([sys.executable, "-c", on_any_port], stdout=subprocess.PIPE, text=True) as agent:
        try:
            setting = agent.stdout.readline().strip()
            run = cli("run", "--dataset", "demo", "--name", "live", "--set", setting)
        finally:
            agent.terminate()
    assert (run["status"], run["errors"], run["method"]) == ("done", 0, "agent")
    assert sum(run["lostAt"].values()) == run["total"] - run["correct"] > 0

    monkeypatch.setenv("GROUNDSCOPE_URL", url)
    names = {}
    for example in others:
        exec(example, names)
    client = groundscope.Client()
    assert client.report("logged")["total"] == run["total"]
    probes = {probe["name"]: probe for probe in names["probed"]["probes"]}
    # The example's model gives one box whatever it is shown.
    assert (probes["blank"]["samples"], probes["blank"]["sameAnswer"]) == (run["total"], 1)
    assert probes["pad"]["sameAnswer"] < 1
    lost = client.rows("live", lostAt=["propose"])
    assert len(lost) == run["lostAt"]["propose"]
    assert all(row["tags"] == ["Never proposed"] and not row["reviewed"] for row in lost)
    assert [step["name"] for step in lost[0]["steps"]] == ["propose", "choose"]


def test_an_exception_fails_one_sample(cli, url):
    def agent(task):
        if "helmet" in task.query:
            raise ValueError("no helmets")
        assert task.jpeg.startswith(b"\xff\xd8")
        return {"bbox_xyxy": [float("nan")] * 4}

    with groundscope.agent_server(agent, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        run = cli("run", "--dataset", "demo", "--name", "faulty", "--set", f"agent.url={address}")
        server.shutdown()
    assert (run["errors"], run["noAnswers"]) == (1, run["total"] - 1)
    assert len(groundscope.Client(url).rows("faulty", traceWords="ValueError")) == 1


def test_masks_go_as_arrays_or_as_the_bytes_of_pycocotools(url, cli, tmp_path):
    mask = np.zeros((20, 30), bool)
    mask[:10, :15] = True
    square = [[0, 0, 15, 0, 15, 20, 0, 20]]
    answers = {"array": mask, "stack": mask[None] * 255, "bytes": {"size": [20, 30], "counts": b"0\\9\\9"}}
    rows = [{"id": id, "image": "a.jpg", "expression": id, "width": 30, "height": 20} for id in answers]
    (tmp_path / "masks.jsonl").write_text("\n".join(json.dumps({**row, "segmentation": square}) for row in rows))
    cli("import", "dataset", str(tmp_path / "masks.jsonl"), "--name", "masks")
    client = groundscope.Client(url)
    with client.log("masks", "drawn") as log:
        for id, segmentation in answers.items():
            log.add(id, segmentation=segmentation)
        with pytest.raises(ValueError, match="a score for each pixel"):
            log.add("array", segmentation=np.arange(600.0).reshape(20, 30))
    assert [row["mask_iou"] for row in client.rows("drawn")] == [0.5, 0.5, 1]


def test_rows_outlive_a_failure(url):
    client = groundscope.Client(url)
    refused = pytest.raises(groundscope.GroundscopeError, match='line 1: "bbox_xyxy" is .* but expected four numbers')
    with pytest.warns(UserWarning, match="Its rows are in") as caught, refused, client.log("demo", "bad") as log:
        log.add("a", bbox_xyxy=[1, 2])
    kept = Path(str(caught[0].message).split("are in ")[1].rstrip("."))
    assert json.loads(kept.read_text()) == {"id": "a", "bbox_xyxy": [1, 2]}
    kept.unlink()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_rows_outlive_a_signal(url, cli, tmp_path, name):
    ids = [sample["id"] for sample in groundscope.Client(url).samples("demo")[:3]]
    script = f"""
import groundscope, os, signal
with groundscope.Client({url!r}).log("demo", "a/{name}") as log:
    for id in {ids!r}:
        log.add(id, bbox_xyxy=[1, 2, 30, 40])
    os.kill(os.getpid(), signal.{name})
"""
    env = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env).returncode < 0
    (kept,) = tmp_path.iterdir()
    assert [json.loads(line)["id"] for line in kept.read_text().splitlines()] == ids
    cli("import", "predictions", str(kept), "--dataset", "demo", "--name", name)
    assert {row["id"] for row in groundscope.Client(url).rows(name)} >= set(ids)


def test_one_id_tags_one_sample_and_a_saved_log_leaves_no_file(url, cli, tmp_path, monkeypatch):
    rows = [{"id": id, "image": "a.jpg", "expression": "it", "bbox_xyxy": [1, 2, 30, 40]} for id in ("1", "2", "12")]
    (tmp_path / "digits.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("import", "dataset", str(tmp_path / "digits.jsonl"), "--name", "digits")
    monkeypatch.chdir(tmp_path)
    client = groundscope.Client(url)
    with client.log("digits", "by digits") as log:
        for row in rows:
            log.add(row["id"], bbox_xyxy=row["bbox_xyxy"])
    assert os.listdir() == ["digits.jsonl"]
    client.tag("by digits", "12", "Text")
    client.tag("by digits", 2, "Number")
    assert {row["id"]: row["tags"] for row in client.rows("by digits")} == {"1": [], "2": ["Number"], "12": ["Text"]}


def test_a_wrong_name_or_token_is_explained(url):
    with pytest.raises(groundscope.GroundscopeError, match='no run "none"'):
        groundscope.Client(url).rows("none")
    with pytest.raises(groundscope.GroundscopeError, match='no filter "lost_at"'):
        groundscope.Client(url).rows("faulty", lost_at=["x"])
    with pytest.raises(groundscope.GroundscopeError, match="token included"):
        groundscope.Client(url + "x").runs()


def test_the_api_is_published(url):
    origin, token = url.split("/?token=")
    request = urllib.request.Request(f"{origin}/api/openapi.json", headers={"authorization": f"Bearer {token}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        upload = json.load(response)["paths"]["/datasets/uploadPredictions"]["post"]
    assert "lines" in upload["requestBody"]["content"]["application/json"]["schema"]["required"]


def test_a_log_answers_the_words_that_it_was_given(cli, url, tmp_path):
    cli("import", "dataset", str(ROOT / "resources/demo"), "--name", "mended")
    client = groundscope.Client(url, labels="corrected")
    first, *others = client.samples("mended")
    errata = tmp_path / "errata.jsonl"
    errata.write_text(json.dumps({"id": first["id"], "verdict": "wrong-words", "expression": "that one"}))
    cli("import", "errata", str(errata), "--dataset", "mended")
    with client.log("mended", "reworded") as run:
        for sample in client.samples("mended"):
            run.add(sample["id"], bbox_xyxy=sample["bbox_xyxy"])
    assert client.report("reworded")["scored"] == len(others) + 1
    assert groundscope.Client(url).report("reworded")["scored"] == len(others)
