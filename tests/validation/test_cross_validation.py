"""Cross-validation."""

import warnings

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.network.families import Rows
from pyscore.network.likelihood import log_likelihood
from pyscore.stats.statistics import Statistics
from tests.validation.tables import DAG, KINDS, counted_and_repeated, table, without

INCOMPLETE = [(kind, "em") for kind in KINDS]
READINGS = [*((kind, None) for kind in KINDS), *INCOMPLETE]


def by_hand(data, rows, graph, missing=None, weights=None):
    def side(rows):
        return ps.Table(data[rows], missing=missing, weights=None if weights is None else weights[rows])

    held, model = side(rows), ps.fit(side(np.setdiff1d(range(len(data)), rows)), graph)
    if missing != "available":
        return -model.log_likelihood(held) / held.prepare().rows
    # Each family is judged on the rows that are complete for it.
    own = Rows.of(Statistics(held.prepare_like(model.names, model.levels)), model.transforms)
    sums = [log_likelihood(node, own, at, model.parents[at]) for at, (node, _) in enumerate(model.families())]
    return -sum(total / count for total, count in sums)


@pytest.mark.parametrize(("kind", "missing"), READINGS)
@pytest.mark.parametrize("rows", [80, 403])
def test_each_fold_is_learn_then_fit_then_log_likelihood(kind, missing, rows):
    data = table(kind, rows, missing=0.1 if missing else 0)
    result = ps.cross_validate(ps.Table(data, missing=missing), method="hc", folds=4)
    assert sorted(np.concatenate(result.held_out)) == list(range(rows))
    for held, graph, loss in zip(result.held_out, result.graphs, result.fold_losses, strict=True):
        assert graph == ps.learn(ps.Table(without(data, held), missing=missing), method="hc").dag
        sampled = missing and kind == "mixed"
        assert loss == pytest.approx(by_hand(data, held, graph, missing), rel=1e-2 if sampled else 1e-9)
    assert result.loss == pytest.approx(np.average(result.fold_losses, weights=result.folds["rows"]))
    assert result.loss == pytest.approx(result.nodes["loss"].sum())
    assert result.standard_error == pytest.approx(result.fold_losses.std(ddof=1) / 2)


@pytest.mark.parametrize("kind", KINDS)
def test_available_judges_each_family_on_its_own_rows(kind):
    data = table(kind, missing=0.1)
    result = ps.cross_validate(ps.Table(data, missing="available"), DAG, folds=3)
    expected = [by_hand(data, held, DAG, "available") for held in result.held_out]
    assert result.fold_losses == pytest.approx(expected, rel=1e-9)


@pytest.mark.filterwarnings("ignore::pyscore.SingularityWarning", "ignore:Some values lie")
@pytest.mark.parametrize(("kind", "missing"), READINGS)
def test_changing_held_out_rows_changes_no_learned_graph(kind, missing):
    data, folds = table(kind, missing=0.1 if missing else 0), np.arange(300).reshape(3, 100)
    # Rows that would show in any statistic they reached: a false relation, or huge outliers.
    planted = table(kind, 100, seed=1)
    if kind == "discrete":
        planted = planted.with_columns(b="a")
    else:
        planted = planted.with_columns(pl.col("a") * 1e12, e=pl.col("e") + pl.col("a") * 1e12)
    before, after = (
        ps.cross_validate(ps.Table(rows, missing=missing), method="hc", folds=folds)
        for rows in (data, pl.concat([planted, data[100:]]))
    )
    assert (before.scores[0], before.graphs[0]) == (after.scores[0], after.graphs[0])
    assert before.graphs[1] != after.graphs[1]


@pytest.mark.parametrize("kind", KINDS)
def test_whole_weights_are_repeated_rows(kind):
    counted, repeated = counted_and_repeated(kind)
    for options in {"folds": 3, "repeats": 2}, {"holdout": 0.3}:
        one, other = (ps.cross_validate(rows, method="hc", **options) for rows in (counted, repeated))
        assert one.graphs == other.graphs
        assert (one.loss, one.standard_error) == pytest.approx((other.loss, other.standard_error))


def test_a_table_of_huge_counts_is_split_by_units():
    counts = ps.Table({"x": list("aabb"), "y": list("uvuv"), "n": [4e11, 1e11, 1e11, 4e11]}, weights="n")
    result = ps.cross_validate(counts, method="hc")
    assert result.loss == pytest.approx(-0.8 * np.log(0.4) - 0.2 * np.log(0.1))
    assert sum(result.held_out_weights).tolist() == [4e11, 1e11, 1e11, 4e11]
    for scheme in "subsample", "bnlearn":
        assert ps.bootstrap(counts, None, "hc", 5, scheme=scheme).edge_rows[0][2:] == (1, 0.5)


@pytest.mark.parametrize("kind", KINDS)
def test_sampling_weights_travel_with_their_rows(kind):
    data, weights = table(kind), np.random.default_rng(0).uniform(0.1, 3, 300)
    folds = np.arange(300).reshape(3, 100)
    result = ps.cross_validate(ps.Table(data, weights=weights), DAG, folds=folds)
    assert result.fold_losses == pytest.approx([by_hand(data, rows, DAG, weights=weights) for rows in folds])


def test_given_folds_may_name_last_rows_that_are_weightless_or_empty():
    data, folds = table("mixed"), np.arange(302).reshape(2, 151)
    expected = ps.cross_validate(data, DAG, folds=[folds[0], folds[1, :-2]]).fold_losses
    weightless = ps.Table(pl.concat([data, data[:2]]), weights=[1] * 300 + [0] * 2)
    for longer in weightless, pl.concat([data, data.clear(2)]):
        assert ps.cross_validate(longer, DAG, folds=folds).fold_losses == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_given_folds_count_the_users_rows_and_need_not_cover_them(kind):
    data = table(kind, missing=0.03)
    complete, folds = data.with_row_index().drop_nulls()["index"].to_numpy(), [range(50), range(200, 290)]
    with pytest.warns(ps.PyscoreWarning, match="Dropped"):
        result = ps.cross_validate(ps.Table(data, missing="drop"), DAG, folds=folds)
    for fold, held, loss in zip(folds, result.held_out, result.fold_losses, strict=True):
        assert held.tolist() == np.intersect1d(fold, complete).tolist()
        assert loss == pytest.approx(by_hand(data[complete], complete.searchsorted(held), DAG))


def test_repeats_and_holdout():
    data = table("gaussian")
    result = ps.cross_validate(data, DAG, folds=3, repeats=2)
    assert result.folds["repeat", "fold"].rows() == [
        (repeat, fold) for repeat in (0, 1) for fold in (0, 1, 2)
    ]
    assert result.held_out[0].tolist() != result.held_out[3].tolist()
    assert ps.cross_validate(data, DAG, folds=3, seed=1).loss != ps.cross_validate(data, DAG, folds=3).loss
    result = ps.cross_validate(data, DAG, holdout=0.1)
    [held], model = result.held_out, ps.fit(without(data, result.held_out[0]), DAG)
    losses = [-model.log_likelihood(data[int(row)]) for row in held]
    assert len(held) == 30
    assert (result.loss, result.standard_error) == pytest.approx(
        (np.mean(losses), np.std(losses, ddof=1) / 30**0.5)
    )
    assert ps.cross_validate(data, DAG, holdout=30).loss == result.loss


@pytest.mark.parametrize("kind", KINDS)
def test_leaving_one_out_with_missing_values(kind):
    result = ps.cross_validate(ps.Table(table(kind, 40, missing=0.1), missing="available"), DAG, folds=40)
    assert np.isfinite([result.loss, result.standard_error, *result.fold_losses]).all()


def test_a_level_seen_only_in_held_out_rows():
    data, graph = {"x": list("aaaaabbbbz"), "y": list("uuuvuvvvuv")}, ps.Graph([("x", "y")])
    assert np.isfinite(ps.cross_validate(data, graph, folds=5).loss)
    with pytest.warns(ps.PyscoreWarning, match="infinite.*prior_size"):
        result = ps.cross_validate(data, graph, folds=5, prior_size=0)
    assert result.loss == result.standard_error == np.inf
    assert result.to_dict()["loss"] is None


def test_the_effective_sample_size_shrinks_with_the_fold():
    data = table("gaussian")
    result = ps.cross_validate(data, score=ps.SemBic(effective_sample_size=24), folds=2, method="hc")
    smaller, same = (
        ps.learn(without(data, result.held_out[0]), ps.SemBic(effective_sample_size=size), "hc").dag
        for size in (12, 24)
    )
    assert result.graphs[0] == smaller != same


def test_the_search_options_reach_every_fold():
    knowledge = ps.Knowledge(required=[("e", "b")], forbidden=[("a", "c"), ("c", "a")])
    options = {"method": "hc", "knowledge": knowledge, "max_parents": 1, "folds": 3}
    tuned = ps.tune(table("gaussian"), **options)
    for graph in (
        *ps.cross_validate(table("gaussian"), **options).graphs,
        *(trial.dag for trial in tuned.trials),
    ):
        assert ("e", "b") in graph.edges and not {("a", "c"), ("c", "a")} & set(graph.edges)
        assert max(len(graph.parents(node)) for node in graph.nodes) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": [[0, 1], [1, 2]]}, "Row 1 is in both fold 0 and fold 1"),
        ({"folds": [[0, 0], [1]]}, "Row 0 is twice in fold 0"),
        ({"folds": [[0], []]}, "Fold 1 is empty"),
        ({"folds": []}, "empty list"),
        ({"folds": [[0], [30]]}, "row 30.*from 0 to 29"),
        ({"folds": [[-1], [3]]}, "row -1"),
        ({"folds": [[0.5], [3]]}, "not an array of row positions"),
        ({"folds": [[True, False], [3]]}, "not an array of row positions"),
        ({"folds": [0, 1, 0, 1]}, "not an array of row positions"),
        ({"folds": [range(30)]}, "holds out every row"),
        ({"folds": 31}, "31 folds for 30 rows"),
        ({"folds": 1}, "folds cannot be 1"),
        ({"folds": "ten"}, "folds cannot be 'ten'"),
        ({"folds": [[0], [1]], "repeats": 2}, "very same folds"),
        ({"repeats": 0}, "repeats cannot be 0"),
        ({"folds": 5, "holdout": 0.2}, "Give one of them"),
        ({"holdout": 1.5}, "holdout cannot be 1.5"),
        ({"holdout": 30}, "30 of the 30 rows"),
        ({"holdout": 0.001}, "0 of the 30 rows"),
        ({"holdout": 27}, "training rows of fold 0: Too few"),
        ({"method": "hc", "max_parents": 2}, "'max_parents', 'method' would play no part"),
        ({"executor": 4}, "executor= takes"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ps.PyscoreError, match=message):
        ps.cross_validate(table("gaussian", 30), DAG, **options)


@pytest.mark.parametrize("function", [ps.cross_validate, ps.bootstrap, ps.tune])
def test_rows_are_needed(function):
    covariance = ps.Covariance(np.eye(5), DAG.nodes, 100)
    for call in lambda: function(covariance), lambda: ps.fit(covariance, DAG):
        with pytest.raises(ps.PyscoreError, match="a covariance has none"):
            call()
    with pytest.raises(ps.PyscoreError, match="CustomScore"):
        function(table("gaussian"), score=ps.CustomScore(lambda node, parents: 0.0))


def test_a_column_with_no_value_left_to_train_on():
    data = table("gaussian", 30).with_columns(e=pl.when(pl.int_range(30) < 5).then("e"))
    with pytest.raises(ps.PyscoreError, match="Fold 0 holds out every value of 'e'"):
        ps.cross_validate(ps.Table(data, missing="em"), DAG, folds=[range(10), range(10, 20)])


def test_a_warning_is_given_once_and_not_once_a_fold():
    data = table("gaussian").with_columns(b=pl.lit(2.5))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = ps.cross_validate(data, DAG, ps.SemBic())
    assert [str(one.message) for one in caught] == list(result.notes)
    assert len(caught) == 1 and np.isfinite(result.loss)
