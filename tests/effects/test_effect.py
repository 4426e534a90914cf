"""Total effects, against least squares, closed forms and simulated interventions."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats

import pyscore as ps
from tests.effects.studies import COMPLICATIONS, GRAPH, KINDS, Study
from tests.validation.tables import XY

DATA, FIELDS = ps.example(seed=1)


def test_with_straight_relations_it_is_least_squares_with_a_robust_error():
    found = ps.effect(DATA, FIELDS, "rain", "growth")
    design = np.column_stack([DATA.select("rain", *found.adjusted_for).to_numpy(), np.ones(len(DATA))])
    solver, outcome = np.linalg.pinv(design), DATA["growth"].to_numpy()
    residuals = (outcome - design @ solver @ outcome) / np.sqrt(1 - (design * solver.T).sum(axis=1))
    assert found.estimate == pytest.approx(solver[0] @ outcome)
    assert found.possible[0].standard_error == pytest.approx(np.linalg.norm(solver[0] * residuals))
    assert "no common cause is hidden" in repr(found) and "ignores any search" in repr(found)
    covariance = ps.Covariance(np.cov(DATA.to_numpy().T), DATA.columns, len(DATA))
    by_moments = ps.effect(covariance, FIELDS, "rain", "growth")
    assert (by_moments.estimate, by_moments.low) == pytest.approx((found.estimate, found.low), abs=3e-3)


@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
@pytest.mark.parametrize("name", [*KINDS, *COMPLICATIONS], ids=str)
def test_intervals_hold_the_truth(name):
    """benchmarks/effects.py measures this closely. Here, a sound interval fails once in 5,000 seeds."""
    study = (KINDS | COMPLICATIONS)[name]
    assert np.mean([study.covered(500, seed) for seed in range(20)]) > 0.7


def test_intervals_are_no_wider_than_they_need_be():
    studies = [KINDS["two levels", outcome] for outcome in ("number", "two levels")]
    assert 0.93 <= np.mean([study.covered(200, seed) for study in studies for seed in range(400)]) <= 0.97


def test_levels_are_compared_with_the_first_and_their_changes_sum_to_zero():
    data = KINDS["three levels", "three levels"].table(600, 0)
    found = ps.effect(data, GRAPH, "x", "y")
    assert found.table.group_by("change").agg(pl.sum("estimate"))["estimate"].abs().max() < 1e-12
    with pytest.raises(ps.PyscoreError, match=r"make 6 effects.*between= and level="):
        _ = found.estimate
    by_question = {(one.change, one.level): one.estimate for one in found.possible}
    one = ps.effect(data, GRAPH, "x", "y", between=["c", "b"], level="b")
    assert one.estimate == pytest.approx(by_question["a → b", "b"] - by_question["a → c", "b"])
    assert json.loads(json.dumps(one.to_dict()))["possible"][0]["change"] == "c → b"


def test_three_parents_that_act_only_together():
    random = np.random.default_rng(0)
    a, b = random.random((2, 4000)) < 0.5
    x = random.random(4000) < np.where(a ^ b, 0.85, 0.3)
    y = random.random(4000) < np.where(a ^ b ^ x, 0.8, 0.2)
    cells = [(a == i) & (b == j) for i in (0, 1) for j in (0, 1)]
    expected = sum(cell.mean() * (y[cell & x].mean() - y[cell & ~x].mean()) for cell in cells)
    found = ps.effect(
        {"a": a, "b": b, "x": x, "y": y}, "[a][b][x|a:b][y|a:b:x]", "x", "y", between=[False, True]
    )
    assert found.estimate == pytest.approx(expected, abs=0.01)


def test_undirected_edges_give_every_effect_and_no_single_one():
    learned = ps.learn(DATA)
    found = ps.effect(DATA, learned, "warmth", "harvest")
    assert found.possible == ps.effect(DATA, FIELDS.cpdag(), "warmth", "harvest").possible
    true = ps.effect(DATA, FIELDS, "warmth", "harvest")
    assert len(found.possible) == 3 and not found.identified
    assert pytest.approx(true.estimate) in [one.estimate for one in found.possible]
    assert found.low == min(one.low for one in found.possible) and found.high > true.high
    for name in "estimate", "adjusted_for":
        with pytest.raises(ps.PyscoreError, match="allows 3 effects"):
            getattr(found, name)
    known = ps.learn(DATA, knowledge=ps.Knowledge(required=[("sunlight", "warmth")]))
    assert ps.effect(DATA, known, "warmth", "harvest").estimate == pytest.approx(true.estimate)
    backwards = ps.effect(DATA, FIELDS, "harvest", "rain")
    assert (backwards.estimate, backwards.low, backwards.high) == (0, 0, 0)
    assert "no directed path" in repr(backwards)


@pytest.mark.parametrize("outcome", ["number", "skewed", "two levels"])
def test_units_and_counts(outcome):
    data = pl.DataFrame(Study(outcome=outcome).table(400, 1))
    found = ps.effect(data, GRAPH, "x", "y")
    scale = 1.0 if outcome == "two levels" else 1e9
    other = data.with_columns(pl.col("x") / 1e6 + 3, pl.col("y") * scale if scale > 1 else pl.col("y"))
    assert ps.effect(other, GRAPH, "x", "y").low == pytest.approx(found.low * scale * 1e6, rel=1e-5)
    counts = np.random.default_rng(0).integers(1, 4, 400)
    counted = ps.effect(ps.Table(data, weights=counts, weight_kind="frequency"), GRAPH, "x", "y")
    repeated = ps.effect(data[np.arange(400).repeat(counts)], GRAPH, "x", "y")
    assert (counted.low, counted.high) == pytest.approx((repeated.low, repeated.high), rel=1e-6)


def test_errors_and_missing_values_are_left_out_with_a_note():
    typed = DATA.with_columns(DATA["growth"].clone().scatter(5, 9999.0))
    with pytest.warns(ps.PyscoreWarning, match="9999"):
        found = ps.effect(typed, FIELDS, "rain", "growth")
    assert found.rows == len(DATA) - 1 and found.low < 0.63 < found.high
    assert "9999" in repr(found)
    incomplete = DATA.with_columns(
        DATA["rain"].clone().scatter(0, None), DATA["pests"].clone().scatter(1, None)
    )
    found = ps.effect(ps.Table(incomplete, missing="available"), FIELDS, "rain", "growth")
    assert found.estimate == pytest.approx(ps.effect(DATA[1:], FIELDS, "rain", "growth").estimate)
    assert "1,999 rows complete for" in repr(found)


def test_a_curve_between_two_values_and_an_exact_relation():
    x, noise = np.random.default_rng(0).normal(size=(2, 3000))
    found = ps.effect({"x": x, "y": x**2 + noise / 2}, XY, "x", "y", between=[0, 1.5])
    assert found.estimate == pytest.approx(2.25, abs=0.1)
    exact = ps.effect({"x": x, "y": 3 * x}, XY, "x", "y", score=ps.SemBic())
    assert (exact.low, exact.high) == pytest.approx((3, 3))


def test_a_group_without_events_is_not_certain():
    data = {"x": ["a"] * 50 + ["b"] * 50, "y": ["no"] * 99 + ["yes"]}
    with pytest.warns(ps.PyscoreWarning, match="1 of 100 rows have 'y' = 'yes'"):
        found = ps.effect(data, XY, "x", "y")
    assert found.estimate == pytest.approx(0.02, abs=1e-4)
    assert found.low < 0.02 - stats.beta.ppf(0.95, 1, 50)


@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
@pytest.mark.parametrize("treated", [1, 2])
def test_a_group_of_very_few_rows_gets_an_interval_as_wide_as_their_noise(treated):
    x, noises = np.arange(100) < treated, np.random.default_rng(0).normal(size=(60, 100))
    found = [ps.effect({"x": x, "y": x + noise}, [("x", "y")], "x", "y") for noise in noises]
    assert np.mean([one.low < 1 < one.high for one in found]) > 0.87


def test_few_rows_cannot_show_that_a_line_will_do():
    assert "a curve of 'rain'" in repr(ps.effect(DATA[:100], FIELDS, "rain", "growth"))


def test_a_model_does_not_pass_off_its_chosen_directions_as_known():
    learned = ps.learn(DATA)
    possible = ps.effect(DATA, ps.fit(DATA, learned), "warmth", "harvest").possible
    assert len(possible) > 1 and possible == ps.effect(DATA, learned, "warmth", "harvest").possible


def test_rows_that_never_get_a_treatment_are_warned_of():
    z, noise = np.random.default_rng(0).normal(size=(2, 500))
    with pytest.warns(ps.PyscoreWarning, match="extrapolated"):
        ps.effect({"z": z, "x": z > 0, "y": z + noise}, "[z][x|z][y|x:z]", "x", "y")


def test_many_levels_need_a_question():
    codes, noise = np.arange(3000) % 30, np.random.default_rng(0).normal(size=3000)
    data = {"x": np.char.add("site ", codes.astype(str)), "y": codes + noise}
    with pytest.raises(ps.PyscoreError, match="30 levels"):
        ps.effect(data, XY, "x", "y")
    expected = data["y"][codes == 9].mean() - data["y"][codes == 2].mean()
    assert ps.effect(data, XY, "x", "y", between=["site 2", "site 9"]).estimate == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        ({}, {"treatment": "xx"}, "no node 'xx'. Did you mean 'x'"),
        ({}, {"outcome": "x"}, "both the treatment and the outcome"),
        ({}, {"between": [0, 99]}, "cannot show the effect of 0 → 99"),
        ({}, {"between": ["a", "b"]}, "read as numbers"),
        ({}, {"between": [1, 1.0]}, "two different"),
        ({}, {"between": ["1", "1.0"]}, "two different"),
        ({}, {"between": "ab"}, "must be a list"),
        ({}, {"level": "a"}, "on its mean"),
        ({"x": pl.lit(1.5)}, {}, "one value in all rows"),
        ({"y": pl.lit("a")}, {}, "one level in all rows"),
        ({"x": 2 * pl.col("z")}, {}, "determine 'x'"),
        ({"x": pl.col("g")}, {"between": ["a", "d"]}, "No row used has the level 'd'"),
    ],
)
@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
def test_refusals(change, arguments, message):
    data = pl.DataFrame(Study().table(100, 0)).with_columns(**change)
    with pytest.raises(ps.PyscoreError, match=message):
        ps.effect(data, GRAPH, **{"treatment": "x", "outcome": "y"} | arguments)


@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rows", [3, 8, 15, 40])
def test_few_rows_give_a_finite_interval_or_a_reason(rows):
    for study in KINDS.values():
        try:
            found = ps.effect(study.table(rows, rows), GRAPH, "x", "y")
        except ps.PyscoreError:
            continue
        assert all(-np.inf < one.low <= one.estimate <= one.high < np.inf for one in found.possible)
