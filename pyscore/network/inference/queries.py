"""Questions about one case: names and labels in, answers out."""

import math
from typing import Any

import numpy as np

from pyscore._names import name_of
from pyscore.errors import PyscoreError, is_number, suggestion, warn
from pyscore.graph import Graph
from pyscore.graph.edges import spelled
from pyscore.network.inference.answer import Answer, Answers
from pyscore.network.inference.groups import Cases, grouped
from pyscore.network.inference.network import Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.sampling import FEW, Sampling
from pyscore.network.inference.solving import (
    OVERFLOW,
    impossibility,
    sample_rest,
    solve_exactly,
    strayed,
    unsolved,
    warn_of_strays,
)
from pyscore.network.node import Node
from pyscore.table.column_reader import LARGEST, level_spelled


def position_of(network: Network, label: Any) -> int:
    name = name_of(label)
    if name not in network.positions:
        raise PyscoreError(f"The model has no variable {name!r}. {suggestion(name, network.names)}")
    return network.positions[name]


def answer(network: Network, targets: list[Any] | None, given: Any, do: Any, sampling: Sampling) -> Answers:
    """Of the targets or, for None, of every variable that is neither given nor set."""
    cells, cut = _evidence(network, given, do)
    wanted = np.isnan(cells[0]) if targets is None else _marks(network, targets, cells[0], cut)
    cases = grouped(network, cells, wanted, True, cut)
    posterior = solve_exactly(network, cases, wanted, sampling)
    if unsolved(cases, posterior).any():
        _finish(network, cases, posterior, cut, sampling)
    if -math.inf in posterior.log_evidence[0].tolist():
        raise _impossible(network, cases, posterior)
    if not (network.tabular or np.isfinite(posterior.beliefs).all()):
        raise PyscoreError(f"The evidence {OVERFLOW}")
    warn_of_strays(strayed(network, cases, posterior))
    beliefs, errors, answers = posterior.beliefs[0].tolist(), posterior.errors[0].tolist(), Answers()
    for node, first, error in zip(network.nodes, posterior.columns.tolist(), errors, strict=True):
        if first < 0:
            continue
        name, levels = node.name, node.levels
        if levels is None:
            answers[name] = Answer(name, None, beliefs[first], math.sqrt(beliefs[first + 1]), error)
        else:
            chances = dict(zip(levels, beliefs[first : first + len(levels)]))  # noqa: B905
            answers[name] = Answer(name, chances, None, None, error)
    return answers


def warn_of_chosen_directions(dag: Graph, graph: Graph, do: Any) -> None:
    """What `do` gives depends on the way that the edges between set and other variables point."""
    if do is None or graph.is_dag:
        return
    names = {name_of(label) for label, _ in do.items()}
    links = {frozenset(link) for link in graph.undirected if len(names.intersection(link)) == 1}
    if chosen := [arc for arc in dag.edges if frozenset(arc) in links]:
        warn(
            f"This answer takes {spelled(chosen)}, which the graph left undirected. The other way may give "
            "another. Direct it and fit again, or see every possible effect with effect()."
        )


def _finish(
    network: Network, cases: Cases, posterior: Posterior, cut: np.ndarray, sampling: Sampling
) -> None:
    """Sample the targets that are left. Among tables, a target's own ancestors may yet fit the limit."""
    order, exact = network.layout.order, {}
    left = cases.spread(unsolved(cases, posterior))[0] & (posterior.columns >= 0)
    for node in order[left[order]].tolist() if network.tabular and left.sum() > 1 else ():
        alone = np.arange(len(left)) == node
        own = grouped(network, cases.cells, alone, False, cut)
        found = solve_exactly(network, own, alone, sampling)
        if (found.log_evidence == -np.inf).any():
            raise _impossible(network, own, found)
        if unsolved(own, found).any():
            break
        exact[node], left[node] = found.of(node), False
    sample_rest(network, cases.only(cases.totals(left[None]) > 0), posterior, sampling)
    for node, beliefs in exact.items():
        posterior.of(node)[:], posterior.errors[0, node] = beliefs, 0
    if 0 < posterior.effective[0] < FEW:
        warn(
            f"Few samples carry the weight: they are worth about {posterior.effective[0]:.0f}, so the "
            "answer and its error may both be off. The evidence is unlikely, or there is much of it. "
            "Check it, or raise samples=."
        )


def _impossible(network: Network, cases: Cases, posterior: Posterior) -> PyscoreError:
    return PyscoreError(
        f"The evidence cannot hold: {impossibility(network, cases, posterior, 0)}. "
        "Correct it, or fit the model with a prior_size above 0."
    )


def _evidence(network: Network, given: Any, do: Any) -> tuple[np.ndarray, np.ndarray]:
    """One row of cells, and the marks of the nodes that are set."""
    cells, cut = [math.nan] * len(network.nodes), np.zeros(len(network.nodes), bool)
    for option, values in (("given", given), ("do", do)):
        if values is None:
            continue
        if not hasattr(values, "items"):  # A row of a pandas frame serves too.
            raise PyscoreError(f"{option}= takes a dict of values by name, not {values!r}.")
        for label, value in values.items():
            at = position_of(network, label)
            if not math.isnan(cells[at]):
                raise PyscoreError(f"{network.names[at]!r} is named twice in given= and do=. Keep one.")
            cells[at] = _cell(network.nodes[at], value)
            if option == "do":
                cut[at] = True
    return np.array([cells], float), cut


def _cell(node: Node, value: Any) -> float:
    if node.levels is None:
        value = value.item() if isinstance(value, np.floating) else value  # A float32 cannot hold the limit.
        if not (is_number(value) and abs(value) < LARGEST):
            raise PyscoreError(
                f"{node.name!r} is continuous, and cannot be {value!r}. "
                "Give a finite number, or leave it out."
            )
        return float(value)
    level = value if type(value) is str and value in node.levels else level_spelled(value, node.levels)
    if level is None:
        raise PyscoreError(f"{node.name!r} has no level {value!r}. {suggestion(value, node.levels)}")
    return node.levels.index(level)


def _marks(network: Network, targets: list[Any], cells: np.ndarray, cut: np.ndarray) -> np.ndarray:
    wanted = np.zeros(len(cells), bool)
    for at in (position_of(network, target) for target in targets):
        if not np.isnan(cells[at]):
            raise PyscoreError(
                f"{network.names[at]!r} is the target, and is also in {'do' if cut[at] else 'given'}=. "
                "Take it out of there, or ask about another variable."
            )
        wanted[at] = True
    return wanted
