import tracemalloc

import numpy as np
import polars as pl
import pytest
from scipy import optimize, special, stats

import pyscore as ps
from tests.validation.tables import AS_TYPED, DAG, KINDS, counted_and_repeated, table


def estimates(model, node, given=""):
    return model.coefficients.filter(node=node, given=given)["estimate"].to_numpy()


def least_squares(y, *columns):
    design = np.column_stack([np.ones(len(y)), *columns])
    slopes, squares, *_ = np.linalg.lstsq(design, np.asarray(y))
    return [*slopes, np.sqrt(squares[0] / (len(y) - design.shape[1]))]


def test_gaussian_parameters_and_density():
    data, new = table("gaussian"), table("gaussian", 50, seed=1)
    model, total = ps.fit(data, DAG), 0.0
    for node in DAG.nodes:
        intercept, *slopes, sd = expected = least_squares(
            data[node], *map(data.get_column, DAG.parents(node))
        )
        np.testing.assert_allclose(estimates(model, node), expected, atol=1e-12)
        mean = intercept + sum(
            slope * new[parent] for slope, parent in zip(slopes, DAG.parents(node), strict=True)
        )
        total += stats.norm.logpdf(new[node], mean, sd).sum()
    assert model.log_likelihood(new) == pytest.approx(total, rel=1e-12)
    assert model.log_likelihood(new[:, ::-1]) == model.log_likelihood(new)


def test_a_huge_offset_costs_no_digits():
    data = table("gaussian").select((pl.all() * 1024).round() / 1024)
    near, far = ps.fit(data, DAG), ps.fit(data + 2.0**32, DAG)
    np.testing.assert_allclose(estimates(far, "e")[1:], estimates(near, "e")[1:], rtol=1e-12)


def test_tables_are_smoothed_unless_asked():
    data, graph = {"x": list("aaab"), "y": list("uuvv")}, ps.Graph([("x", "y")])
    smooth, plain = ps.fit(data, graph), ps.fit(data, graph, prior_size=0)
    expected = [3.5 / 5, 1.5 / 5, 2.25 / 3.5, 1.25 / 3.5, 0.25 / 1.5, 1.25 / 1.5]
    assert smooth.probabilities["probability"].to_list() == pytest.approx(expected)
    assert plain.probabilities["probability"].to_list() == pytest.approx([3 / 4, 1 / 4, 2 / 3, 1 / 3, 0, 1])
    unseen = {"x": ["b"], "y": ["u"]}
    assert smooth.log_likelihood(unseen) == pytest.approx(np.log(1.5 / 5 * 0.25 / 1.5))
    assert plain.log_likelihood(unseen) == -np.inf
    with pytest.warns(ps.PyscoreWarning, match="not seen 'new' in 'x'"):
        assert smooth.log_likelihood({"x": ["new"], "y": ["u"]}) == pytest.approx(np.log(0.5 / 5 * 0.5))


def test_memory_follows_the_rows():
    random = np.random.default_rng(0)
    data = {f"x{at}": random.choice(list("abcd"), 100) for at in range(41)}
    graph = ps.Graph([(f"x{at}", "x0") for at in range(1, 41)])
    ps.cross_validate(data, graph)
    tracemalloc.start()
    model, result = ps.fit(data, graph), ps.cross_validate(data, graph)
    assert len(model.sample(10)) == 10
    assert model.probabilities.filter(node="x0").height == 400
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6
    assert result.nodes.filter(node="x0")["loss"].item() == pytest.approx(np.log(4))


def test_a_discrete_node_with_a_continuous_parent_is_a_logistic_regression():
    data = table("mixed")
    x, y = data["c"].to_numpy(), data["d"].to_physical().to_numpy()

    def loss(flat):
        scores = np.vstack([0 * x, flat[0] + flat[1] * x, flat[2] + flat[3] * x])
        return -special.log_softmax(scores, axis=0)[y, np.arange(len(y))].sum()

    best = optimize.minimize(loss, np.zeros(4))
    np.testing.assert_allclose(estimates(ps.fit(data, DAG, 0, score=AS_TYPED), "d"), best.x, atol=1e-4)


def test_separable_and_rare_levels_keep_a_chance():
    data = pl.DataFrame({"x": np.arange(40.0) + 0.5, "y": ["no"] * 20 + ["yes"] * 20})
    model = ps.fit(data.cast({"y": pl.Enum(["no", "never", "yes"])}), ps.Graph([("x", "y")]))
    alone = ps.fit(data, ps.Graph(nodes=["x"])).log_likelihood({"x": [39.5]})
    chances = [np.exp(model.log_likelihood({"x": [39.5], "y": [y]}) - alone) for y in ("no", "never", "yes")]
    assert sum(chances) == pytest.approx(1)
    assert 1e-4 < min(chances) < 0.9 < chances[2]


def test_only_configurations_with_enough_rows_get_their_own_regression():
    random = np.random.default_rng(0)
    group, x = np.array(["big"] * 60 + ["tiny"] * 4), random.normal(size=64)
    y = x + random.normal(size=64)
    model = ps.fit({"g": group, "x": x, "y": y}, ps.Graph([("g", "y"), ("x", "y")]))
    np.testing.assert_allclose(estimates(model, "y", "g=big"), least_squares(y[:60], x[:60]))
    np.testing.assert_allclose(estimates(model, "y", "(otherwise)"), least_squares(y, x, group == "tiny"))


@pytest.mark.parametrize("kind", KINDS)
def test_samples_are_seeded_and_follow_the_model(kind):
    model = ps.fit(table(kind, 600), DAG, 30 if kind == "discrete" else 1, score=AS_TYPED)
    assert model.sample(20, seed=1).equals(model.sample(20, seed=1))
    assert not model.sample(20, seed=1).equals(model.sample(20, seed=2))
    again = ps.fit(model.sample(60_000), DAG, 0, score=AS_TYPED)
    np.testing.assert_allclose(again.coefficients["estimate"], model.coefficients["estimate"], atol=0.06)
    np.testing.assert_allclose(
        again.probabilities["probability"], model.probabilities["probability"], atol=0.03
    )


@pytest.mark.parametrize("kind", KINDS)
def test_whole_weights_are_repeated_rows(kind):
    counted, repeated = counted_and_repeated(kind)
    assert ps.fit(counted, DAG).log_likelihood(counted) == pytest.approx(
        ps.fit(repeated, DAG).log_likelihood(repeated)
    )


def test_missing_values():
    data = table("gaussian", missing=0.1)
    complete = data["a", "b", "c"].drop_nulls()
    model = ps.fit(ps.Table(data, missing="available"), DAG)
    np.testing.assert_allclose(
        estimates(model, "c"), least_squares(complete["c"], complete["a"], complete["b"])
    )
    # With missing values in one column only, the maximum-likelihood mean has a closed form (Anderson 1957).
    data = table("gaussian").with_columns(c=pl.when(pl.col("a") < 0.5).then("c"))
    intercept, slope, _ = least_squares(*data["c", "a"].drop_nulls())
    model = ps.fit(ps.Table(data, missing="em"), ps.Graph([("c", "a")]))
    assert estimates(model, "c")[0] == pytest.approx(intercept + slope * data["a"].mean(), abs=1e-5)


def test_singular_columns_warn_and_stay_finite():
    data = table("gaussian").with_columns(b=pl.lit(2.5), d=pl.col("c") * 2)
    with pytest.warns(ps.SingularityWarning) as caught:
        model = ps.fit(data, DAG)
    assert [str(one.message)[:22] for one in caught] == ["Column 'b' is constant", "'d' is an exact linear"]
    assert np.isfinite(model.log_likelihood(data))
    assert model.sample(5)["b"].to_list() == [2.5] * 5


def test_a_table_past_the_limit_is_refused():
    ids = np.arange(10_001)
    with pytest.raises(ps.PyscoreError, match=r"'y' would have 10,001 levels.*limit is 100,000,000"):
        ps.fit(ps.Table({"x": ids, "y": ids}, discrete=["x", "y"]), ps.Graph([("x", "y")]))


def test_bad_input():
    data = table("gaussian")
    for prior in -1, np.nan, np.inf, "1", True:
        with pytest.raises(ps.PyscoreError, match="prior_size cannot be"):
            ps.fit(data, DAG, prior)
    with pytest.raises(ps.PyscoreError, match=r"Too few complete rows \(3\) .* 'c' on 'a', 'b'"):
        ps.fit(data[:3], DAG)
    with pytest.raises(ps.PyscoreError, match="'e'"):
        ps.fit(data, DAG).log_likelihood(data.drop("e"))
    with pytest.raises(ps.PyscoreError, match="Rescale"):
        ps.fit(data * 1e-200, DAG, score=ps.SemBic())
