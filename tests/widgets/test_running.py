"""Work that is still running: quick answers, Stop, and changes made meanwhile."""

import pytest

import pyscore as ps
from pyscore.widgets import explore
from tests.widgets.driving import Gate, send, tell
from tests.widgets.tables import survey

DATA, TRUTH = ps.example(300)
WIDE, _ = survey(14)


@pytest.fixture
def gate(monkeypatch):
    gate = Gate(monkeypatch)
    yield gate
    gate.open.set()


def test_a_small_table_gets_the_graph_of_learn_at_once():
    data = ps.random_model(11, 6, seed=3).sample(200)
    explorer, found = explore(data), ps.learn(data)
    assert found.optimal and not explorer.view.running
    assert (explorer.graph, explorer.result.total) == (found.graph, found.total)


def test_a_larger_one_gets_a_quick_answer_and_then_that_of_learn(gate):
    explorer = explore(WIDE)
    assert explorer.graph == ps.learn(WIDE, method="boss").graph
    assert "quick answer" in explorer.view.running["search"]["label"] and not explorer.view.busy
    quick = explorer.result
    gate.open.set()
    assert explorer.wait().graph == ps.learn(WIDE).graph
    assert explorer.result is not quick and not explorer.view.running


def test_stop_keeps_the_quick_answer_under_its_own_method(gate):
    explorer = explore(WIDE)
    assert not send(explorer, "stop", "search").running
    assert explorer.controls.fields["graph"].entry.value == "boss" and "'boss'" in explorer.python_code


def test_stop_returns_to_what_is_on_screen_and_keeps_pins(gate):
    explorer = explore(DATA)
    explorer.score = ps.SemBic(30)
    explorer.pin("kept")
    assert explorer.view.busy
    assert not send(explorer, "stop", "search").busy
    assert (explorer.score, list(explorer.pins)) == (ps.SemBic(), ["kept"])


def test_a_stopped_path_does_not_start_again_by_itself(gate):
    explorer = explore(DATA)
    tell(explorer, "seen")
    assert list(explorer.view.running) == ["path"]
    send(explorer, "stop", "path")
    view = send(explorer, "select", "rain")
    assert (view.running, view.panel["offer"]) == ({}, "Trace the path")


def test_an_edit_during_a_search_keeps_the_rules_just_set(gate):
    explorer = explore(DATA)
    explorer.edit("require", "rain", "pests")
    explorer.edit("forbid", "growth", "harvest")
    explorer.edit("remove", "pests", "harvest")
    assert ("rain", "pests") in explorer.graph.edges and not explorer.graph.parents("harvest")
    assert not any("breaks" in note for note in explorer.view.summary["notes"])


@pytest.mark.parametrize("graph", [None, TRUTH])
@pytest.mark.parametrize("text", ["-1", "50"])
def test_a_refused_value_leaves_a_bootstrap_running(gate, graph, text):
    explorer = explore(DATA, graph)
    tell(explorer, "tab", "bootstrap")
    tell(explorer, "run", "bootstrap")
    explorer.controls.fields["structure_prior"].entry.value = text
    explorer._bench.runner.work.wait()
    assert explorer.error and list(explorer.view.running) == ["bootstrap"]
    gate.open.set()
    assert explorer.wait().view.panel["rows"]


def test_a_refused_value_does_not_cost_the_rule_being_searched_under(gate):
    explorer = explore(DATA)
    explorer.edit("require", "rain", "pests")
    explorer.score = ps.SemBic(structure_prior=50)
    gate.open.set()
    assert ("rain", "pests") in explorer.wait().graph.edges
    assert "below 8" in explorer.error and explorer.score == ps.SemBic()
