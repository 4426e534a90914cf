"""Whatever names a column names it everywhere."""

import numpy as np
import pandas as pd
import pytest

import pyscore as ps
from pyscore.errors import PyscoreError

LABELS = {
    "integers": [0, 1, 2, 3],
    "numpy integers": list(np.arange(4)),
    "floats": [0.5, 1.0, 1.5, 2.0],
    "tuples": [("dose", 1), ("dose", 2), ("level", 1), ("level", 2)],
    "tuples of numpy values": [(np.str_("x"), number) for number in np.arange(4)],
    "dates": list(pd.date_range("2020-01-01", periods=4)),
}


@pytest.fixture(params=LABELS.values(), ids=LABELS)
def labels(request):
    return request.param


@pytest.fixture
def plain():
    a, b, c = np.random.default_rng(0).normal(size=(3, 200))
    return pd.DataFrame({"a": a, "b": a + b, "c": c, "d": np.arange(200) % 2 + 0.5})


@pytest.fixture
def frame(plain, labels):
    return plain.set_axis(pd.Index(labels), axis=1)


def test_graphs(plain, frame, labels):
    a, b, *_ = labels
    graph, names = ps.Graph([(a, b)], labels), ps.Table(frame).names
    assert graph.nodes == names
    assert (graph.parents(b), graph.children(a)) == ((names[0],), (names[1],))
    assert ": 7</title>" in graph.to_svg({(a, b): 7})
    assert (
        ps.score_graph(frame, graph, "sem-bic").total
        == ps.score_graph(plain, "[a][b|a][c][d]", "sem-bic").total
    )


def test_knowledge(frame, labels):
    a, b, c, d = labels
    knowledge = ps.Knowledge(required=[(c, d)], forbidden=[(a, c)], tiers=[[b], [a]])
    assert (knowledge.allows(b, a), knowledge.allows(a, b), knowledge.allows(a, c)) == (True, False, False)
    assert knowledge.among(labels) == knowledge
    assert ps.learn(frame, "sem-bic", knowledge=knowledge).dag == ps.Graph([(b, a), (c, d)])


def test_scorers(plain, frame, labels):
    a, b, c, _ = labels
    ours, theirs = ps.SemBic().bind(frame), ps.SemBic().bind(plain)
    assert ours.local(b, [a, c]) == theirs.local("b", ["a", "c"])
    assert (
        ours.local_many([(b, [a]), (c, [])]).tolist() == theirs.local_many([("b", "a"), ("c", [])]).tolist()
    )
    assert ours.gain(a, b, [c]) == theirs.gain("a", "b", ["c"])
    with pytest.raises(PyscoreError, match="no column '99'"):
        ours.local(b, [99])


def test_table_options(plain, frame, labels):
    a, b, c, d = labels
    names = ps.Table(frame).names
    assert ps.Table(frame, columns=[a, b]).names == names[:2]
    assert ps.Table(frame, exclude=a).names == names[1:]
    assert ps.Table(frame, discrete=d).describe()["kind"].to_list() == ["continuous"] * 3 + ["discrete"]
    weighted = ps.SemBic().bind(ps.Table(frame, weights=d))
    assert weighted.local(c) == ps.SemBic().bind(ps.Table(plain, weights="d")).local("c")


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, "", ["b"]])
def test_a_missing_value_names_nothing(missing):
    with pytest.raises(PyscoreError, match="cannot name a variable"):
        ps.Graph([("a", missing)])
