"""Each group goes to the first solver that can take it: junction tree, Gaussian, or sampling."""

from typing import Any

import numpy as np

from pyscore._work import serial_blas
from pyscore.errors import listed, warn, whole_number
from pyscore.network.inference.discrete import solve_discrete, solve_tables
from pyscore.network.inference.gaussian import solve_gaussian
from pyscore.network.inference.groups import IDLE, Cases
from pyscore.network.inference.network import Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.sampling import LEAST_SAMPLES, Sampling, solve_by_sampling

_TERMS_A_SAMPLE = 1000  # Working a family out in more terms would take far longer than sampling its group.
OVERFLOW = "lies so far outside the model's range that the answer overflows. Check its values and units."


def checked_sampling(samples: Any, seed: Any) -> Sampling:
    return Sampling(whole_number("samples", samples, LEAST_SAMPLES), (whole_number("seed", seed),))


def solve_exactly(
    network: Network, cases: Cases, wanted: np.ndarray, sampling: Sampling, new_levels: bool = False
) -> Posterior:
    """All groups that can be. `new_levels` says whether a code may lie past its node's levels."""
    posterior = Posterior(network, len(cases.cells), wanted)
    if network.tabular and not new_levels:
        solve_tables(network, cases, posterior)
        return posterior
    with serial_blas(), np.errstate(all="ignore"):  # Callers look for overflow in the results.
        measured = cases.totals(cases.unknown & (network.layout.sizes == 0)) > 0
        if ((discrete := cases.only(~measured)).groups != IDLE).any():
            solve_discrete(network, discrete, posterior, _TERMS_A_SAMPLE * sampling.samples)
        if measured.any():
            solve_gaussian(network, cases.only(measured), posterior)
    return posterior


def unsolved(cases: Cases, posterior: Posterior) -> np.ndarray:
    """Marks at the groups' names."""
    return np.isnan(posterior.log_evidence) & (cases.groups == np.arange(cases.groups.shape[1]))


def solve(
    network: Network, cases: Cases, wanted: np.ndarray, sampling: Sampling, new_levels: bool = False
) -> Posterior:
    posterior = solve_exactly(network, cases, wanted, sampling, new_levels)
    sample_rest(network, cases, posterior, sampling)
    return posterior


def sample_rest(network: Network, cases: Cases, posterior: Posterior, sampling: Sampling) -> None:
    if (left := unsolved(cases, posterior)).any():
        with serial_blas(), np.errstate(all="ignore"):
            solve_by_sampling(network, cases.only(left), posterior, sampling)


def strayed(network: Network, cases: Cases, posterior: Posterior) -> set[str]:
    """The ranked nodes with a mean that is nearer to one of its limits than to any fitted value."""
    names = set()
    for node, limits in network.limits.items():
        if posterior.columns[node] >= 0:
            means = posterior.of(node)[np.isnan(cases.cells[:, node]), 0]
            # The fitted values take the middle third of the limits' span.
            if (np.abs(means - limits.mean()) > np.ptp(limits) / 3).any():
                names.add(network.names[node])
    return names


def warn_of_strays(names: set[str]) -> None:
    if names:
        warn(
            f"Some answers for {listed(sorted(names))} lie far outside the values that were fitted. "
            "Ranks tell little there. Check the values given, or declare those columns continuous."
        )


def impossibility(network: Network, cases: Cases, posterior: Posterior, row: int) -> str:
    """For a message: the values in a row that cannot occur together."""
    group, cells = int(np.argmax(posterior.log_evidence[row] == -np.inf)), cases.cells[row]
    families = np.flatnonzero(cases.groups[row] == group)
    members = sorted(
        {at for family in families for at in network.families[family] if not np.isnan(cells[at])}
    )
    values = [
        f"{node.name}={node.levels[int(cells[at])] if node.levels else format(cells[at], 'g')}"
        for at, node in ((at, network.nodes[at]) for at in members)
    ]
    together = listed(values) + " together" * (len(values) > 1)
    if posterior.effective[row] == 0:
        return f"no sample agrees with {together}, so that is impossible or very rare"
    return f"the model gives probability 0 to {together}"
