"""Searches against brute force, known truths and their own promises."""

import _thread
import itertools
import threading

import numpy as np
import pytest
from pytest import approx

import pyscore as ps
from pyscore.search.methods import METHODS
from tests import reference

every_method = pytest.mark.parametrize("method", METHODS)


def case(score, seed, size=8, rows=400, chance=0.35):
    random = np.random.default_rng(seed)
    truth = reference.random_dag(size, chance, random)
    return reference.table_for(score, truth, rows, random), truth, random


def random_knowledge(names, random):
    a, b, c, d, e, *_ = random.permutation(list(names)).tolist()
    return ps.Knowledge([(a, b), (b, d)], [(c, d), (e, b)], [[a, c], [d]], forbid_within=[0])


def obeys(edges, knowledge):
    return set(knowledge.required) <= set(edges) and all(knowledge.allows(*edge) for edge in edges)


def parents_in(edges, node):
    return tuple(sorted(tail for tail, head in edges if head == node))


@pytest.mark.parametrize(
    "score", [ps.SemBic(0.5), ps.DiscreteBic(structure_prior=3), ps.BDeu(), ps.K2()], ids=repr
)
@pytest.mark.parametrize("seed", range(3))
def test_exact_equals_brute_force(score, seed):
    data, _, random = case(score, seed, size=5, rows=150, chance=0.7)
    scorer, knowledge = score.bind(data), random_knowledge(data, random)
    dags = reference.all_dags(tuple(data))
    assert len(dags) == 29281
    totals = {edges: sum(scorer.local(node, parents_in(edges, node)) for node in data) for edges in dags}
    for options, legal in [
        ({}, lambda edges: True),
        ({"knowledge": knowledge}, lambda edges: obeys(edges, knowledge)),
        ({"max_parents": 1}, lambda edges: len({head for _, head in edges}) == len(edges)),
    ]:
        found = ps.learn(data, score, **options)
        assert found.optimal
        assert legal(found.dag.edges)
        assert found.total == approx(max(total for edges, total in totals.items() if legal(edges)), rel=1e-12)


@pytest.mark.parametrize("method", ["fges", "boss", "grasp", "exact"])
def test_the_population_covariance_gives_the_true_cpdag(method):
    for seed in range(40):
        random = np.random.default_rng(seed)
        truth = reference.random_dag(random.integers(4, 9), 0.4, random)
        assert ps.learn(reference.population(truth, random), method=method).cpdag == truth.cpdag(), seed


def plain_ges(scorer):
    """Chickering's search, by trying every edge of every DAG in the class."""
    names = scorer.names

    def total(edges):
        return sum(scorer.local(node, parents_in(edges, node)) for node in names)

    def members(edges):
        found, todo = {edges}, [edges]
        while todo:
            dag = todo.pop()
            covered = [(a, b) for a, b in dag if {*parents_in(dag, b)} == {*parents_in(dag, a), a}]
            fresh = {dag ^ {(a, b), (b, a)} for a, b in covered} - found
            found, todo = found | fresh, todo + list(fresh)
        return found

    def acyclic(edges):
        tails = {tail for tail, _ in edges}
        rest = frozenset(edge for edge in edges if edge[1] in tails)
        return not edges or (rest != edges and acyclic(rest))

    state, before = frozenset(), None
    while state != before:
        before = state
        for adding in (True, False):
            while True:
                pairs = list(itertools.permutations(names, 2))
                near = [dag ^ {pair} for dag in members(state) for pair in pairs if (pair in dag) != adding]
                best = max(filter(acyclic, near), key=total, default=state)
                if total(best) <= total(state) + 1e-7:
                    break
                state = best
    return ps.Graph(state, names).cpdag()


@pytest.mark.parametrize("score", [ps.SemBic(1), ps.BDeu()], ids=repr)
def test_fges_equals_a_plain_ges(score):
    for seed in range(12):
        data = case(score, seed, size=6, chance=0.5)[0]
        assert ps.learn(data, score, "fges").cpdag == plain_ges(score.bind(data)), seed


@pytest.mark.parametrize("method", ["hc", "tabu"])
@pytest.mark.parametrize("score", [ps.SemBic(), ps.BDeu(), ps.DegenerateGaussianBic()], ids=repr)
def test_climbing_ends_where_no_move_helps(score, method):
    data = case(score, 1, size=12, chance=0.4)[0]
    table = ps.Table(data)
    found = ps.learn(table, score, method)
    for pair in itertools.permutations(data, 2):
        try:
            moved = ps.Graph((set(found.dag.edges) ^ {pair}) - {pair[::-1]}, list(data))
        except ps.PyscoreError:
            continue
        assert ps.score_graph(table, moved, score).total <= found.total + 1e-6


@every_method
@pytest.mark.parametrize("score", [kind() for kind in ps.SCORES.values()], ids=repr)
def test_every_method_works_with_every_score(score, method):
    data = case(score, 0)[0]
    if method == "fges" and not score.equivalent:
        with pytest.raises(ps.PyscoreError, match="not score-equivalent"):
            ps.learn(data, score, method)
        return
    found = ps.learn(data, score, method)
    empty, best = (
        ps.score_graph(data, ps.Graph(nodes=list(data)), score).total,
        ps.learn(data, score, "exact").total,
    )
    assert found.total == ps.score_graph(data, found.dag, score).total
    assert empty + 0.8 * (best - empty) < found.total <= best + 1e-6


@every_method
def test_knowledge_and_max_parents_are_honoured(method):
    extra = {"restarts": 3} if method in ("boss", "grasp") else {}
    for seed in range(30):
        data, _, random = case(ps.SemBic(), seed, chance=0.6)
        knowledge = random_knowledge(data, random)
        found = ps.learn(data, ps.SemBic(), method, knowledge, max_parents=2 + seed % 3, **extra)
        assert obeys(ps.Graph(found.dag.edges).edges, knowledge)
        assert max(len(found.dag.parents(node)) for node in data) <= 2 + seed % 3
        assert found.cpdag == found.dag.cpdag(knowledge)
        assert obeys(found.cpdag.arcs(), knowledge)


@every_method
@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
@pytest.mark.parametrize(
    "score", [ps.SemBic(), ps.SemBic(0), ps.SemBic(1, 0, "nandy", None, 0.1), ps.BGe()], ids=repr
)
def test_degenerate_columns_end_in_a_valid_graph(score, method):
    data = case(ps.SemBic(), 0, size=6)[0]
    data |= {
        "copy": data["v0"],
        "twin": -data["v0"],
        "flat": np.full(400, 0.1),
        "sum": data["v1"] + data["v2"],
    }
    found = ps.learn(data, score, method)
    assert np.isfinite(found.total)
    assert ps.Graph(found.dag.edges, list(data)) == found.dag  # The constructor refuses a cycle.
    if score == ps.SemBic():
        assert found.dag.children("flat") == found.dag.parents("flat") == ()
    found = ps.learn(
        np.random.default_rng(0).normal(size=(8, 12 if method == "exact" else 40)), score, method
    )
    assert ps.Graph(found.dag.edges, found.dag.nodes) == found.dag
    if score != ps.BGe():
        assert max(len(found.dag.parents(node)) for node in found.dag.nodes) <= 3


def test_the_cap_for_few_rows_is_reported():
    with pytest.warns(ps.PyscoreWarning, match="at most 3 parents"):
        ps.learn(np.random.default_rng(0).normal(size=(8, 40)), ps.SemBic(), "hc")


def test_wide_noise_gives_an_almost_empty_graph():
    assert len(ps.learn(np.random.default_rng(0).normal(size=(100, 2000))).dag.edges) <= 2


@every_method
def test_a_custom_score_runs_and_its_exceptions_arrive(method):
    data = case(ps.SemBic(), 2, size=6)[0]
    custom = ps.CustomScore(ps.SemBic().bind(data).local)
    assert ps.learn(data, custom, method).total == approx(ps.learn(data, ps.SemBic(), method).total)
    with pytest.raises(ZeroDivisionError):
        ps.learn(data, ps.CustomScore(lambda node, parents: 1 / (1 - len(parents))), method)
    with pytest.raises(ps.PyscoreError, match="nan"):
        ps.learn(data, ps.CustomScore(lambda node, parents: float("nan")), method)


@pytest.mark.parametrize("method", ["boss", "grasp", "fges"])
def test_rows_on_demand_give_the_same_graph(method):
    data = case(ps.SemBic(), 3, size=40, chance=0.08)[0]
    assert (
        ps.learn(data, ps.SemBic(precompute_covariances=False), method).cpdag
        == ps.learn(data, ps.SemBic(), method).cpdag
    )


def test_the_nandy_rule_steers_fges_and_other_searches_say_that_it_does_not():
    data = case(ps.SemBic(), 1, size=12)[0]
    nandy = ps.SemBic(rule="nandy", singularity_lambda=3)
    assert ps.learn(data, nandy, "fges").cpdag != ps.learn(data, nandy.replace(rule=1), "fges").cpdag
    with pytest.warns(ps.PyscoreWarning, match="Only 'fges' follows.*nandy"):
        ps.learn(data, nandy, "boss")


@pytest.mark.parametrize("score", [ps.SemBic(), ps.BDeu()], ids=repr)
@pytest.mark.parametrize("method", ["boss", "grasp"])
def test_restarts_help_and_do_not_depend_on_threads(score, method, monkeypatch):
    data = case(score, 5, size=30, chance=0.2)[0]
    runs = []
    for threads in "123":
        monkeypatch.setenv("PYSCORE_THREADS", threads)
        runs.append(ps.learn(data, score, method, seed=4, restarts=20))
    assert runs[0].dag == runs[1].dag == runs[2].dag
    assert runs[0].total >= ps.learn(data, score, method, seed=4).total - 1e-6


@pytest.mark.parametrize("method", ["hc", "tabu", "fges", "boss", "grasp"])
def test_a_start_at_the_optimum_stays_there(method):
    data = case(ps.SemBic(), 7, size=11, chance=0.7)[0]
    best = ps.learn(data)
    assert ps.learn(data, method=method, start=best.cpdag).total == approx(best.total)


@pytest.mark.parametrize("options", [{"method": "boss", "restarts": 10**9}, {"method": "exact"}])
def test_a_time_limit_gives_the_best_so_far(options):
    data = case(ps.SemBic(), 0, size=23)[0]
    with pytest.warns(ps.PyscoreWarning, match="time limit"):
        found = ps.learn(data, time_limit=0.05, **options)
    assert found.timed_out
    assert not found.optimal
    assert found.total == ps.score_graph(data, found.dag).total


def test_an_interrupt_ends_the_search_and_its_threads():
    data = case(ps.SemBic(), 0, size=30)[0]
    ps.learn(data, method="boss", restarts=1)
    before = set(threading.enumerate())
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ps.learn(data, method="boss", restarts=10**9)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"method": "bos"}, "'boss'"),
        ({"method": "exact"}, "at most 24"),
        ({"method": "hc", "restarts": 2}, "restarts"),
        ({"start": ps.Graph()}, "start"),
        ({"method": "hc", "start": ps.Graph([("v1", "w2")])}, "'w2'"),
        ({"max_parents": -1}, "max_parents"),
        ({"seed": 0.5}, "seed"),
        ({"time_limit": 0}, "time_limit"),
        ({"max_parents": 1, "knowledge": ps.Knowledge([("v0", "v2"), ("v1", "v2")])}, "v0.*v2"),
        (
            {"method": "hc", "start": [("v0", "v1")], "knowledge": ps.Knowledge(tiers=[["v1"], ["v0"]])},
            "v0.*v1",
        ),
        ({"method": "hc", "start": [("v0", "v1")], "knowledge": ps.Knowledge([("v1", "v0")])}, "cycle"),
    ],
)
def test_bad_requests_are_named(options, names):
    with pytest.raises(ps.PyscoreError, match=names):
        ps.learn(case(ps.SemBic(), 0, size=25)[0], **options)


def test_a_parent_too_wide_for_the_rows_is_reported():
    i = np.arange(60)
    data = {
        "g": [f"l{k}" for k in i % 16],
        "h": [f"l{k}" for k in i % 17],
        "y": i % 16 + i % 17 + np.sin(i * i) / 100,
    }
    with pytest.warns(ps.PyscoreWarning, match="at most 29 parents, counting each level"):
        ps.learn(data)


@pytest.mark.parametrize("order", ["xyz", "zyx"])
def test_a_cpdag_start_is_directed_by_the_knowledge(order):
    chain = ps.Graph(itertools.pairwise(order))
    data = reference.gaussian(chain, 500, np.random.default_rng(0))
    for knowledge in (ps.Knowledge(tiers=[[name] for name in order]), ps.Knowledge(chain.edges[:1])):
        assert ps.learn(data, None, "hc", knowledge, start=chain.cpdag()).dag == chain
