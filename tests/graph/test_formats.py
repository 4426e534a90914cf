import contextlib
import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.graph import Graph, graph_text, read_graph, write_graph

READABLE = ["tetrad", "bnlearn", "edges", "adjacency", "dot"]
MIXED = Graph([("a", "b")], nodes=list("abcd"), undirected=[("b", "c")])
ODD_NAMES = [
    *[
        "blood pressure",
        "größe",
        "体重",
        "a,b",
        "a;b",
        'say "x"',
        "back\\",
        "a\\nb",
        "x[1]",
        "a|b",
        "t:1",
        "1",
    ],
    *["0", "1. a", "a dd", "a --> b", "=SUM(A1)", "'=x", "-1", "<b>", "&amp;", "node", "edge", "from", "to"],
    *["NA", "# a", " padded ", "two\nlines", "a\tb", "Graph Edges:", "digraph {", "true", "*", "it's"],
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("graphs") / "graph"

    def read(text):
        path.write_bytes(text.encode())
        return read_graph(path)

    return read


def test_what_is_written():
    assert graph_text(MIXED, "tetrad") == "Graph Nodes:\na;b;c;d\n\nGraph Edges:\n1. a --> b\n2. b --- c\n"
    assert graph_text(MIXED.dag(), "bnlearn") == "[a][d][b|a][c|b]\n"
    assert graph_text(MIXED, "edges") == "from,to\na,b\nb,c\nc,b\nd,\n"
    assert graph_text(MIXED, "adjacency") == ",a,b,c,d\na,0,1,0,0\nb,0,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n"
    assert '"b" -> "c" [dir=none];' in graph_text(MIXED, "dot")
    assert '"\'=1+1"' in graph_text(Graph([("=1+1", "b")]), "edges")


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("g.txt", "tetrad"),
        ("g.CSV", "edges"),
        ("g.adjacency.csv", "adjacency"),
        ("g.gv", "dot"),
        ("g.svg", "svg"),
    ],
)
def test_the_name_chooses_the_format(tmp_path, name, format):
    write_graph(MIXED, tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8") == graph_text(MIXED, format)


def test_what_cannot_be_written(tmp_path):
    with pytest.raises(PyscoreError, match=r"'\.dot'"):
        write_graph(MIXED, tmp_path / "graph.png")
    with pytest.raises(PyscoreError, match="Did you mean 'tetrad'"):
        graph_text(MIXED, "tetrd")
    with pytest.raises(PyscoreError, match="b -- c"):
        graph_text(MIXED, "bnlearn")


@pytest.mark.parametrize(
    "text",
    [
        "Graph Nodes:\r\na,b, c ,d\r\n\r\nGraph Edges:\r\n1.  b <-- a \r\n2. c --- b\r\n",
        "A run\nalpha: 1\n\nGraph Nodes:\na;b;c;d\nGraph Edges:\n1. a --> b dd nl\n"
        "2. b --- c [no edge]:0.1;[b --> c]:0.9;\n\nGraph Attributes:\nBIC: -1\n\n"
        "Graph Node Attributes:\nBIC: [a: 1;b: 2]\n",
        "\ufeffFrom;To\na;b\nb;c\n\nc;b\nd;\n",
        "My graph\n\nweight,Target,Source,Type\n2,b,a,Directed\n1,c,b,Undirected\n,,d,\n",
        '"","from","to"\n"1","a","b"\n"2","b","c"\n"3","c","b"\n"4","d",""\n',
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "b"\n"4" "d" ""\n',
        "a,b\nb,c\nc,b\nd,\n",
        "```csv\nfrom,to\na,b\nb,c\nc,b\nd,\n```\n",
        ",a,b,c,d,\na,0,1,0,0,\nb,0,0,1,0,\nc,0,1,0,0,\nd,0,0,0,0,\n",
        "a,b,c,d\n0,0.7,0,0\n0,0,1,0\n0,1,0,0\n0,0,0,0\n",
        ",a,b,c,d\n0,,True,,\n1,,,True,\n2,,True,,\n3,False,,,\n",
        ",a,b,c,d\nd,0,0,0,0\nc,0,1,0,0\nb,0,0,1,0\na,0,1,0,0\n",
        "// mine\nstrict digraph G { node [shape=box]; d; a:s -> b; edge [dir=none]; b -> {c} }",
        "graph { subgraph cluster { b -- c } b -- a [dir=back]; a -- d [style=invis] }",
        'digraph { 0 [label=a]; 1 [label="b"]; 2 [label=c]; 3 [label=d]; edge [dir=both, arrowtail=none];'
        "0 -> 1 [arrowhead=normal]; 1 -> 2 [arrowhead=none] }",
    ],
)
def test_files_as_others_write_them(read, text):
    assert read(text) == MIXED


@pytest.mark.parametrize(
    "text", ['[1] "[a][b|a][c|b]"\n', " [c|b] [a]\n [b | a]", "# mine\na -> b\nc <- b\n", "digraph{a->b->c}"]
)
def test_chains_as_people_type_them(read, text):
    assert read(text) == Graph([("a", "b"), ("b", "c")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Graph Nodes:\na;b\n\nGraph Edges:\n1. a o-> b\n", "Line 5.*PAG"),
        ("Graph Nodes:\na;b\n\nGraph Edges:\n1. a --> B\n", "Line 5.*Did you mean 'b'"),
        ("Graph Nodes:\na;b\n\nGraph Edges:\n1. a b\n", "Line 5.*not one edge"),
        ("Graph Nodes:\na;b\n", "Graph Edges:"),
        ("Graph Nodes:\na\nGraph Edges:\nGraph Nodes:\n", "second graph"),
        ("a -> b\nb -> a\n", "cycle: a -> b -> a"),
        ("[a][b|a:a]", "repeated parent"),
        ("[a][b|a", r"breaks off at '\[b"),
        ("[a][b|c]", "'c', which is not among the nodes"),
        ("digraph {\na -> ;\n}", "Line 2"),
        ("digraph { a -> b [dir=both] }", "two arrowheads"),
        ("digraph { a } digraph { b }", "2 graphs"),
        ("left,right\na,b\nb,c\n", "header 'from,to'"),
        ("from,to,type\na,b,<->\n", "'<->'"),
        ("from,to,strength,direction\na,b,0,0\nb,a,0,0\n", "strength"),
        ("a,b\n0,-1\n1,0\n", "endpoint codes"),
        (",a,b\na,0,yes\nb,0,0\n", "'yes'"),
        (",a,b\na,0,1\nc,0,0\n", "differ in 'b', 'c'"),
        ("0,1,0\n1,0,0\n0,0,0\n", "makes no graph"),
        ("<svg></svg>", "picture"),
    ],
)
def test_errors_name_the_cause(read, text, message):
    with pytest.raises(PyscoreError, match=message):
        read(text)


def test_punctuation_in_names_is_not_taken_for_the_separator(read):
    graph = Graph([("o>", "'")], ["o>", "'", "/\\"])
    assert read(graph_text(graph, "edges")) == graph


def test_an_edge_list_warns_of_names_that_look_alike(read):
    with pytest.warns(PyscoreWarning, match="'pka' and 'PKA'"):
        assert read("from,to\npka,a\nPKA,b\n").nodes == ("pka", "a", "PKA", "b")


def check_round_trip(read, names, format, rng):
    edges = [pair for pair in itertools.combinations(names, 2) if rng.random() < 0.5]
    cut = len(edges) if format == "bnlearn" else rng.randint(0, len(edges))
    graph = Graph(edges[:cut], names, edges[cut:])
    try:
        text = graph_text(graph, format)
    except PyscoreError as error:
        assert any(repr(name) in str(error) for name in names)
        assert format != "dot" or "control code" in str(error)
    else:
        assert read(text) == graph


@pytest.mark.parametrize("format", READABLE)
def test_odd_names_come_back_or_are_refused(read, format):
    rng = random.Random(0)
    for name in ODD_NAMES:
        check_round_trip(read, [name], format, rng)
    for _ in range(100):
        check_round_trip(read, rng.sample(ODD_NAMES, rng.randint(2, 4)), format, rng)


@pytest.mark.filterwarnings("ignore:The edge list has both")
@pytest.mark.parametrize("format", READABLE)
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(names=st.lists(st.text(min_size=1, max_size=4), min_size=1, max_size=4, unique=True))
def test_any_name_comes_back_or_is_refused(read, format, names):
    check_round_trip(read, names, format, random.Random(0))


@settings(derandomize=True, deadline=None, database=None)
@given(text=st.text())
def test_any_text_gives_a_graph_or_an_error(read, text):
    with contextlib.suppress(PyscoreError):
        assert isinstance(read(text), Graph)


@pytest.mark.parametrize("format", READABLE)
def test_damaged_files_give_a_graph_or_an_error(read, format):
    rng, clean = random.Random(0), graph_text(MIXED.dag(), format)
    for _ in range(200):
        text = clean
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(["", *'ab01,;:|[]{}<>"\\=-\n\t ']) + text[at + rng.randint(0, 3) :]
        with contextlib.suppress(PyscoreError):
            assert isinstance(read(text), Graph)
