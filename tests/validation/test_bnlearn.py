"""Parameters, losses and strengths against live bnlearn."""

import subprocess
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from tests.validation.tables import AS_TYPED

pytestmark = pytest.mark.r

# The default would rank the mixed table's columns, which have several modes.
SCORES = {"gaussian": None, "discrete": None, "mixed": AS_TYPED}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bnlearn")
    subprocess.run(["Rscript", Path(__file__).with_name("bnlearn.R")], cwd=folder, check=True)
    return folder


def load(folder, name):
    data = pl.read_csv(folder / f"{name}.csv", infer_schema=name != "discrete")
    return data, ps.read_graph(folder / f"{name}.bn")


@pytest.mark.parametrize(
    ("name", "what"), [("gaussian", "fixed"), ("discrete", "fixed"), ("discrete", "hc"), ("mixed", "fixed")]
)
def test_losses_on_the_same_folds(folder, name, what):
    data, dag = load(folder, name)
    folds = [np.flatnonzero(np.minimum(np.arange(len(data)) % 5, 3) == fold) for fold in range(4)]
    subject = {"graph": dag, "score": SCORES[name]}
    if what == "hc":
        subject = {"score": ps.DiscreteBic(), "method": "hc"}
    result = ps.cross_validate(data, folds=folds, prior_size=2 * (name == "discrete"), **subject)
    expected = pl.read_csv(folder / f"{name} {what}.csv")["loss"]
    np.testing.assert_allclose([result.loss, *result.fold_losses], expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "target"), [("gaussian", "A"), ("gaussian", "F"), ("discrete", "HR"), ("discrete", "VLNG")]
)
def test_prediction_losses_on_the_same_folds(folder, name, target):
    data, dag = load(folder, name)[0], ps.read_graph(folder / f"{target}.bn")
    folds = [np.flatnonzero(np.minimum(np.arange(len(data)) % 5, 3) == fold) for fold in range(4)]
    result = ps.cross_validate(data, dag, target=target, folds=folds, prior_size=2 * (name == "discrete"))
    assert result.loss == pytest.approx(pl.read_csv(folder / f"{name} {target}.csv").item(), rel=1e-7)


@pytest.mark.parametrize(("name", "prior"), [("gaussian", 0), ("discrete", 0), ("discrete", 2), ("mixed", 0)])
def test_parameters_and_log_likelihood(folder, name, prior):
    data, dag = load(folder, name)
    model = ps.fit(data, dag, prior, score=SCORES[name])
    ours = {(node, given, term): value for node, given, _, term, value, _ in model.coefficients.rows()}
    ours |= {(node, given, level): value for node, given, level, _, value in model.probabilities.rows()}
    rows = pl.read_csv(folder / f"{name} fit {prior}.csv", infer_schema=False).fill_null("").rows()
    theirs = {row[:3]: float(row[3]) for row in rows if row[3] not in ("NA", "NaN")}
    assert ours == pytest.approx({key: theirs[key] for key in ours}, rel=1e-9, abs=1e-9)
    for node, given, level in theirs.keys() - ours.keys():  # We leave out configurations with no rows.
        assert theirs[node, given, level] == pytest.approx(1 / data[node].n_unique())
    total = pl.read_csv(folder / f"{name} total {prior}.csv").item()
    assert model.log_likelihood(data[:200]) == pytest.approx(total, rel=1e-11)


def test_strengths_agree_up_to_chance(folder):
    data = load(folder, "gaussian")[0][:100]
    result = ps.bootstrap(data, ps.SemBic(1), "hc", 400, scheme="bnlearn")
    both = result.edges.join(
        pl.read_csv(folder / "strength.csv"), left_on=["tail", "head"], right_on=["from", "to"]
    )
    assert (both["strength"] - both["strength_right"]).abs().max() < 0.13
    strong = both.filter(pl.col("strength") > 0.9)
    assert (strong["direction"] - strong["direction_right"]).abs().max() < 0.13
    # Its threshold, like ours, is the highest strength up to a half.
    highest = both.filter(pl.col("strength_right") <= 0.5)["strength_right"].max()
    assert pl.read_csv(folder / "threshold.csv").item() == pytest.approx(highest)
    assert result.threshold == both.filter(pl.col("strength") <= 0.5)["strength"].max()
