import io
import json

import polars as pl
import pytest

import pyscore as ps
from pyscore.cli import main
from tests.network.inference.truth import holes, table
from tests.network.test_model import garden


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ps.write_model(garden(), "garden.json")
    incomplete().write_csv("incomplete.csv")

    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()[bool(status)]

    return run


def incomplete():
    return holes(garden().sample(30), 0.3).with_columns(note=pl.lit('a "b", c'))


def test_query(run):
    found = json.loads(run("query garden.json growth --given heat=-2.5 --do rain=yes --json"))
    assert found == garden().query("growth", {"heat": -2.5}, {"rain": "yes"}).to_dict()
    expected = garden().marginals({"bloom": "yes", "wet": "no"}, samples=500, seed=2)
    assert run("query garden.json --given bloom=yes wet=no --samples 500 --seed 2") == expected.text() + "\n"


def test_names_and_levels_may_hold_an_equals_sign(run):
    ps.write_model(
        ps.Model([table("a=b", [0.5, 0.5], levels=["<=1", ">1"]), table("c", [[1, 0], [0, 1]], ["a=b"])]),
        "m.json",
    )
    assert json.loads(run("query m.json c --given a=b=<=1 --json"))["probabilities"] == {"no": 1, "yes": 0}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("query garden.json --given rain=yes wet", "--given takes NAME=VALUE, not 'wet'"),
        ("query garden.json --given rain=yes rain=no", "names 'rain' twice"),
        ("query garden.json --do rian=yes", "Did you mean 'rain'"),
        ("query garden.json --given heat=warm", "cannot be 'warm'"),
        ("query garden.json wet --given wet=no", "is also in --given"),
        ("predict garden.json incomplete.csv wte", "Did you mean 'wet'"),
        ("impute garden.json incomplete.csv --output incomplete.csv", "would overwrite"),
        ("impute garden.json incomplete.csv --output filled.xlsx", "End the name in .csv"),
    ],
)
def test_mistakes(run, line, message):
    assert message in run(line, status=1)


def test_predict(run):
    found = pl.read_csv(io.StringIO(run("predict garden.json incomplete.csv rain")))
    assert found.equals(garden().predict(incomplete(), "rain").cast({"rain": str}))


@pytest.mark.parametrize("name", ["filled.csv", "filled.tsv.gz", "filled.parquet"])
def test_impute(run, name):
    assert run(f"impute garden.json incomplete.csv --output {name}") == ""
    found = pl.read_parquet(name) if "parquet" in name else pl.read_csv(name, separator=",\t"["tsv" in name])
    assert found.rows() == garden().impute(incomplete()).rows()


def test_cv_with_a_target(run):
    data, truth = ps.example()
    pl.DataFrame(data).write_csv("cells.csv")
    ps.write_graph(truth, "cells.dot")
    found = json.loads(run(f"cv cells.csv cells.dot --target {truth.nodes[0]} --folds 3 --json"))
    assert found["loss"] == pytest.approx(ps.cross_validate(data, truth, target=truth.nodes[0], folds=3).loss)
