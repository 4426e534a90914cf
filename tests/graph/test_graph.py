import itertools
import pickle
import random
import subprocess
import sys
from collections import defaultdict
from types import SimpleNamespace

import networkx as nx
import numpy as np
import polars as pl
import pytest

from pyscore.errors import PyscoreError
from pyscore.graph import Graph, Knowledge, as_graph, write_graph

MIXED = Graph([("a", "c"), ("b", "c")], nodes=list("abcde"), undirected=[("a", "d")])


def v_structures(edges):
    joined = set(map(frozenset, edges))
    return frozenset(
        (a, b, head)
        for (a, head), (b, other) in itertools.permutations(edges, 2)
        if head == other and frozenset((a, b)) not in joined
    )


def equivalence_classes(nodes, pairs):
    """All DAGs with exactly these adjacencies, grouped by their v-structures."""
    classes = defaultdict(set)
    for order in itertools.permutations(nodes):
        edges = frozenset((a, b) if order.index(a) < order.index(b) else (b, a) for a, b in pairs)
        classes[v_structures(edges)].add(edges)
    return [sorted(map(sorted, members)) for members in classes.values()]


def skeletons(nodes):
    pairs = list(itertools.combinations(nodes, 2))
    return [chosen for count in range(len(pairs) + 1) for chosen in itertools.combinations(pairs, count)]


def consensus(nodes, dags):
    shared = set.intersection(*map(set, dags))
    return Graph(shared, nodes, set(dags[0]) - shared)


def test_cpdag_of_every_dag_on_four_nodes():
    nodes = list("abcd")
    classes = [members for pairs in skeletons(nodes) for members in equivalence_classes(nodes, pairs)]
    assert (len(classes), sum(map(len, classes))) == (185, 543)
    for members in classes:
        expected = consensus(nodes, members)
        assert all(Graph(edges, nodes).cpdag() == expected for edges in members)
        assert sorted(expected.dag().edges) in members
        assert expected.cpdag() == expected


def test_cpdag_under_knowledge_is_what_all_obedient_dags_share():
    rng, nodes = random.Random(0), list("abcde")
    for pairs in rng.sample([pairs for pairs in skeletons(nodes) if len(pairs) > 4], 120):
        members = max(equivalence_classes(nodes, pairs), key=len)
        for dag in rng.choices(members, k=5):
            order = Graph(dag, nodes).order()
            tiers = [[node] for node in order if rng.random() < 0.3]
            required = [edge for edge in dag if rng.random() < 0.1]
            forbidden = [edge[::-1] for edge in dag if rng.random() < 0.1]
            backward = {(late, early) for (early,), (late,) in itertools.combinations(tiers, 2)}
            obedient = [
                m for m in members if set(required) <= set(m) and not {*forbidden, *backward} & set(m)
            ]
            knowledge, expected = Knowledge(required, forbidden, tiers), consensus(nodes, obedient)
            assert Graph(dag, nodes).cpdag(knowledge) == expected
            assert consensus(nodes, members).cpdag(knowledge) == expected
            assert sorted(expected.dag().edges) in obedient


def test_dag_exists_exactly_when_some_orientation_adds_no_v_structure():
    rng, nodes = random.Random(1), list("abcde")
    for pairs in rng.sample(skeletons(nodes), 150):
        edges = {pair for pair in pairs if rng.random() < 0.4}
        graph = Graph(edges, nodes, set(pairs) - edges)
        colliders = {(a, b, c) for a, b, c in v_structures(edges) if tuple(sorted((a, b))) not in pairs}
        dags = [dag for members in equivalence_classes(nodes, pairs) for dag in members]
        fitting = [dag for dag in dags if edges <= set(dag) and v_structures(dag) == colliders]
        if fitting:
            assert sorted(graph.dag().edges) in fitting
            shuffled = Graph(graph.edges[::-1], nodes[::-1], [link[::-1] for link in graph.undirected[::-1]])
            assert shuffled.dag() == graph.dag()
        else:
            with pytest.raises(PyscoreError, match="No DAG fits"):
                graph.dag()


def test_cpdag_refuses_knowledge_that_the_graph_breaks():
    with pytest.raises(PyscoreError, match="rules out a -> b"):
        Graph([("a", "b")]).cpdag(Knowledge(tiers=[["b"], ["a"]]))
    with pytest.raises(PyscoreError, match="v-structure"):
        Graph(undirected=[("a", "b"), ("b", "c")]).cpdag(Knowledge([("a", "b"), ("c", "b")]))


def test_a_graph_is_a_value():
    same = Graph([("b", "c"), ("a", "c")], list("edcba"), [("d", "a"), ("a", "d")])
    assert same == MIXED == pickle.loads(pickle.dumps(MIXED)) == eval(repr(MIXED))
    assert hash(same) == hash(MIXED)
    assert Graph(MIXED.edges, undirected=MIXED.undirected) != MIXED
    with pytest.raises(AttributeError):
        MIXED.edges = ()


def test_families_and_order():
    assert (MIXED.parents("c"), MIXED.children("a"), MIXED.parents("d")) == (("a", "b"), ("c",), ())
    assert Graph([("b", "a"), ("c", "b")]).order() == ("c", "b", "a")
    dag = MIXED.dag()
    assert dag.is_dag and not MIXED.is_dag and dag.dag() is dag


def test_listing():
    assert str(MIXED) == (
        "Graph with 5 nodes and 3 edges, 1 undirected\n  a -> c\n  a -- d\n  b -> c\n  No edges: e"
    )


def test_indices():
    arcs = np.array([[0, 2], [0, 3], [1, 2]])
    assert Graph.from_indices(list("abcde"), arcs, np.array([True, False, True])) == MIXED
    assert MIXED.indices(list("cba")).tolist() == [[2, 0], [1, 0]]
    assert Graph().indices([]).shape == (0, 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Graph([("c", "z"), ("a", "b"), ("b", "c"), ("c", "a")]), "cycle: c -> a -> b -> c"),
        (lambda: Graph([("a", "a")]), "'a' is its own parent"),
        (lambda: Graph(undirected=[("a", "a")]), "a -- a"),
        (lambda: Graph([("a", "b")], undirected=[("b", "a")]), "Both directed and undirected: a -> b"),
        (lambda: Graph([("dose", "b")], ["Dose", "b"]), "Did you mean 'Dose'"),
        (lambda: Graph(nodes=["a", "a"]), "'a' more than once"),
        (lambda: Graph(("ab", "cd")), "'ab', which is no pair"),
        (lambda: Graph([{"a", "b"}]), "no pair"),
        (lambda: Graph({"a": ["b"]}), "must be a list"),
        (lambda: Graph(pl.DataFrame({"from": ["a", "b"], "to": ["c", "d"]})), "must be a list"),
        (lambda: Graph(nodes="abc"), "must be a list"),
        (lambda: Graph([("a", None)]), "None cannot name"),
        (lambda: MIXED.parents("A"), "Did you mean 'a'"),
        (lambda: MIXED.indices(["a", "b", "C"]), "Did you mean 'C'"),
        (lambda: as_graph(3), "not a graph"),
        (lambda: as_graph(np.eye(2, dtype=int)), "names no nodes"),
    ],
)
def test_errors_name_the_cause(make, message):
    with pytest.raises(PyscoreError, match=message):
        make()


def test_long_chains_need_no_recursion():
    names = [f"x{i}" for i in range(20_000)]
    chain = Graph(itertools.pairwise(names))
    assert chain.order() == tuple(names)
    assert len(chain.cpdag().undirected) == len(chain.cpdag().dag().edges) == 19_999
    assert repr(chain) == "<DAG with 20,000 nodes and 19,999 edges>"
    with pytest.raises(PyscoreError, match="19,971 more"):
        Graph([*chain.edges, (names[-1], names[0])])


def test_networkx():
    assert set(MIXED.to_networkx().edges) == {("a", "c"), ("b", "c"), ("a", "d"), ("d", "a")}
    assert Graph.from_networkx(MIXED.to_networkx()) == MIXED
    assert Graph.from_networkx(nx.path_graph(2)) == Graph(undirected=[("0", "1")])


def test_as_graph(tmp_path):
    class Network(nx.DiGraph):
        pass

    graph, path = Graph([("a", "b")]), tmp_path / "graph.txt"
    write_graph(graph, path)
    network = Network([("a", "b")])
    for given in (graph, path, str(path), "[a][b|a]", [["a", "b"]], network, network.edges):
        assert as_graph(given) == graph
    assert as_graph(SimpleNamespace(dag=graph)) is graph


def test_import_loads_no_heavy_library():
    code = "import sys, pyscore.graph; print({'networkx', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
