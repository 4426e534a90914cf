import json
import subprocess
import sys

import pytest
from pytest import approx

import pyscore as ps
from pyscore.cli import COMMANDS


@pytest.fixture(scope="module")
def pyscore(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")

    def run(*arguments, status=0):
        command = [sys.executable, "-m", "pyscore", *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    run.folder, run.demo = folder, run("demo", "--save", ".")
    return run


def test_the_demo_scores_and_recovers_its_graph(pyscore):
    assert f"Total {ps.score_graph(*ps.example()).total:.4f}" in pyscore.demo
    assert "SHD 0" in pyscore.demo


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ([], ps.SemBic()),
        (["--penalty-discount", "1"], ps.SemBic(1)),
        (
            ["--score", "sem-bic", "--semBicRule", "2", "--singularity-lambda", "0.5"],
            ps.SemBic(2, 0, 2, None, 0.5),
        ),
        (
            ["--precompute-covariances", "false", "--effective-sample-size", "50"],
            ps.SemBic(2, 0, 1, False, 0, 50),
        ),
        (["--score", "bge"], ps.BGe()),
    ],
)
def test_score_as_json(pyscore, options, score):
    printed = json.loads(pyscore("score", "fields.csv", "fields.dot", "--json", *options))
    assert printed["total"] == approx(ps.score_graph(*ps.example(), score).total, rel=1e-12)
    assert printed["score"] == {"name": score.name, **score.settings}


@pytest.mark.parametrize("name", ["out.txt", "out.bn", "out.csv", "out.adjacency.csv", "out.dot"])
def test_learn_writes_what_it_found(pyscore, name):
    assert "the highest-scoring graph" in pyscore("learn", "fields.csv", "--output", name)
    assert ps.read_graph(pyscore.folder / name).cpdag() == ps.example()[1].cpdag()


def test_learn_takes_knowledge_and_reading_options(pyscore):
    ps.write_knowledge(ps.Knowledge([("harvest", "sunlight")]), pyscore.folder / "known.txt")
    found = json.loads(
        pyscore(
            "learn", "fields.csv", "--knowledge", "known.txt", "--exclude", "rain", "--method", "hc", "--json"
        )
    )
    assert ["harvest", "sunlight"] in found["dag"]
    assert "rain" not in found["nodes"]


def test_describe(pyscore):
    assert {line["kind"] for line in json.loads(pyscore("describe", "fields.csv", "--json"))} == {
        "continuous"
    }
    assert "fertiliser" in pyscore("describe", "fields.csv")


@pytest.mark.parametrize("command", COMMANDS)
def test_help(pyscore, command):
    assert f"usage: pyscore {command}" in pyscore(command, "--help")


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        (["score", "absent.csv", "fields.dot"], 1, "absent.csv"),
        (["score", "fields.csv", "fields.dot", "--score", "bdeu"], 1, "sunlight"),
        (["score", "fields.csv", "fields.dot", "--gamma", "1"], 1, "gamma"),
        (["score", "fields.csv", "fields.dot", "--penalty-discount", "-3"], 1, "from 0"),
        (["score", "fields.csv"], 2, "GRAPH"),
        (["learn", "fields.csv", "--output", "graph.xyz"], 1, "xyz"),
        (["learn", "fields.csv", "--output", "fields.csv"], 1, "overwrite"),
        (["demo", "--save", "."], 1, "exists"),
    ],
)
def test_an_error_is_one_line(pyscore, arguments, status, named):
    (line,) = pyscore(*arguments, status=status).splitlines()
    assert line.startswith("pyscore: error: ")
    assert named in line


def test_numba_is_loaded_before_arrow():
    """pip's Arrow would load the system's C++ library, which can be too old for conda's numba."""
    code = "import sys, pyscore; print('numba' in sys.modules, 'pyarrow' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]


def test_importing_starts_nothing_heavy():
    heavy = {"rpy2", "pandas", "matplotlib", "ipywidgets", "dask"}
    code = f"import sys, pyscore; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
