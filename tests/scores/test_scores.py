"""Scores against plain references, and the properties that they must have."""

import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import pyscore as ps
from pyscore.scores.parameters import Columns, Number
from tests import reference

EVERY = [kind() for kind in ps.SCORES.values()]
every_score = pytest.mark.parametrize("score", EVERY, ids=repr)


def families(names, random, count=25, most=4):
    picks = (random.permutation(list(names)).tolist() for _ in range(count))
    return [(node, others[: random.integers(most + 1)]) for node, *others in picks]


def case(score, seed=0, size=6, rows=300):
    random = np.random.default_rng(seed)
    graph = reference.random_dag(size, 0.5, random)
    data = reference.table_for(score, graph, rows, random)
    if score.name == "conditional-gaussian-bic":
        graph = ps.learn(data, score, "hc").dag
    return data, graph, random


@pytest.mark.parametrize("precompute", [True, False])
@pytest.mark.parametrize(
    ("settings", "plain"),
    [
        ({}, {}),
        ({"penalty_discount": 0.3}, {"c": 0.3}),
        ({"structure_prior": 2.5}, {"e": 2.5}),
        ({"singularity_lambda": 0.7}, {"ridge": 0.7}),
        ({"singularity_lambda": -1}, {}),
        ({"effective_sample_size": 77}, {"size": 77}),
    ],
)
def test_sem_bic(settings, plain, precompute):
    data, _, random = case(ps.SemBic(), rows=50_000)  # several chunks
    asked = families(data, random)
    found = ps.SemBic(precompute_covariances=precompute, **settings).bind(data).local_many(asked)
    assert found == approx([reference.sem_bic(data, *family, **plain) for family in asked], rel=1e-10)


@pytest.mark.parametrize(
    ("size", "rows", "levels", "most"),
    [
        pytest.param(7, 1000, (2, 3), 3, id="bitmaps"),
        pytest.param(9, 3001, (4, 5), 5, id="histogram"),
        pytest.param(14, 200, (3, 4), 13, id="renumbered"),
        pytest.param(3, 5000, (2, 3), 2, id="merged rows"),
        pytest.param(5, 4100, (2, 40, 300), 3, id="many levels"),
    ],
)
@pytest.mark.parametrize("missing_share", [0, 0.02])
def test_counting(size, rows, levels, most, missing_share):
    random = np.random.default_rng(size)
    data = reference.discrete(reference.random_dag(size, 0.3, random), rows, random, levels)
    data = {name: np.where(random.random(rows) < missing_share, -1, codes) for name, codes in data.items()}
    table = ps.Table(data, missing="available", missing_values=[-1], discrete=list(data))
    asked = families(data, random, 30, most)
    for score, plain in [
        (ps.DiscreteBic(0.5, 1.2), lambda *family: reference.discrete_bic(data, *family, 0.5, 1.2)),
        (ps.BDeu(3, 0.7), lambda *family: reference.bdeu(data, *family, 3, 0.7)),
    ]:
        assert score.bind(table).local_many(asked) == approx([plain(*family) for family in asked], rel=1e-10)


@pytest.mark.parametrize("weight", [5e4, 1e15])
def test_bdeu_keeps_its_digits_under_a_huge_prior(weight):
    def rising(start, count):
        return np.log(start + np.arange(count)).sum()

    expected = rising(weight / 2, 30) + rising(weight / 2, 70) - rising(weight, 100)
    assert ps.BDeu(weight).bind({"a": np.arange(100) < 30}).local("a") == approx(expected, rel=1e-12)


def with_missing(data, share, random):
    return {
        name: np.where(random.random(len(column)) < share, np.nan, column) for name, column in data.items()
    }


def test_sem_bic_on_available_rows():
    data, _, random = case(ps.SemBic())
    data = with_missing(data, 0.1, random)
    asked = families(data, random)
    for ridge in (0, 0.5):
        found = (
            ps.SemBic(singularity_lambda=ridge).bind(ps.Table(data, missing="available")).local_many(asked)
        )
        assert found == approx([reference.sem_bic(data, *family, ridge=ridge) for family in asked], rel=1e-10)


def test_em_reaches_the_closed_form_for_one_column_with_missing_values():
    random = np.random.default_rng(0)
    x = random.normal(size=400)
    y = np.where(x > 0.5, np.nan, 5 + 2 * x + random.normal(size=400))
    scorer = ps.SemBic().bind(ps.Table({"x": x, "y": y}, missing="em"))
    seen = {"x": x[x <= 0.5], "y": y[x <= 0.5]}
    assert scorer.local("x") == approx(reference.sem_bic({"x": x}, "x", []))
    assert scorer.local("y", ["x"]) == approx(reference.sem_bic(seen, "y", ["x"], size=400), rel=1e-5)


def test_em_finds_no_exact_relation_in_fewer_rows_than_columns():
    random = np.random.default_rng(0)
    data = with_missing({f"v{i}": random.normal(size=20) for i in range(30)}, 0.15, random)
    assert len(ps.learn(data).dag.edges) <= 2


def test_the_rules_differ_only_with_a_ridge_or_missing_values():
    data, _, random = case(ps.SemBic())
    incomplete = with_missing(data, 0.1, random)

    def gain(table, rule, ridge=0):
        return ps.SemBic(1.5, 1, rule, singularity_lambda=ridge).bind(table).gain("v0", "v1", ["v2", "v3"])

    def nandy(columns, ridge):
        block = np.column_stack([columns[f"v{i}"] for i in range(4)])
        inverse = np.linalg.inv(np.cov(block[~np.isnan(block).any(axis=1)].T) + ridge * np.eye(4))
        step = reference.prior(3, 1, 6) - reference.prior(2, 1, 6) - 1.5 * np.log(300)
        return -300 * np.log(1 - inverse[0, 1] ** 2 / inverse[0, 0] / inverse[1, 1]) + step

    assert gain(data, "nandy") == approx(gain(data, "chickering")) == approx(nandy(data, 0))
    assert gain(data, "nandy", 0.5) == approx(nandy(data, 0.5)) != gain(data, "chickering", 0.5)
    table = ps.Table(incomplete, missing="available")
    assert gain(table, 2) == approx(nandy(incomplete, 0)) != gain(table, 1)


def test_degenerate_gaussian():
    data, _, random = case(ps.DegenerateGaussianBic())
    asked = families(data, random)
    found = ps.DegenerateGaussianBic().bind(data).local_many(asked)
    for left_out in (0, 2):
        plain = [reference.degenerate_gaussian(data, *family, left_out=left_out) for family in asked]
        assert found == approx(plain, rel=1e-10)
    data = case(ps.SemBic())[0]
    assert ps.DegenerateGaussianBic().bind(data).local_many(asked) == approx(
        ps.SemBic().bind(data).local_many(asked)
    )


@pytest.mark.filterwarnings("ignore::pyscore.SingularityWarning")
def test_degenerate_gaussian_ignores_the_level_left_out_in_an_exact_fit():
    town = np.random.default_rng(0).choice(list("abcd"), 200, p=[0.1, 0.2, 0.3, 0.4])
    frames = [
        pd.DataFrame({"town": pd.Categorical(town, list(order)), "north": town < "c"})
        for order in ("abcd", "dbca", "zcabd")
    ]
    scores = [ps.DegenerateGaussianBic().bind(frame).local("town", ["north"]) for frame in frames]
    assert scores == approx([scores[0]] * 3, rel=1e-10)


@every_score
def test_row_order_column_order_and_level_names_change_nothing(score):
    data, graph, random = case(score)
    rows = random.permutation(300)

    def relabelled(codes):
        return 2**codes if score.name == "rank-bic" else np.array(["z", "None", "ü", "0x"])[codes]

    other = {
        name: relabelled(column[rows]) if column.dtype.kind == "i" else column[rows]
        for name, column in reversed(data.items())
    }
    assert ps.score_graph(other, graph, score).total == approx(
        ps.score_graph(data, graph, score).total, rel=1e-12
    )


@every_score
@pytest.mark.parametrize("seed", range(4))
def test_equivalent_dags_score_the_same(score, seed):
    data, graph, _ = case(score, seed)
    if score.name == "conditional-gaussian-bic":
        graph = ps.learn(data, score, "hc").cpdag
    if not score.equivalent and not score.partly_equivalent:
        with pytest.raises(ps.PyscoreError, match="not score-equivalent"):
            ps.score_graph(data, ps.Graph(undirected=[("v0", "v1")]), score)
        return
    dag = graph.dag()
    total = ps.score_graph(data, dag, score).total
    for tail, head in dag.edges:
        if {*dag.parents(head)} == {*dag.parents(tail), tail} and (
            graph.is_dag or (tail, head) not in graph.edges
        ):
            turned = ps.Graph([edge[::-1] if edge == (tail, head) else edge for edge in dag.edges], dag.nodes)
            if score.name == "curved-bic":  # A curve that chance lets in fits in one direction only.
                bent, at = score.bind(data).binding.bent, dag.nodes.index
                families = [(node, own.parents(node)) for own in (dag, turned) for node in (tail, head)]
                if any(bent(at(node), list(map(at, parents))) for node, parents in families):
                    continue
            assert ps.score_graph(data, turned, score).total == approx(total, rel=1e-11)
    assert ps.score_graph(data, graph, score).total == approx(total, rel=1e-11)


@every_score
@pytest.mark.parametrize("most", [4, 40])
def test_whole_weights_equal_repeated_rows(score, most):
    data, graph, random = case(score)
    weights = random.integers(0, most, 300)
    repeated = {name: np.repeat(column, weights) for name, column in data.items()}
    weighted = ps.score_graph(ps.Table(data, weights=weights, weight_kind="frequency"), graph, score)
    assert weighted.total == approx(ps.score_graph(repeated, graph, score).total, rel=1e-11)


@every_score
def test_every_number_changes_the_score_and_refuses_bad_values(score):
    data, graph, _ = case(score)
    total = ps.score_graph(data, graph, score).total
    for name, parameter in score.parameters.items():
        if isinstance(parameter, Number):
            changed = score.replace(**{name: 0.001 if name == "false_edges" else parameter.default + 0.5})
            assert ps.score_graph(data, graph, changed).total != total
        for bad in (float("nan"), [[1]], *([] if isinstance(parameter, Columns) else [float("inf"), "many"])):
            with pytest.raises(ps.PyscoreError, match=name):
                score.replace(**{name: bad})


@every_score
def test_the_report_adds_up(score):
    data, graph, _ = case(score)
    result, scorer = ps.score_graph(data, graph, score), score.bind(data)
    nodes = result.nodes
    assert nodes["score"].sum() == approx(result.total)
    parts = score.scale * nodes["log_likelihood"] - nodes["penalty"] + nodes["prior"]
    assert parts.to_list() == approx(nodes["score"].to_list())
    for tail, head, gain in result.edges.iter_rows():
        assert gain == approx(scorer.gain(tail, head, set(graph.parents(head)) - {tail}))
    assert pickle.loads(pickle.dumps(result)).gains == result.gains


@every_score
def test_threads_change_no_bit(score, monkeypatch):
    data, _, random = case(score, rows=40_000)
    allows = score.bind(data).allows
    asked = [
        (node, [parent for parent in parents if allows(parent, node)])
        for node, parents in families(data, random, 2000, 3)
    ]
    if score.reading == "mixed":
        kinds = [{data[parent].dtype.kind for parent in parents} for node, parents in asked if node == "v1"]
        assert data["v1"].dtype.kind == "f" and {"i"} in kinds and {"i", "f"} in kinds
    answers = []
    for threads in "13":
        monkeypatch.setenv("PYSCORE_THREADS", threads)
        answers.append(score.bind(data).local_many(asked).tolist())
    scorer = score.bind(data)
    with ThreadPoolExecutor(4) as pool:
        assert answers[0] == answers[1] == list(pool.map(lambda family: scorer.local(*family), asked))


def test_scores_are_immutable_comparable_and_picklable():
    score = ps.make_score("sem-bic", penaltyDiscount=1, semBicRule=2, effectiveSampleSize=-1)
    assert score == ps.SemBic(1, rule="nandy") == pickle.loads(pickle.dumps(score)) != ps.SemBic()
    assert len({score, score.replace(penalty_discount=1.0)}) == 1
    with pytest.raises(AttributeError):
        score.penalty_discount = 3


def test_a_column_outside_the_graph_plays_no_part():
    data, graph, _ = case(ps.SemBic())
    score = ps.SemBic(structure_prior=1)
    result = ps.score_graph({**data, "<junk>": ["a", None, "b"] * 100}, graph, score)
    assert result.total == ps.score_graph(data, graph, score).total
    assert "'<junk>'" in repr(result)
    assert "&lt;junk&gt;" in result._repr_html_()


def test_a_covariance_scores_as_its_rows_do():
    data, graph, _ = case(ps.SemBic())
    covariance = ps.Covariance(np.cov(list(data.values())), list(data), 300)
    for score in (ps.SemBic(), ps.BGe(), ps.ExtendedBic(), ps.SemBic(precompute_covariances=False)):
        assert ps.score_graph(covariance, graph, score).total == approx(
            ps.score_graph(data, graph, score).total
        )


def test_a_singularity_is_reported_once():
    data = case(ps.SemBic())[0]
    scorer = ps.SemBic().bind({**data, "copy": 1e9 * data["v0"]})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scorer.local_many([("v1", ["v0", "copy"]), ("v1", ["copy", "v0", "v2"])])
    (warning,) = caught
    assert all(text in str(warning.message) for text in ("'v0', 'copy'", "singularity_lambda"))
    assert warning.filename == __file__


@pytest.mark.parametrize(
    ("call", "names"),
    [
        (lambda scorer: scorer.local("vv1"), "'v1'"),
        (lambda scorer: scorer.local_many([("v0", ["V2"])]), "'v2'"),
        (lambda scorer: scorer.local("v0", ["v0"]), "own parents"),
        (lambda scorer: scorer.local_many([("v0", ["v1", "v0"])]), "own parents"),
        (lambda scorer: scorer.local_many([("v0", ["v1", "v2", "v1"])]), "'v1' is repeated"),
        (lambda scorer: scorer.gain("v1", "v0", ["v1"]), "'v1' is repeated"),
        (lambda scorer: scorer.local_many([("v0", "v1", "v2")]), "not a family"),
        (lambda scorer: scorer.local_many([7]), "not a family"),
        (lambda _: ps.SemBic(penalty=1), "penalty_discount|penaltyDiscount"),
        (lambda _: ps.SemBic(1, penaltyDiscount=2), "twice"),
        (lambda _: ps.SemBic(-1), "from 0"),
        (lambda _: ps.BDeu(0.5), "from 1"),
        (lambda _: ps.make_score("bdeuu"), "'bdeu'"),
        (lambda _: ps.BDeu(structure_prior=1).bind({"a": [0, 1], "b": [0, 1]}), "below 1"),
        (lambda _: ps.BDeu().bind(ps.Covariance([[1.0]], ["a"], 5)), "covariance"),
        (lambda _: ps.SemBic().bind(pl.DataFrame({"a": []})), "empty"),
        (lambda _: ps.SemBic().bind({"a": [1.5]}), "2 rows"),
        (lambda _: ps.SemBic().bind({"a": [1e200, -1e200, 0]}), "'a'"),
        (lambda _: ps.SemBic().bind({"a": [1e-200, 3e-200, 0]}), "'a'"),
        (
            lambda _: ps.ConditionalGaussianBic().bind({"a": list("xyx"), "b": [0.5, 1, 2]}).local("a", "b"),
            "'b'",
        ),
    ],
)
def test_bad_input_is_named(call, names):
    with pytest.raises(ps.PyscoreError, match=names):
        call(ps.SemBic().bind(case(ps.SemBic())[0]))


def test_a_ridge_leaves_a_node_in_tiny_units_alone():
    data = {name: 1e-9 * column for name, column in case(ps.SemBic())[0].items()}
    scorer = ps.SemBic(singularity_lambda=1).bind(data)
    for family in [("v0", []), ("v2", ["v0", "v1"]), ("v1", ["v0"]), ("v3", ["v0", "v1"])]:
        assert scorer.local(*family) == approx(reference.sem_bic(data, *family, ridge=1), rel=1e-10)


@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
@pytest.mark.parametrize("weight", [1, 1.1, 3, 3.5])
def test_one_heavy_row_is_no_exact_fit(weight):
    data = {"g": ["a"] * 199 + ["b"], "y": np.random.default_rng(0).normal(size=200)}
    table = ps.Table(
        data, weights=[1] * 199 + [weight], weight_kind="sampling" if weight % 1 else "frequency"
    )
    assert ps.ConditionalGaussianBic().bind(table).gain("g", "y") < 0


@pytest.mark.parametrize(("group", "measure"), ["az", "za"])
def test_a_cpdag_is_directed_as_the_score_allows(group, measure):
    data, score = {group: list("xy") * 20, measure: np.sin(np.arange(40))}, ps.ConditionalGaussianBic()
    assert ps.score_graph(data, ps.Graph(undirected=[("a", "z")]), score).dag.edges == ((group, measure),)


@pytest.mark.parametrize("missing", ["available", "em"])
@pytest.mark.parametrize("value", ["x", 1.5])
def test_a_column_with_values_only_in_weightless_rows_is_refused(value, missing):
    data = {"a": [value, None, None, None, None], "b": list("uvuvu")}
    with pytest.raises(ps.PyscoreError, match="'a' has no values"):
        ps.learn(ps.Table(data, missing=missing, weights=[0, 1, 1, 1, 1]))
