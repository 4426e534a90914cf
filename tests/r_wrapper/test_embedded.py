"""Python as the host."""

import json
import threading

import numpy as np
import pytest

import pyscore as ps
from pyscore.cli import main
from pyscore.r_wrapper import attach, crosscheck, from_bn, to_bn
from pyscore.r_wrapper.wording import in_r_terms

pytestmark = pytest.mark.r

DISCRETE = [
    ps.DiscreteBic(),
    ps.DiscreteBic(2.5),
    ps.BDeu(),
    ps.BDeu(3, structure_prior=1.5),
    ps.K2(),
    ps.BDs(4.5),
    ps.QNML(),
    ps.ExtendedBic(0.8, 2),
    ps.ConditionalGaussianBic(),
]
GAUSSIAN = [
    ps.SemBic(),
    ps.SemBic(1),
    ps.BGe(),
    ps.BGe(0.5, 4),
    ps.ExtendedBic(),
    ps.ConditionalGaussianBic(2),
]
CASES = {
    **dict.fromkeys(["learning.test", "asia", "alarm", "insurance", "hailfinder", "coronary"], DISCRETE),
    **dict.fromkeys(["gaussian.test", "marks"], GAUSSIAN),
    "clgaussian.test": [ps.ConditionalGaussianBic(), ps.ConditionalGaussianBic(3)],
}
CHAIN = ps.Graph([("A", "B"), ("B", "E")])


@pytest.fixture(scope="module")
def r():
    attach()
    from rpy2.robjects import r

    r("options(warn = -1)")  # bnlearn warns of levels that the first rows lack.
    return r


@pytest.fixture(scope="module")
def frame(r):
    from rpy2.robjects import default_converter, pandas2ri

    def frame(name):
        with (default_converter + pandas2ri.converter).context():
            return r["get"](name)

    return frame


@pytest.mark.parametrize(("name", "scores"), CASES.items())
def test_scores_and_losses_agree_with_bnlearn(r, frame, name, scores):
    data, bn = ps.Table(frame(name)), r["hc"](r["head"](r[name], 500))
    for score in scores:
        assert (check := crosscheck(data, bn, score)).agrees, check
    theirs = r["score"](to_bn(bn), r[name])[0]
    assert ps.score_graph(data, bn, ps.ConditionalGaussianBic()).reported_by("bnlearn") == pytest.approx(
        theirs, rel=1e-9
    )
    check = crosscheck(data, bn, scores[0], folds=3, seed=1)
    assert check.agrees, check
    assert check.folds["fold"].to_list() == [1, 2, 3]


@pytest.mark.parametrize("rows", [30, 1000, 1001])
def test_qnml_agrees_on_both_sides_of_its_approximations(r, frame, rows):
    assert crosscheck(frame("insurance")[:rows], r["hc"](r("insurance[1:2000, ]")), ps.QNML()).agrees


def test_the_check_holds_each_number(r, frame):
    data = frame("learning.test")
    nodes = crosscheck(data, CHAIN, ps.DiscreteBic()).nodes
    theirs = r('score(model2network("[A][B|A][E|B]"), learning.test[c("A", "B", "E")], by.node = TRUE)')
    assert nodes["node"].to_list() == list(theirs.names)
    assert nodes["bnlearn"].to_list() == list(theirs)
    assert nodes["pyscore"].to_list() == pytest.approx([2 * value for value in theirs], rel=1e-12)
    assert (nodes["converted"] - nodes["bnlearn"]).equals(nodes["difference"])


def test_a_wrong_score_fails_the_check(frame):
    class Skewed(ps.BDeu):
        def prepare(self, statistics):
            return ps.BDeu(10.001).prepare(statistics)

    check = crosscheck(frame("learning.test"), CHAIN, Skewed(10))
    assert not check.agrees
    assert "DOES NOT AGREE" in check.text()
    assert 1e-5 < check.nodes["difference"].abs().max() < 1e-2


@pytest.mark.parametrize(
    ("score", "lacks"),
    [
        (ps.SemBic(singularity_lambda=0.1), "singularity_lambda=0.1"),
        (ps.SemBic(0), "penalty_discount=0"),
        (ps.BGe(1, 2.5), "covariance_prior_size=2.5"),
        (ps.ExtendedBic(2), "gamma above 1"),
    ],
)
def test_a_setting_that_bnlearn_lacks_is_named(frame, score, lacks):
    check = crosscheck(frame("gaussian.test"), CHAIN, score)
    assert not check.agrees
    assert lacks in check.lacks
    assert check.nodes["bnlearn"].null_count() == 3


@pytest.mark.parametrize("name", ["learning.test", "gaussian.test", "clgaussian.test", "esoph"])
def test_with_no_score_named_one_of_bnlearns_is_checked(r, frame, name):
    assert crosscheck(frame(name), r["hc"](r[name])).agrees


def test_a_graph_that_bnlearn_cannot_score_is_named(frame):
    assert "weight -> feed" in crosscheck(frame("chickwts"), [("weight", "feed")]).lacks


def test_a_default_without_a_counterpart_names_the_remedy(frame):
    with pytest.raises(ps.PyscoreError, match=r"no counterpart of MixedBic.*Name a score that it has"):
        ps.score_graph(frame("learning.test"), CHAIN).reported_by("bnlearn")


def test_a_covariance_cannot_be_checked():
    check = crosscheck(ps.Covariance(np.eye(3), ["A", "B", "E"], 50), CHAIN)
    assert not check.agrees
    assert "covariance" in check.lacks


def test_missing_values_weights_and_codes_are_converted_for_bnlearn():
    random = np.random.default_rng(0)
    data = {name: random.integers(3, size=90).astype(float) for name in CHAIN.nodes}
    data["A"][[3, 40]] = np.nan
    for score in (ps.BDeu(), ps.SemBic()):
        with pytest.warns(ps.PyscoreWarning, match="Dropped") as caught:
            check = crosscheck(
                ps.Table(data, weights=random.integers(1, 4, size=90), weight_kind="frequency"),
                CHAIN,
                score,
                folds=4,
            )
        assert (check.agrees, len(check.folds), len(caught)) == (True, 4, 1)
    with pytest.raises(ps.PyscoreError, match="Give folds too"):
        crosscheck(data, CHAIN, seed=1)


@pytest.mark.parametrize(
    "graph",
    [
        ps.Graph(nodes=["alone"]),
        ps.Graph(
            [("a|b", "[c]:d"), ("NA", "été 日本")], ["été 日本", "`", "NA", "[c]:d", "a|b", "stop('\")"]
        ),
        ps.Graph([("a", "c"), ("b", "c"), ("x", "y"), ("y", "z"), ("x", "z")]).cpdag(),
    ],
)
def test_graphs_come_back_whole(r, graph):
    bn = to_bn(graph)
    assert (from_bn(bn), from_bn(bn).nodes) == (graph, graph.nodes)
    assert r["narcs"](bn)[0] == len(graph.edges) + len(graph.undirected)


def test_functions_take_a_bn_as_it_is(r, frame):
    data, bn = frame("asia"), r["hc"](r["asia"])
    graph = from_bn(bn)
    assert from_bn(r["cpdag"](bn)) == graph.cpdag()
    assert from_bn(r["bn.fit"](bn, r["asia"])) == graph
    assert ps.compare(bn, graph).shd == 0
    assert ps.cross_validate(data, bn).loss == ps.cross_validate(data, graph).loss
    assert ps.fit(data, bn).log_likelihood(data) == ps.fit(data, graph).log_likelihood(data)
    assert ps.learn(data, method="hc", start=bn).dag == graph
    with pytest.raises(ps.PyscoreError, match="not a graph"):
        from_bn(r["asia"])


def test_a_graph_with_latin_1_names_comes_to_python(r):
    bn = r('empty.graph(c(iconv("caf\\u00e9", "UTF-8", "latin1"), "b"))')
    assert from_bn(bn).nodes == ("café", "b")


def test_another_thread_can_call_r(r):
    graphs = []
    thread = threading.Thread(target=lambda: graphs.append(from_bn(to_bn(CHAIN))))
    thread.start()
    thread.join()
    assert graphs == [CHAIN]


def test_r_cells(r, frame, monkeypatch, tmp_path):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    try:
        shell.run_line_magic("load_ext", "rpy2.ipython")
        shell.user_ns.update(data=frame("marks"), chain=to_bn([("ALG", "ANL")]))
        cell = 'dag <- ps_learn(data, sem_bic(1), "hc", whitelist = chain)'
        shell.run_cell_magic("R", "-i data -i chain -o dag", cell)
        knowledge = ps.Knowledge([("ALG", "ANL")])
        assert from_bn(shell.user_ns["dag"]) == ps.learn(frame("marks"), ps.SemBic(1), "hc", knowledge).dag
    finally:
        InteractiveShell.clear_instance()


def test_the_command_line(frame, tmp_path, capsys):
    frame("marks").to_csv(tmp_path / "marks.csv", index=False)
    (tmp_path / "graph.txt").write_text("[ALG][ANL|ALG]")
    command = ["score", str(tmp_path / "marks.csv"), str(tmp_path / "graph.txt"), "--crosscheck"]
    assert main(command) == 0
    assert "agrees with bnlearn" in capsys.readouterr().out
    assert main([*command, "--structure-prior", "1", "--json"]) == 1
    printed = json.loads(capsys.readouterr().out)
    assert printed["total"] == pytest.approx(sum(node["pyscore"] for node in printed["crosscheck"]["nodes"]))
    assert "structure_prior" in printed["crosscheck"]["lacks"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Use SemBic(precompute_covariances=False).", "Use sem_bic(precompute_covariances = FALSE)."),
        ("A column's name, 'True', or missing='em'.", 'A column\'s name, "True", or missing = "em".'),
        ("Use Table(..., exclude=['a.0']) or columns=.", 'Use exclude = c("a.0") or columns=.'),
        (
            "Set curved=[], as in CurvedBic(curved=()).",
            "Set curved = character(0), as in curved_bic(curved = character(0)).",
        ),
        ("It cannot be [1.0, 2.05] or None.", "It cannot be c(1, 2.05) or NULL."),
    ],
)
def test_messages_in_r_terms(ours, theirs):
    assert in_r_terms(ours) == theirs
