"""What must hold for every registered score, on ordinary tables and on awkward ones."""

import itertools
import time
from contextlib import suppress

import numpy as np
import pytest
from pytest import approx

import pyscore as ps
from pyscore import _calls
from pyscore._jit import kernel
from pyscore._work import Job
from pyscore.learning.constraints import rules_for
from pyscore.search.objective import Problem, toggle_gains
from tests import DATA, reference

FAULTS = DATA / "faults"
SIZE = 6
SCORES = [*(kind() for kind in ps.SCORES.values()), ps.SemBic(singularity_lambda=1e-12)]
terms, gains_of = kernel(_calls.terms), kernel(toggle_gains)
pytestmark = pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
every_score = pytest.mark.parametrize("score", SCORES, ids=repr)
every_shape = pytest.mark.parametrize("shape", ["ordinary", "collinear", "short"])


def tables(score, shape, count=8):
    for seed in range(count):
        random = np.random.default_rng(seed)
        rows = random.integers(5, 10) if shape == "short" else 150
        data = reference.table_for(score, reference.random_dag(SIZE, 0.5, random), rows, random)
        discrete = [name for name, column in data.items() if column.dtype.kind == "i"]
        if shape == "collinear":
            # The noise runs from none, past the share where a relation counts as exact, to a clear one.
            noise, factors = (
                [0, 1e-7, 3e-6, 1e-5, 1e-5, 3e-5, 1e-4, 1e-3][seed % 8],
                random.normal(size=(2, rows)),
            )
            for name in [name for name in data if name not in discrete]:
                data[name] = 1e6 ** (seed % 2) * (
                    random.normal(size=2) @ factors + noise * random.normal(size=rows)
                )
            if discrete:
                data[discrete[0]] = data[discrete[1]] // 2
        yield ps.Table(data, discrete=discrete), random


def close(value):
    return approx(value, rel=1e-8, abs=1e-6)


@every_score
@every_shape
def test_a_kernel_does_not_depend_on_the_order_of_parents(score, shape):
    for table, random in tables(score, shape):
        pinned = _calls.Pinned(score.bind(table).binding.kernel(SIZE), "terms")
        for _ in range(20):
            node, *parents = random.permutation(SIZE)[: random.integers(3, SIZE + 1)]
            expected = terms(pinned.callee, score.scale, node, np.sort(parents))
            for _ in range(6):
                assert terms(pinned.callee, score.scale, node, random.permutation(parents)) == close(expected)


@every_score
@every_shape
def test_each_gain_in_a_search_is_the_difference_of_two_local_scores(score, shape):
    for table, random in tables(score, shape):
        scorer = score.bind(table)
        rules, names = rules_for(scorer, ps.Knowledge()), np.array(scorer.names)
        problem = Problem(scorer.binding, score.scale, score.equivalent, rules, SIZE, 1000, 0.0, Job())
        objective = problem.objective(scorer.binding.sweeper)
        for _ in range(30):
            node, *others = random.permutation(SIZE)
            others = [other for other in others if scorer.allows(names[other], names[node])]
            parents = others[: random.integers(SIZE)]
            objective.parents[: len(parents)] = parents
            local = gains_of(objective, node, len(parents), True)
            assert local == close(scorer.local(names[node], names[parents]))
            for other in others:
                toggled = scorer.local(names[node], names[[*{*parents} ^ {other}]])
                assert local + objective.gains[other] == close(toggled)


def neighbours(dag):
    for pair in itertools.permutations(dag.nodes, 2):
        with suppress(ps.PyscoreError):  # a cycle
            yield ps.Graph((set(dag.edges) ^ {pair}) - {pair[::-1]}, dag.nodes)


def searchable(scorer, dag):
    """Whether the score permits every edge, and the rows are enough for every regression."""
    widths, most = scorer.binding.widths, (scorer.statistics.rows - 2) // 2
    for node in dag.nodes if widths is not None else ():
        family = [scorer.names.index(name) for name in (node, *dag.parents(node))]
        if len(family) > 1 and max(len(family), widths[family].sum()) > most + 1:
            return False
    return all(scorer.allows(*edge) for edge in dag.edges)


def total(scorer, dag):
    return sum(scorer.local(node, dag.parents(node)) for node in dag.nodes)


@every_score
@every_shape
def test_hill_climbing_from_any_start_ends_on_a_peak(score, shape):
    for table, random in tables(score, shape):
        scorer, start = score.bind(table), ps.Graph(nodes=table.names)
        for edge in reference.random_dag(SIZE, 0.6, random).edges:
            if searchable(scorer, larger := ps.Graph([*start.edges, edge], table.names)):
                start = larger
        found = ps.learn(table, score, "hc", start=start)
        near = [total(scorer, dag) for dag in neighbours(found.dag) if searchable(scorer, dag)]
        assert max([*near, found.total]) == close(found.total)


@every_score
@every_shape
def test_no_method_beats_an_optimal_result(score, shape):
    for table, _ in tables(score, shape, 16):
        exact = ps.learn(table, score, "exact")
        assert exact.optimal
        for method in ["boss", "grasp", "hc", "tabu"] + ["fges"] * score.equivalent:
            assert max(ps.learn(table, score, method).total, exact.total) == close(exact.total), method


def test_nothing_beats_exact_on_a_table_at_the_edge_of_collinearity():
    exact, boss = (ps.learn(FAULTS / "nearly_collinear.csv", ps.SemBic(), one) for one in ("exact", "boss"))
    assert exact.total >= max(boss.total, 13205.167) - 1e-6


def test_nothing_beats_exact_on_a_mixed_table_of_four_rows():
    table, score = ps.Table(FAULTS / "four_mixed_rows.csv"), ps.ConditionalGaussianBic()
    assert ps.learn(table, score, "boss").total <= ps.learn(table, score, "exact").total + 1e-6


def test_an_edge_may_return_the_other_way_after_its_deletion():
    found = ps.learn(FAULTS / "climb.csv", ps.DiscreteBic(), "hc", start=FAULTS / "climb_start.bn")
    assert found.total == approx(-5049.19, abs=0.005)  # as bnlearn


@pytest.mark.parametrize("levels", [4000, 65_534])
def test_a_column_of_many_levels_gets_advice_that_works(levels):
    random = np.random.default_rng(0)
    x = random.normal(size=3 * levels)
    towns = [f"t{row % levels}" for row in range(len(x))]
    table = ps.Table({"town": towns, "x": x, "y": x + random.normal(size=len(x))})
    for score in (ps.DegenerateGaussianBic(), ps.ExtendedBic()):
        with pytest.raises(ps.PyscoreError, match=f"'town' has {levels:,} levels.*MixedBic"):
            ps.learn(table, score, time_limit=1)
    for score in (None, ps.MixedBic(), ps.ConditionalGaussianBic()):
        assert ps.learn(table, score).dag.edges in [(("x", "y"),), (("y", "x"),)]


def test_a_time_limit_spares_the_jobs_inside_a_custom_score():
    ((table, _),) = tables(ps.SemBic(), "ordinary", 1)
    scorer = ps.SemBic().bind(table)

    def slow(node, parents):
        time.sleep(0.02)
        return scorer.local_many([(node, parents)])[0]

    ps.learn(table, ps.CustomScore(scorer.local), "hc")  # Compiling would use up the limit.
    found = ps.learn(table, ps.CustomScore(slow), "hc", time_limit=0.05)
    assert found.timed_out
    assert found.total == approx(total(scorer, found.dag))
