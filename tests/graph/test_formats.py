import contextlib
import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.graph import Graph, as_graph, graph_text, read_graph, write_graph
from tests import DATA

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
    *["```", "```csv", "(L1)", "[s]", "a ... b", "x [a]: 1", "dag { a }", "//", "0 1", "a -> b", "graph"],
]
SYNTAX = [
    *"a1 ,;:|.()[]{}<>\"'#=-*\\",
    "```",
    "//",
    "->",
    " --> ",
    " ... ",
    " dd",
    "1. ",
    "dag",
    "from",
    "to",
]
NAMES = st.text(min_size=1, max_size=4) | st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=4).map(
    "".join
)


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
        write_graph(MIXED, tmp_path / "graph.jpg")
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
        "```\nGraph Nodes:\na b c (d)\nGraph Edges:\n1. a --> b\n2. b --- c\n3. a ... d [no edge]:1\n```",
        'pdag {\nbb="0,0,1,1"\nd [latent]\nb <- a\nb -- c\n}',
        'digraph { rankdir=LR; d [label=<<b>x</b>>]; "" + "a":p:n -> b /* c */; b -- c }',
        "digraph { subgraph s { b } d; { edge [dir=none] c -> b } a -> subgraph s {} }",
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
        ("digraph { a } digraph { b }", "second graph"),
        ("left,right\na,b\nb,c\n", "header 'from,to'"),
        ("from,to,type\na,b,<->\n", "'<->'"),
        ("from,to,strength,direction\na,b,0,0\nb,a,0,0\n", "strength"),
        ("a,b\n0,-1\n1,0\n", "endpoint codes"),
        (",a,b\na,0,yes\nb,0,0\n", "'yes'"),
        (",a,b\na,0,1\nc,0,0\n", "differ in 'b', 'c'"),
        ("0,1,0\n1,0,0\n0,0,0\n", "makes no graph"),
        ("<svg></svg>", "picture"),
        ("dag { a <-> b }", "two arrowheads"),
        ("dag { a @-> b }", "circle"),
        ("from,to,weight\na,b,2\nTotal,,2\n", "is a total"),
        ("mag { a -> b }", "MAG"),
        ("digraph {\n\nIL-6 -> b }", "Line 3 has '-'"),
        ("digraph { a -> b", "end of the file"),
        ("digraph { a } b", "'b' where DOT needs the end"),
        ("digraph { node -> b }", "keyword 'node'"),
        ("digraph " + "{" * 102 + "}" * 102, "more than 100 deep"),
    ],
)
def test_errors_name_the_cause(read, text, message):
    with pytest.raises(PyscoreError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("name", "edges", "nodes"),
    [
        ("rain.amat.cpag.txt", [("rain", "wet"), ("hose", "wet")], None),
        ("bootstrap_no_edge.txt", ["ab"], "abc"),
        ("nodes_by_spaces.txt", ["ab"], "abc"),
        ("dagitty.txt", ["ac", "bc"], "abc"),
        ("latent_node.txt", [("L1", "a"), ("L1", "b")], None),
    ],
)
def test_files_of_tetrad_and_dagitty(name, edges, nodes):
    assert read_graph(DATA / "graphs" / name) == Graph(map(tuple, edges), nodes and list(nodes))


def test_the_name_of_a_matrix_tells_which_way_it_points(tmp_path):
    def read_as(name):
        (tmp_path / name).write_text('"a" "b"\n"a" 0 0\n"b" 1 0\n')
        return read_graph(tmp_path / name).edges

    assert read_as("g.amat.cpdag.txt") == read_as("BOSS_amat_cpag (1).txt") == (("a", "b"),)
    assert read_as("g.adjacency.txt") == (("b", "a"),)
    with pytest.raises(PyscoreError, match=r"which way.*amat\.cpdag\.txt"):
        read_as("g.txt")
    with pytest.raises(PyscoreError, match="PAG"):
        read_as("g.amat.pag.txt")


@pytest.mark.parametrize(
    "text",
    [
        *["a -> b;", "a -> b [dir=none]", "a -> b, c", 'a -> "b"', "- a -> b", "a -> b # why", "a -> b: 0.5"],
        *["flow { a -> b }", "A[Rain] --> B[Wet]", "a -->|yes| b", "graph TD; a --> b", "a -> b\t0.5"],
        *[
            "g <- dagitty('dag{a->b}')",
            "(a, b)\n(a, c)",
            "a: b\na: c",
            "b ~ a\nc ~ a",
        ],
        *['[("a", "b")]', '["a", "b"]', "[a -> b]", "[0 1]\n[0 0]", '{"a": ["b"]}', "addtemporal\n1 a\n2 a"],
    ],
)
def test_the_text_of_other_formats_is_not_taken_for_names(read, text):
    with pytest.raises(PyscoreError):
        read(text)


def test_dagitty_as_a_file_and_as_text(read):
    assert read("dag { a -> b }") == as_graph("dag { a -> b }") == Graph([("a", "b")])
    assert read("dag { edge [exposure] x.1 <- edge -> {-1 node} }").children("edge") == ("x.1", "-1", "node")


def test_names_in_brackets_that_edges_use_keep_them(read):
    assert read("Graph Nodes:\n(a);(b);[c]\n\nGraph Edges:\n1. (a) --> b\n").nodes == ("(a)", "b", "c")


def test_deep_and_long_dot(read):
    assert read("digraph {" + "subgraph {" * 100 + "a, b -> c" + "}" * 101).parents("c") == ("a", "b")
    chain = Graph(itertools.pairwise(f"x{number}" for number in range(3000)))
    assert read(graph_text(chain, "dot")) == chain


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
@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(names=st.lists(NAMES, min_size=1, max_size=4, unique=True))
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
