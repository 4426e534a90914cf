"""Scores and searches on tables with missing values."""

import itertools
import threading
import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import pyscore as ps
from pyscore._work import Cancelled, cancelled_by
from pyscore.imputation import completed
from pyscore.stats import statistics, streamed, survey
from pyscore.stats.statistics import Statistics
from pyscore.table import stream
from tests import reference, regimes

pytestmark = pytest.mark.filterwarnings("ignore:Some values lie far outside")


def holed(data, share, seed=0):
    frame = pd.DataFrame(data)
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


@pytest.mark.parametrize(
    ("name", "most"),
    {
        "gaussian, missing at random": 3,
        "unrelated, half the columns 70% missing": 1,
        "categories, missing at random": 3,
        "clinical, missing at random": 10,
        "ratings, 20% missing": 4,
        "category codes, 20% missing": 4,
        "lognormal, missing at random": 3,
        "curved, 10% missing": 2,
    }.items(),
)
def test_the_default_finds_the_graph_from_every_row(name, most):
    distances = []
    for seed in range(3):
        data, edges = regimes.make(name, seed)
        found = ps.learn(data)
        distances.append(ps.compare(found.cpdag, ps.Graph(edges, list(data))).shd)
    assert np.mean(distances) <= most
    assert found.rows == len(data)
    assert f"Missing values: {data.isna().sum().sum():,} of {data.size:,}" in found.notes[0]
    assert ps.score_graph(data, found.dag).total == found.total == ps.learn(data, found.score).total


@pytest.mark.parametrize("kind", [kind for kind in ps.SCORES.values() if "pyscore." in kind.__module__])
def test_no_score_takes_drawn_values_for_evidence(kind):
    data = reference.table_for(
        kind(), ps.Graph(nodes=[f"v{at}" for at in range(8)]), 1500, np.random.default_rng(0)
    )
    whole = len(ps.learn(data, kind(), "hc").dag.edges)
    assert len(ps.learn(holed(data, 0.55), kind(), "hc").dag.edges) <= whole + 2


@pytest.mark.parametrize("score", [ps.SemBic(), ps.BDeu(), ps.MixedBic()], ids=repr)
def test_the_exact_search_is_exact_and_equivalent_graphs_tie(score):
    random = np.random.default_rng(1)
    data = holed(reference.table_for(score, reference.random_dag(4, 0.7, random), 400, random), 0.25)
    found, scorer = ps.learn(data, score, "exact"), score.bind(data)

    def best_parents(node, earlier):
        subsets = (own for size in range(len(earlier) + 1) for own in itertools.combinations(earlier, size))
        return max(scorer.local(node, parents) for parents in subsets)

    orders = itertools.permutations(data)
    best = max(sum(best_parents(node, order[:at]) for at, node in enumerate(order)) for order in orders)
    assert found.optimal and found.total == approx(best, rel=1e-12)
    for a, b in itertools.combinations(data, 2):
        assert scorer.gain(a, b) == approx(scorer.gain(b, a), abs=1e-7)


def test_an_edge_pays_for_the_rows_that_do_not_show_it():
    x, noise, *others = np.random.default_rng(0).normal(size=(10, 1000))
    data = pd.DataFrame(
        {"x": x, "y": np.where(np.arange(1000) < 200, x + noise, np.nan)} | dict(enumerate(others))
    )
    table = ps.Table(data)
    scatter = Statistics.of(table, "continuous", None, "").moments.scatter
    plain = ps.SemBic().bind(ps.Covariance(scatter / 999, table.names, 1000))
    allowed, usual = stats.chi2.isf(np.array([1, 0.3]) / 45, 1)
    price = (1 + 800 / 197) * allowed - usual
    assert ps.SemBic().bind(table).gain("x", "y") == approx(plain.gain("x", "y") - price)
    assert ps.SemBic().bind(table).gain("1", "0") == approx(plain.gain("1", "0"))
    precision = np.linalg.inv(scatter)
    explained = precision[0, 1] ** 2 / precision[0, 0] / precision[1, 1] - allowed / 200
    price = (1 + explained * (1000 / 200 - 1)) * allowed - usual
    assert ps.SemBic().bind(table).gain("x", "0") == approx(plain.gain("x", "0") - price)


def test_columns_that_are_never_seen_together_get_no_edge():
    x, noise = np.random.default_rng(0).normal(size=(2, 1000))
    first = np.arange(1000) < 500
    data = {"a": np.where(first, x, np.nan), "b": np.where(first, np.nan, x), "x": x + 0.3 * noise}
    found = ps.learn(data)
    assert found.cpdag == ps.Graph(undirected=[("a", "x"), ("b", "x")])
    assert "Hardly ever seen in the same row: 'a' and 'b'. No edge" in found.notes[1]


STAR = ps.Graph(undirected=[("hub", f"v{at}") for at in range(4)])


def star(rows, seed, discrete):
    """Four columns that are related only through a hub, which nine rows in ten lack."""
    random = np.random.default_rng(seed)
    hub, *noise = random.integers(3, size=(5, rows)) if discrete else random.normal(size=(5, rows))
    leaves = [np.where(random.random(rows) < 0.7, hub, own) if discrete else hub + own / 2 for own in noise]
    data = pd.DataFrame({"hub": hub} | {f"v{at}": leaf for at, leaf in enumerate(leaves)})
    data = data.map("xqz".__getitem__) if discrete else data
    return data.assign(hub=data["hub"].mask(random.random(rows) < 0.9))


@pytest.mark.parametrize(("discrete", "rows", "tables"), [(False, 2000, 12), (True, 8000, 3)])
def test_a_common_cause_that_is_mostly_missing_still_separates_its_effects(discrete, rows, tables):
    assert sum(ps.learn(star(rows, seed, discrete)).cpdag != STAR for seed in range(tables)) <= tables // 6


def test_a_level_that_is_seen_only_beside_missing_values_does_no_harm():
    data = star(2000, 0, discrete=True)
    data.loc[data.index[data["hub"].isna()][:5], ["v0", "v1"]] = "rare"
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        assert np.isfinite(ps.learn(data).total)


def test_counted_rows_give_what_the_rows_themselves_do():
    random = np.random.default_rng(0)
    x, y, z = random.integers(2, size=(3, 5000))
    data = holed(pd.DataFrame({"x": x, "y": x & y, "z": z}).map("ab".__getitem__), 0.25).dropna(how="all")
    counted = data.groupby(list(data), dropna=False).size().reset_index(name="n")
    tables = (
        ps.Table(counted, weights="n", weight_kind="frequency"),
        counted.loc[counted.index.repeat(counted["n"]), list(data)],
    )
    merged, plain = (ps.learn(table) for table in tables)
    assert merged.total == approx(plain.total)
    assert merged.cpdag == ps.Graph(undirected=[("x", "y")], nodes=list(data))
    merged, plain = (ps.effect(table, ps.Graph([("x", "y")]), "x", "y") for table in tables)
    assert (merged.low, merged.high) == approx((plain.low, plain.high))


def test_a_few_missing_cells_need_no_copies():
    data, _ = regimes.make("categories", 0)
    data.iloc[0, 0] = None
    assert completed(Statistics.of(ps.Table(data), "mixed", None, "")).length == len(data)


def test_drawn_levels_follow_a_number_that_decides_which_are_missing():
    age, noise, coin = np.random.default_rng(0).normal(size=(3, 6000))
    ill = age + noise > 0
    data = pd.DataFrame({"age": age, "ill": pd.Series(ill).map(str).mask((age > 0) & (coin > -0.5))})
    drawn = completed(Statistics.of(ps.Table(data), "mixed", None, "")).dataset
    assert (data["ill"].dropna() == "True").mean() < 0.4
    assert drawn.column(1).mean() == approx(ill.mean(), abs=0.02)


def test_a_column_that_is_too_empty_is_named_and_is_no_hub():
    data, _ = regimes.make("clinical", 0)
    data["rare test"] = np.where(np.arange(2000) < 40, np.random.default_rng(0).normal(size=2000), np.nan)
    with pytest.warns(ps.PyscoreWarning, match=r"Too empty to judge.*'rare test'"):
        found = ps.learn(data)
    assert not [edge for edge in found.dag.edges if "rare test" in edge]


def test_empty_rows_change_nothing():
    data, _ = regimes.make("clinical", 0)
    padded = ps.learn(data.reindex(range(-2, len(data) + 3)))
    assert (padded.total, padded.notes) == (ps.learn(data).total, ps.learn(data).notes)


def test_threads_change_no_draw(monkeypatch):
    data, totals = regimes.make("clinical, 5% missing", 0)[0], set()
    for threads in "13":
        monkeypatch.setenv("PYSCORE_THREADS", threads)
        totals.add(ps.learn(data).total)
    assert len(totals) == 1


def test_estimating_can_be_stopped():
    (event := threading.Event()).set()
    with cancelled_by(event), pytest.raises(Cancelled):
        ps.BDeu().bind(regimes.make("categories, 10% missing", 0)[0])


def test_a_stream_of_numbers_is_estimated_and_never_held(tmp_path, monkeypatch):
    data, _ = regimes.make("gaussian, missing at random", 0, scale=3)
    data.to_parquet(tmp_path / "table.parquet", row_group_size=3000)
    found = ps.learn(data, method="hc")
    for module in (statistics, streamed, survey):
        monkeypatch.setattr(module, "SAMPLE_CELLS", 30_000)
    monkeypatch.setattr(stream, "CHUNK_CELLS", 60_000)
    monkeypatch.delattr(stream.Stream, "collect")
    read = ps.score_graph(tmp_path / "table.parquet", found.dag)
    assert read.notes == found.notes
    assert read.gains == approx(found.result.gains, rel=0.01, abs=1)


def test_searches_refuse_each_familys_own_rows():
    table = ps.Table(holed(np.random.default_rng(0).normal(size=(100, 3)), 0.1), missing="available")
    for search in ps.learn, ps.bootstrap, ps.cross_validate:
        with pytest.raises(ps.PyscoreError, match=r"'available'.*Leave missing= out"):
            search(table)


def test_other_tools_get_the_complete_rows():
    data = holed(regimes.make("gaussian", 0)[0], 0.02)
    result = ps.learn(data).result
    for tool in "tetrad", "bnlearn":
        with pytest.warns(ps.PyscoreWarning, match=f"the {len(data.dropna())} complete rows"):
            assert result.reported_by(tool) == approx(
                ps.score_graph(data.dropna(), result.dag).reported_by(tool)
            )


def test_too_many_columns_are_refused_with_the_remedy():
    data = np.random.default_rng(0).normal(size=(12, 5001))
    data[0, 0] = np.nan
    with pytest.raises(ps.PyscoreError, match=r"among 5,000 columns.*missing='drop'"):
        ps.SemBic().bind(data)


@pytest.mark.parametrize("seed", range(30))
def test_awkward_tables_get_finite_answers(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([4, 9, 21, 60, 400]))
    x = random.normal(size=rows)
    columns = [
        x, 2 * x, x**2, np.exp(9 * x), 1e100 * x, 1e9 + x / 1e3, np.full(rows, 2.5), np.round(x),
        np.round(5 * x), np.where(x > 0, "a", "b"), np.where(x > 0, "c", "d"), np.full(rows, "e"),
        random.integers(3, size=rows),
    ]  # fmt: skip
    chosen = random.choice(len(columns), random.integers(2, 7), replace=False)
    whole = pd.DataFrame({f"v{at}": columns[at] for at in chosen})
    data = pd.concat([whole[:3], holed(whole[3:], random.choice([0.05, 0.3, 0.9]), seed)])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", ps.PyscoreWarning)
        found = ps.learn(data)
        assert np.isfinite([found.total, ps.fit(data, found.dag).log_likelihood(data)]).all()
