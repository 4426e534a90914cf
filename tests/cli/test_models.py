"""Saving a model, effects and comparisons on the command line."""

import json

import pytest

import pyscore as ps
from pyscore.cli import main

DATA, FIELDS = ps.example(300)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DATA.write_csv("rows.csv")
    ps.write_graph(FIELDS, "true.dagitty")


def test_fit_saves_its_model(capsys):
    assert main(["fit", "rows.csv", "true.dagitty", "--output", "m.json"]) == 0
    assert ps.read_model("m.json").to_dict() == ps.fit("rows.csv", "true.dagitty").to_dict()
    assert main(["fit", "rows.csv", "true.dagitty", "--output", "m.dot"]) == 1
    assert "End it in .json or .bif" in capsys.readouterr().err


def test_effect(capsys):
    assert (
        main(["effect", "rows.csv", "true.dagitty", "rain", "growth", "--between", "-1", "1", "--json"]) == 0
    )
    [found] = json.loads(capsys.readouterr().out)["possible"]
    assert found["low"] == pytest.approx(ps.effect(DATA, FIELDS, "rain", "growth", between=[-1, 1]).low)
    assert main(["effect", "rows.csv", "true.dagitty", "rain", "growth", "--level", "high"]) == 1
    assert "Leave out --level, or declare the column with --discrete growth" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["model.json", "model.bif"])
def test_a_model_file_stands_for_its_graph(name, capsys):
    model = ps.random_model(5, 2, "discrete")
    ps.write_model(model, name)
    ps.write_graph(model.dag, "found.dot")
    assert main(["compare", "found.dot", name, "--as-given", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["shd"] == 0
    with pytest.raises(ps.PyscoreError, match=r"is a model.*read_model"):
        ps.read_graph(name)


def test_compare(capsys):
    ps.write_graph([("a", "b"), ("b", "c"), ("c", "d")], "found.dot")
    ps.write_graph([("a", "b"), ("c", "b"), ("a", "d")], "truth.csv")
    assert main(["compare", "found.dot", "truth.csv", "--as-given"]) == 0
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "missing      a -> d",
        "extra        c -> d",
        "misdirected  b -> c, where the truth has c -> b",
    ]
    assert main(["compare", "found.dot", "truth.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["shd"] == 4
    ps.write_graph(ps.Graph(undirected=map(tuple, ["ab", "bc", "cd", "da"])), "ring.dot")
    assert main(["compare", "ring.dot", "truth.csv"]) == 1
    assert "with --as-given" in capsys.readouterr().err


def test_a_bootstrap_is_drawn_with_its_strengths(tmp_path):
    assert main(["bootstrap", "rows.csv", "--resamples", "5", "--output", "g.svg"]) == 0
    assert 'stroke-width="5.00"' in (tmp_path / "g.svg").read_text(encoding="utf-8")
