import itertools
import warnings

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.validation import SCHEMES
from pyscore.validation.consensus import Votes, consensus
from tests.validation.tables import DAG, KINDS, counted_and_repeated, table


def test_ample_data_gives_the_true_cpdag():
    result = ps.bootstrap(table("gaussian", 3000), resamples=20)
    assert result.consensus() == result.consensus(1) == DAG.cpdag()
    assert set(result.edges.filter(strength=1, direction=1)["tail", "head"].rows()) == set(DAG.edges)
    assert len(result.consensus(0).edges) >= len(DAG.edges)


def test_an_undirected_edge_counts_half_each_way_unless_knowledge_directs_it():
    data = table("gaussian")["c", "d"]
    assert ps.bootstrap(data, None, "hc", 10).edge_rows == [("c", "d", 1, 0.5), ("d", "c", 1, 0.5)]
    result = ps.bootstrap(data, None, "hc", 10, knowledge=ps.Knowledge(tiers=[["d"], ["c"]]))
    assert result.edge_rows == [("d", "c", 1, 1), ("c", "d", 1, 0)]
    assert result.consensus().edges == (("d", "c"),)


@pytest.mark.parametrize("kind", KINDS)
def test_column_order_plays_no_part(kind):
    data = table(kind)
    one, other = (ps.bootstrap(rows, None, "hc", 20) for rows in (data, data[:, ::-1]))
    assert sorted(one.edge_rows) == sorted(other.edge_rows)
    assert one.consensus() == other.consensus()


def test_names_do_not_bias_directions():
    """Hill climbing breaks ties by position, so on a fixed order it would always turn these edges alike."""
    data = table("gaussian", 2000)["a", "b", "c"]
    renamed = data.rename({"c": "0"})
    one, other = (
        ps.bootstrap(rows, None, "hc", 300).edges.filter(tail="a", strength=1) for rows in (data, renamed)
    )
    assert one["direction"].item() == pytest.approx(other["direction"].item(), abs=0.07)


def test_the_default_scheme_finds_less_in_noise_than_replacement_does():
    noise = np.random.default_rng(0).normal(size=(500, 25))
    default, replaced = (ps.bootstrap(noise, ps.SemBic(1), "hc", 30, scheme=scheme) for scheme in SCHEMES)
    assert 3 * default.edges["strength"].sum() < replaced.edges["strength"].sum()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("kind", KINDS)
def test_whole_weights_are_repeated_rows(kind, scheme):
    one, other = (
        ps.bootstrap(rows, None, "hc", 10, scheme=scheme) for rows in counted_and_repeated(kind, 100)
    )
    assert one.edge_rows == other.edge_rows


@pytest.mark.parametrize("missing", ["drop", "em"])
@pytest.mark.parametrize("kind", ["gaussian", "mixed"])
def test_a_column_that_is_constant_or_empty_in_some_resamples(kind, missing):
    rest = 0.5 if missing == "drop" else None
    data = table(kind, 200).with_columns(rare=pl.Series([1.5, 2.5] + [rest] * 198))
    options = {"knowledge": ps.Knowledge(required=[("a", "c")])}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = ps.bootstrap(ps.Table(data, missing=missing, continuous="rare"), None, "hc", 30, **options)
    assert ("a", "c", 1, 1) in result.edge_rows
    assert len(caught) <= 4 and len({str(one.message) for one in caught}) == len(caught)


def test_a_cycle_loses_its_weakest_edge():
    votes = {("a", "b"): Votes(9, 0, 0), ("b", "c"): Votes(7, 0, 0), ("a", "c"): Votes(0, 8, 0)}
    assert consensus(list("abc"), votes) == ps.Graph([("a", "b"), ("c", "a")])


@pytest.mark.parametrize(
    ("votes", "edges"),
    [
        ((52, 48, 0), ()),
        ((45, 10, 45), ()),
        ((75, 25, 0), ()),
        ((76, 24, 0), ("ab",)),
        ((0, 60, 40), ("ba",)),
    ],
)
def test_only_a_clear_direction_makes_an_arrow(votes, edges):
    graph = consensus(list("ab"), {("a", "b"): Votes(*votes)})
    assert graph.edges == tuple(map(tuple, edges)) and len(graph.undirected) == 1 - len(edges)


def test_a_ring_gets_one_collider_where_it_leans_most_and_other_edges_stay_undirected():
    votes = dict.fromkeys(map(tuple, ["ab", "ad", "xz", "yz"]), Votes(11, 9, 0))
    graph = consensus(list("abcdxyz"), votes | dict.fromkeys([("b", "c"), ("d", "c")], Votes(7, 3, 0)))
    assert set(graph.edges) == {("b", "c"), ("d", "c")} and len(graph.undirected) == 4


def test_some_dag_fits_any_consensus():
    random = np.random.default_rng(0)
    for _ in range(200):
        pairs = [pair for pair in itertools.combinations("abcdefg", 2) if random.random() < 0.5]
        votes = {pair: Votes(*random.integers([0, 0, 1], [9, 9, 3]).tolist()) for pair in pairs}
        graph = consensus(list("abcdefg"), votes)
        joined = set(map(frozenset, graph.dag().edges))
        assert joined <= set(map(frozenset, pairs))
        assert all(frozenset(pair) in joined for pair, own in votes.items() if 0.25 <= own.direction <= 0.75)


def test_bad_input():
    data = table("gaussian")
    with pytest.raises(ps.PyscoreError, match="Did you mean 'subsample'"):
        ps.bootstrap(data, scheme="subsampling")
    with pytest.raises(ps.PyscoreError, match="resamples cannot be 0"):
        ps.bootstrap(data, resamples=0)
    with pytest.raises(ps.PyscoreError, match="at least 4 rows"):
        ps.bootstrap(data[:3])
    with pytest.raises(ps.PyscoreError, match="threshold cannot be 50"):
        ps.bootstrap(data, None, "hc", 2).consensus(50)
