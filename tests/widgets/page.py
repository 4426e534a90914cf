"""What the browser tests look for on the page."""

import pytest

import pyscore as ps
from tests.widgets.lab import until

SETUP = """import pyscore as ps
from pyscore.widgets import explore
from tests.widgets.tables import survey
data, truth = ps.example(300)"""
DATA, TRUTH = ps.example(300)
RIGHT, DOWN, ENTER, BACKSPACE, ESCAPE = "\ue014", "\ue015", "\ue007", "\ue003", "\ue00c"
PENALTY = ".ps-field-penalty_discount"
SCREEN = """
const all = (selector) => [...document.querySelectorAll(selector)];
const names = all(".ps-canvas .node title").map((title) => title.textContent);
const pairs = (kind) =>
  all(`.ps-canvas .${kind}`).map((line) => line.dataset.ends.split(" ").map((at) => names[at]));
return [pairs("edge"), names, pairs("undirected"), all(".ps-total")[0].dataset.total];
"""


def shows(lab, graph, score, data=DATA):
    total = ps.score_graph(data, graph, score).total

    def matches():
        *parts, drawn_total = lab.script(SCREEN)
        return ps.Graph(*parts) == graph and float(drawn_total) == pytest.approx(total, rel=1e-12)

    until(matches, f"{graph!r} under {score!r}")
    assert lab.texts(".ps-total") == [f"{total:,.2f}".replace("-", "−")]


def node(name, names=TRUTH.nodes):
    return f".ps-canvas [data-node='{names.index(name)}'] rect"


def edge(*ends):
    return f".ps-canvas [data-ends='{' '.join(str(TRUTH.nodes.index(end)) for end in ends)}'] path"


def type_penalty(lab, text):
    lab.find(f"{PENALTY} input").send_keys(BACKSPACE * 8, text, ENTER)
