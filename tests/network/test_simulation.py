"""Random models."""

from collections import Counter

import pytest

import pyscore as ps
from pyscore.network.simulation import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_the_graph_can_be_learned_from_the_rows(kind):
    model = ps.random_model(10, degree=2, kind=kind, seed=1)
    assert len(model.dag.edges) == 10
    assert model.to_dict() == ps.random_model(10, degree=2, kind=kind, seed=1).to_dict()
    assert model.dag != ps.random_model(10, degree=2, kind=kind, seed=2).dag
    assert 10 - model.levels.count(None) == dict(zip(KINDS, [0, 10, 5, 4], strict=True))[kind]
    assert (
        ps.compare(ps.learn(model.sample(5000), ps.DegenerateGaussianBic()), model.dag).adjacency_recall
        >= 0.9
    )


def test_every_edge_is_equally_likely():
    counts = Counter(edge for seed in range(400) for edge in ps.random_model(4, 1.5, seed=seed).dag.edges)
    assert len(counts) == 12
    assert all(70 < count < 130 for count in counts.values())


def test_a_given_graph_and_levels_are_kept():
    model = ps.random_model("[a][b|a][c|a:b]", kind="discrete", levels=5)
    assert model.dag == ps.Graph([("a", "b"), ("a", "c"), ("b", "c")])
    assert set(map(len, model.levels)) == {5}
    kinds = {own.kind for own in ps.random_model(30, kind="conditional-gaussian").distributions}
    assert kinds == {"table", "gaussian"}
    assert len(ps.random_model(1).names) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"nodes": 0}, "nodes cannot be 0"),
        ({"nodes": 3, "degree": 3}, "from 0 to 2"),
        ({"nodes": "[a]", "degree": 1}, "degree is for a random DAG"),
        ({"nodes": 3, "kind": "discreet"}, "Did you mean 'discrete'"),
        ({"nodes": 3, "kind": "discrete", "levels": [1]}, "levels cannot be 1"),
        ({"nodes": 3, "levels": 3}, "no levels"),
        ({"nodes": 60, "degree": 59, "kind": "discrete"}, "too large"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ps.PyscoreError, match=message):
        ps.random_model(**arguments)
