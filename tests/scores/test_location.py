"""The location scores and BasisFunctionBic against plain versions of their definitions."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import interpolate, stats

import pyscore as ps
from pyscore.stats.curves import Spline
from pyscore.stats.ranks import normal_scores
from tests import reference
from tests.scores.test_scores import families


def gaussian_fit(outcomes, regressors, rows):
    x, y = np.column_stack([np.ones(rows), *regressors]), np.column_stack(outcomes)
    residuals = y - x @ np.linalg.lstsq(x, y)[0]
    return -rows / 2 * np.linalg.slogdet(2 * math.pi * math.e * residuals.T @ residuals / rows)[1]


def set_fit(data, names):
    """The location model's log-likelihood of a set of columns."""
    rows = len(data["v0"])
    discrete = [data[name] for name in names if data[name].dtype.kind != "f"]
    numbers = [data[name] for name in names if data[name].dtype.kind == "f"]
    fit = sum(n * math.log(n / rows) for n in Counter(zip(*discrete, strict=True)).values())
    indicators = [column == level for column in discrete for level in np.unique(column)[1:]]
    return fit + (gaussian_fit(numbers, indicators, rows) if numbers else 0)


def table(maker, rows=400, seed=0):
    random = np.random.default_rng(seed)
    graph = reference.random_dag(6, 0.5, random)
    return maker(graph, rows, random), graph, random


def test_a_family_has_the_likelihood_of_its_set_less_that_of_its_parents():
    data, _, random = table(reference.mixed)
    for node, parents in families(data, random, 40):
        graph = ps.Graph([(parent, node) for parent in parents], list(data))
        nodes = ps.score_graph(data, graph, ps.MixedBic()).nodes
        found = nodes.filter(nodes["node"] == node)["log_likelihood"].item()
        assert found == approx(set_fit(data, [node, *parents]) - set_fit(data, parents), rel=1e-9)


def test_on_pure_tables_it_is_sem_bic_and_twice_qnml():
    data, graph, _ = table(reference.gaussian)
    total = ps.score_graph(data, graph, ps.SemBic(3, 1.5)).total
    assert ps.score_graph(data, graph, ps.MixedBic(3, 1.5)).total == approx(total, rel=1e-12)
    data, graph, _ = table(reference.discrete)
    total = ps.score_graph(data, graph, ps.QNML()).total
    assert ps.score_graph(data, graph, ps.MixedBic(false_edges=15)).total == approx(2 * total, rel=1e-12)


def test_an_edge_costs_at_least_what_chance_gains():
    random = np.random.default_rng(0)
    data = {f"v{at}": random.choice(["no", "yes"], 1000) for at in range(150)}
    gain = ps.MixedBic(false_edges=0.1).bind(data).gain("v0", "v1")
    test = stats.chi2_contingency(pd.crosstab(data["v0"], data["v1"]), correction=False, lambda_=0)
    assert test.statistic - gain == approx(stats.chi2.isf(0.1 / math.comb(150, 2), 1), rel=2e-3)


@pytest.mark.parametrize("rare", [np.array(["no", "yes"]), np.array([0.0, 2.5])])
def test_one_shared_patient_makes_no_edge(rare):
    first, second = np.zeros((2, 1000), int)
    first[:4] = second[3:7] = 1
    data = {
        "a": rare[first],
        "b": rare[second],
        **{f"v{at}": np.sin(np.arange(1000) * at) for at in range(1, 9)},
    }
    assert ps.DegenerateGaussianBic().bind(data).gain("a", "b") > 0
    assert ps.MixedBic().bind(data).gain("a", "b") < 0
    assert ps.MixedBic().bind(data | {"b": rare[first | second]}).gain("a", "b") > 0


def test_a_normal_score_is_the_mean_of_its_share():
    cuts = stats.norm.ppf([0, 0.5, 0.6, 0.999, 1])
    means = [stats.norm.expect(lb=a, ub=b, conditional=True) for a, b in pairwise(cuts)]
    assert normal_scores(np.array([500.0, 100, 399, 1])) == approx(means)
    assert np.isfinite(normal_scores(np.array([1e-30, 1, 1, 1e-30]))).all()


def test_rank_bic_is_sem_bic_of_normal_scores_under_any_rising_change():
    data, graph, _ = table(reference.gaussian)
    cuts = stats.norm.ppf(np.arange(401) / 400)
    scores = -np.diff(stats.norm.pdf(cuts)) * 400
    ranked = {name: scores[stats.rankdata(column).astype(int) - 1] for name, column in data.items()}
    bent = {name: np.exp(3 * column) for name, column in data.items()}
    expected = ps.score_graph(ranked, graph, ps.SemBic()).total
    assert ps.score_graph(bent, graph, ps.RankBic()).total == approx(expected, rel=1e-10)
    assert ps.score_graph(bent, graph, ps.MixedBic(ranked=list(data))).total == approx(expected, rel=1e-10)


def test_rank_bic_takes_ratings_with_missing_values():
    data, graph, random = table(reference.gaussian, 2000)
    ratings = pd.DataFrame(
        {name: np.digitize(x / x.std(), np.linspace(-2, 2, 8)) for name, x in data.items()}
    )
    holed = ps.Table(ratings.mask(random.random(ratings.shape) < 0.1), missing="em")
    assert ps.learn(holed, ps.RankBic()).cpdag == graph.cpdag()


def test_ordinal_columns_are_ranked_in_their_own_order():
    data, graph, _ = table(reference.mixed)
    words = ["low", "middle", "high"]
    ordered = pd.DataFrame(data | {"v0": pd.Categorical.from_codes(data["v0"], words, ordered=True)})
    ranked, unordered = (
        ps.score_graph(data, graph, ps.MixedBic(ranked=names)).total for names in (["v0"], [])
    )
    assert ps.score_graph(ordered, graph, ps.MixedBic()).total == approx(ranked)
    assert ps.score_graph(ordered, graph, ps.MixedBic(categories=["v0"])).total == approx(unordered)
    assert ranked != approx(unordered)


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (ps.MixedBic(ranked=["wieght"]), "no column 'wieght', which ranked= names. Did you mean 'weight'"),
        (ps.MixedBic(ranked=["town"]), "'town', whose levels have no order"),
        (ps.MixedBic(ranked=["weight"], categories=["weight"]), "Both ranked= and categories= name 'weight'"),
        (ps.RankBic(trimmed=["town"]), "trimmed= names 'town'"),
        (ps.CurvedBic(curved=["town"]), "'town', which is read as categories"),
    ],
)
def test_a_column_that_a_parameter_cannot_apply_to_is_refused(score, message):
    with pytest.raises(ps.PyscoreError, match=message):
        score.bind({"town": list("abcabc"), "weight": [1.5, 2, 3, 4, 5, 7]})


def test_a_spline_spans_the_natural_cubic_splines_and_runs_straight_outside():
    x = np.random.default_rng(0).normal(size=500)
    spline = Spline.of(x, np.ones(500), 4)
    inside = np.linspace(spline.knots[0], spline.knots[-1], 50)
    natural = interpolate.CubicSpline(spline.knots, [3, -1, 4, 1, -5, 9], bc_type="natural")
    design = lambda x: np.column_stack([np.ones(len(x)), x, *spline(x)])  # noqa: E731
    weights = np.linalg.lstsq(design(inside), natural(inside))[0]
    assert design(inside) @ weights == approx(natural(inside))
    end = spline.knots[-1]
    assert design(np.array([1e6])) @ weights == approx(natural(end) + (1e6 - end) * natural(end, 1))


def test_a_parent_gets_its_spline_only_where_it_pays():
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 2000))
    data = {"a": a, "b": b, "y": a**2 + b + noise}
    curved, straight = ps.CurvedBic(spline_terms=3).bind(data), ps.MixedBic().bind(data)
    assert curved.local("y", ["b"]) == approx(straight.local("y", ["b"]))
    fit = gaussian_fit([data["y"]], [a, b, *Spline.of(a, np.ones(2000), 3)(a)], 2000)
    assert curved.local("y", ["a", "b"]) == approx(2 * fit - (3 * 2 + 3) * math.log(2000))
    only_b = ps.CurvedBic(curved=["b"]).bind(data)
    assert only_b.local("y", ["a", "b"]) == approx(straight.local("y", ["a", "b"]))


def test_a_curve_directs_its_edge_and_a_line_does_not():
    before, first, second = np.random.default_rng(0).normal(size=(3, 2000))
    x = before + first
    data = {"y": x**2 + second, "x": x, "w": before}
    found = ps.learn(data, ps.CurvedBic())
    assert found.graph == ps.Graph([("x", "y")], undirected=[("w", "x")])
    for graph in (found.graph, found.cpdag):
        assert ps.score_graph(data, graph, found.score).total == approx(found.total)


def test_groups_get_their_own_lines_only_where_that_pays():
    x, noise, coin = np.random.default_rng(0).normal(size=(3, 1000))
    first = coin > 0
    data = {"group": first, "x": x, "crossing": np.where(first, x, -x) + noise, "parallel": x + first + noise}
    grouped, shared = ps.GroupedBic().bind(data), ps.MixedBic().bind(data)
    assert grouped.local("parallel", ["group", "x"]) == approx(shared.local("parallel", ["group", "x"]))
    fit = sum(gaussian_fit([data["crossing"][rows]], [x[rows]], rows.sum()) for rows in (first, ~first))
    # A variance and a slope at 2, a level's mean at 1, and a second slope and variance at 1 each.
    assert grouped.local("crossing", ["group", "x"]) == approx(2 * fit - 7 * math.log(1000))


@pytest.mark.parametrize("limit", [1, 3])
def test_basis_function_bic(limit):
    data, _, random = table(reference.mixed)

    def columns(name):
        x = data[name]
        if x.dtype.kind != "f":
            return [(x == level) * 1.0 for level in np.unique(x)[1:]]
        scaled = 2 * (x - x.min()) / np.ptp(x) - 1
        return [x, (3 * scaled**2 - 1) / 2, (5 * scaled**3 - 3 * scaled) / 2][:limit]

    scorer = ps.make_score("bf-bic-score", truncationLimit=limit).bind(data)
    for node, parents in families(data, random):
        own, given = columns(node), [column for parent in parents for column in columns(parent)]
        parameters = len(own) * (len(given) + (len(own) + 1) / 2)
        expected = 2 * gaussian_fit(own, given, 400) - 2 * parameters * math.log(400)
        assert scorer.local(node, parents) == approx(expected, rel=1e-9)
