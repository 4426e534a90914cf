"""Reading the repository's networks, beside pyAgrum and bnlearn, which also check the files that we write."""

import tempfile
from functools import partial
from pathlib import Path

import networks
import numpy as np
import pandas as pd
import pyagrum
from timing import Figure, Row, bnlearn, ours, timed

import pyscore as ps
from pyscore.network.tabulation import full_table
from pyscore.r_wrapper import from_bn_fit

TIMED = ("alarm", "andes", "pathfinder", "munin")


def read_in_bnlearn(path):
    return bnlearn(f"read.bif({str(path)!r})", pd.DataFrame({"x": [0.0]}), runs=3)


def tables(model):
    return np.concatenate([full_table(*family).ravel() for family in model.families()])


def reading_bif(seed, quick):
    with tempfile.TemporaryDirectory() as folder:
        for name in TIMED[: 2 if quick else None]:
            model, path = networks.network(name), Path(folder, f"{name}.bif")
            ps.write_model(model, path)
            seconds, (r_seconds, fitted) = ours(partial(ps.read_model, path))[0], read_in_bnlearn(path)
            np.testing.assert_allclose(tables(from_bn_fit(fitted)), tables(model), atol=1e-12)
            yield Row(
                "read_model, BIF", name, seconds, "pyAgrum", timed(partial(pyagrum.loadBN, str(path)))[0]
            )
            yield Row("read_model, BIF", name, seconds, "bnlearn", r_seconds)
    paths = sorted(networks.path_of("alarm").parent.glob("*.bif.gz"))
    slowest = max(timed(partial(ps.read_model, path), 1)[0] for path in paths)
    yield Figure(f"The slowest to read of the repository's {len(paths)} networks", f"{slowest:.2f} s")


CASES = [reading_bif]
