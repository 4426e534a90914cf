"""Networks with exact Gaussian answers, against closed forms and quadrature."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import pyscore as ps
from pyscore.network import Line, LinearGaussian, Node, NormalScores
from tests.network.inference.truth import TWO, gaussian_moments, holes, table


def normal(name, height, slopes, variance, parents=()):
    return Node(name, LinearGaussian(Line(height, slopes, variance)), parents)


@pytest.mark.parametrize("seed", range(6))
def test_queries_equal_the_conditioned_covariance(seed):
    model = ps.random_model(25, 1 + seed % 4, seed=seed)
    row = list(model.sample(1).row(0, named=True).items())
    given, do = dict(row[: 2 * seed]), dict(row[20 : 20 + seed % 3])
    means, variances, _ = gaussian_moments(model, given, do)
    for name, answer in model.marginals(given, do).items():
        at = model.names.index(name)
        assert (answer.mean, answer.sd**2, answer.error) == pytest.approx((means[at], variances[at], 0))
    assert model.query(name, given, do).to_dict() == pytest.approx(answer.to_dict())


def test_rows_equal_the_conditioned_covariance():
    model = ps.random_model(10, seed=1)
    rows, target, total = holes(model.sample(30), 0.4), model.names[0], 0
    imputed, predicted = model.impute(rows), model.predict(rows, target)
    for at, row in enumerate(rows.iter_rows(named=True)):
        given = {name: value for name, value in row.items() if value is not None}
        means, _, density = gaussian_moments(model, given, {})
        assert imputed.row(at) == pytest.approx(means)
        given.pop(target, None)
        means, variances, _ = gaussian_moments(model, given, {})
        assert predicted.row(at) == pytest.approx((means[0], np.sqrt(variances[0]), 0))
        total += density
    assert model.log_likelihood(rows) == pytest.approx(total)


def test_a_large_mean_and_a_nearly_exact_relation_lose_no_digits():
    model = ps.Model(
        [normal("x", 1e9, [], 1), normal("y", 0, [1], 1e-24, ["x"]), normal("z", 0, [1], 1, ["y"])]
    )
    answer = model.query("x", {"z": 1e9 + 1})
    assert (answer.mean - 1e9, answer.sd) == pytest.approx((0.5, np.sqrt(0.5)), rel=1e-9)


def test_functions_and_constants():
    nodes = [normal("x", 0, [], 1), normal("y", 1, [2], 0, ["x"]), normal("c", 5, [0], 0, ["x"])]
    model = ps.Model(nodes)
    assert (model.query("y").mean, model.query("y").sd) == pytest.approx((1, 2))
    assert (model.query("x", {"y": 4}).mean, model.query("x", {"y": 4}).sd) == pytest.approx((1.5, 0))
    assert (model.query("x", {"c": 5}).sd, model.query("c").mean) == pytest.approx((1, 5))


def test_a_mixture_of_gaussians_is_exact():
    lines = {"configurations": np.array([[1]]), "lines": [Line(3, [], 4)]}
    x = Node("x", LinearGaussian(Line(0, [], 1), **lines), ["group"])
    model = ps.Model([table("group", [0.7, 0.3]), x, normal("y", 1, [2], 1, ["x"])])
    masses = np.array([0.7, 0.3]) * stats.norm.pdf(4, [1, 7], np.sqrt([5, 17]))
    shares, means, variances = (
        masses / masses.sum(),
        np.array([6 / 5, 3 - 24 / 17]),
        np.array([1 / 5, 4 / 17]),
    )
    answers = model.marginals({"y": 4})
    assert answers["group"].probabilities == pytest.approx(dict(zip(TWO, shares, strict=True)))
    assert answers["x"].mean == pytest.approx(shares @ means) and answers["x"].error == 0
    assert answers["x"].sd ** 2 == pytest.approx(shares @ (variances + means**2) - (shares @ means) ** 2)
    assert model.log_likelihood({"group": [None], "x": [None], "y": [4]}) == pytest.approx(
        np.log(masses.sum())
    )


@pytest.mark.parametrize(
    ("mean", "deviation"), [(0, 1), (0.3, 1e-3), (2.5, 0.5), (-4, 0.3), (0.2, 1e-100), (2.4, 1e-100), (50, 1)]
)
def test_normal_scores_give_the_moments_of_their_values(mean, deviation):
    transform = NormalScores(1e6 + np.array([0, 1, 1.5, 6]), np.array([-2, -0.5, 0.3, 2]))
    points = np.linspace(-10, 10, 200_001)
    values = (transform.inverse(mean + deviation * points) - 1e6).clip(-6, 12)
    weights = stats.norm.pdf(points)
    first = np.average(values, weights=weights)
    found = transform.moments(np.array([mean]), np.array([deviation]))
    assert found[0][0] - 1e6 == pytest.approx(first, abs=1e-7)
    assert found[1][0] == pytest.approx(
        np.average((values - first) ** 2, weights=weights), rel=1e-6, abs=1e-14
    )


@pytest.mark.parametrize("step", [0, 1])
def test_an_odd_value_of_a_child_does_not_send_a_ranked_column_out_of_all_range(step):
    transform = NormalScores(np.array([10.0, 20, 30]), np.array([-3.0, 0, 3]), step)
    wind = normal("wind", 0, [], 1)._replace(transform=transform)
    model = ps.Model([wind, normal("spread", 0, [1], 0.25, ["wind"])])
    with pytest.warns(ps.PyscoreWarning, match="'wind' lie far outside"):
        assert model.query("wind", {"spread": 10}).mean == pytest.approx(50)
    with pytest.warns(ps.PyscoreWarning, match="'wind' lie far outside"):
        assert model.predict({"spread": [0, 10]}, "wind")["wind"].to_list() == pytest.approx(
            [20, 50], abs=0.1
        )


def test_an_answer_that_overflows_is_refused():
    model = ps.Model([normal("x", 0, [], 1), normal("y", 0, [1e306], 1, ["x"])])
    with pytest.raises(ps.PyscoreError, match="The evidence lies so far outside"):
        model.query("y", {"x": 1e4})
    with pytest.raises(ps.PyscoreError, match="Row 2 lies so far outside"):
        model.impute({"x": [1, 1e4]})


def test_ranked_columns_are_answered_in_their_own_units():
    truth = ps.random_model(ps.Graph([("x", "y"), ("y", "z")]))
    model = ps.fit(truth.sample(500).select((pl.all() / 2).exp() * 100), truth.dag, score=ps.RankBic())
    assert len(model.transforms) == 3
    values = model.transforms[model.names.index("y")].inverse(np.linspace(-6, 6, 40_001))
    logs = 0
    known = {"x": np.full(len(values), 80.0), "y": values, "z": np.full(len(values), 150.0)}
    for at, name in enumerate(model.names):
        given = [model.network.scaled(parent, known[model.names[parent]]) for parent in model.parents[at]]
        logs += model.network.log_density(at, known[name], given)
    mass = np.trapezoid(np.exp(logs), values)
    answer = model.query("y", {"x": 80, "z": 150})
    assert answer.error == 0
    assert answer.mean == pytest.approx(np.trapezoid(np.exp(logs) * values, values) / mass, rel=1e-3)
    assert model.log_likelihood({"x": [80], "y": [None], "z": [150]}) == pytest.approx(np.log(mass), abs=1e-3)
