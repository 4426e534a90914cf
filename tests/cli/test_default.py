"""The default score, and lists of columns, on the command line."""

import json

import pytest

import pyscore as ps
from pyscore.cli import main
from pyscore.cli.wording import in_shell_terms
from tests.untidy import untidy

pytestmark = pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")


@pytest.fixture
def pyscore(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    untidy().to_csv("t.csv", index=False)
    (tmp_path / "g.bn").write_text("[dose][effect|dose]")

    def run(*arguments, status=0):
        assert main(arguments) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in arguments else printed.out

    return run


def score_in(result, key="score"):
    settings = dict(result[key])
    return ps.make_score(settings.pop("name"), **settings)


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ("mixed-bic --ranked 007 true --ranked dose", ps.MixedBic(ranked=["007", "true", "dose"])),
        ("rank-bic --categories true --false-edges 2", ps.RankBic(false_edges=2, categories="true")),
        ("curved-bic --curved", ps.CurvedBic(curved=[])),
        ("curved-bic --spline-terms 2", ps.CurvedBic(spline_terms=2)),
        ("basis-function-bic --truncationLimit 2", ps.BasisFunctionBic(truncation_limit=2)),
    ],
)
def test_a_score_by_name(pyscore, options, score):
    printed = pyscore("score", "t.csv", "g.bn", "--json", "--score", *options.split())
    assert score_in(printed) == score
    assert printed["total"] == ps.score_graph("t.csv", [("dose", "effect")], score).total


def test_the_score_in_json_repeats_the_result(pyscore):
    printed = pyscore("learn", "t.csv", "--json")
    again = ps.learn("t.csv", score_in(printed))
    assert (again.total, list(map(list, again.dag.edges))) == (printed["total"], printed["dag"])


@pytest.mark.parametrize("method", ["hc", "fges"])
def test_parameters_alone_apply_to_the_default(pyscore, method):
    printed = pyscore("learn", "t.csv", "--json", "--method", method, "--penalty-discount", "3")
    assert score_in(printed) == ps.learn("t.csv", method=method).score.replace(penalty_discount=3)


def test_a_parameter_that_the_default_lacks_names_the_scores_that_have_it(pyscore):
    error = pyscore("learn", "t.csv", "--columns", "dose", "--ranked", "dose", status=1)
    assert "gets SemBic" in error and "MixedBic" in error


def test_tune_holds_lists_of_columns(pyscore):
    options = "--folds 2 --method hc --json --ranked 007 true --trimmed --penalty-discount 1 2"
    printed = pyscore("tune", "t.csv", "--score", "mixed-bic", *options.split())
    assert [trial["penalty_discount"] for trial in printed["trials"]] == [1, 2]
    assert score_in(printed, "best").ranked == ("007", "true")


def test_describe_says_what_learn_says(pyscore):
    notes = pyscore("learn", "t.csv", "--json")["notes"]
    assert notes == list(map(in_shell_terms, ps.learn("t.csv").notes))
    for command in ("describe", "learn"):
        assert set(notes) <= set(pyscore(command, "t.csv").splitlines())
    records = {one["column"]: one for one in pyscore("describe", "t.csv", "--json")}
    readings = [records[name]["reading"] for name in ("true", "income", "dose", "group")]
    assert readings == ["ranks", "ranks", "numbers", "categories"]
    assert "errors" in records["height"]["reason"]


def test_each_piece_of_advice_can_be_typed(pyscore):
    text = pyscore("describe", "t.csv")
    assert "=" not in text
    assert all(
        word in text for word in ("--discrete", "--continuous", "an empty --trimmed", "an empty --curved")
    )

    def learned(*options):
        return pyscore("learn", "t.csv", "--json", "--method", "hc", *options)

    usual = learned()
    assert (usual["rows"], learned("--trimmed")["rows"]) == (599, 600)
    assert score_in(usual).curved != () == score_in(learned("--curved")).curved
    kept = score_in(learned("--discrete", "007", "--continuous", "income", "true")).ranked
    assert {"007", "income", "true"} <= set(score_in(usual).ranked) - set(kept)


def test_describe_takes_a_table_that_learn_refuses(pyscore):
    untidy().assign(blank=None).to_csv("t.csv", index=False)
    *_, group, blank = pyscore("describe", "t.csv", "--json")
    assert (group["reading"], blank["kind"], blank["reading"]) == ("categories", "refused", None)
    text = pyscore("describe", "t.csv")
    assert "--exclude blank" in text and "was chosen" in text.split("Without the refused columns:")[1]
    assert "refused" in pyscore("describe", "t.csv", "--columns", "blank")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Use missing='drop', or missing_values=.", "Use --missing drop, or --missing-values."),
        ("""Use Table(..., exclude=["it's", '$x']).""", """Use --exclude 'it'"'"'s' '$x'."""),
        ("Column 'ranked=' under MixedBic(ranked=['a']), at k=.", None),
    ],
)
def test_messages_in_shell_terms(ours, theirs):
    assert in_shell_terms(ours) == (theirs or ours)
