"""The explorer without a browser: its controls are set, and its messages sent, as the browser would."""

import threading
from xml.etree import ElementTree

import numpy as np
import pytest

import pyscore as ps
from pyscore.scores.parameters import Choice, Columns, Number, Switch
from pyscore.widgets import explore
from tests.widgets.driving import enter, send

DATA, TRUTH = ps.example(300)
CATEGORIES = {name: np.where(DATA[name].to_numpy() > 0, "high", "low") for name in DATA.columns}
MIXED = DATA.to_dict() | {"rain": CATEGORIES["rain"]}


def titles(explorer, selector):
    found = ElementTree.fromstring(explorer.view.picture["svg"]).iterfind(f".//*[{selector}]")
    return {group[0].text.rpartition(":")[0] for group in found}


def offered(data):
    return {kind.name for _, kind in explore(data, TRUTH).controls.fields["score"].entry.options}


@pytest.mark.filterwarnings("ignore:The Nandy rule")
@pytest.mark.parametrize("name", sorted(ps.SCORES))
def test_every_parameter_of_every_score_has_a_working_control(name):
    kind = ps.SCORES[name]
    data = {"continuous": DATA, "discrete": CATEGORIES, "mixed": MIXED}[kind.reading]
    explorer, expected = explore(data, TRUTH), kind()
    enter(explorer, "score", kind)
    assert set(explorer.controls.fields) == {"score", "graph", *kind.parameters}
    for key, parameter in kind.parameters.items():
        if isinstance(parameter, Choice):
            value = entry = parameter.choices[-1]
        elif isinstance(parameter, Switch):
            assert explorer.controls.fields[key].entry.label == "auto"
            value, entry = False, "no"
        elif isinstance(parameter, Columns):
            value = entry = ("rain" if key == "categories" else "growth",)
        else:
            value = parameter.slider[1] if isinstance(parameter, Number) else min(77, parameter.high)
            entry = str(value)
        enter(explorer, key, entry)
        expected = expected.replace(**{key: value})
        assert (explorer.score, explorer.error) == (expected, "")
        assert (parameter.tetrad or "") in explorer.controls.fields[key]._about[0].value
    assert explorer.result.total == ps.score_graph(data, TRUTH, expected).total
    enter(explorer, "graph", "hc")
    assert explorer.graph == ps.learn(data, expected, "hc").graph


def test_only_scores_that_fit_are_offered():
    def reading(*readings):
        return {name for name, kind in ps.SCORES.items() if kind.reading in readings}

    assert offered(DATA) == reading("continuous", "mixed")
    assert offered(CATEGORIES) == reading("discrete", "mixed")
    assert offered(MIXED) == reading("mixed")
    from_covariance = offered(ps.Covariance(np.cov(DATA.to_numpy().T), DATA.columns, 300))
    assert {"sem-bic", "bge"} <= from_covariance and "conditional-gaussian-bic" not in from_covariance


def test_sliders_typed_values_and_code_agree():
    explorer = explore(DATA, TRUTH)
    field, seen = explorer.controls.fields["penalty_discount"], []
    explorer.observe(lambda change: seen.append((change.new.score, explorer.score)), "result")
    field.slider.value = 50
    assert (explorer.score.penalty_discount, field.entry.value) == (1.79, "1.79")  # √(0.1 · 32)
    field.entry.value = "123.456"
    assert (explorer.score.penalty_discount, field.slider.value) == (123.456, 100)
    explorer.score = ps.SemBic(0.1)
    assert (field.entry.value, field.slider.value) == ("0.1", 0)
    assert explorer.result.total == ps.score_graph(DATA, TRUTH, ps.SemBic(0.1)).total
    assert seen == [(ps.SemBic(value),) * 2 for value in (1.79, 123.456, 0.1)]


@pytest.mark.parametrize("graph", [TRUTH, None])
@pytest.mark.parametrize(("text", "words"), [("-1", "from 0"), ("many", "'many'"), ("50", "below 8")])
def test_an_error_leaves_the_last_good_state(graph, text, words):
    explorer = explore(DATA, graph)
    result = explorer.result
    enter(explorer, "structure_prior", text)
    assert words in explorer.error and not explorer.view.busy
    assert (explorer.result, explorer.score) == (result, ps.SemBic())
    assert explorer.controls.fields["structure_prior"].entry.value == "0"
    enter(explorer, "structure_prior", "1")
    assert (explorer.error, explorer.result.score) == ("", ps.SemBic(structure_prior=1))


def test_a_refused_assignment_raises_and_changes_nothing():
    explorer = explore(DATA, TRUTH)
    with pytest.raises(ps.PyscoreError, match="needs categories"):
        explorer.score = ps.BDeu()
    with pytest.raises(ps.PyscoreError, match="Did you mean 'rain'"):
        explorer.graph = [("rian", "growth")]
    assert (explorer.score, explorer.graph) == (ps.SemBic(), TRUTH)


def test_setting_the_graph_fixes_it_and_none_learns_on_every_column():
    explorer = explore(DATA)
    explorer.graph = "[rain][growth|rain][moisture]"
    assert explorer.controls.fields["graph"].entry.value == "keep"
    assert explorer.result.total == ps.score_graph(DATA, "[rain][growth|rain][moisture]").total
    explorer.graph = None
    assert explorer.wait().graph == ps.learn(DATA).cpdag


@pytest.mark.parametrize("data", [DATA, CATEGORIES])
def test_a_change_of_penalty_reads_no_rows(data):
    explorer = explore(data, TRUTH)
    score, statistics = explorer.score.replace(penalty_discount=7), explorer.result.scorer.statistics
    expected = ps.score_graph(data, TRUTH, score)
    if data is CATEGORIES:
        counts = statistics.counts
        for array in (counts._merged.codes, counts.columns.codes, *counts._bitmaps):
            array[...] = 0
    else:
        vars(statistics.dataset)["values"] = None
    explorer.score = score
    assert (explorer.result.total, explorer.result.gains) == (expected.total, expected.gains)


def test_a_newer_change_cancels_a_search_and_its_result_never_shows():
    started, release, threads, seen = threading.Event(), threading.Event(), [], []

    def stuck(node, parents):
        threads.append(threading.current_thread())
        started.set()
        release.wait()
        return 0.0

    explorer = explore(DATA)
    explorer.observe(lambda change: seen.append(change.new.score), "result")
    explorer.score = ps.CustomScore(stuck)
    older = explorer._bench.runner.work._thread
    assert started.wait(180) and explorer.view.busy
    explorer.score = ps.SemBic(30)
    explorer.wait()
    release.set()
    older.join()
    assert seen == [ps.SemBic(30)] and threading.main_thread() not in threads
    assert explorer.graph == ps.learn(DATA, ps.SemBic(30), "boss").cpdag and not explorer.view.busy


def test_edits_are_scored_marked_and_undone():
    explorer, edges = explore(DATA, TRUTH), set(TRUTH.edges)
    steps = [
        ("add", ("rain", "pests"), {("rain", "pests")}, "@data-mark='new'", "rain → pests"),
        ("reverse", ("rain", "pests"), {("rain", "pests"), ("pests", "rain")}, None, None),
        ("remove", ("pests", "harvest"), {("pests", "harvest")}, "@class='gone'", "pests — harvest"),
    ]
    for action, edge, toggled, selector, title in steps:
        before = explorer.result.total
        send(explorer, "edit", action, *edge)
        edges ^= toggled
        assert explorer.graph == ps.Graph(edges)
        assert explorer.view.summary["total"] == ps.score_graph(DATA, edges).total
        assert explorer.view.summary["earlier"] == before
        assert titles(explorer, selector or "@data-mark='turned'") == {title or "pests → rain"}
    for _ in steps:
        explorer.undo()
    assert explorer.graph == TRUTH and not explorer.view.summary["undo"]


def test_the_layout_comes_back_after_a_much_denser_graph():
    explorer = explore(DATA)
    first = explorer._bench.shown.scene.boxes
    for penalty in (0, 2):
        explorer.score = ps.SemBic(penalty)
        assert (explorer.wait()._bench.shown.scene.boxes == first) == (penalty == 2)


def test_a_cycle_is_refused():
    explorer = explore(DATA, TRUTH)
    for edit in (
        ("add", "harvest", "rain"),
        ("reverse", "sunlight", "growth"),
        ("require", "harvest", "rain"),
    ):
        assert "cycle" in send(explorer, "edit", *edit).error
        assert explorer.graph == TRUTH and not explorer.knowledge


def test_directing_an_undirected_edge_stays_in_the_class():
    for edge in TRUTH.cpdag().undirected:
        for tail, head in (edge, edge[::-1]):
            explorer = explore(DATA, TRUTH.cpdag())
            explorer.edit("add", tail, head)
            assert (tail, head) in explorer.graph.edges and explorer.graph.cpdag() == TRUTH.cpdag()


def test_rules_steer_the_search_and_guard_edits():
    explorer = explore(DATA)
    send(explorer, "edit", "require", "rain", "pests")
    send(explorer, "edit", "forbid", "growth", "harvest")
    rules = ps.Knowledge([("rain", "pests")], [("growth", "harvest")])
    assert explorer.knowledge == rules and explorer.graph == ps.learn(DATA, None, "boss", rules).cpdag
    assert "required" in send(explorer, "edit", "remove", "rain", "pests").error
    assert "exclude" in send(explorer, "edit", "add", "growth", "harvest").error
    explorer.graph = TRUTH
    assert (
        "This graph breaks the rules about growth -> harvest, rain -> pests."
        in explorer.view.summary["notes"]
    )
    send(explorer, "edit", "free", "rain", "pests")
    assert explorer.knowledge == ps.Knowledge(forbidden=rules.forbidden)


def test_a_node_shows_its_terms_and_its_best_legal_changes():
    explorer, scorer = explore(DATA, TRUTH, ps.SemBic(2, 1)), ps.SemBic(2, 1).bind(DATA)
    card, parents = send(explorer, "select", "moisture").selection, ["warmth", "rain"]
    assert card["score"] == scorer.local("moisture", parents)
    assert card["score"] == pytest.approx(2 * card["likelihood"] - card["penalty"] + card["prior"])
    assert card["penalty"] == pytest.approx(2 * 3 * np.log(300))
    legal = {other: scorer.gain(other, "moisture", parents) for other in ("sunlight", "fertiliser", "pests")}
    assert card["additions"] == sorted(legal.items(), key=lambda pair: -pair[1])
    assert card["removals"][0] == ("warmth", pytest.approx(-scorer.gain("warmth", "moisture", ["rain"])))


def test_the_path_is_that_of_tune_and_follows_the_other_parameters():
    explorer = explore(DATA, score=ps.SemBic(5))
    send(explorer, "seen")
    for score in (ps.SemBic(5), ps.SemBic(3), ps.SemBic(2), ps.SemBic(5, 0.1, singularity_lambda=1)):
        explorer.score = score
        panel, tuned = explorer.wait().view.panel, ps.tune(DATA, score)
        assert [(one["edges"], one["loss"]) for one in panel["trials"]] == [
            (trial.edges, trial.loss) for trial in tuned.trials
        ]
        assert (panel["value"], panel["best"]) == (score.penalty_discount, tuned.best.penalty_discount)


def test_strengths_show_only_for_the_score_that_gave_them():
    explorer = explore(DATA)
    send(explorer, "tab", "bootstrap")
    view = send(explorer, "run", "bootstrap")
    rows, expected = view.panel["rows"], ps.bootstrap(DATA, None, "auto", 100).edge_rows
    assert {(*row["edge"], row["joined"], row["direction"]) for row in rows} <= set(expected)
    assert len(rows) == len(expected) / 2
    assert view.picture["widths"] == "bootstrap strength"
    enter(explorer, "penalty_discount", "9")
    assert "rows" not in view.panel and view.picture["widths"] == "score gain"


def test_graphs_are_ranked_again_as_the_parameter_moves():
    empty = ps.Graph(nodes=TRUTH.nodes)
    explorer = explore(DATA, ps.Graph(TRUTH.edges[1:], TRUTH.nodes), reference=TRUTH, others={"none": []})
    for penalty, order in ((2, ["reference", None, "none"]), (500, ["none", None, "reference"])):
        explorer.score = ps.SemBic(penalty)
        cards = {card["name"]: card for card in explorer.view.panel["cards"]}
        assert list(cards) == order
        assert cards["none"]["total"] == ps.score_graph(DATA, empty, explorer.score).total
        assert (cards["none"]["distance"], cards["reference"]["distance"]) == (9, 0)
    send(explorer, "pin")
    send(explorer, "open", "none")
    assert explorer.graph == empty and len(explorer.view.panel["cards"]) == 4


def test_what_is_saved_is_what_is_shown(tmp_path):
    explorer = explore(DATA)
    explorer.save(tmp_path / "graph.dot")
    explorer.save(tmp_path / "graph.svg")
    assert ps.read_graph(tmp_path / "graph.dot") == explorer.graph
    assert (tmp_path / "graph.svg").read_text("utf-8") == explorer.view.picture["svg"]


@pytest.mark.parametrize(
    ("data", "score", "words"),
    [
        (ps.Covariance(np.cov(DATA.to_numpy().T), DATA.columns, 300), None, "needs the rows"),
        (CATEGORIES, "k2", "no penalty"),
        (DATA, ps.CustomScore(lambda node, parents: -len(parents)), "no penalty"),
    ],
)
def test_every_tab_opens_where_there_is_no_path(data, score, words):
    explorer = explore(data, score=score, reference=[("rain", "growth")])
    for tab in explorer.view.panel["tabs"]:
        assert send(explorer, "tab", tab).panel["tab"] == tab and not explorer.error
    assert words in send(explorer, "tab", "path").panel["message"]


def test_singularities_are_noted_in_the_widget():
    with pytest.warns(ps.SingularityWarning):
        explorer = explore(DATA.with_columns(copy=DATA["rain"]), [("rain", "copy")])
    assert any("'copy'" in note and "'rain'" in note for note in explorer.view.summary["notes"])
