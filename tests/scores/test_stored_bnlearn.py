"""Local scores that bnlearn gave, as stored by data/bnlearn/write.R."""

import json

import pytest
from pytest import approx

import pyscore as ps
from tests import DATA

CASES = json.loads((DATA / "bnlearn" / "local_scores.json").read_text(encoding="utf-8"))["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["score"])
def test_each_node_scores_as_in_bnlearn(case):
    table, score = ps.Table(DATA / case["data"]), getattr(ps, case["score"])(**dict(case["settings"]))
    values, arguments = ps.score_graph(table, case["model"], score).counterpart("bnlearn")
    assert dict(zip(table.names, values, strict=True)) == approx(case["values"], rel=1e-9)
    assert arguments == approx(case["arguments"])
