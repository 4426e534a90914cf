"""Choosing a score's parameters."""

import numpy as np
import pytest

import pyscore as ps
from tests.validation.tables import DAG, KINDS, table


@pytest.mark.parametrize("kind", KINDS)
def test_each_setting_is_cross_validated_and_the_rule_is_paired(kind):
    data = ps.Table(table(kind))
    result = ps.tune(data, method="hc", folds=5, penaltyDiscount=[0.01, 0.5, 1, 3, 9, 50])
    for trial in result.trials:
        alone = ps.cross_validate(data, score=trial.score, method="hc", folds=5)
        assert (trial.loss, trial.standard_error) == (alone.loss, alone.standard_error)
        assert trial.graph == ps.learn(data, trial.score, "hc").cpdag
    lowest = min(result.trials, key=lambda trial: trial.loss)
    differences = [trial.fold_losses - lowest.fold_losses for trial in result.trials]
    close = [
        t
        for t, d in zip(result.trials, differences, strict=True)
        if d.mean() <= d.std(ddof=1) / 5**0.5 + 1e-12
    ]
    assert result.best_trial in close
    assert result.best_trial.edges == min(trial.edges for trial in close)
    assert result.table.filter("best")["penalty_discount"].item() == result.best.penalty_discount


def test_a_difference_in_one_fold_alone_is_within_its_standard_error():
    seen = 0
    for seed in range(12):
        for trial in (trials := ps.tune(table("discrete", 203, seed), method="hc", folds=4).trials):
            lowest = min(trials, key=lambda trial: trial.loss)
            if np.count_nonzero(trial.fold_losses - lowest.fold_losses) == 1:
                seen += 1
                assert trial.excess == trial.excess_error == pytest.approx(trial.loss - lowest.loss)
    assert seen


@pytest.mark.parametrize("kind", KINDS)
def test_tuning_with_missing_values(kind):
    result = ps.tune(table(kind, missing=0.1), method="hc", folds=3, penalty_discount=[1, 99])
    assert result.best.penalty_discount == 1


def test_grids():
    data = ps.Table(table("gaussian", 1000))
    result = ps.tune(data, ps.SemBic(2.5, structure_prior=1), folds=3)
    assert len(result.trials) > 5 and 2.5 in result.table["penalty_discount"]
    assert result.best.structure_prior == 1
    assert result.graph == DAG.cpdag()
    grid = {"penalty_discount": np.array([1, 2, 2]), "effective_sample_size": [None, 500], "rule": "nandy"}
    result = ps.tune(data, ps.SemBic, method="hc", folds=3, **grid)
    assert result.table[:, :3].rows() == [(c, size, "nandy") for c in (1, 2) for size in (None, 500)]
    assert ps.tune(table("discrete"), "bdeu", method="hc", folds=3).parameters == (
        "prior_equivalent_sample_size",
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalty": [1]}, "Did you mean 'penalty_?[dD]iscount'"),
        ({"penalty_discount": []}, "no values"),
        ({"penalty_discount": [1, -1]}, "cannot be -1"),
        ({"penalty_discount": [1], "penaltyDiscount": [2]}, "given twice"),
        ({"score": "k2"}, "no parameter with usual values"),
        ({"folds": [[0, 1]]}, "at least two"),
        ({"prior_size": 0}, "prior_size=0"),
    ],
)
def test_bad_grids(options, message):
    with pytest.raises(ps.PyscoreError, match=message):
        ps.tune(table("discrete"), **options)
