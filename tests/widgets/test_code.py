"""The Python and R lines that the explorer shows give what it shows."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pyscore as ps
from pyscore.widgets import explore, origin
from tests.widgets.driving import send

pytestmark = pytest.mark.filterwarnings("ignore:The Nandy rule")

NAMES = ['a "b"', "it's", "back\\slash", "<b>x</b>", "体重 😀", "[a|b:c]", "two\nlines", "if*"]
DATA = pd.DataFrame(ps.example(300)[0].to_numpy(), columns=NAMES)
DATA["dose"], DATA["count"] = np.arange(300) % 4, np.arange(300) % 3 + 1

REPLAY_IN_R = """
import json, sys
import pyscore.r_wrapper
from rpy2 import robjects
pyscore.r_wrapper.attach()
columns, lines = json.load(sys.stdin)
robjects.globalenv["data"] = robjects.r["list2DF"](
    robjects.ListVector({name: robjects.FloatVector(values) for name, values in columns.items()}))
values = [robjects.r(line) for line in lines]
print(json.dumps([one[0] if len(one) == 1 else pyscore.r_wrapper.from_bn(one).edges for one in values]))
"""


def cases():
    """Pairs of what was explored and its explorer."""
    table = ps.Table(
        DATA,
        continuous=["dose"],
        weights="count",
        weight_kind="frequency",
        exclude=NAMES[7:],
        missing_values=[-99],
    )
    rules = ps.Knowledge(
        [NAMES[:2]], [NAMES[2:4]], [NAMES[4:6], NAMES[:1]], [0], joined=[(NAMES[6], NAMES[2])]
    )
    score = ps.SemBic(1e-5, 0.5, "nandy", False, 0.25, 250)
    narrowed = explore(DATA, ps.Graph(nodes=NAMES[:5]), "bge")
    send(narrowed, "learn", "covariance_prior_size", 3)
    edited = explore(DATA, score=ps.ExtendedBic(0.1, 3))
    edited.edit("add", "dose", NAMES[6])
    listed = ps.MixedBic(ranked=NAMES[:6], categories="dose")
    shrunk = explore(DATA, score=listed)
    shrunk.graph = ps.Graph(nodes=NAMES[1:3])
    send(shrunk, "learn", "penalty_discount", 1)
    reread = explore(DATA, ps.Graph([("dose", NAMES[0]), NAMES[:2]]), ps.MixedBic())
    reread.read_as("dose", "numbers")
    reread.ask(given={NAMES[1]: 1}, do={"dose": 2})
    return [
        (DATA, explore(DATA, score=listed).wait()),
        (DATA, shrunk.wait()),
        (DATA, explore(DATA, score=ps.CurvedBic(curved=[]), method="boss")),
        (DATA, explore(DATA, ps.Graph([], NAMES[:3], [NAMES[:2], NAMES[1:3]]), ps.CurvedBic(0))),
        (DATA, explore(DATA)),
        (table, explore(table, score=score, method="grasp", knowledge=rules, seed=3)),
        (table, explore(table, ps.Graph([NAMES[:2]], [*NAMES[:7], "dose"], [NAMES[2:4], NAMES[3:5]]), score)),
        (DATA, explore(DATA, ps.Graph(nodes=NAMES))),
        (DATA, narrowed.wait()),
        (DATA, edited),
        (DATA, reread),
    ]


def run(code, **scope):
    """The value of the last line, and the variables that the others set."""
    *lines, last = code.splitlines()
    scope["ps"] = ps
    exec("\n".join(lines), scope)
    return eval(last, scope), scope


def test_the_python_lines_reproduce_the_screen():
    for data, explorer in cases():
        result, _ = run(explorer.python_code, data=data)
        assert (result.graph, result.total) == (explorer.graph, explorer.result.total)


def test_a_file_is_named_by_its_path(tmp_path):
    path = tmp_path / "it's\nodd.csv"
    ps.example(300)[0].write_csv(path)
    for data in (path, ps.Table(path, exclude="rain", missing="drop", missing_values=[-99])):
        explorer = explore(data)
        assert run(explorer.python_code)[0].total == explorer.result.total
        assert len(explorer.r_code.splitlines()) == 2


def test_another_table_called_data_is_never_used(monkeypatch):
    big, variables = DATA[NAMES[:3]], {"data": DATA}
    monkeypatch.setattr(origin, "_notebook_variables", lambda: variables)
    explorer = explore(big)
    assert explorer.python_code.startswith("# your_data is a placeholder")
    with pytest.raises(NameError, match="your_data"):
        run(explorer.python_code, **variables)
    variables |= {"_": big, "big": big}
    assert run(explorer.python_code, **variables)[0].total == explorer.result.total


def studied():
    explorer = explore(DATA, ps.Graph([NAMES[:2]], NAMES[:4]), method="hc", seed=2)
    for tab in ("path", "bootstrap"):
        send(explorer, "run", tab)
    return explorer, explorer.ask(given={NAMES[1]: 1}, do={NAMES[2]: 0})


def test_the_calls_behind_the_tabs_are_included():
    explorer, answers = studied()
    _, scope = run(explorer.python_code, data=DATA)
    path, strengths = (send(explorer, "tab", tab).panel for tab in ("path", "bootstrap"))
    assert [trial["loss"] for trial in path["trials"]] == [trial.loss for trial in scope["tuning"].trials]
    strongest = strengths["rows"][0]
    assert (*strongest["edge"], strongest["joined"], strongest["direction"]) in scope["strengths"].edge_rows
    assert scope["answers"].to_dict() == answers.to_dict()


@pytest.mark.r
def test_the_r_lines_reproduce_the_screen():
    explorers = [*(explorer for _, explorer in cases()), studied()[0]]
    given = json.dumps([DATA.to_dict("list"), [explorer.r_code for explorer in explorers]])
    r = subprocess.run([sys.executable, "-c", REPLAY_IN_R], input=given, capture_output=True, text=True)
    assert r.returncode == 0, r.stderr
    for explorer, value in zip(explorers, json.loads(r.stdout.splitlines()[-1]), strict=True):
        if "ps_learn" in explorer.r_code:
            assert set(map(tuple, value)) == set(explorer.result.dag.edges)
        else:
            assert value == pytest.approx(explorer.result.total, rel=1e-12)
