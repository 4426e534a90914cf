"""The score that a table gets when none is named, and doubts about one that is."""

import json
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import pyscore as ps
from pyscore.learning.default import choose_score
from pyscore.stats import derived, statistics, streamed, survey
from pyscore.table import stream
from tests import regimes

pytestmark = pytest.mark.filterwarnings("ignore:Some values lie far outside")


def chosen(data, **options):
    return choose_score(ps.Table(data, **options))


def readings(data, **options):
    return {name: how for name, (how, _) in chosen(data, **options).readings().items()}


@pytest.mark.parametrize(
    ("name", "most"),
    {
        "gaussian": 2,
        "skewed noise": 2,
        "heavy-tailed noise": 2,
        "lognormal": 2,
        "one bad row": 2,
        "stray values": 2,
        "ratings": 3,
        "counts": 3,
        "category codes": 3,
        "clinical": 10,
        "unrelated rare flags": 1,
        "unrelated answers": 1,
        "curved": 2,
        "ratings and codes": 3,
        "-99 for missing": 2,
    }.items(),
)
def test_the_default_finds_the_graph_and_can_be_repeated(name, most):
    distances = []
    for seed in range(4):
        data, edges = regimes.make(name, seed)
        found = ps.learn(data)
        distances.append(ps.compare(found.cpdag, ps.Graph(edges, list(data))).shd)
    assert np.mean(distances) <= most
    settings = json.loads(json.dumps(found.score.to_dict()))
    again = ps.learn(data, ps.make_score(settings.pop("name"), **settings))
    assert (again.dag, again.total) == (found.dag, found.total)
    assert ps.score_graph(data, found.dag).total == found.total


@pytest.mark.parametrize(("rows", "columns"), [(12, 3), (40, 4), (300, 20), (20_000, 30), (100, 1200)])
def test_clean_gaussian_tables_keep_sem_bic(rows, columns):
    for seed in range(10):
        random = np.random.default_rng(seed)
        score = chosen(
            regimes.linear(random, regimes.dag(random, min(columns, 30), 1), rows)
            if columns < 100
            else random.normal(size=(rows, columns))
        ).score
        assert type(score) is ps.SemBic
        assert (score == ps.SemBic()) == (columns < rows)


def test_the_penalty_rises_smoothly_with_the_columns():
    noise = np.random.default_rng(0).normal(size=(100, 600))
    discounts = [chosen(noise[:, :count]).score.penalty_discount for count in (10, 50, 51, 100, 101, 600)]
    assert discounts == sorted(discounts)
    assert discounts[2] - discounts[1] < 0.05 > discounts[4] - discounts[3]
    assert len(ps.learn(noise, method="fges").dag.edges) <= 2


@pytest.mark.parametrize(
    ("rows", "columns", "levels"), [(1000, 10, 3), (200, 12, 2), (200, 8, 5), (1000, 5, 30), (1000, 3, 150)]
)
def test_evenly_used_levels_do_not_pool_into_one_sparse_table(rows, columns, levels):
    tables = (np.random.default_rng(seed).integers(levels, size=(rows, columns)) for seed in range(10))
    assert np.mean([len(ps.learn(pd.DataFrame(codes).map("s{}".format)).dag.edges) for codes in tables]) <= 1


def test_a_sparse_table_still_shows_that_one_column_decides_another():
    postcode, other = np.random.default_rng(0).integers(600, size=(2, 5000))
    data = pd.DataFrame({"postcode": postcode, "town": postcode // 10, "other": other}).map("s{}".format)
    assert ps.learn(data).cpdag == ps.Graph(nodes=list(data), undirected=[("postcode", "town")])


def ratings_and_codes(rows=2000):
    """Columns with equal counts of values, of which only the relations show the kind."""
    random = np.random.default_rng(0)
    cause = random.normal(size=rows)
    graded = [
        np.digitize(cause + random.normal(size=rows), np.linspace(-2, 2, top)) for top in (4, 4, 14, 14)
    ]
    shuffled = np.array([2, 0, 4, 1, 3])[graded[1]], random.permutation(15)[graded[3]]
    return {"cause": cause, "rating": graded[0], "code": shuffled[0], "count": graded[2], "town": shuffled[1]}


def test_whole_numbers_are_read_column_by_column():
    found = readings(ratings_and_codes())
    assert (found["rating"], found["code"], found["town"]) == ("ranks", "categories", "categories")
    assert found["count"] != "categories"


def test_an_enum_is_judged_by_its_relations_and_an_ordered_categorical_is_trusted():
    data, words = ratings_and_codes(), list("vwxyz")
    enums = {name: pl.Series(words, dtype=pl.Enum(words)).gather(data[name]) for name in ("rating", "code")}
    found = readings(pl.DataFrame(data | enums))
    assert (found["rating"], found["code"]) == ("ranks", "categories")
    factors = {name: pd.Categorical.from_codes(data[name], words, name == "code") for name in enums}
    found = readings(pd.DataFrame(data | factors))
    assert (found["rating"], found["code"]) == ("categories", "ranks")


def test_each_choice_is_explained_and_can_be_overruled():
    data = ratings_and_codes()
    data["income"] = np.exp(2 * data["cause"] + np.random.default_rng(1).normal(size=2000))
    notes = ps.learn(data).notes
    for name, remedy in {"rating": "discrete=", "code": "ordinal=", "income": "continuous="}.items():
        assert any(repr(name) in note and remedy in note for note in notes)
    found = readings(data, discrete=["rating"], ordinal=["code", "town"], continuous=["income"])
    assert [found[name] for name in ("rating", "code", "town", "income")] == [
        "categories",
        "ranks",
        "ranks",
        "numbers",
    ]


def with_a_bad_row():
    data, _ = regimes.make("gaussian", 0)
    data.iloc[3], data.iloc[16] = np.nan, 999
    return data


def test_a_bad_row_is_named_and_left_out_unless_overruled():
    data = with_a_bad_row()
    with pytest.warns(ps.PyscoreWarning, match=r"row 17 \('v\d+' is 999\).*left out"):
        found = ps.learn(data)
    without = ps.learn(data.drop(index=16), ps.SemBic())
    assert (found.cpdag, found.rows, found.total) == (without.cpdag, 998, approx(without.total))
    assert ps.learn(data, found.score.replace(trimmed=[])).rows == 999


def test_a_bad_row_leaves_no_level_behind():
    data = pd.DataFrame(ratings_and_codes())
    spoiled = pd.concat([data, data[:1] * 0 + 999], ignore_index=True)
    assert ps.learn(spoiled).total == approx(ps.learn(data).total)


def test_values_that_mark_a_rare_diagnosis_are_no_errors():
    random = np.random.default_rng(0)
    ill = np.arange(1000) < 8
    data = {
        "ill": np.where(ill, "yes", "no"),
        "marker": 50 * ill + random.normal(size=1000),
        "age": random.normal(size=1000),
    }
    found = ps.learn(data)
    assert (found.rows, found.cpdag) == (1000, ps.Graph(nodes=list(data), undirected=[("ill", "marker")]))


@pytest.mark.parametrize("tail", ["lognormal", "standard_cauchy", "exponential"])
def test_a_long_tail_in_a_long_table_is_not_taken_for_errors(tail):
    values = getattr(np.random.default_rng(0), tail)(size=(500_000, 2))
    assert ps.score_graph(values, ps.Graph(nodes=["X1", "X2"])).rows >= 500_000 - 10


def test_a_u_shaped_risk_is_found():
    random = np.random.default_rng(0)
    weight = random.normal(size=2000)
    data = {"died": random.logistic(size=2000) < weight**2 - 2, "weight": weight}
    assert ps.learn(data).graph == ps.Graph([("weight", "died")])
    assert not ps.learn(data, ps.MixedBic()).dag.edges


def test_slopes_that_cancel_between_groups_are_found():
    x, noise, coin = np.random.default_rng(0).normal(size=(3, 1000))
    data = {"y": np.where(coin > 0, x + 1, -x) + noise, "x": x, "sex": np.where(coin > 0, "f", "m")}
    assert ps.learn(data).graph == ps.Graph([("x", "y"), ("sex", "y")])
    assert len(ps.learn(data, ps.MixedBic()).dag.edges) == 1


def test_fges_gets_a_default_that_it_can_use():
    found = ps.learn(regimes.make("curved", 0)[0], method="fges")
    assert found.score.equivalent
    assert any("FGES cannot follow" in note for note in found.notes)


@pytest.mark.parametrize("name", ["clinical", "ratings and codes", "stray values"])
def test_the_order_of_rows_and_columns_changes_no_choice(name):
    data, _ = regimes.make(name, 1)
    assert readings(data.sample(frac=1, random_state=0).iloc[:, ::-1]) == readings(data)


def test_a_table_of_counts_is_read_as_its_rows_are():
    rows = pd.DataFrame(ratings_and_codes())[["rating", "code", "count"]]
    counted = ps.learn(
        ps.Table(rows.value_counts().reset_index(name="n"), weights="n", weight_kind="frequency")
    )
    found = ps.learn(rows)
    assert (counted.score, counted.total) == (found.score, approx(found.total))


@pytest.mark.parametrize("name", ["gaussian", "one bad row", "clinical, as codes", "curved and lognormal"])
def test_a_stream_is_read_as_its_frame_is_and_never_whole(name, tmp_path, monkeypatch):
    data, _ = regimes.make(name, 2, scale=10)
    data.to_parquet(tmp_path / "table.parquet", row_group_size=1000)
    for module in (derived, statistics, streamed, survey):
        monkeypatch.setattr(module, "SAMPLE_CELLS", survey.SCREENING_CELLS)
    found = ps.learn(data, method="hc")
    monkeypatch.setattr(stream, "CHUNK_CELLS", 10_000)
    collect = stream.Stream.collect

    def categories_only(self):
        assert None not in self.levels
        return collect(self)

    monkeypatch.setattr(stream.Stream, "collect", categories_only)
    read = ps.learn(tmp_path / "table.parquet", method="hc")
    assert (read.score, read.notes, read.total) == (found.score, found.notes, approx(found.total))


@pytest.mark.parametrize("seed", range(40))
def test_awkward_tables_get_a_finite_total(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([3, 9, 10, 21, 60, 400]))
    x = random.normal(size=rows)
    columns = [
        x, x**2, np.exp(9 * x), 1e100 * x, 1e9 + x / 1e3, np.full(rows, 2.5), np.zeros(rows, int), x > 1.5,
        np.round(x),
        np.round(5 * x), np.where(x > 2, 1e6, 0.5), np.where(np.arange(rows) == 1, 999, np.round(x)),
        np.where(x > 0, "a", "b"), random.integers(3, size=rows), random.standard_cauchy(rows),
    ]  # fmt: skip
    data = {f"v{at}": columns[at] for at in random.choice(len(columns), random.integers(1, 7), replace=False)}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", ps.PyscoreWarning)
        found = ps.learn(data)
        assert np.isfinite(found.total)
        assert ps.learn(data, found.score).total == found.total


@pytest.mark.parametrize("score", [ps.SemBic(), ps.BGe(), ps.ConditionalGaussianBic()], ids=repr)
def test_a_named_score_is_warned_of_a_bad_row_and_not_altered(score):
    data = with_a_bad_row()
    with pytest.warns(ps.PyscoreWarning, match=r"row 17 \('v\d+' is 999\), which can decide"):
        result = ps.score_graph(data, ps.Graph(nodes=list(data)), score)
    assert (result.score, result.rows) == (score, 999)


def test_a_named_score_is_warned_of_ratings_read_as_categories():
    with pytest.warns(ps.PyscoreWarning, match="reads 'rating' as unordered categories"):
        ps.learn(ratings_and_codes(), ps.DegenerateGaussianBic())


@pytest.mark.parametrize(
    ("name", "score"),
    [("gaussian", "sem-bic"), ("heavy-tailed noise", "sem-bic"), ("category codes", "bdeu")],
)
def test_a_named_score_that_fits_is_not_doubted(name, score):
    assert not ps.learn(regimes.make(name, 0)[0], score, "hc").notes
