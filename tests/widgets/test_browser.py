"""The explorer in Firefox, against a real JupyterLab. Expected values come from the API, in this process."""

import re
import subprocess
import sys

import pytest

import pyscore as ps
from tests.widgets.lab import until
from tests.widgets.page import DATA, PENALTY, RIGHT, TRUTH, edge, node, shows, type_penalty

pytestmark = pytest.mark.browser


def test_a_slider_scores_again(lab):
    lab.explore("data, truth")
    shows(lab, TRUTH, ps.SemBic())
    places = (
        "return [...document.querySelectorAll('.ps-canvas rect')].map((e) => e.getBoundingClientRect().x)"
    )
    before = lab.script(places)
    lab.find(f"{PENALTY} .noUi-handle").send_keys(RIGHT * 8)
    shows(lab, TRUTH, ps.SemBic(3.18))  # 0.1 · 320^0.6
    assert lab.value("w.wait().score.penalty_discount") == 3.18 and lab.script(places) == before
    lab.value("w.score = ps.SemBic(2.345)\nNone")
    shows(lab, TRUTH, ps.SemBic(2.345))
    until(lambda: lab.find(f"{PENALTY} input").get_property("value") == "2.345")
    assert lab.value("w.score.penalty_discount") == 2.345


def test_lines_that_look_the_same_are_kept_and_say_their_new_gains(lab):
    lines = "[...document.querySelectorAll('.ps-canvas > svg > g:not(.node)')]"

    def is_as_drawn():
        drawn = re.findall(r'<g class="(?:edge|gone)".*?</g>', lab.value("w.wait().view.picture['svg']"))
        on_page = lab.script(f"return {lines}.map((line) => line.outerHTML.replaceAll('></path>', '/>'))")
        return sorted(re.sub('<path class="ps-reach"[^>]*>', "", line) for line in on_page) == sorted(drawn)

    lab.explore("data, truth")
    lab.script(f"{lines}.forEach((line) => (line.isOld = true))")
    type_penalty(lab, "2.1")
    shows(lab, TRUTH, ps.SemBic(2.1))
    assert is_as_drawn() and lab.script(f"return {lines}.some((line) => line.isOld)")
    for change in ("w.edit('remove', 'pests', 'harvest')", "w.undo()", "w.score = ps.SemBic(30)"):
        lab.value(f"{change}\nNone")
        until(is_as_drawn, change)


def test_a_typed_value_learns_again_and_marks_what_went(lab):
    lab.explore("data")
    first, sparse = (ps.learn(DATA, ps.SemBic(penalty)).cpdag for penalty in (2, 35))
    shows(lab, first, ps.SemBic())
    type_penalty(lab, "35")
    shows(lab, sparse, ps.SemBic(35))
    assert len(lab.texts(".ps-canvas .gone")) == len(ps.compare(sparse, first).missing) > 0
    type_penalty(lab, "-1")
    until(lambda: "cannot be -1" in lab.texts(".ps-error")[0])
    until(lambda: lab.find(f"{PENALTY} input").get_property("value") == "35")
    shows(lab, sparse, ps.SemBic(35))


def test_edges_are_edited_with_the_mouse(lab):
    lab.explore("data, truth")
    lab.drag(node("rain"), node("pests"))
    added = ps.Graph([*TRUTH.edges, ("rain", "pests")])
    shows(lab, added, ps.SemBic())
    lab.drag(node("harvest"), node("rain"))
    until(lambda: "cycle" in lab.texts(".ps-error")[0])
    shows(lab, added, ps.SemBic())
    lab.click(edge("growth", "harvest"))
    lab.press("Reverse")
    turned = ps.Graph({*added.edges} ^ {("growth", "harvest"), ("harvest", "growth")})
    shows(lab, turned, ps.SemBic())
    lab.press("Undo")
    shows(lab, added, ps.SemBic())
    lab.click(node("moisture"))
    lab.click(".ps-inspector .ps-remove")
    shows(lab, ps.Graph({*added.edges} - {("warmth", "moisture")}), ps.SemBic())


def test_a_click_on_the_path_goes_there(lab):
    lab.explore("data")
    lab.click(".ps-point[data-value='16'] circle")
    shows(lab, ps.learn(DATA, ps.SemBic(16)).cpdag, ps.SemBic(16))
    best = ps.tune(DATA, ps.SemBic(16)).best.penalty_discount
    assert lab.texts(".ps-panel .ps-key") == ["penalty discount 16", f"recommended {best:g}"]


def test_pan_and_zoom_outlast_a_change(lab):
    lab.explore("data, truth")
    lab.find(".ps-point")
    start = lab.find(node("rain")).rect
    lab.press("+")
    zoomed = lab.find(node("rain")).rect
    assert zoomed["width"] == pytest.approx(1.4 * start["width"], rel=0.03)
    lab.drag(edge("moisture", "growth"), ".ps-headline .ps-total")
    panned = lab.find(node("rain")).rect
    assert panned["x"] < zoomed["x"] - 100
    type_penalty(lab, "3")
    shows(lab, TRUTH, ps.SemBic(3))
    assert lab.find(node("rain")).rect == panned
    lab.value("from tests.widgets.driving import tell\ntell(w, 'select', 'rain')")
    lab.find(".ps-inspector b")
    until(lambda: lab.find(node("rain")).rect["x"] == pytest.approx(panned["x"], abs=1))
    lab.click(".ps-inspector .ps-close")
    until(lambda: not lab.texts(".ps-inspector b"))
    lab.press("Fit")
    until(lambda: lab.find(node("rain")).rect == start)


def test_names_stay_text_in_every_panel(lab):
    names = ["<img src=x class=planted>", "</title><i class=planted>", '"&amp;', "$\\alpha$"]
    lab.run(f"odd = data[:, :4]\nodd.columns = {names}")
    lab.explore(f"odd, others={{{names[0]!r}: []}}, knowledge=ps.Knowledge([{names[:2]}])")
    assert lab.texts(".ps-canvas .node text") == names
    assert names[0] in lab.texts(".ps-card b")
    lab.click(".ps-canvas .node rect")
    until(lambda: lab.texts(".ps-inspector b") == names[:1])
    for label, selector in (
        ("Code", "pre"),
        ("Columns", ".ps-link"),
        ("Ask", ".ps-tile"),
        ("Bootstrap", ".ps-primary"),
        ("Run 100 resamples", ".ps-strength"),
    ):
        lab.press(label)
        lab.find(f".ps-panel {selector}")
        assert not lab.texts(".planted")
    lab.click(".ps-finder input")
    assert lab.texts(".ps-found > *") == names
    lab.find(".ps-finder input").send_keys("\ue00c")
    lab.script("document.querySelector('.ps-strength').click()")
    lab.find("[data-estimate]")
    assert not lab.texts(".planted")


def test_an_export_is_downloaded(lab):
    lab.explore("data, truth")
    lab.find(".ps-top option:nth-child(4)").click()
    path = lab.folder / "graph.dot"
    until(lambda: path.exists() and path.read_text().endswith("}\n"))
    assert ps.read_graph(path) == TRUTH


@pytest.mark.r
def test_the_cross_check_calls_r_on_the_main_thread(lab):
    lab.run(
        "import threading\nfrom pyscore.widgets import studies\nreal, on_main = studies.crosscheck, []\n"
        "def watched(*given):\n"
        "    on_main.append(threading.current_thread() is threading.main_thread())\n"
        "    return real(*given)\n"
        "studies.crosscheck = watched"
    )
    lab.explore("data, truth")
    lab.press("bnlearn")
    lab.press("Cross-check against bnlearn")
    assert until(lambda: lab.texts(".ps-panel > b")) == ["✓ bnlearn agrees"]
    assert lab.value("on_main") == [True]
    type_penalty(lab, "3")
    until(lambda: not lab.texts(".ps-panel > b"))


def test_the_still_picture_shows_only_once_the_widget_is_gone(lab):
    lab.explore("data, truth")
    still = lab.find("img[class^=ps-still]")
    assert not still.is_displayed()
    lab.value("w.close()")
    until(still.is_displayed)
    assert still.get_property("naturalWidth") > 100


def test_graphs_and_results_draw_themselves(lab):
    DATA.write_csv(lab.folder / "data.csv")
    command = [
        sys.executable,
        "-m",
        "pyscore",
        "learn",
        lab.folder / "data.csv",
        "--output",
        lab.folder / "out.svg",
    ]
    subprocess.run(command, check=True, capture_output=True)
    lab.run("from IPython.display import SVG\ndisplay(truth, SVG('out.svg'), ps.learn(data))")
    widths = (
        "return [...document.querySelectorAll('.jp-OutputArea img')].map((image) => image.naturalWidth > 100)"
    )
    until(lambda: lab.script(widths) == [True, True])
    assert sorted(lab.texts(".jp-OutputArea .node text")) == sorted(TRUTH.nodes)


def test_it_follows_the_theme_and_fetches_nothing_from_elsewhere(lab):
    lab.explore("data, truth")
    inks = [lab.find(".ps-canvas text").value_of_css_property("fill")]
    lab.theme("JupyterLab Dark")
    inks.append(lab.find(".ps-canvas text").value_of_css_property("fill"))
    lab.theme("JupyterLab Light")
    assert inks == ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]
    fetched = lab.script("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert fetched and all(address.startswith("http://127.0.0.1:") for address in fetched)


def test_a_list_of_columns_unfolds_and_scores_again(lab):
    lab.explore("data, truth, ps.MixedBic()")
    assert not lab.find(".ps-field-ranked").is_displayed()
    lab.find(".ps-more .jupyter-widget-Collapse-header").click()
    lab.find(".ps-field-ranked .jupyter-widget-Collapse-header").click()
    lab.find(".ps-field-ranked option[value='rain']").click()
    shows(lab, TRUTH, ps.MixedBic(ranked="rain"))
    lab.find(".ps-field-ranked option").click()
    shows(lab, TRUTH, ps.MixedBic())
