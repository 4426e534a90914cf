"""Discrete networks, against enumeration and pyAgrum."""

import itertools

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.network import Node, ProbabilityTable
from pyscore.network.inference import discrete
from pyscore.network.inference.completion import drawn_rows, expected_counts
from tests.network.inference.truth import TWO, as_pyagrum, conditioned, grid, holes, joint, margin, table


def small(seed):
    return ps.random_model(8, 1 + seed % 4, "discrete", seed)


def ratings():
    """Ordered probit nodes, which are discrete but have no tables."""
    truth = ps.random_model(5, 3, seed=1)
    rows = truth.sample(400).select(pl.all().rank() * 4 // 401)
    model = ps.fit(ps.Table(rows, ordinal=rows.columns), truth.dag, score=ps.RankBic())
    assert "probit" in model.nodes["kind"]
    return model


def chances(answer):
    return list(answer.probabilities.values())


@pytest.mark.parametrize("seed", range(13))
def test_queries_equal_enumeration(seed):
    model, random = small(seed) if seed else ratings(), np.random.default_rng(seed)
    row = list(model.sample(1, seed).row(0, named=True).items())
    random.shuffle(row)
    given, do = dict(row[: seed % 3 + 1]), dict(row[3 : 3 + (seed + 1) % 3])
    whole = conditioned(model, joint(model, do), given | do)
    answers = model.marginals(given, do)
    assert list(answers) == [name for name in model.names if name not in given | do]
    for name, answer in answers.items():
        expected = margin(whole, model.names.index(name))
        assert answer.error == 0 and chances(answer) == pytest.approx(expected, abs=1e-13)
        assert chances(model.query(name, given, do)) == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("seed", range(4))
def test_rows_equal_enumeration(seed):
    model = small(seed) if seed else ratings()
    rows, whole, target = holes(model.sample(40), 0.45, seed), joint(model), model.names[2]
    predicted, imputed, total = model.predict(rows, target), model.impute(rows), 0
    for at, row in enumerate(rows.iter_rows(named=True)):
        expected = margin(conditioned(model, whole, row | {target: None}), 2)
        assert predicted.row(at)[1:] == pytest.approx([*expected, 0], abs=1e-13)
        assert predicted[at, target] == model.levels[2][expected.argmax()]
        own = conditioned(model, whole, row)
        assert imputed.row(at) == tuple(
            levels[margin(own, i).argmax()] for i, levels in enumerate(model.levels)
        )
        total += np.log(own.sum())
    assert model.log_likelihood(rows) == pytest.approx(total, rel=1e-12)


def codes_of(model, rows):
    pairs = zip(rows, model.levels, strict=True)
    return np.array([column.to_physical().fill_null(len(levels)) for column, levels in pairs], np.uint8)


def test_expected_counts_equal_enumeration():
    model = small(3)
    rows, whole, weights = holes(model.sample(30), 0.4), joint(model), np.linspace(0.5, 3, 30)
    posteriors = [conditioned(model, whole, row) for row in rows.iter_rows(named=True)]
    found = expected_counts(model.network, np.tile(codes_of(model, rows), 70), np.tile(weights, 70) / 70)
    assert found.log_likelihood == pytest.approx(weights @ np.log([own.sum() for own in posteriors]))
    for at, parents in enumerate(model.parents):
        expected = sum(w * margin(own, *parents, at) for w, own in zip(weights, posteriors, strict=True))
        np.testing.assert_allclose(found.counts[at], expected, atol=1e-11)


def test_missing_cells_are_drawn_jointly_from_their_posterior():
    model = ps.random_model(6, 3, "discrete", 2, levels=2)
    row = model.sample(1).with_columns(pl.when(False).then(name).alias(name) for name in model.names[:4])
    dataset = ps.Table(row).prepare_like(model.names, model.levels)
    drawn = drawn_rows(model.network, dataset, 20_000, np.random.default_rng(5)).codes
    assert (drawn[4:] == dataset.codes[4:]).all()
    shares = np.bincount(np.ravel_multi_index(drawn[:4], [2] * 4), minlength=16) / 20_000
    expected = margin(conditioned(model, joint(model), row.row(0, named=True)), 0, 1, 2, 3).ravel()
    assert (abs(shares - expected) < 4 * np.sqrt(expected / 20_000) + 0.03 * expected + 1e-4).all()


@pytest.mark.parametrize(("size", "degree", "observed"), [(50, 3, 0), (50, 4, 10), (150, 2.4, 30)])
def test_marginals_equal_pyagrum(size, degree, observed):
    import pyagrum

    model = ps.random_model(size, degree, "discrete", size)
    given = dict(itertools.islice(model.sample(1).row(0, named=True).items(), observed))
    peer = as_pyagrum(model)
    engine = pyagrum.LazyPropagation(peer)
    engine.setEvidence(given)
    for name, answer in model.marginals(given).items():
        assert answer.error == 0 and chances(answer) == pytest.approx(
            engine.posterior(name).tolist(), abs=1e-12
        )


def test_a_long_chain_under_much_evidence_does_not_underflow():
    stay, show, length = np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([[0.99, 0.01], [0.97, 0.03]]), 1500
    nodes = [table(f"h{at}", stay, [f"h{at - 1}"]) if at else table("h0", stay[0]) for at in range(length)]
    model = ps.Model(nodes + [table(f"o{at}", show, [f"h{at}"]) for at in range(length)])
    belief, total = np.array([1.0, 0]), 0
    for _ in range(length):
        belief = belief @ stay * show[:, 1]
        belief, total = belief / belief.sum(), total + np.log(belief.sum())
    given = {f"o{at}": "yes" for at in range(length)}
    assert chances(model.marginals(given)[f"h{length - 1}"]) == pytest.approx(belief)
    row = {name: [given.get(name)] for name in model.names}
    assert total < -5000 and model.log_likelihood(row) == pytest.approx(total)


def test_evidence_that_all_but_rules_a_level_out_can_be_outweighed():
    sign = [[0.999, 0.001], [0.001, 0.999]]
    nodes = [table("a", [0.3, 0.7]), table("b", np.eye(2), ["a"])]
    nodes += [table(f"{parent}{at}", sign, [parent]) for parent in "ab" for at in range(300)]
    given = {f"{parent}{at}": level for parent, level in zip("ab", TWO, strict=True) for at in range(300)}
    for answer in ps.Model(nodes).marginals(given).values():
        assert chances(answer) == pytest.approx([0.3, 0.7])


def test_a_table_that_lists_few_of_very_many_configurations():
    parents = [table(f"x{at}", [0.5, 0.5]) for at in range(70)]
    own = ProbabilityTable(np.ones((70, 1), np.uint16), np.array([[0.1, 0.9]]), counts=np.array([[1, 9]]))
    model = ps.Model([*parents, Node("y", own, [parent.name for parent in parents], TWO)])
    given = {f"x{at}": "yes" for at in range(2, 70)}
    assert chances(model.query("y", given)) == pytest.approx([0.4, 0.6])
    assert chances(model.query("x0", given | {"y": "yes"})) == pytest.approx([1 / 2.4, 1.4 / 2.4])
    sampled = model.query("y", samples=500)
    assert sampled.error > 0 and chances(sampled) == pytest.approx([0.5, 0.5])


def test_past_the_limit_ancestors_stay_exact_and_the_rest_is_sampled(monkeypatch):
    model = grid(7)
    exact = model.marginals({"1_1": model.levels[0][0]})
    monkeypatch.setattr(discrete, "MOST_CELLS", 400)
    found = model.marginals({"1_1": model.levels[0][0]}, samples=4000)
    assert found["0_1"].error == 0 and 0 < found["6_6"].error < 0.01
    for name, answer in found.items():
        assert chances(answer) == pytest.approx(chances(exact[name]), abs=5 * answer.error + 1e-12)


def test_nodes_of_one_level():
    nodes = [table("a", [1], levels=["only"]), table("b", [[0.2, 0.8]], ["a"])]
    model = ps.Model([*nodes, table("c", [[[1], [1]]], ["a", "b"], ["only"])])
    assert [chances(answer) for answer in model.marginals().values()] == [[1], pytest.approx([0.2, 0.8]), [1]]


def test_a_tree_that_outgrows_the_first_scratch_space(monkeypatch):
    model = grid(6)
    expected = model.marginals().to_dict()
    monkeypatch.setattr(discrete, "_FIRST_ROOM", 16)
    assert model.marginals().to_dict() == expected
