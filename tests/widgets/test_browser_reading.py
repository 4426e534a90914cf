"""Finding, reading and asking, in Firefox."""

import pytest

import pyscore as ps
from tests.widgets.lab import WINDOW, until
from tests.widgets.page import DATA, DOWN, ENTER, ESCAPE, TRUTH, edge, node, shows
from tests.widgets.tables import survey

pytestmark = pytest.mark.browser

TITLE = ".ps-inspector .ps-title b"
CUT_OFF = """return [...document.querySelectorAll(".ps-inspector, .ps-inspector button, .ps-view")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1).length"""


def middle(lab, selector):
    box = lab.find(selector).rect
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def is_centred(lab, name):
    chosen = lab.texts(".ps-chosen > title") == [name] == lab.texts(TITLE)
    return chosen and middle(lab, ".ps-chosen rect") == pytest.approx(middle(lab, ".ps-canvas"), abs=2)


@pytest.mark.parametrize(
    ("size", "width", "theme"),
    [(60, 1400, "Dark"), (200, 600, "Dark"), (60, 600, "Light"), (200, 1400, "Light")],
)
def test_a_node_among_similar_names_is_found_and_its_parents_read(lab, size, width, theme):
    _, graph = survey(size)
    hub = max(graph.nodes, key=lambda name: len(graph.parents(name)))
    lab.theme(f"JupyterLab {theme}")
    lab.browser.set_window_size(width, WINDOW[1])
    lab.explore(f"*survey({size}), ps.SemBic()")
    assert len(set(lab.texts(".ps-canvas .node > text"))) == size
    lab.find(".ps-finder input").send_keys(f"{hub[24:35]} {hub[17:23].upper()}", ENTER)
    until(lambda: is_centred(lab, hub))
    assert lab.find(".ps-chosen rect").rect["height"] >= 26
    assert lab.texts(".ps-parents .ps-link") == list(graph.parents(hub))
    assert lab.texts(".ps-children .ps-link") == list(graph.children(hub))
    assert lab.script(CUT_OFF) == 0 and lab.in_sight(".ps-parents .ps-link")
    card, canvas = lab.find(".ps-inspector").rect, lab.find(".ps-canvas").rect
    assert (card["y"] >= canvas["y"] + canvas["height"] - 1) == (width < 900)
    lab.press("Neighbours")
    near = {hub, *graph.parents(hub), *graph.children(hub)}
    until(lambda: set(lab.texts(".ps-canvas .node > title")) == near)
    assert lab.find(".ps-chosen rect").rect["height"] >= 16
    lab.click(".ps-parents .ps-link")
    parent = graph.parents(hub)[0]
    until(lambda: set(lab.texts(".ps-canvas .node > title")) >= {parent, *graph.parents(parent)})
    until(lambda: lab.texts(TITLE) == [parent])
    lab.press("Whole graph")
    until(lambda: len(lab.texts(".ps-canvas .node")) == size and is_centred(lab, parent))


def test_zoom_keeps_the_selection_in_place_and_the_keyboard_works(lab):
    lab.explore("data, truth")
    lab.click(node("harvest"))
    until(lambda: lab.texts(TITLE) == ["harvest"])
    before = middle(lab, node("harvest"))
    lab.press("+")
    assert middle(lab, node("harvest")) == pytest.approx(before, abs=1.5)
    lab.browser.switch_to.active_element.send_keys(ESCAPE)
    until(lambda: not lab.texts(TITLE))
    lab.find(".ps-finder input").send_keys("st", DOWN, ENTER)
    until(lambda: lab.texts(TITLE) == ["harvest"])
    lab.find(".ps-tabs button:last-child").send_keys(ENTER)
    lab.find(".ps-panel pre")
    assert lab.browser.switch_to.active_element.text == "Code"


def test_a_click_or_a_typed_value_moves_the_distributions(lab):
    lab.run("mixed = data.with_columns(pests=data['pests'] > 0)")
    model = ps.fit(DATA.with_columns(pests=DATA["pests"] > 0), TRUTH)
    level = model.levels[model.names.index("pests")][1]

    def shows_mean(name, **evidence):
        mean = f"{model.query(name, **evidence).mean:.4g} ±".replace("-", "−")
        selector = f".ps-tile:has([aria-label='Value of {name}']) .ps-mean"
        until(lambda: mean in lab.texts(selector)[0], mean)

    lab.explore("mixed, truth")
    lab.press("Ask")
    lab.press("Intervene")
    lab.find(".ps-level:last-of-type").click()
    shows_mean("harvest", do={"pests": level})
    assert lab.texts(".ps-canvas .ps-do > title") == ["pests"]
    lab.press("Clear")
    until(lambda: not lab.texts(".ps-evidence .ps-rule"))
    lab.press("Observe")
    lab.find("[aria-label='Value of warmth']").send_keys("1.5", ENTER)
    chance = model.query("pests", {"warmth": 1.5}).probabilities[level]
    until(lambda: lab.texts(".ps-level:last-of-type .ps-moved") == [f"{chance:.1%}"])
    assert lab.browser.switch_to.active_element.get_attribute("aria-label") == "Value of warmth"


def test_refused_evidence_shows_no_answers(lab):
    lab.explore("data.with_columns(pests=data['pests'] > 0), truth")
    lab.press("Ask")
    lab.find(".ps-tile")
    lab.click(node("warmth"))
    lab.find(".ps-inspector [aria-label='Value of warmth']").send_keys("1,5", ENTER)
    assert "'1,5'" in until(lambda: lab.texts(".ps-inspector .ps-refusal"))[0]
    assert set(lab.texts(":is(.ps-mean, .ps-level) > :last-child")) == {"–"}
    assert not lab.texts(".ps-strip")


def test_an_edge_shows_its_effect(lab):
    lab.explore("data, truth")
    lab.click(edge("moisture", "growth"))
    shown = float(lab.find("[data-estimate]").get_attribute("data-estimate"))
    assert shown == pytest.approx(ps.effect(DATA, TRUTH, "moisture", "growth").estimate)


def test_columns_are_read_otherwise_and_tiers_are_shown(lab):
    lab.explore("data, truth, knowledge=ps.Knowledge(tiers=[['rain'], ['harvest']])")
    assert lab.texts(".ps-tier text") == ["1", "2"]
    lab.press("Columns")
    lab.find("[aria-label='Read rain as'] option:nth-child(2)").click()
    shows(lab, TRUTH, ps.MixedBic(ranked="rain"))
    until(lambda: lab.find("[aria-label='Read rain as']").get_property("value") == "ranks")
