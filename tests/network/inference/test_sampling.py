"""Networks with no exact answer, against exact ones, quadrature and plain weighted samples."""

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

import pyscore as ps
from pyscore.network import Logistic, Node
from pyscore.network.inference import discrete, gaussian
from tests.network.inference.test_gaussian import normal
from tests.network.inference.truth import TWO, holes, table

pytestmark = pytest.mark.filterwarnings("error::pyscore.PyscoreWarning")


def flag(name, slope, parent):
    return Node(name, Logistic(np.zeros(2), np.array([[0], [slope]])), [parent], TWO)


def estimate(answer):
    return answer.mean if answer.probabilities is None else next(iter(answer.probabilities.values()))


def sample_everything(monkeypatch):
    monkeypatch.setattr(discrete, "MOST_CELLS", 0)
    monkeypatch.setattr(gaussian, "MOST_ENTRIES", 0)


@pytest.mark.parametrize("kind", ["discrete", "continuous", "conditional-gaussian"])
def test_intervals_cover_the_exact_answer(kind, monkeypatch):
    model = ps.random_model(12, 3, kind, levels=None if kind == "continuous" else 2)
    rows = holes(model.sample(700), 0.6)
    target = model.dag.order()[3]
    exact = model.predict(rows, target)
    total = model.log_likelihood(rows)
    sample_everything(monkeypatch)
    found = model.predict(rows, target, samples=1024)
    column, errors = found.columns[0 if kind == "continuous" else 1], found[f"{target}_error"].to_numpy()
    assert exact[f"{target}_error"].max() == 0 and errors.all()
    misses = np.abs((found[column] - exact[column]).to_numpy())
    assert 0.93 < np.mean((misses < 1.96 * errors)[misses > 1e-12]) < 0.98
    assert model.log_likelihood(rows) == pytest.approx(total, abs=5)


def test_a_long_chain_is_sampled_without_collapse(monkeypatch):
    nodes = [normal(f"h{at}", 0, [0.9] * bool(at), 1, [f"h{at - 1}"] * bool(at)) for at in range(60)]
    model = ps.Model(nodes + [normal(f"o{at}", 0, [1], 1, [f"h{at}"]) for at in range(60)])
    given = {name: value for name, value in model.sample(1).row(0, named=True).items() if name[0] == "o"}
    exact = model.marginals(given)
    sample_everything(monkeypatch)
    for name, answer in model.marginals(given).items():
        assert 0 < answer.error < 0.05 and answer.mean == pytest.approx(
            exact[name].mean, abs=4 * answer.error
        )
        assert answer.sd == pytest.approx(exact[name].sd, rel=0.08)


def test_a_precise_child_does_not_collapse_the_weights():
    model = ps.Model([normal("x", 0, [], 1), normal("y", 0, [1], 1e-6, ["x"]), flag("z", 2, "x")])
    found = model.predict({"y": [-3.0, 0.5, 6.0], "z": ["yes"] * 3}, "x")
    assert found["x"].to_list() == pytest.approx([-3, 0.5, 6], abs=1e-4)
    assert found["x_sd"].to_list() == pytest.approx([1e-3] * 3, rel=0.05)


def test_a_logistic_child_against_quadrature():
    model = ps.Model([normal("x", 1, [], 4), flag("z", -3, "x"), normal("y", 0, [1], 1, ["x"])])
    points = np.linspace(-15, 15, 30_001)
    density = stats.norm.pdf(points, 1, 2) * special.expit(-3 * points)
    mean = np.average(points, weights=density)
    answer = model.query("y", {"z": "yes"})
    assert 0 < answer.error < 0.01 and answer.mean == pytest.approx(mean, abs=4 * answer.error)
    assert answer.sd**2 == pytest.approx(1 + np.average((points - mean) ** 2, weights=density), rel=0.03)
    assert model.query("z", do={"x": 1}).probabilities["yes"] == pytest.approx(special.expit(-3))
    assert model.query("x", do={"z": "yes"}).to_dict() == {"name": "x", "mean": 1, "sd": 2, "error": 0}
    row = {"x": [None], "z": ["yes"], "y": [None]}
    assert model.log_likelihood(row) == pytest.approx(np.log(density.sum() / 1000), abs=0.02)


@pytest.fixture(scope="module")
def untidy():
    """A fitted model with counts, a pile of zeros, a rating, a curve and a flag."""
    random, size = np.random.default_rng(0), 1500
    x = random.normal(size=size)
    data = {
        "x": x,
        "count": random.poisson(np.exp(1.5 + 0.6 * x)).astype(float),
        "bent": x**2 + 0.5 * random.normal(size=size),
    }
    data["spent"] = np.maximum(np.sqrt(data["count"]) - 2 + random.normal(size=size), 0).round(1)
    data["rating"] = np.digitize(data["spent"] + random.normal(size=size), [0, 1, 2])
    data["flag"] = np.where(data["bent"] + data["rating"] + random.logistic(size=size) > 2, "yes", "no")
    edges = [("x", "count"), ("x", "bent"), ("count", "spent"), ("spent", "rating")]
    graph = ps.Graph([*edges, ("bent", "flag"), ("rating", "flag")])
    score = ps.CurvedBic(ranked=["count", "spent", "rating"], curved=["x"])
    model = ps.fit(ps.Table(data, ordinal=["rating"], continuous=["count"]), graph, score=score)
    assert set(model.nodes["kind"]) == {"gaussian", "probit", "logistic"}
    assert model.transforms[model.names.index("spent")].step
    assert model.distributions[model.names.index("bent")].design.curves
    return model


@pytest.mark.parametrize("given", [{}, {"spent": 0, "flag": "yes"}, {"count": 9, "rating": "2"}])
def test_every_kind_of_node_agrees_with_rejection_sampling(untidy, given):
    kept = untidy.sample(300_000).filter(True, **given)
    for name, answer in untidy.marginals(given).items():
        column = kept[name] == next(iter(answer.probabilities)) if answer.probabilities else kept[name]
        error = np.hypot(answer.error, column.std() / np.sqrt(len(kept)))
        assert estimate(answer) == pytest.approx(column.mean(), abs=4 * error), name
        assert answer.sd is None or answer.sd == pytest.approx(column.std(), rel=0.1)
    if given:
        row = {name: [given.get(name)] for name in untidy.names}
        step = 0.1 if "spent" in given else 1
        assert np.exp(untidy.log_likelihood(row, samples=20_000)) * step == pytest.approx(
            len(kept) / 3e5, rel=0.06
        )


def test_answers_depend_on_the_seed_and_not_on_the_threads(untidy, monkeypatch):
    rows, found = holes(untidy.sample(2100), 0.05), []
    for threads in "1", "3":
        monkeypatch.setenv("PYSCORE_THREADS", threads)
        found.append(untidy.impute(rows))
    assert found[0].equals(found[1]) and not found[0].null_count().sum_horizontal().item()
    assert not untidy.impute(rows, seed=1).equals(found[0])
    assert found[0].filter(pl.lit(rows["x"].is_not_null()))["x"].equals(rows["x"].drop_nulls())


def test_evidence_that_few_samples_reach_gets_a_warning():
    chain = [normal("x", 0, [], 1), flag("z", 1, "x"), *(flag(f"f{at}", 5, "w") for at in range(3))]
    model = ps.Model([*chain, normal("w", -9, [1], 0.01, ["x"])])
    with pytest.warns(ps.PyscoreWarning, match="Few samples carry the weight"):
        model.query("x", {f"f{at}": "yes" for at in range(3)}, samples=256)
    with pytest.warns(ps.PyscoreWarning, match="in 1 of 2 rows"):
        model.predict({f"f{at}": TWO for at in range(3)}, "x")


def test_evidence_that_no_sample_reaches_is_an_error():
    model = ps.Model([normal("x", 0, [], 1), flag("z", 1, "x"), table("never", [[1, 0], [1, 0]], ["z"])])
    with pytest.raises(ps.PyscoreError, match="no sample agrees with 'never=yes'"):
        model.query("x", {"never": "yes"}, samples=64)
