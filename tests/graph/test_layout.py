"""A drawing made near an earlier one."""

import itertools
import random

import pytest

from pyscore.graph import Graph
from pyscore.graph.drawing.labels import LONGEST_LABEL, short_labels
from pyscore.graph.drawing.neighbourhood import arrange_around
from pyscore.graph.drawing.scene import arrange

NAMES = [f"node{'x' * (at % 7)}{at}" for at in range(40)]


def random_graph(seed, edges):
    rng = random.Random(seed)
    pairs = rng.sample(list(itertools.combinations(rng.sample(NAMES, len(NAMES)), 2)), edges)
    return Graph(pairs[5:], NAMES, pairs[:5])


@pytest.mark.parametrize("seed", range(10))
def test_any_graph_is_drawn_soundly_near_any_other(seed):
    graph = random_graph(seed, 8 * seed)
    for scene in (arrange(graph), arrange(graph, arrange(random_graph(seed + 10, 70 - 7 * seed)))):
        boxes, (left, top, width, height) = scene.boxes, scene.frame
        assert all(boxes[tail].top < boxes[head].top for tail, head in scene.routes)
        assert set(graph.edges) <= scene.routes.keys() and len(scene.routes) == 8 * seed
        for a, b in itertools.combinations(boxes.values(), 2):
            assert a.top != b.top or abs(a.x - b.x) > (a.width + b.width) / 2
        assert all(left < box.x < left + width and top < box.top < top + height for box in boxes.values())


def test_a_dense_graph_is_drawn_without_bends():
    scene = arrange(Graph(itertools.combinations(NAMES, 2)))
    assert scene.depth == 40 and [len(route) for route in scene.routes.values()] == [2] * 780


def test_removing_an_edge_moves_no_node():
    graph = random_graph(0, 60)
    home = arrange(graph)
    for edge in graph.edges:
        spots = arrange(Graph({*graph.edges} - {edge}, NAMES, graph.undirected), home).spots
        assert all(spots[node] == pytest.approx(home.spots[node]) for node in NAMES)


def test_reversing_an_edge_moves_the_smaller_side():
    edges = [("a", "b"), ("b", "c"), ("c", "d"), ("b", "e")]
    home = arrange(Graph(edges))
    spots = arrange(Graph([("b", "a"), *edges[1:]]), home).spots
    assert [node for node in "abcde" if spots[node].layer != home.spots[node].layer] == ["a"]


def test_a_small_dense_graph_is_as_wide_as_it_is_high():
    _, _, width, height = arrange(Graph(itertools.combinations("abcdefghi", 2))).frame
    assert width >= height


def test_many_neighbours_stand_in_two_columns():
    names = [f"a name of some length, no {at}" for at in range(21)]
    star = Graph([(name, "hub") for name in names[:9]] + [("hub", name) for name in names[9:]])
    scene = arrange_around(star, "hub", star.nodes)
    assert scene.frame[2] < 600 and scene.depth == 12
    assert all(scene.boxes[tail].top < scene.boxes[head].top for tail, head in star.edges)


@pytest.mark.parametrize("seed", range(20))
def test_no_two_labels_are_alike(seed):
    rng = random.Random(seed)
    parts = ["a" * 14, "a" * 7, "b", "…", "c" * 15]
    names = list({"".join(rng.choices(parts, k=rng.randint(1, 6))) for _ in range(300)})
    labels = short_labels(names)
    assert len(set(labels.values())) == len(names)
    assert all(labels[name] == name for name in names if len(name) <= LONGEST_LABEL)


def test_labels_keep_the_part_that_differs():
    names = [f"household_survey_wave_{wave}_self_reported_monthly_total" for wave in (1, 12)]
    assert list(short_labels(names).values()) == ["…wave_1_self_…", "…wave_12_self_…"]
