"""PNG and PDF pictures, and DAGitty's text."""

import numpy as np
import pytest
from matplotlib.image import imread

import pyscore as ps
from pyscore.graph import as_graph, graph_text

PAIR = ps.Graph([("a", "b")])


def thickness(path):
    """Of the one line, half way down, in the SVG's pixels."""
    image = imread(path)
    return np.count_nonzero(image[len(image) * 4 // 9, :, 0] < 0.75) * 96 / 300


def test_a_line_is_as_wide_as_its_strength(tmp_path):
    for strength, width in (0, 0.9), (0.5, 2.95), (1, 5):
        ps.write_graph(PAIR, tmp_path / "g.png", widths={("a", "b"): strength})
        assert thickness(tmp_path / "g.png") == pytest.approx(width, abs=0.5)
    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    ps.write_graph(PAIR, tmp_path / "g.png", widths=ps.bootstrap({"a": x, "b": x + noise}, resamples=5))
    assert thickness(tmp_path / "g.png") == pytest.approx(5, abs=0.5)


@pytest.mark.parametrize("graph", [ps.Graph([(r"$\frac$", "a\nb\x00")], undirected=[("é", "$")]), ps.Graph()])
def test_any_name_is_drawn_and_a_pdf_repeats(graph, tmp_path):
    for name in "one.pdf", "two.pdf":
        ps.write_graph(graph, tmp_path / name)
    content = (tmp_path / "one.pdf").read_bytes()
    assert content.startswith(b"%PDF") and b"Type3" not in content
    assert content == (tmp_path / "two.pdf").read_bytes()


def test_refusals_and_warnings(tmp_path):
    with pytest.warns(ps.PyscoreWarning, match="No font here has"):
        ps.write_graph(ps.Graph(nodes=["\U0010fffd"]), tmp_path / "g.png")
    with pytest.raises(ps.PyscoreError, match="has no widths"):
        ps.write_graph(PAIR, tmp_path / "g.dot", widths={("a", "b"): 1})
    with pytest.raises(ps.PyscoreError, match="numbers by edge"):
        ps.write_graph(PAIR, tmp_path / "g.png", widths=[1])
    with pytest.raises(ps.PyscoreError, match="is not text"):
        graph_text(PAIR, "png")


def test_dagitty(tmp_path):
    assert graph_text(PAIR, "dagitty").startswith('dag {\na [pos="')
    graph = ps.Graph(
        [('say "a"', "b.c"), ("node", "年齢")], ['say "a"', "b.c", "node", "年齢", "1"], [("b.c", "node")]
    )
    ps.write_graph(graph, tmp_path / "g.dagitty")
    assert ps.read_graph(tmp_path / "g.dagitty") == as_graph(graph_text(graph, "dagitty")) == graph
    assert (tmp_path / "g.dagitty").read_text(encoding="utf-8").startswith("pdag {")
    for name in "graph", "a\\b":
        with pytest.raises(ps.PyscoreError, match="DAGitty cannot hold"):
            graph_text(ps.Graph(nodes=[name]), "dagitty")
