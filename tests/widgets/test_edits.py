"""Edits, pins and controls where the graph is partly directed, or smaller than the table."""

import itertools
import random

import polars as pl
import pytest

import pyscore as ps
from pyscore.widgets import explore
from pyscore.widgets.edits import _with
from tests.widgets.driving import enter, send

DATA, TRUTH = ps.example(300)
CATEGORIES = DATA.select(pl.when(pl.all() > 0).then(pl.lit("high")).otherwise(pl.lit("low")).name.keep())
PART = ps.Graph([("rain", "moisture"), ("moisture", "growth")])


def class_of(cpdag):
    for flips in itertools.product((1, -1), repeat=len(cpdag.undirected)):
        links = [link[::flip] for link, flip in zip(cpdag.undirected, flips, strict=True)]
        if (dag := acyclic([*cpdag.edges, *links], cpdag.nodes)) and dag.cpdag() == cpdag:
            yield dag


def acyclic(edges, nodes):
    try:
        return ps.Graph(edges, nodes)
    except ps.PyscoreError:
        return None


@pytest.mark.parametrize("seed", range(25))
def test_only_arrows_can_refuse_an_edge_and_the_class_is_kept_if_it_can_be(seed):
    rng, nodes = random.Random(seed), list("abcdef")
    cpdag = ps.Graph(rng.sample(list(itertools.combinations(rng.sample(nodes, 6), 2)), 6), nodes).cpdag()
    members = list(class_of(cpdag))
    for edge in itertools.permutations(nodes, 2):
        if edge in cpdag.arcs() or edge[::-1] in cpdag.arcs():
            continue
        if not acyclic([*cpdag.edges, edge], nodes):
            with pytest.raises(ps.PyscoreError, match="cycle"):
                _with(cpdag, cpdag.dag(), edge)
            continue
        edges = set(_with(cpdag, cpdag.dag(), edge).edges)
        assert edges >= {edge, *cpdag.edges} and len(edges) == 7
        if any(acyclic([*member.edges, edge], nodes) for member in members):
            assert ps.Graph(edges - {edge}, nodes) in members


def test_undo_restores_pins_and_the_reference_without_scoring_again():
    explorer = explore(DATA, reference=TRUTH)
    result = explorer.result
    send(explorer, "pin")
    send(explorer, "unpin", "reference")
    assert list(explorer.pins) == ["pin 1"]
    explorer.undo()
    assert explorer.pins == {"reference": TRUTH, "pin 1": explorer.graph}
    assert not send(explorer, "undo").summary["undo"]
    assert list(explorer.pins) == ["reference"] and explorer.result is result


def test_a_point_of_the_path_replaces_a_fixed_graph_until_an_undo():
    explorer = explore(DATA, PART)
    send(explorer, "learn", "penalty_discount", 4)
    assert explorer.graph == ps.learn(DATA[PART.nodes], ps.SemBic(4)).graph
    assert any("Left out" in note for note in explorer.view.summary["notes"])
    explorer.undo()
    assert (explorer.graph, explorer.score) == (PART, ps.SemBic())


def test_learning_after_a_smaller_graph_takes_every_readable_column_and_rule():
    data = DATA.with_columns(pests=CATEGORIES["pests"], plot=pl.format("plot {}", pl.int_range(300)))
    rules = ps.Knowledge([("rain", "harvest")])
    explorer = explore(data, PART, knowledge=rules)
    enter(explorer, "graph", "auto")
    found = ps.learn(data.drop("plot"), knowledge=rules)
    assert (explorer.graph, explorer.score) == (found.graph, found.score)
    assert "Left out of the search: 'plot'." in explorer.view.summary["notes"]


def test_messages_name_the_graph_or_the_reference_that_is_the_cause():
    explorer = explore(DATA, PART, reference=TRUTH)
    assert "the graph on screen leaves out" in explorer.view.panel["cards"][-1]["error"]
    assert "The graph on screen leaves out 'pests'" in send(explorer, "edit", "add", "rain", "pests").error
    assert not send(explorer, "open", "reference").error and explorer.graph == TRUTH
    with pytest.raises(ps.PyscoreError, match=r"The reference has edges at 'rian'.*Did you mean 'rain'"):
        explore(DATA, reference=[("rian", "growth")])


def test_a_pinned_cpdag_is_ranked_and_opened_under_k2():
    explorer = explore(CATEGORIES, TRUTH, "k2", others={"class": TRUTH.cpdag()})
    totals = {card["name"]: card["total"] for card in explorer.view.panel["cards"]}
    assert not send(explorer, "open", "class").error
    assert explorer.graph.is_dag and explorer.graph.cpdag() == TRUTH.cpdag()
    assert explorer.result.total == totals["class"] == ps.score_graph(CATEGORIES, explorer.graph, "k2").total


def test_a_model_string_holds_the_scored_dag(tmp_path):
    explorer = explore(DATA)
    explorer.save(tmp_path / "graph.bn")
    assert explorer.graph.undirected and ps.read_graph(tmp_path / "graph.bn") == explorer.result.dag


def test_an_error_goes_with_the_next_success():
    explorer = explore(DATA, TRUTH)
    for success in (("select", "rain"), ("pin",), ("export", ".dot", ""), ("tab", "code")):
        assert send(explorer, "edit", "add", "harvest", "rain").error
        assert not send(explorer, *success).error


@pytest.mark.parametrize("text", ["auto", "None", " "])
def test_a_count_returns_to_automatic(text):
    explorer = explore(DATA, TRUTH, ps.SemBic(effective_sample_size=50))
    enter(explorer, "effective_sample_size", text)
    assert (explorer.score, explorer.error) == (ps.SemBic(), "")


@pytest.mark.parametrize("size", [1, 2, 4, 6])
@pytest.mark.parametrize(("data", "score"), [(DATA, "sem-bic"), (CATEGORIES, "bdeu")])
def test_the_structure_prior_may_go_to_the_end_of_its_slider(data, score, size):
    explorer = explore(data, ps.Graph(nodes=TRUTH.nodes[:size]), score)
    explorer.controls.fields["structure_prior"].slider.value = 100
    assert not explorer.error and (explorer.score.structure_prior > 0) == (size > 1)


def test_bootstrap_rows_point_as_the_picture_does_and_none_is_said():
    turned = ps.Graph([("harvest", "growth"), ("rain", "fertiliser")], TRUTH.nodes)
    explorer = explore(DATA, turned)
    send(explorer, "tab", "bootstrap")
    rows = {row["edge"]: row for row in send(explorer, "run", "bootstrap").panel["rows"]}
    assert ("growth", "harvest") not in rows and rows["rain", "fertiliser"]["joined"] < 0.1
    assert rows["harvest", "growth"]["joined"] == 1 and rows["harvest", "growth"]["direction"] < 0.2
    explorer.score, explorer.graph = ps.SemBic(1000), None
    explorer.wait()
    assert "None of the 100 resamples" in send(explorer, "run", "bootstrap").panel["message"]


def test_a_neighbourhood_marks_only_the_edges_of_its_centre():
    explorer = explore(ps.example(300)[0], [("rain", "growth"), ("warmth", "growth"), ("rain", "warmth")])
    explorer.edit("remove", "rain", "warmth")
    assert 'class="gone"' in explorer.view.picture["svg"]
    assert 'class="gone"' not in send(explorer, "neighbours", "growth").picture["svg"]


def test_the_picture_fades_while_columns_are_read_and_not_after_a_refusal(monkeypatch):
    explorer, faded = explore(*ps.example(300)), []

    def refuse(*arguments, **options):
        faded.append(explorer.view.busy)
        raise ps.PyscoreError("No score fits.")

    monkeypatch.setattr("pyscore.widgets.scenario.choose_score", refuse)
    view = send(explorer, "use", "rain", False)
    assert faded == [True] and view.error == "No score fits." and not view.busy
