"""A fitted model for each kind of distribution, transform and curve."""

import pyscore as ps
from tests.validation.tables import AS_TYPED, DAG, XY, awkward, table


def ratings():
    return ps.Table(awkward("ratings", 150), ordinal=["x", "y"])


FITS = {
    "tables": lambda: (table("discrete", 40), DAG, ps.DiscreteBic()),
    "gaussian": lambda: (table("gaussian", 100), DAG, ps.SemBic()),
    "mixed": lambda: (table("mixed", 150), DAG, AS_TYPED),
    "ranks": lambda: (awkward("lognormal", 100), XY, ps.RankBic()),
    "rounded": lambda: (awkward("zeros", 100), XY, ps.RankBic()),
    "probit": lambda: (ratings(), XY, ps.RankBic()),
    "spline": lambda: (awkward("curved", 100), XY, ps.CurvedBic()),
    "legendre": lambda: (awkward("curved", 100), XY, ps.BasisFunctionBic()),
}


def fitted(kind):
    data, graph, score = FITS[kind]()
    return ps.fit(data, graph, score=score)
