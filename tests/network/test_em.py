"""Fitting to incomplete rows, against direct maximisation of their likelihood and against the truth."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats
from scipy.special import expit

import pyscore as ps
from pyscore.network import Line, LinearGaussian, Node, ProbabilityTable

CHAIN = ps.Graph([("a", "b"), ("b", "c")])


def chain(rows, seed=0):
    a, first, second = np.random.default_rng(seed).normal(size=(3, rows))
    return pd.DataFrame({"a": a, "b": a + first, "c": a + first + second})


def hidden_by_c(data, high):
    """`b` goes missing where its child is high, which biases every family's complete rows."""
    random = np.random.default_rng(1)
    return data.assign(
        b=data["b"].mask(high & (random.random(len(data)) < 0.7)),
        a=data["a"].mask(random.random(len(data)) < 0.1),
    )


def test_tables_reach_the_maximum_likelihood():
    data = chain(600) > 0
    data = hidden_by_c(data.map(str), data["c"])

    def model(logits):
        chances = np.column_stack([expit(-logits), expit(logits)])
        tables = map(ProbabilityTable.from_values, (chances[0], chances[1:3], chances[3:]))
        families = zip("abc", tables, ([], ["a"], ["b"]), strict=True)
        return ps.Model([Node(*family, ["False", "True"]) for family in families])

    table = ps.Table(data)
    best = optimize.minimize(lambda logits: -model(logits).log_likelihood(table), np.zeros(5))
    assert ps.fit(data, CHAIN, 0).log_likelihood(table) == approx(-best.fun, abs=1e-3)
    assert ps.fit(ps.Table(data, missing="available"), CHAIN, 0).log_likelihood(table) < -best.fun - 5


def test_lines_reach_the_maximum_likelihood():
    data = chain(500)
    table = ps.Table(hidden_by_c(data, data["c"] > 0))

    def model(p):
        lines = (
            Line(p[0], [], np.exp(p[1])),
            Line(p[2], [p[3]], np.exp(p[4])),
            Line(p[5], [p[6]], np.exp(p[7])),
        )
        return ps.Model(map(Node, "abc", map(LinearGaussian, lines), ([], ["a"], ["b"])))

    best = optimize.minimize(lambda p: -model(p).log_likelihood(table), np.zeros(8))
    fitted = ps.fit(table, CHAIN, score=ps.SemBic()).distributions
    found = [number for own in fitted for number in (own.line.intercept, *own.line.slopes)]
    assert found == approx(best.x[[0, 2, 3, 5, 6]], abs=1e-4)


@pytest.mark.parametrize("kind", ["logistic", "ranked", "curved"])
def test_sampled_steps_come_near_the_fit_to_the_whole_table(kind):
    data = chain(3000)
    high = data["c"] > 0
    if kind == "logistic":
        data["c"] = high.map(str)
    elif kind == "ranked":
        data["b"] = np.exp(data["b"])
    else:
        data["c"] += data["b"] ** 2 - data["b"]
        high = data["c"] > 1.5
    holed, score = hidden_by_c(data, high), ps.learn(data).score
    tables = data, holed, holed.dropna()
    whole, estimated, dropped = (ps.fit(rows, CHAIN, score=score).log_likelihood(data) for rows in tables)
    assert whole - estimated < (whole - dropped) / 4


def test_an_effect_is_not_biased_by_outcomes_that_decide_what_is_missing():
    errors = []
    for seed in range(20):
        data = chain(400, seed)
        found = ps.effect(hidden_by_c(data, data["c"] > 0), CHAIN, "b", "c", score=ps.SemBic())
        errors.append((found.estimate - 1) / ((found.high - found.low) / 3.92))
    assert found.rows == 400
    assert stats.kstest(errors, "norm").pvalue > 0.01
