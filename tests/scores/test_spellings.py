"""Other tools' names for scores and their parameters."""

import json

import pytest

import pyscore as ps
from pyscore.cli import main


@pytest.mark.parametrize(
    ("name", "settings", "score"),
    [
        ("bde", {}, ps.BDeu(1)),
        ("bde", {"iss": 7}, ps.BDeu(7)),
        ("bde", {"structurePrior": 1}, ps.BDeu(1, 1)),
        ("bdeu-score", {}, ps.BDeu(10)),
        ("bic", {}, ps.DiscreteBic(1)),
        ("bic-g", {}, ps.SemBic(1)),
        ("bic-g", {"penaltyDiscount": 3}, ps.SemBic(3)),
        ("SemBicScore", {}, ps.SemBic(2)),
        ("bic-cg", {}, ps.ConditionalGaussianBic(1)),
        ("ebic-g", {}, ps.ExtendedBic(0.5, 1)),
        ("bge", {"iss.mu": 3}, ps.BGe(3)),
    ],
)
def test_a_name_brings_its_own_defaults(name, settings, score):
    assert ps.make_score(name, **settings) == score


def test_tetrads_ebic_is_not_taken_for_bnlearns():
    with pytest.raises(ps.PyscoreError, match="There is no score 'ebic-score'"):
        ps.make_score("ebic-score")


def test_every_alias_leads_to_its_own_score():
    for kind in ps.SCORES.values():
        assert all(type(ps.make_score(alias)) is kind for alias in vars(kind).get("aliases", ()))


@pytest.mark.parametrize(
    ("name", "ours"),
    [("cg-bic-score", "conditional-gaussian-bic"), ("dg-bic-score", "degenerate-gaussian-bic")],
)
def test_tetrads_names_at_the_command_line(name, ours, tmp_path, capsys):
    rows = [f"{'uv'[row % 2]},{row % 2 + row / 37}" for row in range(40)]
    (tmp_path / "data.csv").write_text("\n".join(["a,b", *rows]))
    assert main(["learn", str(tmp_path / "data.csv"), "--score", name, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["score"]["name"] == ours
