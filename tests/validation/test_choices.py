"""Folds and resamples model the columns as the score does, and choose without held-out rows."""

import json
import warnings

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.cli import main
from pyscore.stats.folds import Fold, Folds
from pyscore.stats.statistics import Statistics
from pyscore.validation.folds import make_folds
from pyscore.validation.sides import Sides
from tests.validation.tables import DAG, XY, awkward, table, without

FOLDS = np.arange(600).reshape(3, 200)
AWKWARD = ["lognormal", "counts", "zeros", "ratings", "curved"]
CALLS = {
    "fit": lambda data, score=None: ps.fit(data, DAG, score=score),
    "fixed": lambda data, score=None: ps.cross_validate(data, DAG, score, folds=3),
    "learned": lambda data, score=None: ps.cross_validate(data, None, score, method="hc", folds=3),
    "tune": lambda data, score=None: ps.tune(data, score, method="hc", folds=3, penalty_discount=[1, 2]),
    "bootstrap": lambda data, score=None: ps.bootstrap(data, score, "hc", 5),
}


def with_error(data, row):
    return data.with_columns(
        pl.when(pl.int_range(len(data)) == row).then(999).otherwise(pl.all()).name.keep()
    )


def warned(call, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return call(*arguments), [str(one.message) for one in caught]


@pytest.mark.parametrize(
    ("kind", "winner"),
    [("curved", ps.CurvedBic()), ("curved", ps.BasisFunctionBic()), ("lognormal", ps.RankBic())],
)
@pytest.mark.parametrize("graph", [XY, None])
def test_the_score_that_suits_the_data_wins(kind, winner, graph):
    options = {} if graph else {"method": "hc", "knowledge": ps.Knowledge(tiers=[["x"], ["y"]])}
    linear, suited, default = (
        warned(lambda score: ps.cross_validate(awkward(kind), graph, score, folds=3, **options).loss, score)[
            0
        ]
        for score in (ps.SemBic(), winner, None)
    )
    assert max(suited, default) < linear - 0.4


@pytest.mark.parametrize("kind", AWKWARD)
def test_each_fold_is_what_its_training_rows_alone_give(kind):
    data = awkward(kind)
    result = ps.cross_validate(data, method="hc", folds=FOLDS)
    for held, score, graph, loss in zip(FOLDS, result.scores, result.graphs, result.fold_losses, strict=True):
        found = ps.learn(without(data, held), method="hc")
        assert (score, graph) == (found.score, found.dag)
        assert loss == pytest.approx(-ps.fit(without(data, held), graph).log_likelihood(data[held]) / 200)
    lone = ps.cross_validate(data, method="hc", folds=FOLDS[:1])
    assert lone.loss == pytest.approx(result.fold_losses[0]) and 0 < lone.standard_error < 1


@pytest.mark.filterwarnings("ignore:Some")
@pytest.mark.parametrize("graph", [XY.cpdag(), None])
@pytest.mark.parametrize("kind", ["straight", "lognormal", "curved"])
def test_changing_held_out_rows_changes_no_score_graph_or_model(kind, graph, monkeypatch):
    data, fitted, fit_node = awkward(kind), {}, Sides._fitted

    def spy(sides, *family):
        node = fit_node(sides, *family)
        fitted[node.name] = node
        return node

    monkeypatch.setattr(Sides, "_fitted", spy)
    planted = awkward("lognormal" if kind != "lognormal" else "curved", 200, seed=1) * 3
    changed, runs = pl.concat([with_error(planted, 5), data[200:]]), []
    for rows in data, changed:
        result = ps.cross_validate(rows, graph, folds=FOLDS[:1])
        runs.append((result.scores, result.graphs, ps.Model(fitted.values()).sample(50).rows()))
    assert runs[0] == runs[1]
    assert ps.learn(changed).score != ps.learn(data).score


@pytest.mark.filterwarnings("ignore:Some")
def test_tuning_sets_the_values_in_each_folds_own_default():
    skewed = awkward("lognormal", 200, seed=1) * 2
    data = pl.concat([skewed, awkward("straight")[200:]])
    result = ps.tune(data, method="hc", folds=FOLDS, penalty_discount=[1, 500])
    assert result.best == ps.learn(data, method="hc").score.replace(penalty_discount=1)
    assert not isinstance(result.best, ps.SemBic)
    for trial in result.trials:
        own = ps.SemBic(trial.score.penalty_discount)
        graph = ps.learn(data[200:], own, "hc").dag
        assert trial.fold_losses[0] < -ps.fit(data[200:], graph, score=own).log_likelihood(skewed) / 200
    with pytest.warns(ps.PyscoreWarning, match="SemBic, which has no 'false_edges'"):
        ps.tune(data, method="hc", folds=FOLDS, false_edges=[0.1, 1])


@pytest.mark.parametrize("score", [None, ps.MixedBic(trimmed=["a"]), ps.SemBic()])
@pytest.mark.parametrize("name", CALLS)
def test_an_error_is_named_once_by_the_users_row(name, score):
    data = with_error(table("gaussian"), 250).with_columns(b=pl.when(pl.int_range(300) > 3).then("b"))
    result, messages = warned(CALLS[name], data, score)
    [message] = [message for message in messages if "far outside" in message]
    assert "in row 251 ('a' is 999)" in message and "more rows" not in message
    assert ("left out" in message) != isinstance(score, ps.SemBic)
    assert [note for note in result.notes if "far outside" in note] == [message]


@pytest.mark.filterwarnings("ignore:Some values")
@pytest.mark.parametrize("trimmed", [None, ["x"]])
@pytest.mark.parametrize("kind", ["straight", "ratings"])
def test_errors_are_left_out_of_fits_and_losses(kind, trimmed):
    data, score = with_error(awkward(kind), 599), trimmed and ps.RankBic(trimmed=trimmed)
    model, clean = (ps.fit(rows, XY, score=score) for rows in (data, data[:599]))
    assert (model.rows, model.levels) == (599, clean.levels)
    assert model.log_likelihood(data[:599]) == pytest.approx(clean.log_likelihood(data[:599]))
    result = ps.cross_validate(data, XY, score, folds=FOLDS)
    expected = ps.cross_validate(data[:599], XY, score, folds=[*FOLDS[:2], FOLDS[2, :-1]])
    assert result.folds["rows"].to_list() == [200, 200, 199]
    assert result.loss == pytest.approx(expected.loss, rel=1e-4)
    assert ps.cross_validate(data, XY, score, folds=[[599], [0, 1]]).folds["rows"].to_list() == [0, 2]
    with pytest.raises(ps.PyscoreError, match="Every held-out row"):
        ps.cross_validate(data, XY, score, folds=[[599]])


@pytest.mark.filterwarnings("ignore:Some values")
def test_errors_are_left_out_before_resampling():
    data = with_error(table("gaussian", 150), 70)
    result = ps.bootstrap(data, None, "hc", 20)
    clean = ps.bootstrap(without(data, [70]), result.score.replace(trimmed=[]), "hc", 20)
    assert (result.rows, result.edge_rows) == (149, clean.edge_rows)
    assert result.score == ps.learn(data, method="hc").score


def test_resamples_see_curves_and_their_direction_but_fges_gets_none():
    data = awkward("curved")
    assert ps.bootstrap(data, None, "hc", 5).edge_rows[0] == ("x", "y", 1, 1)
    assert ps.bootstrap(data, None, "fges", 2).score.equivalent
    assert ps.tune(data, method="fges", folds=2, penalty_discount=[2]).best.equivalent
    assert all(score.equivalent for score in ps.cross_validate(data, method="fges", folds=2).scores)


def test_a_fold_is_surveyed_as_a_table_of_its_rows_without_copying_them():
    dataset = ps.Table(table("gaussian", 6000)).prepare()
    folds = Folds(dataset, [Fold(np.arange(at, 6000, 3), np.ones(2000, np.int64)) for at in range(2)])
    training, alone = folds.sides(0)[0], Statistics(dataset.take(np.flatnonzero(np.arange(6000) % 3)))
    np.testing.assert_array_equal(training.ranges, alone.ranges)
    np.testing.assert_array_equal(training.sample(1).values, alone.sample(1).values)
    assert "dataset" not in vars(training)


@pytest.mark.parametrize(("rows", "samples"), [(2100, 10), (3000, 4), (5000, 2)])
def test_folds_share_a_full_sample_that_has_none_of_their_held_out_rows(rows, samples):
    dataset = ps.Table(np.arange(rows)[:, None] + np.full(100, 0.5)).prepare()
    [folds] = make_folds(dataset, rows, 10, 1, None, 0)
    screened = [folds.sides(number)[0].screened for number in range(10)]
    assert len(set(screened)) == samples
    for own, fold in zip(screened, folds.folds, strict=True):
        assert own.length > 1880 and not np.isin(own.dataset.column(0) - 0.5, fold.rows).any()


@pytest.mark.filterwarnings("ignore:Some")
def test_folds_that_share_a_sample_each_find_their_own_errors():
    data = np.random.default_rng(0).normal(size=(4400, 70))
    data[0, 0] = 999
    result = ps.cross_validate(data, ps.Graph(nodes=ps.Table(data).names), folds=np.split(np.arange(4400), 4))
    assert [type(score) for score in result.scores] == [ps.SemBic, *[ps.MixedBic] * 3]


def test_clean_rows_are_assessed_by_their_moments_as_under_the_plain_score(monkeypatch):
    monkeypatch.delattr("pyscore.validation.sides.fit_node")
    data = table("gaussian", 1000)
    assert ps.cross_validate(data, DAG).loss == ps.cross_validate(data, DAG, ps.SemBic()).loss


def test_the_commands_take_a_graph_and_a_score(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    awkward("straight").write_csv("rows.csv")
    ps.write_graph(XY, "graph.dot")
    for command, function in ("fit", ps.fit), ("cv", ps.cross_validate):
        main([command, "rows.csv", "graph.dot", "--score", "rank-bic", "--json"])
        expected = function("rows.csv", XY, score=ps.RankBic()).to_dict()
        assert json.loads(capsys.readouterr().out) == json.loads(json.dumps(expected))
