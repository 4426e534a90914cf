"""The saved explorer. The stored files stand for users' own, so they are never changed."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.widgets import explore
from tests.widgets.driving import send

STORED = Path(__file__).with_name("saved")
DATA, TRUTH = ps.example(300)


def state(explorer):
    explorer.wait()
    shown = explorer.graph, explorer.result.total, explorer.score, explorer.knowledge
    return *shown, explorer.pins, explorer.python_code, explorer.view.summary["notes"]


def stored_table():
    """From a formula, which no change of a random generator can alter."""
    row = np.arange(120)
    dose = row % 3
    level = np.sin(1.7 * row) + dose
    group = np.where(row % 5 < 2, "a", "b")
    return {"dose": dose, "level": level, "体重": level + np.cos(2.9 * row), "group": group, "id": row / 7}


def test_version_1_opens():
    explorer = explore(stored_table())
    explorer.restore(STORED / "version-1.json")
    assert explorer.graph == ps.Graph(
        [("dose", "level"), ("level", "体重")], ["dose", "level", "体重", "group"]
    )
    assert explorer.score == ps.MixedBic(3, ranked=["体重"])
    assert explorer.knowledge == ps.Knowledge(
        [("dose", "level")],
        [("group", "level")],
        [["dose", "group"], ["level"]],
        [0],
        joined=[("level", "体重")],
    )
    assert explorer.pins["reference"] == ps.Graph([], undirected=[("dose", "level")])
    assert not explorer.view.summary["notices"]
    for part in ("continuous=['dose']", "given={'group': 'a'}, do={'dose': 2.0}"):
        assert part in explorer.python_code
    explorer.graph = None
    assert "id" not in explorer.wait().graph.nodes and "method='hc'" in explorer.python_code
    assert "seed=7" in explorer.python_code


@pytest.mark.parametrize("name", ["work.json", "work.JSON.gz"])
@pytest.mark.parametrize("fixed", [False, True])
def test_all_the_work_comes_back(tmp_path, name, fixed):
    explorer = explore(DATA, method="tabu", seed=4, reference=TRUTH)
    explorer.score = ps.SemBic(1.2345678901234567, effective_sample_size=250)
    explorer.edit("require", "rain", "pests")
    explorer.wait().pin('<"x">')
    explorer.read_as("rain", "ranks")
    if fixed:
        explorer.wait().edit("remove", "growth", "harvest")
    explorer.wait().ask({"warmth": 1})
    explorer.save(tmp_path / name)
    other = explore(DATA, TRUTH, "bge", others={"mine": []})
    other.ask(do={"rain": 2})
    before = state(other)
    other.restore(tmp_path / name)
    assert state(other)[:-1] == state(explorer)[:-1]
    for _ in range(1 if fixed else 2):
        other.undo()
    assert state(other) == before


@pytest.mark.parametrize(
    "data",
    [
        DATA.with_columns(harvest=pl.col("harvest") + pl.col("growth") ** 2),
        ps.Covariance(np.cov(DATA.to_numpy().T), DATA.columns, 300),
    ],
)
def test_a_default_keeps_its_reasons(tmp_path, data):
    explorer, other = explore(data), explore(data, TRUTH, "sem-bic")
    explorer.save(tmp_path / "work.json")
    other.restore(tmp_path / "work.json")
    assert state(other) == state(explorer)


@pytest.fixture
def saved(tmp_path):
    explore(DATA, TRUTH).save(tmp_path / "work.json")
    return tmp_path / "work.json"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2, "novelty": 1}, "newer pyscore.*Upgrade"),
        ({"version": 0}, "version is missing"),
        ({"format": "pyscore model"}, "not a saved explorer"),
        ({"novelty": 1}, "unknown field.*damaged"),
        ({"seed": "0"}, r"\$.seed.*damaged"),
        ({"method": "magic"}, "no method 'magic'"),
        ({"score": {"name": "__import__('os')", "settings": {}}}, "no score"),
        ({"score": {"name": "sem-bic", "settings": {"self": 1}}}, "no parameter 'self'"),
        ({"score": {"name": "bdeu", "settings": {}}}, "needs categories"),
        ({"graph": {"nodes": ["rain", "pests"], "edges": [["rain", "pests"], ["pests", "rain"]]}}, "cycle"),
        ({"given": {"snow": 1}}, "no column 'snow'"),
        ({"pins": {"p": {"nodes": ["a", "b"], "edges": [["a", "b"]]}}}, "graph 'p' has edges at"),
    ],
)
def test_a_wrong_file_is_named_and_changes_nothing(saved, change, words):
    saved.write_text(json.dumps(json.loads(saved.read_text()) | change))
    explorer = explore(DATA, reference=TRUTH)
    before = state(explorer)
    with pytest.raises(ps.PyscoreError, match=f"work.json: .*{words}"):
        explorer.restore(saved)
    assert state(explorer) == before and not explorer.view.summary["undo"]


def test_a_file_cut_short_anywhere_is_refused(saved):
    text, explorer = saved.read_text(), explore(DATA)
    for length in range(0, len(text) - 2, 37):
        error = send(explorer, "restore", "cut.json", text[:length]).error
        assert error.startswith("cut.json: ") and ("damaged" if length else "empty") in error


def test_another_table_is_refused_or_noticed(saved):
    with pytest.raises(ps.PyscoreError, match="another table: this one has no column 'rain'"):
        explore(DATA.drop("rain")).restore(saved, strict=False)
    for other, words in (
        (DATA[:200], "of 300 rows, and not 200"),
        (DATA.with_columns(x=np.sin(range(300))), "without 'x'"),
    ):
        with pytest.raises(ps.PyscoreError, match=words):
            explore(other).restore(saved)
    explorer = explore(DATA[:200])
    with pytest.warns(ps.PyscoreWarning, match="when it was saved"):
        explorer.restore(saved, strict=False)
    assert explorer.graph == TRUTH and explorer.view.summary["notices"]


def test_a_score_of_the_users_own_is_not_stored(tmp_path):
    explore(DATA, TRUTH, ps.CustomScore(lambda node, parents: 0)).save(tmp_path / "work.json")
    explorer = explore(DATA, score="bge")
    with pytest.warns(ps.PyscoreWarning, match="score of your own"):
        explorer.restore(tmp_path / "work.json")
    assert (explorer.graph, explorer.score.name) == (TRUTH, "bge")


def test_a_failed_write_leaves_the_old_file(saved, monkeypatch):
    def fail(descriptor):
        raise OSError("No space left")

    text, explorer = saved.read_text(), explore(DATA)
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(ps.PyscoreError, match="No space left"):
        explorer.save(saved)
    assert saved.read_text() == text
