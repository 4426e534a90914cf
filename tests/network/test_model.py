"""Networks built from values, with no data."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

import pyscore as ps
from pyscore.network import Line, LinearGaussian, Logistic, Node, ProbabilityTable

YES_NO = ["no", "yes"]
WET = [[[1, 0], [0.2, 0.8], [0.1, 0.9]], [[0.3, 0.7], [0, 1], [0.5, 0.5]]]
RAIN = Node("rain", ProbabilityTable.from_values([0.75, 0.25]), levels=YES_NO)
HOSE = Node("hose", ProbabilityTable.from_values([0.5, 0.3, 0.2]), levels=["off", "low", "high"])
HEAT = Node("heat", LinearGaussian(Line(20, [], 4)))


def garden():
    by_rain = {"configurations": np.array([[1]]), "lines": [Line(5, [-1], 9)]}
    return ps.Model(
        [
            Node("wet", ProbabilityTable.from_values(WET), ["rain", "hose"], YES_NO),
            RAIN,
            HOSE,
            HEAT,
            Node("growth", LinearGaussian(Line(1, [0.5], 1), **by_rain), ["heat", "rain"]),
            Node("bloom", Logistic(np.array([0, -2]), np.array([[0], [0.1]])), ["heat"], YES_NO),
        ]
    )


def test_the_likelihood_is_the_product_of_the_given_distributions():
    rows = {"wet": ["yes"] * 2, "rain": YES_NO, "hose": ["high", "off"], "bloom": YES_NO}
    rows |= {"heat": [18.5, 25.0], "growth": [10.0, -17.5]}
    chances = [0.9, 0.7, 0.75, 0.25, 0.2, 0.5, special.expit(0.15), special.expit(0.5)]
    densities = stats.norm.pdf([18.5, 25, 10, -17.5], [20, 20, 10.25, -20], [2, 2, 1, 3])
    assert garden().log_likelihood(rows) == pytest.approx(np.log([*chances, *densities]).sum())


def test_samples_follow_the_given_values_and_avoid_impossible_cells():
    rows = garden().sample(50_000)
    wet = rows.group_by("rain", "hose").agg((pl.col("wet") == "yes").mean()).sort("rain", "hose")["wet"]
    assert wet.to_list() == pytest.approx(np.ravel(WET)[1::2], abs=0.03)
    assert (wet[0], wet[4]) == (0, 1)
    assert rows.filter(rain="yes")["growth"].mean() == pytest.approx(-15, abs=0.1)


def test_the_parameters_are_listed_as_given():
    model = garden()
    assert model.probabilities.filter(node="wet")["probability"].to_list() == np.ravel(WET).tolist()
    assert model.coefficients.filter(node="growth", term="heat")["given", "estimate"].rows() == [
        ("rain=yes", -1),
        ("(otherwise)", 0.5),
    ]
    assert model.coefficients.filter(node="bloom")["estimate"].to_list() == [-2, 0.1]
    assert "count" not in model.text() and json.dumps(model.to_dict(), allow_nan=False)


@pytest.mark.parametrize("values", [[0.5, 0.6], [1.5, -0.5], [np.nan, 1], [[1, 0], [0, 0]]])
def test_probabilities_are_checked(values):
    with pytest.raises(ps.PyscoreError, match="no probabilities"):
        ProbabilityTable.from_values(values)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (Node("x", ProbabilityTable.from_values(WET), ["hose", "rain"], YES_NO), "shape"),
        (Node("x", ProbabilityTable.from_values(np.eye(2)), ["hose"], YES_NO), "shape"),
        (Node("x", RAIN.distribution, levels=list("abc")), "shape"),
        (Node("x", HEAT.distribution, ["heat"]), "shape"),
        (Node("x", HEAT.distribution, levels=YES_NO), "shape"),
        (Node("x", Logistic(np.zeros(2), np.zeros((2, 2))), ["heat"], YES_NO), "shape"),
        (Node("x", HEAT.distribution, ["haet"]), "Did you mean 'heat'"),
        (Node("x", LinearGaussian(Line(0, [1], 1)), ["x"]), "its own parent"),
        (HEAT, "more than once"),
    ],
)
def test_nodes_must_fit_together(node, message):
    with pytest.raises(ps.PyscoreError, match=message):
        ps.Model([RAIN, HOSE, HEAT, node])
