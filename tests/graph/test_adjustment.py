"""Adjustment sets, against every DAG of a class and the effects that its weights imply."""

import itertools

import numpy as np
import pytest

import pyscore as ps
from pyscore.graph.adjustment import adjustments, optimal_set


def members(graph):
    """The DAGs that keep the graph's directions and add no v-structure."""
    for flips in itertools.product([1, -1], repeat=len(graph.undirected)):
        arcs = [link[::flip] for link, flip in zip(graph.undirected, flips, strict=True)]
        try:
            dag = ps.Graph([*graph.edges, *arcs], graph.nodes)
        except ps.PyscoreError:
            continue
        if dag.cpdag() == graph.cpdag():
            yield dag


@pytest.mark.parametrize("seed", range(30))
def test_the_sets_are_those_of_all_dags_in_the_class(seed):
    dag = ps.random_model(6, degree=2 + seed % 3, seed=seed).dag
    graph = dag.cpdag(ps.Knowledge(required=dag.edges[: seed % 4]))
    if seed % 2:  # A graph drawn by hand may leave undirected what its other edges compel.
        plain = dag.cpdag()
        known = [edge for edge in dag.edges[:2] if edge not in plain.edges]
        left = [link for link in plain.undirected if link not in known and link[::-1] not in known]
        graph = ps.Graph([*plain.edges, *known], dag.nodes, left)
    dags = list(members(graph))
    for pair in itertools.permutations(dag.nodes[:4], 2):
        found = adjustments(graph, *pair)
        assert {way.variables for way in found} == {optimal_set(own, *pair) for own in dags}
        for way, own in itertools.product(found, dags):
            assert optimal_set(own, *pair) != way.variables or set(way.assumed) <= set(own.edges)


@pytest.mark.parametrize("seed", range(8))
def test_the_set_gives_the_total_effect_with_the_least_variance(seed):
    model = ps.random_model(6, degree=3, seed=seed)
    weights, lines = np.zeros((6, 6)), [own.line for own in model.distributions]
    for node, line in enumerate(lines):
        weights[node, list(model.parents[node])] = line.slopes
    totals = np.linalg.inv(np.eye(6) - weights)
    covariance = totals @ np.diag([line.variance for line in lines]) @ totals.T

    def regression(x, y, others):
        """The slope of x, and its variance."""
        given = [x, *others]
        inverse = np.linalg.inv(covariance[np.ix_(given, given)])
        slopes = inverse @ covariance[given, y]
        return slopes[0], inverse[0, 0] * (covariance[y, y] - slopes @ covariance[given, y])

    for x, y in itertools.permutations(range(6), 2):
        chosen = optimal_set(model.dag, model.names[x], model.names[y])
        assert (chosen is None) == (abs(totals[y, x]) < 1e-12)
        if chosen is not None:
            slope, variance = regression(x, y, map(model.names.index, chosen))
            assert slope == pytest.approx(totals[y, x])
            rest = set(range(6)) - {x, y}
            rivals = [
                regression(x, y, some) for size in range(5) for some in itertools.combinations(rest, size)
            ]
            assert all(variance <= other + 1e-9 for own, other in rivals if abs(own - slope) < 1e-9)


def test_a_hub_is_quick_and_a_large_clique_is_refused():
    star = ps.Graph(undirected=[("hub", f"leaf{at}") for at in range(100)])
    assert [way.variables for way in adjustments(star, "hub", "leaf0")] == [(), None]
    with pytest.raises(ps.PyscoreError, match="over 1,024 ways"):
        adjustments(ps.Graph(undirected=itertools.combinations("abcdefghijklmnopqrstuvwxyz", 2)), "a", "b")
