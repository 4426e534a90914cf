"""The held-out loss of predicting one column."""

import json

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from tests.validation.tables import AS_TYPED, DAG, XY, awkward, counted_and_repeated, table, without


def by_hand(model, rows, target):
    """Each row's loss, and its log loss if the target is discrete."""
    rows = rows.drop_nulls(target)
    found = model.predict(rows, target)
    if rows[target].dtype.is_float():
        return (found[target] - rows[target]).to_numpy() ** 2, None
    logs = [-np.log(found[at, f"{target}={level}"]) for at, level in enumerate(rows[target])]
    return (found[target].cast(str) != rows[target].cast(str)).to_numpy(), logs


@pytest.mark.parametrize(
    ("kind", "target", "missing"),
    [
        ("gaussian", "c", 0),
        ("discrete", "c", 0),
        ("mixed", "d", 0),
        ("gaussian", "a", 0.2),
        ("discrete", "d", 0.2),
    ],
)
def test_each_fold_is_fit_then_predict(kind, target, missing):
    data, reading = table(kind, missing=missing), {"missing": "available"} if missing else {}
    result = ps.cross_validate(ps.Table(data, **reading), DAG, AS_TYPED, target=target, folds=3)
    folds = [
        by_hand(ps.fit(ps.Table(without(data, held), **reading), DAG, score=AS_TYPED), data[held], target)
        for held in result.held_out
    ]
    assert result.fold_losses == pytest.approx([losses.mean() for losses, _ in folds])
    assert result.loss == pytest.approx(np.concatenate([losses for losses, _ in folds]).mean())
    assert result.rows == data[target].count() and result.nodes.rows() == [(target, result.loss)]
    if kind == "gaussian":
        assert result.log_loss is None and "squared error" in result.text()
    else:
        assert result.log_loss == pytest.approx(np.concatenate([logs for _, logs in folds]).mean())
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["target"] == target


def test_a_learned_graph_predicts_in_the_columns_own_units():
    data = awkward("lognormal") * 100
    result = ps.cross_validate(data, target="y", folds=3)
    assert 0.2 < result.loss / data["y"].var() < 0.8


def test_a_lone_fold_takes_its_standard_error_from_its_rows():
    data = table("gaussian")
    result = ps.cross_validate(data, DAG, AS_TYPED, target="e", holdout=100)
    (held,) = result.held_out
    losses, _ = by_hand(ps.fit(without(data, held), DAG, score=AS_TYPED), data[held], "e")
    assert result.standard_error == pytest.approx(losses.std(ddof=1) / 10)


def test_counted_rows_lose_what_repeated_ones_do():
    counted, repeated = counted_and_repeated("discrete")
    owners = np.arange(300).repeat(np.random.default_rng(0).integers(0, 4, 300))
    one = ps.cross_validate(counted, DAG, AS_TYPED, target="c", folds=[np.unique(owners[owners < 100])])
    other = ps.cross_validate(repeated, DAG, AS_TYPED, target="c", folds=[np.flatnonzero(owners < 100)])
    assert (one.loss, one.log_loss) == pytest.approx((other.loss, other.log_loss))


def test_a_row_of_probability_zero_is_wrong_and_has_an_infinite_log_loss():
    data = pl.DataFrame({"x": list("aabba"), "y": list("uuvvw")})
    with pytest.warns(ps.PyscoreWarning, match="log loss is infinite"):
        result = ps.cross_validate(data, XY, ps.BDeu(), target="x", folds=[[0, 4]], prior_size=0)
    assert (result.loss, result.log_loss, result.to_dict()["log_loss"]) == (0.5, np.inf, None)


def test_the_target_must_be_a_node():
    with pytest.raises(ps.PyscoreError, match="no column 'z'"):
        ps.cross_validate(table("gaussian"), DAG, target="z")
    with pytest.raises(ps.PyscoreError, match="'e' is not in the graph"):
        ps.cross_validate(table("gaussian"), ps.Graph([("a", "c")]), target="e")
