"""Keeping work, stopping it, and clicks that must count once, in Firefox."""

import nbformat
import pytest

import pyscore as ps
from pyscore.widgets import explore
from tests.widgets.lab import until
from tests.widgets.page import BACKSPACE, DATA, ENTER, PENALTY, SETUP, TRUTH, node, shows, type_penalty
from tests.widgets.tables import survey

pytestmark = pytest.mark.browser

EDITED = ps.Graph([*TRUTH.edges, ("rain", "pests")])


def saved_by_button(lab):
    path = lab.folder / "explorer.json"
    path.unlink(missing_ok=True)
    lab.press("Save")
    until(lambda: path.exists() and path.read_text().endswith("}\n"))
    return path


def test_work_is_saved_and_restored_by_buttons(lab):
    lab.explore("data, truth, ps.SemBic(3)")
    lab.drag(node("rain"), node("pests"))
    shows(lab, EDITED, ps.SemBic(3))
    path = saved_by_button(lab)
    lab.explore("data")
    lab.find(".ps-top input[type='file']").send_keys(str(path))
    shows(lab, EDITED, ps.SemBic(3))
    lab.find(".ps-top input[type='file']").send_keys(str(lab.folder / "server.json"))
    until(lambda: "server.json: The file is not a saved explorer" in lab.texts(".ps-error")[0])


def test_a_saved_notebook_has_the_graph_on_screen(lab):
    lab.explore("data, truth")
    lab.drag(node("rain"), node("pests"))

    def still():
        lab.script("await notebook.context.save()")
        outputs = nbformat.read(lab.folder / "test.ipynb", 4).cells[0].outputs
        return "".join(output.get("data", {}).get("image/svg+xml", "") for output in outputs)

    until(lambda: "rain → pests" in still())
    assert not lab.find("img[class^=ps-still]").is_displayed()


def test_a_double_click_acts_once(lab):
    lab.explore("data, truth, others={'a': truth, 'b': truth, 'c': truth}")
    lab.double_click(".ps-card .ps-close")
    lab.click(node("moisture"))
    lab.find(".ps-inspector .ps-add")
    assert lab.value("list(w.pins)") == ["b", "c"]
    lab.double_click(".ps-inspector .ps-add")
    lab.press("Code")  # Messages keep their order, so once it opens both clicks have been dealt with.
    lab.find(".ps-panel pre")
    assert lab.value("len(w.graph.edges)") == len(TRUTH.edges) + 1
    lab.press("Undo")
    lab.press("Undo")
    until(lambda: lab.value("list(w.pins)") == ["a", "b", "c"])


def test_a_click_on_the_recommendation_counts_while_a_value_is_being_typed(lab):
    lab.explore("data, ps.Graph(nodes=truth.nodes), ps.SemBic(16)")
    best = ps.tune(DATA, ps.SemBic(16)).best
    lab.find("button.ps-best")
    lab.find(f"{PENALTY} input").send_keys(BACKSPACE * 8, "0.5")
    lab.drag("button.ps-best", pause=0.4)
    shows(lab, ps.learn(DATA, best).graph, best)


@pytest.fixture
def endless_bootstrap(lab):
    """So that it cannot finish before it is stopped."""
    lab.value("from pyscore.widgets import studies\nstudies.RESAMPLES *= 1000\nNone")
    yield
    lab.value("studies.RESAMPLES //= 1000\nNone")


def test_running_work_shows_its_progress_and_stops(lab, endless_bootstrap):
    lab.explore("survey(30)[0], method='boss'")
    lab.press("Bootstrap")
    lab.press("Run 100 resamples")
    until(lambda: " of 100000" in "".join(lab.texts("[data-work='bootstrap']")))
    until(lambda: lab.in_sight("[data-work='bootstrap'] button"))
    lab.click("[data-work='bootstrap'] button")
    until(
        lambda: lab.texts(".ps-primary") == ["Run 100 resamples"] and not lab.texts("[data-work='bootstrap']")
    )


def test_an_error_is_in_sight_of_a_scrolled_control_until_the_next_success(lab):
    lab.browser.set_window_size(1400, 500)
    lab.explore("data, truth")
    lab.find(".ps-more .jupyter-widget-Collapse-header").click()
    field = lab.find(".ps-field-effective_sample_size input")
    until(field.is_displayed)
    lab.script("arguments[0].scrollIntoView({ block: 'start' })", field)
    field.send_keys("many", ENTER)
    until(lambda: "'many'" in lab.texts(".ps-error")[0] and lab.in_sight(".ps-error"))
    assert not lab.in_sight(".ps-top")
    type_penalty(lab, "3")
    until(lambda: lab.texts(".ps-error") == [""])


def test_after_a_restart_it_says_so_and_still_gives_the_work(lab):
    lab.explore("data, truth")
    lab.drag(node("rain"), node("pests"))
    shows(lab, EDITED, ps.SemBic())
    lab.value("w.wait() and None")
    assert lab.texts(".ps-offline") == [""]
    lab.script("await notebook.sessionContext.restartKernel()")
    until(lambda: "Disconnected" in lab.texts(".ps-offline")[0])
    path = saved_by_button(lab)
    lab.run(SETUP)
    explorer = explore(DATA)
    explorer.restore(path)
    assert explorer.graph == EDITED


def test_a_quick_answer_is_improved_and_a_smaller_graph_gives_way_to_all_columns(lab):
    wide, graph = survey(14)
    lab.run("wide, _ = survey(14)")
    lab.explore(f"wide, {[graph.edges[0]]}")
    lab.find(".ps-field-graph option[value='learn by auto']").click()
    found = ps.learn(wide)
    shows(lab, found.graph, found.score, wide)
    until(lambda: not lab.texts("[data-work]"))
    lab.press("Code")
    assert until(lambda: lab.texts("pre[data-language='Python']"))[0].startswith("ps.learn(wide, ")


def test_undirected_edges_give_way_to_a_new_one_and_export_as_scored(lab):
    for tail, head in (("pests", "sunlight"), ("sunlight", "pests")):
        lab.explore("data")
        lab.drag(node(tail, DATA.columns), node(head, DATA.columns))
        until(lambda: "10 edges" in lab.texts(".ps-headline")[0])
        assert [tail, head] in lab.value("w.wait().graph.edges")
    lab.press("Undo")
    shows(lab, TRUTH.cpdag(), ps.SemBic())
    lab.find(".ps-top option:last-child").click()
    path = lab.folder / "graph.bn"
    until(lambda: path.exists() and path.read_text().endswith("\n"))
    assert ps.read_graph(path).is_dag and ps.read_graph(path).cpdag() == TRUTH.cpdag()


def test_a_bootstrap_row_has_both_shares_of_the_edge_as_drawn(lab):
    lab.explore("data, ps.Graph([('harvest', 'growth')], truth.nodes)")
    lab.press("Bootstrap")
    lab.press("Run 100 resamples")
    shares = {row[:2]: row[2:] for row in ps.bootstrap(DATA, None, "auto", 100).edge_rows}
    joined, direction = shares["harvest", "growth"]
    rows = until(lambda: lab.texts(".ps-strength:not(.ps-absent) > span"))
    assert rows == ["harvest → growth", f"{joined:.0%}", f"→ {direction:.0%}"]
