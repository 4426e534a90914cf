"""Evidence, interventions and effects, and how columns are read."""

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.widgets import explore
from tests.widgets.driving import send

NUMBERS, TRUTH = ps.example(300)
DATA = NUMBERS.with_columns(
    pests=pl.when(pl.col("pests") > 0).then(pl.lit("many")).otherwise(pl.lit("few")),
    fertiliser=pl.col("fertiliser").round().clip(-1, 1).cast(int),
)


def asking(*arguments):
    explorer = explore(*arguments)
    send(explorer, "tab", "ask")
    send(explorer, "seen")
    return explorer


def nodes(view):
    return {node["name"]: node for node in view.panel["nodes"]}


def columns(explorer):
    return {row["name"]: row for row in send(explorer, "tab", "columns").panel["columns"]}


def test_evidence_tells_of_causes_and_an_intervention_does_not():
    explorer = asking(NUMBERS, TRUTH)
    seen = nodes(send(explorer, "evidence", "moisture", 2, "given"))
    assert seen["rain"]["now"][0] == ps.fit(NUMBERS, TRUTH).query("rain", {"moisture": 2}).mean > 0.5
    done = nodes(send(explorer, "evidence", "moisture", 2, "do"))
    assert done["rain"]["now"] == pytest.approx(done["rain"]["usual"]) and done["growth"]["now"][0] > 1
    assert explorer.view.panel["evidence"] == [("moisture", 2, "do")]
    explorer.edit("remove", "moisture", "growth")
    assert nodes(explorer.wait().view)["growth"]["now"] == pytest.approx(done["growth"]["usual"], abs=0.05)


def test_code_asks_the_same_and_a_refusal_changes_nothing():
    explorer = asking(DATA, TRUTH)
    expected = ps.fit(DATA, TRUTH).marginals({"pests": "many"}, {"rain": 1})
    assert explorer.ask({"pests": "many"}, {"rain": np.int64(1)}).to_dict() == expected.to_dict()
    with pytest.raises(ps.PyscoreError, match="no level 'some'"):
        explorer.ask({"pests": "some"})
    assert nodes(explorer.wait().view)["harvest"]["now"][0] == expected["harvest"].mean


def test_a_typed_value_that_is_refused_can_be_lifted():
    explorer = asking(NUMBERS, TRUTH)
    assert "cannot be '1,5'" in send(explorer, "evidence", "rain", "1,5", "given").panel["refusal"]
    assert "marginals" not in explorer.python_code and "ps_query" not in explorer.r_code
    assert not send(explorer, "evidence", "rain", None, "given").panel["refusal"]


def test_an_intervention_on_a_cpdag_says_that_directions_were_chosen():
    [note] = send(asking(NUMBERS), "evidence", "warmth", 1, "do").panel["notes"]
    assert "Undirected edges" in note


@pytest.mark.parametrize("edge", [("moisture", "growth"), ("warmth", "pests")])
def test_an_edge_shows_every_effect_that_the_graph_allows(edge):
    card = send(explore(NUMBERS, TRUTH.cpdag()), "select", *edge).selection
    expected = ps.effect(NUMBERS, TRUTH.cpdag(), *card["edge"]).possible
    assert [(one["estimate"], one["low"]) for one in card["effect"]["estimates"]] == [
        (one.estimate, one.low) for one in expected
    ]
    assert (len(expected) == 1) == card["directed"]


def test_columns_show_their_reading_its_reason_and_their_tier():
    data = DATA.with_columns(pl.col("harvest").exp())
    rows = columns(explore(data, knowledge=ps.Knowledge(tiers=[["rain"], ["h*"]])))
    assert [rows[name]["reading"] for name in ("rain", "harvest", "pests")] == [
        "numbers",
        "ranks",
        "categories",
    ]
    assert "far from normal" in rows["harvest"]["why"]
    assert [rows[name]["tier"] for name in ("rain", "harvest", "pests")] == [1, 2, None]


@pytest.mark.parametrize("score", [None, ps.DegenerateGaussianBic(3), ps.RankBic()])
def test_one_column_changes_and_the_others_stay(score):
    explorer = explore(DATA, TRUTH, score)
    first, expected = explorer.result.total, {name: row["reading"] for name, row in columns(explorer).items()}
    changes = [("fertiliser", how) for how in ("numbers", "categories", "ranks", "numbers")] + [
        ("rain", "ranks")
    ]
    for name, how in changes:
        explorer.read_as(name, how)
        expected[name] = how
        assert {name: row["reading"] for name, row in columns(explorer).items()} == expected
    ranked = [name for name, how in expected.items() if how == "ranks"]
    same = ps.MixedBic((score or ps.MixedBic()).penalty_discount, ranked=ranked)
    assert explorer.result.total == ps.score_graph(ps.Table(DATA, continuous="fertiliser"), TRUTH, same).total
    for _ in changes:
        explorer.undo()
    assert explorer.result.total == first


def test_a_reading_that_cannot_be_is_refused_and_the_default_comes_back():
    explorer = explore(DATA, TRUTH)
    first = explorer.result.total
    for how in ("numbers", "ranks"):
        assert "'pests'" in send(explorer, "read", "pests", how).error and explorer.result.total == first
    assert "300 different values" in send(explorer, "read", "rain", "categories").error
    send(explorer, "read", "rain", "ranks")
    assert columns(explorer)["rain"]["why"] == "it was set so; the default is numbers"
    assert send(explorer, "read by default").panel["default"] and explorer.result.total == first


@pytest.mark.parametrize("graph", [None, TRUTH])
def test_a_column_is_left_out_and_brought_back(graph):
    explorer = explore(NUMBERS, graph)
    send(explorer, "use", "rain", False)
    assert (
        set(explorer.graph.nodes) == set(TRUTH.nodes) - {"rain"}
        and "reading" not in columns(explorer)["rain"]
    )
    send(explorer, "use", "rain", True)
    assert set(explorer.graph.nodes) == set(TRUTH.nodes)


def test_a_table_with_gaps_is_read_otherwise_and_asked():
    gaps = DATA.with_columns(pl.when(pl.int_range(300) % 7 > 0).then("growth").alias("growth"))
    explorer = explore(gaps, TRUTH, ps.MixedBic())
    explorer.read_as("growth", "ranks")
    assert columns(explorer)["growth"]["reading"] == "ranks"
    model = ps.fit(gaps, TRUTH, score=ps.MixedBic(ranked="growth"))
    assert explorer.ask({"growth": 1})["harvest"].mean == model.marginals({"growth": 1})["harvest"].mean
