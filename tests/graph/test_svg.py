import itertools
import math
import random
from xml.etree import ElementTree

import pytest

from pyscore.errors import PyscoreError
from pyscore.graph import Graph


def groups(svg, kind):
    """The drawn nodes or edges, by the text of their tooltips."""
    found = ElementTree.fromstring(svg).iterfind(f".//*[@class='{kind}']")
    return {group[0].text: group[1:] for group in found}


def test_parents_are_above_children_and_no_boxes_overlap():
    rng, names = random.Random(0), [f"node{'x' * (i % 9)}{i}" for i in range(60)]
    graph = Graph([(tail, names[i]) for i in range(1, 60) for tail in rng.choices(names[:i], k=2)])
    drawn = groups(graph.to_svg(), "node")
    box = {name: [float(parts[0].get(key)) for key in ("x", "y", "width")] for name, parts in drawn.items()}
    assert box.keys() == set(names)
    assert all(box[tail][1] < box[head][1] for tail, head in graph.edges)
    for (x, y, width), (later_x, later_y, _) in itertools.combinations(sorted(box.values()), 2):
        assert y != later_y or x + width < later_x


def test_only_directed_edges_have_arrowheads():
    svg = Graph([("a", "b")], list("abcd"), [("b", "c")]).to_svg()
    assert len(groups(svg, "edge")["a → b"]) == 2
    assert [len(parts) for parts in groups(svg, "undirected").values()] == [1]
    assert groups(svg, "node").keys() == set("abcd")


def test_widths_follow_values():
    graph = Graph(itertools.pairwise("abcdef"))
    values = dict(zip(graph.edges, [-3, math.nan, 25, 100, math.inf], strict=True))
    widths = [float(parts[0].get("stroke-width")) for parts in groups(graph.to_svg(values), "edge").values()]
    assert widths == [0.9, 0.9, 2.95, 5, 5]
    link = Graph(undirected=[("a", "b")])
    assert list(groups(link.to_svg({("b", "a"): 2}), "undirected")) == ["a — b: 2"]
    with pytest.raises(PyscoreError, match="'wide'"):
        graph.to_svg({("a", "b"): "wide"})


def test_names_are_text():
    names = ["<b>x</b>", '"a" & b', "体重"]
    drawn = groups(Graph([names[:2]], [*names, "bell\a"]).to_svg(title="<i>"), "node")
    assert {parts[1].text for parts in drawn.values()} == {*names, "bell\ufffd"}


def test_a_notebook_draws_only_what_can_be_read():
    assert groups(Graph()._repr_svg_(), "node") == {}
    assert Graph(nodes=map(str, range(5000)))._repr_svg_() is None
