import contextlib
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyscore.errors import PyscoreError, PyscoreWarning
from pyscore.graph import Knowledge, as_knowledge, read_knowledge, write_knowledge
from pyscore.graph.rules import arcs_of
from pyscore.learning import learn
from tests import DATA

KNOWN = Knowledge([("a", "c")], [("c", "d")], [["a", "b"], ["c"]], forbid_within=[0])
TEXT = "/knowledge\naddtemporal\n\n1* a b\n2 c\n\nforbiddirect\nc d\n\nrequiredirect\na c\n"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("knowledge") / "knowledge.txt"


def read(path, text):
    path.write_bytes(text.encode())
    return read_knowledge(path)


def test_knowledge_is_a_value():
    assert KNOWN == pickle.loads(pickle.dumps(KNOWN)) == eval(repr(KNOWN)) != Knowledge()
    assert len({Knowledge(tiers=[["a", "b"]]), Knowledge(tiers=[["b", "a"]])}) == 1
    with pytest.raises(AttributeError):
        KNOWN.tiers = ()


def test_allows():
    ruled_out = {a + b for a in "abcd" for b in "abcd" if a != b and not KNOWN.allows(a, b)}
    assert ruled_out == {"ab", "ba", "ca", "cb", "cd"}


def test_rules():
    rules = KNOWN.rules(list("dcba"))
    assert arcs_of(rules.required).tolist() == [[3, 1]]
    assert arcs_of(rules.forbidden).tolist() == [[1, 0]]
    assert rules.tier.tolist() == [-1, 1, 0, 0]
    assert rules.closed.tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "required and forbidden: a -> b"),
        ({"required": [("b", "a")], "tiers": [["a"], ["b"]]}, "against the tiers: b -> a"),
        ({"required": [("a", "b")], "tiers": [["a", "b"]], "forbid_within": [0]}, "tiers: a -> b"),
        ({"required": [("a", "b"), ("b", "c"), ("c", "a")]}, "cycle: a -> b -> c -> a"),
        ({"tiers": [["a"], ["b", "a"]]}, "'a' in two tiers"),
        ({"tiers": ["age", "sex"]}, "Each tier must be a list"),
        ({"tiers": [["a"]], "forbid_within": [1]}, "Count them from 0"),
        ({"required": ("a", "b")}, "no pair"),
    ],
)
def test_errors_name_the_cause(arguments, message):
    with pytest.raises(PyscoreError, match=message):
        Knowledge(**arguments)


def test_unknown_variables_are_an_error_in_code_and_one_warning_from_a_file(path):
    with pytest.raises(PyscoreError, match="Did you mean 'A'"):
        KNOWN.rules(list("Abcd"))
    with pytest.warns(PyscoreWarning, match="knowledge.txt names 'a'") as caught:
        known = read(path, TEXT).among(list("bcd"))
        known.rules(list("bcd"))
    assert len(caught) == 1
    assert known == Knowledge([], [("c", "d")], [["b"], ["c"]], [0])


def test_wildcards():
    known = Knowledge(forbidden=[("x*", "x*")], tiers=[["y[*"], ["z*"]]).among(
        ["x1", "x2", "y[1]", "z*", "z2"]
    )
    assert known == Knowledge(forbidden=[("x1", "x2"), ("x2", "x1")], tiers=[["y[1]"], ["z*"]])
    with pytest.raises(PyscoreError, match="required and forbidden: a -> b"):
        Knowledge([("a", "b")], [("*", "b")]).among(["a", "b"])


def test_a_name_in_a_tier_overrides_a_wildcard(path):
    names = ["x1", "x2", "x3"]
    found = read_knowledge(DATA / "graphs" / "wildcard_then_name.knowledge.txt")
    assert found.among(names).tiers == (("x1", "x2"), ("x3",))
    assert Knowledge(tiers=[["x3"], ["*"]]).among(names).tiers == (("x3",), ("x1", "x2"))
    with pytest.raises(PyscoreError, match="'x3' in two tiers"):
        Knowledge(tiers=[["x*"], ["*3"]]).among(names)
    for text in ("1- x*\n2 x3\n3 y", "1- y\n2 x3\n3 x*"):
        with pytest.raises(PyscoreError, match="also covers 'x3'"):
            read(path, "addtemporal\n" + text)


def test_files_and_as_knowledge(path):
    write_knowledge(KNOWN, path)
    assert path.read_text() == TEXT
    assert as_knowledge(path) == as_knowledge(str(path)) == as_knowledge(KNOWN) == KNOWN
    assert as_knowledge(None) == Knowledge()
    with pytest.raises(PyscoreError, match="Tetrad knowledge file"):
        as_knowledge([("a", "b")])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff// mine\r\nRequireDirect\r\na --> c\r\n"
        "AddTemporal\r\n5\tc \r\n0* a\r\n0 b\r\nforbiddirect\r\nc,d",
        '/knowledge\naddtemporal\n1* "a" b\n2 c\nforbiddengroup\nc\nd\nrequiredgroup\na\nc\n',
        "/knowledge comma\naddtemporal\n1* a, b\n2 c\nforbiddirect\nc, d\nrequiredirect\na,c\n",
    ],
)
def test_other_spellings(path, text):
    assert read(path, text) == KNOWN


def test_tetrad_extras(path):
    assert read(path, "addtemporal\n1*- a\n2 b\n3 c d\n").forbidden == (("a", "c"), ("a", "d"))
    assert read(path, "forbiddengroup\na b\nc\n").forbidden == (("a", "c"), ("b", "c"))
    assert read(path, '/knowledge comma\naddtemporal\n1 a b, "c,d"\n').tiers == (("a b", "c,d"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 a b\n", "Line 1.*no section"),
        ("addtemporal\na b\n", "Line 2 starts with 'a'"),
        ("forbiddirect\na b\nrequiredirct\na c\n", "Line 3.*neither an edge nor a section"),
        ("forbiddengroup\na b\n", "line 2 has tails only"),
        ("forbiddirect\ntierstructure other\n", "Line 2.*only one"),
        ('requiredirect\n"a b\n', "Line 2.*badly quoted"),
        ("addtemporal\n1 a\n2 a\n", "knowledge.txt: .*two tiers"),
    ],
)
def test_file_errors_name_the_line(path, text, message):
    with pytest.raises(PyscoreError, match=message):
        read(path, text)


NAMES = st.text(min_size=1, max_size=4) | st.sampled_from(
    ["addtemporal", "//", "#", "->", "tierstructure", "1*"]
)


@settings(derandomize=True, deadline=None, database=None)
@given(names=st.lists(NAMES, min_size=4, max_size=4, unique=True))
def test_what_is_written_is_read_back(path, names):
    a, b, c, d = names
    known = Knowledge([(a, c)], [(c, d), (d, b)], [[a, b], [], [c]], [0])
    write_knowledge(known, path)
    assert read_knowledge(path) == known


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(text=st.text(), seed=st.integers())
def test_any_text_gives_knowledge_or_an_error(path, text, seed):
    at = random.Random(seed).randrange(len(TEXT))
    for whole in (text, TEXT[:at] + text + TEXT[at + 1 :]):
        with contextlib.suppress(PyscoreError):
            assert isinstance(read(path, whole), Knowledge)


def demanded(knowledge):
    return sorted(arcs_of(knowledge.rules("abc").required).tolist())


def test_a_joined_pair_is_required_in_each_direction_that_is_left():
    assert demanded(Knowledge(joined=[("a", "b")])) == [[0, 1], [1, 0]]
    assert demanded(Knowledge(joined=[("a", "b")], forbidden=[("a", "b")])) == [[1, 0]]
    assert demanded(Knowledge(joined=[("a", "b")], required=[("b", "a")])) == [[1, 0]]
    assert demanded(Knowledge(joined=[("*", "b")], tiers=[["a"], ["b"], ["c"]])) == [[0, 1], [1, 2]]


def test_joined_pairs_are_part_of_the_value(path):
    joined = Knowledge(joined=[("a", "b")])
    assert joined
    assert joined == eval(repr(joined)) == Knowledge(joined=[("b", "a")]) != Knowledge()
    with pytest.raises(PyscoreError, match="Tetrad's format cannot"):
        write_knowledge(joined, path)


def test_a_pair_that_cannot_be_joined_is_refused():
    with pytest.raises(PyscoreError, match="ruled out in both directions"):
        Knowledge(joined=[("a", "b")], tiers=[["a", "b"]], forbid_within=[0])
    with pytest.raises(PyscoreError, match="cycle"):
        Knowledge([("a", "b"), ("b", "c")], [("a", "c")], joined=[("a", "c")])


@pytest.mark.parametrize("method", ["hc", "tabu", "boss", "grasp", "fges", "exact"])
def test_a_search_joins_a_pair_in_the_better_direction(method):
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 2000))
    data = {"y": a + b + noise, "a": a, "b": b, "c": c}
    found = learn(data, method=method, knowledge=Knowledge([("b", "y")], joined=[("y", "a"), ("b", "c")]))
    assert set(found.dag.edges) - {("b", "c"), ("c", "b")} == {("a", "y"), ("b", "y")}
    assert len(found.dag.edges) == 3
