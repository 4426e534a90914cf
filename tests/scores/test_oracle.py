"""Stored values from the definitions, Tetrad 7.6.10 and bnlearn 5.1."""

import json
import warnings

import numpy as np
import pytest

import pyscore as ps
from tests import DATA


def cases(path):
    return [json.loads(line) for line in (DATA / path).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", cases("oracle/local_scores.jsonl"))
def test_oracle(case):
    score, table = getattr(ps, case["score"])(**case["settings"]), ps.Table(DATA / "oracle" / case["data"])
    node, parents = case["node"], case["parents"]
    expected = pytest.approx(case["pyscore"], rel=1e-9)
    assert score.bind(table).local(node, parents) == expected
    assert score.bind(table).local_many([(node, parents)])[0] == expected

    result = ps.score_graph(table, ps.Graph([(parent, node) for parent in parents], table.names), score)
    for tool in ("tetrad", "bnlearn"):
        if tool in case:
            value = result.counterpart(tool).values[table.names.index(node)]
            assert value == pytest.approx(case[tool], rel=1e-9)
        elif (tool, case["score"]) != ("bnlearn", "BDeu"):  # whose prior is checked against live bnlearn
            with pytest.raises(ps.PyscoreError, match=next(iter(case["settings"]))):
                result.reported_by(tool)


@pytest.mark.parametrize("case", cases("inputs/expected.jsonl"), ids=lambda case: case["why"])
def test_awkward_input(case):
    score, path = getattr(ps, case["score"])(**case.get("settings", {})), DATA / "inputs" / case["data"]
    if "error_names" in case:
        with pytest.raises(ps.PyscoreError) as error:
            score.bind(ps.Table(path, missing="drop"))
        assert all(name in str(error.value) for name in case["error_names"])
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        value = score.bind(ps.Table(path, missing="drop")).local(case["node"], case["parents"])
    np.testing.assert_allclose(value, case["expected"], rtol=1e-7)
    assert len(caught) == ("warning_names" in case)
    assert all(name in str(caught[0].message) for name in case.get("warning_names", ()))
