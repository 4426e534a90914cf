"""The Python and R lines that the explorer shows give what it shows."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pyscore as ps
from pyscore.widgets import explore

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
    narrowed.graph = None
    edited = explore(DATA, score=ps.ExtendedBic(0.1, 3))
    edited.edit("add", "dose", NAMES[6])
    listed = ps.MixedBic(ranked=NAMES[:6], categories="dose")
    shrunk = explore(DATA, score=listed)
    shrunk.graph = ps.Graph(nodes=NAMES[1:3])
    shrunk.graph = None
    return [
        (DATA, explore(DATA, score=listed)),
        (DATA, shrunk.wait()),
        (DATA, explore(DATA, score=ps.CurvedBic(curved=[]))),
        (DATA, explore(DATA, ps.Graph([], NAMES[:3], [NAMES[:2], NAMES[1:3]]), ps.CurvedBic(0))),
        (DATA, explore(DATA)),
        (table, explore(table, score=score, method="grasp", knowledge=rules, seed=3)),
        (table, explore(table, ps.Graph([NAMES[:2]], [*NAMES[:7], "dose"], [NAMES[2:4], NAMES[3:5]]), score)),
        (DATA, explore(DATA, ps.Graph(nodes=NAMES))),
        (DATA, narrowed.wait()),
        (DATA, edited),
    ]


def test_the_python_lines_reproduce_the_screen():
    for data, explorer in cases():
        *lines, last = explorer.python_code.splitlines()
        scope = {"ps": ps, "data": data}
        exec("\n".join(lines), scope)
        result = eval(last, scope)
        assert (result.graph, result.total) == (explorer.graph, explorer.result.total)


@pytest.mark.r
def test_the_r_lines_reproduce_the_screen():
    explorers = [explorer for _, explorer in cases()]
    given = json.dumps([DATA.to_dict("list"), [explorer.r_code for explorer in explorers]])
    run = subprocess.run([sys.executable, "-c", REPLAY_IN_R], input=given, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for explorer, value in zip(explorers, json.loads(run.stdout.splitlines()[-1]), strict=True):
        if "ps_learn" in explorer.r_code:
            assert set(map(tuple, value)) == set(explorer.result.dag.edges)
        else:
            assert value == pytest.approx(explorer.result.total, rel=1e-12)
