"""Python as the host: the R package's own source, running in rpy2's R."""

import atexit
import os
import shutil
from functools import cache
from typing import Any

from pyscore.errors import PyscoreError, warn
from pyscore.graph import as_graph
from pyscore.network import Model
from pyscore.r_wrapper.arguments import plain_graph
from pyscore.r_wrapper.crosschecking import CrossCheck, prepare_check
from pyscore.r_wrapper.fits import model_from, obstacle_of, plain_model
from pyscore.r_wrapper.registry import INSTALL_R, R_SOURCE, install_advice, installation


def attach() -> None:
    """Make `ps_score`, `bdeu` and the rest, and bnlearn, available in the embedded R and in `%%R` cells."""
    ask("attach_embedded", str(R_SOURCE), installation())


def to_bn(graph: Any) -> Any:
    """A DAG or CPDAG as an rpy2 `bn`."""
    bn = _run("as_bn", plain_graph(as_graph(graph)))
    from rpy2.robjects import ListVector

    return ListVector(bn)


def to_bn_fit(model: Model) -> Any:
    """A discrete, Gaussian or conditional Gaussian model as an rpy2 `bn.fit`."""
    if not isinstance(model, Model):
        raise PyscoreError(f"A {type(model).__name__} is not a model. Pass the result of fit(data, graph).")
    if obstacle := obstacle_of(model):
        raise PyscoreError(
            f"bnlearn has no such model, since {obstacle}. Fit with score=DegenerateGaussianBic(), "
            "on a graph in which discrete nodes have only discrete parents."
        )
    fitted = _run("as_model", plain_model(model))
    from rpy2.robjects import ListVector

    return ListVector(fitted)


def from_bn_fit(fitted: Any) -> Model:
    """The model of an rpy2 `bn.fit`, or of a `ps_model`."""
    if not {"bn.fit", "ps_model"} & set(getattr(fitted, "rclass", ())):
        raise PyscoreError(
            f"This {type(fitted).__name__} is not a bn.fit. Take one from R with rpy2.robjects.r('fitted')."
        )
    return model_from(ask("plain_model", fitted))


def crosscheck(
    data: Any, graph: Any, score: Any = None, *, folds: int | None = None, seed: int = 0
) -> CrossCheck:
    """Score a graph here and in live bnlearn, with matching arguments.

    score: by default the BIC that bnlearn has for these kinds of column, which `learn` may not choose.
    folds: also compare the loss of cross-validation, on the same folds, which `seed` draws.
    """
    prepared = prepare_check(data, graph, score, folds, seed)
    return CrossCheck(prepared["ours"], prepared["task"] and ask("run_bnlearn", prepared["task"]))


def ask(function: str, *arguments: Any) -> Any:
    """Call a function of the R package, with plain values in and out."""
    value = _run(function, *arguments)
    from pyscore.r_wrapper.values import from_r

    return from_r(value)


def _run(function: str, *arguments: Any) -> Any:
    package = _package()
    from rpy2.rinterface_lib.openrlib import rlock

    from pyscore.r_wrapper.values import from_r, to_r

    with rlock:
        value, error, warnings = package["call_from_python"](
            to_r(function), to_r(list(arguments), vector=False)
        )
        for message in from_r(warnings):
            warn(f"R: {message}")
        if message := from_r(error):
            raise PyscoreError(message)
        return value


@cache
def _package() -> Any:
    """An environment that holds the R package's functions, with this Python as their back end."""
    rinterface = _started()
    base = rinterface.baseenv
    if not base["requireNamespace"]("bnlearn", quietly=True)[0]:
        raise PyscoreError(f"R lacks the package bnlearn. To install it, {install_advice(['bnlearn'])}.")
    package = base["new.env"](parent=base)
    for path in sorted((R_SOURCE / "R").glob("*.R")):
        base["sys.source"](str(path), package)
    from pyscore.r_wrapper.callback import r_function

    base["options"](**{"pyscore.backend": r_function()})
    atexit.register(_package.cache_clear)
    return package


def _started() -> Any:
    if not (os.environ.get("R_HOME") or shutil.which("R") or os.name == "nt"):
        raise PyscoreError(
            f"This needs R, which is not on PATH. {INSTALL_R}. Then {install_advice(['bnlearn'])}, "
            "and `pip install 'pyscore-bn[r]'`."
        )
    try:
        from rpy2 import rinterface
    except ImportError as error:
        raise PyscoreError(f"This needs rpy2 ({error}). Run `pip install 'pyscore-bn[r]'`.") from None
    except OSError as error:
        raise PyscoreError(
            f"rpy2 cannot load R ({error}). Use a Python and an R from the same source."
        ) from None
    rinterface.initr()
    return rinterface
