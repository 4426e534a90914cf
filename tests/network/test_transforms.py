"""Ranked columns and curves: densities, probabilities and samples, in the user's own units."""

import itertools
import json

import numpy as np
import polars as pl
import pytest
from scipy import integrate, optimize, stats

import pyscore as ps
from pyscore.network import LevelScores, Line, LinearGaussian, Node, NormalScores, OrderedProbit
from pyscore.network.families import Parents
from tests.validation.tables import XY, awkward

GRADES = ["none", "mild", "fair", "high", "dire"]


def given_x(model, x, outcomes):
    """The density of y, given the score of x."""
    parents = Parents(np.empty((0, len(outcomes)), np.uint16), np.full((1, len(outcomes)), x))
    return np.exp(model._nodes[1].log_density(np.asarray(outcomes), parents))


@pytest.mark.parametrize("rows", [8, 2000])
@pytest.mark.parametrize("kind", ["lognormal", "counts"])
def test_a_ranked_density_integrates_to_one(kind, rows):
    model = ps.fit(ps.Table(awkward(kind, rows), continuous=["x", "y"]), XY, score=ps.RankBic())
    grid = np.sinh(np.linspace(-16, 16, 400_001))
    for x in -1.0, 1.5:
        assert integrate.trapezoid(given_x(model, x, grid), grid) == pytest.approx(1, abs=2e-3)
        if kind == "counts":
            assert given_x(model, x, np.arange(-50_000.0, 50_000)).sum() == pytest.approx(1, abs=1e-5)


def test_the_likelihood_of_lognormal_rows_is_near_the_true_one_in_any_units():
    data, new = awkward("lognormal", 2000), awkward("lognormal", 2000, seed=1)
    x, y = np.log(new.to_numpy().T)
    truth = (stats.norm.logpdf(x) + stats.norm.logpdf(y, 0.8 * x, 0.6) - x - y).mean()
    found = ps.fit(data, XY).log_likelihood(new) / 2000
    assert found == pytest.approx(truth, abs=0.04)
    assert ps.fit(data * 1000, XY).log_likelihood(new * 1000) / 2000 == pytest.approx(
        found - 2 * np.log(1000)
    )


@pytest.mark.parametrize("kind", ["lognormal", "counts", "zeros"])
def test_an_extreme_value_has_a_moderate_loss(kind):
    data = awkward(kind)
    model = ps.fit(data, ps.Graph(nodes=["y"]), score=ps.RankBic())
    assert -40 < model.log_likelihood({"y": [100.0 * data["y"].max()]}) < -10
    assert -2000 < model.log_likelihood({"y": [-1e12]}) < -10


@pytest.mark.parametrize("kind", ["lognormal", "counts", "zeros", "ratings"])
def test_samples_have_the_marginals_and_the_relation_of_the_data(kind):
    data = awkward(kind, 3000)
    drawn = ps.fit(data, XY, score=ps.RankBic()).sample(30_000)
    if kind == "ratings":
        assert drawn.schema["y"] == pl.Enum(list("1234567"))
        drawn = drawn.cast(pl.String).cast(pl.Int64)
    for name in "xy":
        assert stats.ks_2samp(data[name], drawn[name], method="asymp").statistic < 0.03
        assert (drawn[name] < 0).mean() < 0.001
    assert stats.spearmanr(drawn).statistic == pytest.approx(stats.spearmanr(data).statistic, abs=0.04)
    if kind == "counts":
        assert (drawn["y"] % 1 == 0).all()
    if kind == "zeros":
        assert (drawn["y"] == 0).mean() == pytest.approx((data["y"] == 0).mean(), abs=0.02)


def test_a_few_unevenly_spaced_decimals_are_sampled_as_they_are():
    speeds = np.random.default_rng(0).choice([31.7, 39.6, 55.5, 71.3], 600)
    model = ps.fit({"x": speeds}, ps.Graph(nodes=["x"]), score=ps.RankBic())
    assert np.isin(model.sample(2000)["x"], speeds).mean() > 0.99
    assert model.log_likelihood({"x": speeds}) / 600 == pytest.approx(np.log(0.25 / 0.1), abs=0.02)


def test_ordered_levels_are_a_probit_regression():
    data = awkward("ratings").with_columns(x=awkward("lognormal")["x"].log())
    model = ps.fit(ps.Table(data, ordinal="y"), XY, 0)
    x, y = data["x"].to_numpy(), data["y"].to_numpy()

    def loss(flat):
        below = stats.norm.cdf(np.r_[-np.inf, flat[:-1], np.inf][[y - 1, y]] - flat[-1] * x)
        return -np.log((below[1] - below[0]).clip(1e-300)).sum()

    best = optimize.minimize(loss, [*np.linspace(-2, 2, 6), 1])
    np.testing.assert_allclose(model.coefficients.filter(node="y")["estimate"], best.x, atol=1e-3)
    alone = ps.fit(data, ps.Graph(nodes=["x"])).log_likelihood(data)
    assert model.log_likelihood(data) - alone == pytest.approx(-best.fun)


def test_declared_levels_that_no_row_has_keep_a_chance():
    grades = pl.Series(["mild", "high"] * 50, dtype=pl.Enum(GRADES))
    model = ps.fit(ps.Table({"x": grades, "y": grades}, ordinal=["x", "y"]), XY, score=ps.RankBic())
    chances = [
        np.exp(model.log_likelihood({"x": [x], "y": [y]})) for x, y in itertools.product(GRADES, GRADES)
    ]
    assert sum(chances) == pytest.approx(1) and min(chances) > 0
    with pytest.warns(ps.PyscoreWarning, match="not seen 'odd'"):
        assert np.isfinite(model.log_likelihood({"x": ["odd", "mild"], "y": ["mild", "odd"]}))


def test_numbers_that_are_read_as_categories_are_levels():
    codes = np.arange(600) % 12 * 10
    data = pl.DataFrame({"x": codes, "y": np.sin(codes) + np.random.default_rng(0).normal(0, 0.1, 600)})
    model = ps.fit(data, XY, score=ps.MixedBic(categories=["x"]))
    declared = ps.fit(ps.Table(data, discrete="x"), XY)
    assert model.log_likelihood(data) == pytest.approx(declared.log_likelihood(data))
    assert model.sample(50).equals(declared.sample(50))


@pytest.mark.parametrize("score", [ps.CurvedBic(), ps.BasisFunctionBic()])
def test_samples_follow_a_curve(score):
    data = awkward("curved", 2000)
    model = ps.fit(data, XY, score=score)
    drawn = model.sample(20_000).filter(pl.col("x").abs() < 1.8)
    both = (
        rows.group_by(pl.col("x").round().abs()).mean().sort("x")["y"]
        for rows in (drawn, data.filter(pl.col("x").abs() < 1.8))
    )
    np.testing.assert_allclose(*both, rtol=0.1, atol=0.1)
    assert (drawn["y"] - drawn["x"] ** 2).std() == pytest.approx(0.5, abs=0.08)
    grid = np.linspace(-20, 20, 40_001)
    assert integrate.trapezoid(given_x(model, 1.0, grid), grid) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("discrete", [False, True])
def test_a_curve_is_used_where_the_score_counts_it(discrete):
    data = awkward("curved").with_columns(w=np.random.default_rng(1).normal(size=600))
    data = data.with_columns(pl.col("y") > 1 if discrete else pl.col("y") + pl.col("w"))
    graph = ps.Graph([("w", "y"), ("x", "y")])

    def bent(score):
        terms = ps.fit(data, graph, score=score).coefficients["term"]
        return {term[-2] for term in terms if term.startswith("curve")}

    assert (bent(ps.CurvedBic()), bent(ps.BasisFunctionBic())) == ({"x"}, {"w", "x"})
    assert bent(ps.CurvedBic(curved=["w"])) == bent(ps.CurvedBic(1000)) == bent(ps.MixedBic()) == set()


@pytest.mark.parametrize("names", ["xy", "yx"])
def test_an_undirected_edge_is_fitted_the_way_that_its_curve_runs(names):
    data = awkward("curved").rename(dict(zip("xy", names, strict=True)))
    assert ps.fit(data, XY.cpdag(), score=ps.CurvedBic()).dag.edges == (tuple(names),)


def test_every_number_says_its_scale():
    data = awkward("lognormal").with_columns(r=awkward("ratings")["y"], n=awkward("curved")["x"])
    model = ps.fit(
        data, ps.Graph([("x", "y"), ("y", "r"), ("r", "n")]), score=ps.MixedBic(ranked=list("xyr"))
    )
    assert model.nodes["scale"].to_list() == ["normal score", "normal score", "probit", "own units"]
    slopes = model.coefficients.filter(~pl.col("term").str.starts_with("("))["node", "term", "scale"]
    assert slopes.rows() == [
        ("y", "z(x)", "normal score"),
        ("r", "z(y)", "probit"),
        ("n", "z(r)", "own units"),
    ]
    assert "z(x) is the normal score" in model.text()
    assert json.loads(json.dumps(model.to_dict(), allow_nan=False))["nodes"][2]["scale"] == "probit"
    assert "RankBic was chosen" in ps.fit(data, XY).notes[0]


@pytest.mark.parametrize("kind", ["lognormal", "counts", "ratings"])
def test_whole_weights_are_repeated_rows(kind):
    data, weights = awkward(kind), np.random.default_rng(0).integers(0, 4, 600)
    one, other = (
        ps.fit(rows, XY, score=ps.RankBic()).log_likelihood(data)
        for rows in (
            ps.Table(data, weights=weights, weight_kind="frequency"),
            data[np.arange(600).repeat(weights)],
        )
    )
    assert one == pytest.approx(other)


@pytest.mark.parametrize("missing", ["available", "em"])
@pytest.mark.parametrize("kind", ["lognormal", "counts", "ratings"])
def test_ranks_with_missing_values(kind, missing):
    data = awkward(kind)
    holed = data.with_columns(
        pl.when(pl.int_range(600) % 10 != at).then(name) for at, name in enumerate("xy")
    )
    whole, partial = (
        ps.fit(rows, XY, score=ps.RankBic()) for rows in (data, ps.Table(holed, missing=missing))
    )
    assert partial.log_likelihood(data) / 600 == pytest.approx(whole.log_likelihood(data) / 600, abs=0.05)


def test_transforms_can_be_given_as_values():
    doubling = NormalScores(np.array([-20.0, 20]), np.array([-10.0, 10]))
    x = Node("x", LinearGaussian(Line(0, [], 1)), transform=doubling)
    y = Node("y", OrderedProbit(np.array([0.0]), np.array([2.0])), ["x"], ["low", "high"])
    expected = stats.norm.logpdf(1, 0, 2) + stats.norm.logcdf(1)
    assert ps.Model([x, y]).log_likelihood({"x": [1.0], "y": ["high"]}) == pytest.approx(expected)
    for wrong in y._replace(levels=GRADES), y._replace(transform=LevelScores(np.zeros(3))):
        with pytest.raises(ps.PyscoreError, match="shape"):
            ps.Model([x, wrong])
