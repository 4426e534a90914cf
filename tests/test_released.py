"""Files that a released version wrote must always open."""

import pytest

import pyscore as ps
from tests import DATA

RELEASED = DATA / "released"
NODES = ["dose", "âge", "blood level", "=effect", "site", "ward", "alone"]
EDGES = [("dose", "blood level"), ("âge", "blood level"), ("blood level", "=effect")]
GRAPH = ps.Graph(EDGES, NODES, undirected=[("site", "ward")])
KNOWLEDGE = ps.Knowledge(
    required=[("dose", "level")],
    forbidden=[("site", "dose")],
    tiers=[["age", "site"], ["dose"], ["level", "effect"]],
)


def read_covariance(path):
    found = ps.read_covariance(path)
    return found.rows, found.names, found.matrix.tolist()


CONTENTS = {
    "covariance.txt": (read_covariance, (50, ("a", "b", "c"), [[4, 0.5, -0.25], [0.5, 1, 0], [-0.25, 0, 2]])),
    "dag.bn": (ps.read_graph, ps.Graph(EDGES, NODES)),
    "graph.adjacency.csv": (ps.read_graph, GRAPH),
    "graph.csv": (ps.read_graph, GRAPH),
    "graph.dot": (ps.read_graph, GRAPH),
    "graph.txt": (ps.read_graph, GRAPH),
    "graph.txt.gz": (ps.read_graph, GRAPH),
    "knowledge.txt": (ps.read_knowledge, KNOWLEDGE),
}


@pytest.mark.parametrize("name", sorted({*CONTENTS, *(path.name for path in RELEASED.iterdir())}))
def test_a_released_file_opens_whole(name):
    read, content = CONTENTS[name]
    assert read(RELEASED / name) == content
