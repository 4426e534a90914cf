import itertools
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.graph import Graph, compare, graph_text, read_graph


def test_counts_as_given():
    truth = Graph([("a", "b"), ("b", "c"), ("c", "d"), ("a", "d"), ("d", "e")])
    found = Graph([("a", "b"), ("c", "b"), ("a", "c")], list("abcde"), [("d", "c")])
    result = compare(found, truth, cpdag=False)
    assert result.missing == (("a", "d"), ("d", "e"))
    assert result.extra == (("a", "c"),)
    assert result.misdirected == (("c", "b"), ("d", "c"))
    assert str(result).splitlines() == [
        "SHD 5 between the graphs as given: 2 missing, 1 extra, 2 misdirected",
        "             precision  recall",
        "adjacencies      0.750   0.600",
        "arrowheads       0.333   0.200",
    ]


def test_equivalent_graphs_are_at_no_distance():
    chain = Graph([("a", "b"), ("b", "c")])
    assert compare("[c][b|c][a|b]", chain).shd == compare(chain.cpdag(), chain).shd == 0
    assert compare(chain.cpdag(), chain, cpdag=False).shd == compare("[a][c][b|a:c]", chain).shd == 2


def test_empty_graphs_give_no_nan():
    result = compare("[a][b]", "[a][b|a]")
    assert (result.adjacency_precision, result.adjacency_recall) == (1, 0)
    assert (result.arrowhead_precision, result.arrowhead_recall) == (1, 1)


def test_nodes_that_differ():
    assert compare("[a][b|a][c]", [("a", "b")]).shd == 0
    with pytest.warns(PyscoreWarning, match="truth lacks 'c'"):
        assert compare("[a][b|a][c|b]", [("a", "b")]).shd == 1
    with pytest.raises(PyscoreError, match="Did you mean 'A'"):
        compare("[a][b|a]", "[A][B|A]")


def test_a_graph_that_no_dag_fits():
    square = Graph(undirected=itertools.pairwise("abcda"))
    with pytest.raises(PyscoreError, match="cpdag=False"):
        compare(square, square)
    assert compare(square, square, cpdag=False).shd == 0


@pytest.mark.r
def test_bnlearn_agrees_and_its_files_are_read(tmp_path):
    rng, nodes = random.Random(0), list("abcdefgh")
    dags = [
        Graph([pair for pair in itertools.combinations(rng.sample(nodes, 8), 2) if rng.random() < 0.3], nodes)
        for _ in range(30)
    ]
    (tmp_path / "dags").write_text("".join(graph_text(dag, "bnlearn") for dag in dags))
    script = """
        library(bnlearn); g <- lapply(readLines("dags"), model2network)
        for (i in 2:length(g)) cat(shd(g[[i - 1]], g[[i]]), shd(g[[i - 1]], g[[i]], cpdag = FALSE), "")
        x <- cpdag(g[[1]]); write.csv(arcs(x), "arcs.csv"); write.csv(amat(x), "amat.csv")
        write.table(amat(x), "adjacency.txt"); write.dot("x.dot", x)
    """
    rscript = shutil.which("Rscript", path=Path(sys.executable).parent) or "Rscript"
    output = subprocess.check_output([rscript, "-e", script], cwd=tmp_path, text=True)
    ours = [compare(a, b, cpdag=cpdag).shd for a, b in itertools.pairwise(dags) for cpdag in (True, False)]
    assert ours == list(map(int, output.split()))
    expected = dags[0].cpdag()
    assert expected.undirected
    assert set(read_graph(tmp_path / "arcs.csv").arcs()) == set(expected.arcs())
    assert all(read_graph(tmp_path / name) == expected for name in ("amat.csv", "adjacency.txt", "x.dot"))
