"""The standard errors of fitted coefficients, against R and against repeated samples."""

import subprocess

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.stats.intervals import regress_intervals
from pyscore.stats.regression import regress_rows
from pyscore.stats.standard_errors import Predictors, of_intervals
from tests.validation.tables import AS_TYPED, DAG, XY, awkward, counted_and_repeated, table

pytestmark = pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")


def errors(model, node, given=""):
    rows = model.coefficients.filter(pl.col("term") != "(sd)", node=node, given=given)
    return rows["standard_error"].to_list()


@pytest.mark.r
def test_they_equal_those_of_lm_and_glm(tmp_path):
    data = table("mixed").with_columns(pl.col("a") + 1000, flag=pl.col("d") == "top")
    data = data.with_columns(grade=pl.col("flag").cast(int))
    data.write_csv(tmp_path / "rows.csv")
    code = """rows <- read.csv("rows.csv"); rows$b <- factor(rows$b, c("low", "mid", "top"))
    tight <- list(epsilon = 1e-14)
    logistic <- glm(grade ~ c + b, binomial, rows, control = tight)
    fits <- list(lm(e ~ a + c, rows), lm(c ~ a, rows, b == "mid"), logistic)
    for (fit in fits) cat(format(sqrt(diag(vcov(fit))), digits = 15), "\\n")"""
    printed = subprocess.run(
        ["Rscript", "-e", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    line, own_line, logistic = (list(map(float, row.split())) for row in printed.stdout.splitlines())
    model = ps.fit(data, "[a][b][c|a:b][e|a:c][flag|b:c]", 0, score=AS_TYPED)
    assert errors(model, "e") == pytest.approx(line, rel=1e-9)
    assert errors(ps.fit(data, "[a][c][e|a:c]", score=ps.SemBic()), "e") == pytest.approx(line, rel=1e-9)
    assert errors(model, "c", "b=mid") == pytest.approx(own_line, rel=1e-9)
    assert errors(model, "flag") == pytest.approx(logistic, rel=1e-5)


def surveyed(seed):
    data = awkward("straight", 300, seed)
    return ps.Table(data, weights=np.exp(data["x"].to_numpy() / 2), weight_kind="sampling")


def with_measured_x(kind, seed, **options):
    return ps.Table(awkward(kind, 300, seed).with_columns(awkward("straight", 300, seed)["x"]), **options)


@pytest.mark.parametrize(
    ("rows", "score", "terms"),
    [
        (surveyed, ps.SemBic(), 2),
        (lambda seed: with_measured_x("ratings", seed, ordinal=["y"]), ps.MixedBic(), 7),
        (lambda seed: with_measured_x("ratings", seed, discrete=["y"]), ps.MixedBic(), 12),
    ],
    ids=["sampling weights", "probit", "multinomial"],
)
def test_they_are_the_spread_of_repeated_estimates(rows, score, terms):
    fits = [ps.fit(rows(seed), XY, 0, score=score).coefficient_rows for seed in range(150)]
    found = np.array(
        [[row[4:6] for row in fit if row[0] == "y" and row[3] != "(sd)"][-terms:] for fit in fits]
    )
    assert found[..., 1].mean(axis=0) == pytest.approx(found[..., 0].std(axis=0), rel=0.25)


def test_likewise_for_outcomes_that_are_known_to_lie_in_intervals():
    found, weights = [], np.ones(200)
    for seed in range(150):
        x, noise = np.random.default_rng(seed).normal(size=(2, 1, 200))
        high = np.ceil(x + noise)[0].clip(0)
        low = np.where(high > 0, high - 1, -20)
        fit = regress_intervals(x, low, high, weights, regress_rows(x, high, weights))
        mean, given = (
            fit.means[1] + fit.slopes @ (x - fit.means[0]),
            Predictors(x, fit.means[:1], weights, False),
        )
        found.append([fit.slopes[0], of_intervals(given, low - mean, high - mean, fit.variance)[1]])
    assert np.mean(found, axis=0)[1] == pytest.approx(np.std(found, axis=0)[0], rel=0.15)


def test_counts_give_those_of_repeated_rows():
    counted, repeated = (ps.fit(own, DAG, score=AS_TYPED) for own in counted_and_repeated("mixed"))
    assert errors(counted, "d") == pytest.approx(errors(repeated, "d"), rel=1e-5)
    assert errors(counted, "e", "d=mid") == pytest.approx(errors(repeated, "e", "d=mid"))


def test_what_the_rows_cannot_tell_has_none():
    data = table("gaussian").with_columns(twin=2 * pl.col("a"))
    found = errors(ps.fit(data, "[a][twin][b][c|a:twin:b]", score=ps.SemBic()), "c")
    assert [error is None for error in found] == [False, True, False, True]


def test_missing_values_count_as_no_rows():
    data = table("gaussian", 2000, missing=0.2)
    complete = ps.fit(data["a", "b", "c"].drop_nulls(), "[a][b][c|a:b]")
    assert errors(ps.fit(data, DAG), "c") == pytest.approx(errors(complete, "c"), rel=0.03)
