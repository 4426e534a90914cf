"""Weighted samples of the unknown cells of many rows at once, by sequential Monte Carlo.

Nodes are drawn parents first. Each draw heeds the known children that it completes, and a group whose
weights grow uneven is resampled. The mean weight is an unbiased estimate of the evidence.
"""

from typing import NamedTuple

import numpy as np

from pyscore._work import check_stopped
from pyscore.network.gaussian import LinearGaussian, normal_log_density
from pyscore.network.inference.gaussian import LEAST_DEVIATION, straight_parents
from pyscore.network.inference.groups import IDLE, Cases
from pyscore.network.inference.lineage import normalised, resample
from pyscore.network.inference.network import Network
from pyscore.network.transforms import NormalScores

_DEFENSIVE = 0.2  # Where rounding makes a proposal inexact, this share of the draws ignores the children.

Children = list[tuple[int, np.ndarray]]
"""Each child of a node, and which of some rows heed it."""


class Normal(NamedTuple):
    mean: np.ndarray
    variance: np.ndarray

    def log_density(self, points: np.ndarray) -> np.ndarray:
        return normal_log_density((points - self.mean) ** 2, self.variance)


class Particles:
    """Each row has several independent runs. Arrays of samples are (row or cell or group, run, particle)."""

    def __init__(
        self, network: Network, cases: Cases, runs: int, count: int, random: np.random.Generator
    ) -> None:
        self._network, self._cases, self._random, self._shape = network, cases, random, (runs, count)
        self._unknown, self._active = cases.unknown, cases.groups != IDLE
        self._known = np.column_stack([network.scaled(at, cells) for at, cells in enumerate(cases.cells.T)])
        self._slots = self._unknown.cumsum().reshape(self._unknown.shape) - 1
        self.names = cases.groups == np.arange(len(network.nodes))
        """Marks each group at its name. Groups are numbered in this order."""
        self.numbers = cases.spread(self.names.cumsum().reshape(self.names.shape) - 1)
        self._own, self._scaled = np.zeros((2, self._unknown.sum(), runs, count))
        self.log_weights = np.zeros((self.names.sum(), runs, count))
        self._children: list[list[int]] = [[] for _ in network.nodes]
        for child in np.flatnonzero(self._active.any(axis=0)).tolist():
            for parent in network.parents[child]:
                self._children[parent].append(child)
        self._drawn = np.zeros(len(self._own), bool)
        self._fertile = self._above_evidence()
        order, barren = network.layout.order, self._unknown & ~self._fertile
        self._draw_fertile(order[(self._unknown & self._fertile).any(axis=0)[order]].tolist())
        for node in order[barren.any(axis=0)[order]].tolist():
            self._extend(node, np.flatnonzero(barren[:, node]))

    def values(self, node: int, rows: np.ndarray) -> np.ndarray:
        return self._own[self._slots[rows, node]]

    def chances(self, node: int, rows: np.ndarray) -> np.ndarray:
        """Of each level, given the rest of each particle. Their mean is steadier than the draws' shares."""
        children = [(child, self._fertile[rows, child]) for child in self._children[node]]
        return normalised(self._level_logs(node, rows, children))[0]

    def _above_evidence(self) -> np.ndarray:
        """The families that bear on the weights. The others are drawn last, after all resampling."""
        marks = self._active & ~self._unknown
        for node in self._network.layout.order[::-1].tolist():
            if children := self._children[node]:
                marks[:, node] |= self._unknown[:, node] & marks[:, children].any(axis=1)
        return marks

    def _draw_fertile(self, order: list[int]) -> None:
        marks, steps = self._unknown & self._fertile, {node: step for step, node in enumerate(order)}
        last_use = np.arange(len(order))
        for family in np.flatnonzero(self._fertile.any(axis=0)).tolist():
            own = [steps[member] for member in self._network.families[family] if member in steps]
            last_use[own] = np.maximum(last_use[own], max(own, default=0))
        nodes, history = np.array(order, np.intp), []

        def cells_of(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return self._slots[:, chosen][marks[:, chosen]], self.numbers[:, chosen][marks[:, chosen]]

        for step, node in enumerate(order):
            rows = np.flatnonzero(marks[:, node])
            history.append(ancestry := resample(self.log_weights, self.numbers[rows, node], self._random))
            if ancestry:
                in_use = cells_of(nodes[:step][last_use[:step] >= step])
                ancestry.apply(self._own, *in_use)
                ancestry.apply(self._scaled, *in_use)
            self._extend(node, rows)
        if not any(history):
            return
        lineage = np.broadcast_to(np.arange(self._shape[1]), self.log_weights.shape).copy()
        for step, ancestry in reversed(list(enumerate(history))):
            slots, groups = cells_of(nodes[last_use == step])
            for samples in self._own, self._scaled:
                samples[slots] = np.take_along_axis(samples[slots], lineage[groups], axis=2)
            if ancestry:
                ancestry.precede(lineage)

    def _extend(self, node: int, rows: np.ndarray) -> None:
        check_stopped()
        network, groups = self._network, self.numbers[rows, node]
        self._drawn[self._slots[rows, node]] = True
        children = []
        for child in self._children[node]:
            members = np.ix_(rows, network.parents[child])
            waiting = (self._unknown[members] & ~self._drawn[self._slots[members]]).any(axis=1)
            children.append((child, self._active[rows, child] & ~self._unknown[rows, child] & ~waiting))
        draw = self._draw_levels if network.layout.sizes[node] else self._draw_values
        self.log_weights[groups] += draw(node, rows, children)

    def _draw_levels(self, node: int, rows: np.ndarray, children: Children) -> np.ndarray:
        chances, log_weights = normalised(self._level_logs(node, rows, children))
        bounds = chances.cumsum(axis=0)
        codes = (bounds[:-1] < self._uniform(len(rows)) * bounds[-1]).sum(axis=0)
        self._own[self._slots[rows, node]] = codes
        self._scaled[self._slots[rows, node]] = self._network.scaled(node, np.arange(len(chances)))[codes]
        return log_weights

    def _level_logs(self, node: int, rows: np.ndarray, children: Children) -> np.ndarray:
        """(level, row, run, particle), where the last two may have length 1."""
        network = self._network
        codes = np.arange(network.layout.sizes[node]).reshape(-1, 1, 1, 1)
        logs = np.zeros((len(codes), len(rows), *self._shape))
        for family, heeded in [(node, np.ones(len(rows), bool)), *children]:
            others = [member for member in network.families[family] if member != node]
            varies = self._unknown[np.ix_(rows, others)].any(axis=1)
            # Where the rest of a family is known, one evaluation serves all particles.
            for part in (heeded & varies, heeded & ~varies):
                if part.any():
                    own = codes if family == node else self._cells(family, rows[part], scaled=False)
                    given = [
                        network.scaled(node, codes) if parent == node else self._cells(parent, rows[part])
                        for parent in network.parents[family]
                    ]
                    logs[:, part] += network.log_density(family, own, given)
        return logs

    def _draw_values(self, node: int, rows: np.ndarray, children: Children) -> np.ndarray:
        from scipy.special import ndtri

        network, slots = self._network, self._slots[rows, node]
        transform = network.nodes[node].transform
        prior = self._line(node, rows)[0]
        self._scaled[slots] = prior.mean
        proposal = self._proposal(node, rows, prior, children)
        uniform, (mean, variance) = self._uniform(len(rows)), proposal
        rounded = any(network.step(at) for at in (node, *(child for child, _ in children)))
        if defensive := rounded and proposal is not prior:
            wide = uniform < _DEFENSIVE
            uniform = np.where(wide, uniform / _DEFENSIVE, (uniform - _DEFENSIVE) / (1 - _DEFENSIVE))
            mean, variance = np.where(wide, prior.mean, mean), np.where(wide, prior.variance, variance)
        scores = mean + np.sqrt(variance) * ndtri(uniform.clip(1e-16, 1 - 1e-16))
        log_weights = np.zeros(scores.shape)
        if proposal is not prior:
            log_weights = prior.log_density(scores) - proposal.log_density(scores)
        if defensive:
            log_weights = -np.logaddexp(np.log(_DEFENSIVE), np.log1p(-_DEFENSIVE) - log_weights)
        self._own[slots] = transform.inverse(scores) if isinstance(transform, NormalScores) else scores
        self._scaled[slots] = self._scores_of(node, self._own[slots]) if network.step(node) else scores
        for child, heeded in children:
            if heeded.any():
                given = [self._cells(parent, rows[heeded]) for parent in network.parents[child]]
                own = self._cells(child, rows[heeded], scaled=False)
                log_weights[heeded] += network.log_density(child, own, given)
        return log_weights

    def _proposal(self, node: int, rows: np.ndarray, prior: Normal, children: Children) -> Normal:
        """The prior, updated by each child that is linear in the node. The node stands at its prior mean."""
        network, shape, updated = self._network, (len(rows), *self._shape), False
        precision, pull = np.broadcast_to(1 / prior.variance, shape).copy(), np.zeros(shape)
        for child, heeded in children:
            if heeded.any() and (at := straight_parents(network, child).get(node)) is not None:
                (mean, variance), slopes = self._line(child, rows[heeded])
                transform, updated = network.nodes[child].transform, True
                if isinstance(transform, NormalScores) and transform.step:
                    low, high = transform.bounds(self._cells(child, rows[heeded], scaled=False))
                    variance = variance + np.minimum((high - low) ** 2 / 12, 1)
                precision[heeded] += slopes[at] ** 2 / variance
                pull[heeded] += slopes[at] * (self._cells(child, rows[heeded]) - mean) / variance
        return Normal(prior.mean + pull / precision, 1 / precision) if updated else prior

    def _line(self, node: int, rows: np.ndarray) -> tuple[Normal, np.ndarray]:
        """A continuous node's distribution given its parents, and its slopes."""
        network, own = self._network, self._network.nodes[node].distribution
        assert isinstance(own, LinearGaussian)
        given = [self._cells(parent, rows) for parent in network.parents[node]]
        shape = np.broadcast_shapes((len(rows), 1, 1), *(cells.shape for cells in given))
        mean, variance, slopes = own.lines_at(network.given(node, given, shape))
        variance = np.maximum(variance, LEAST_DEVIATION**2)
        return Normal(mean.reshape(shape), variance.reshape(shape)), slopes.reshape(len(slopes), *shape)

    def _scores_of(self, node: int, values: np.ndarray) -> np.ndarray:
        distinct, positions = np.unique(values, return_inverse=True)
        return self._network.scaled(node, distinct)[positions].reshape(values.shape)

    def _cells(self, node: int, rows: np.ndarray, scaled: bool = True) -> np.ndarray:
        cells = (self._known if scaled else self._cases.cells)[rows, node, None, None]
        if not (hidden := self._unknown[rows, node]).any():
            return cells
        samples = (self._scaled if scaled else self._own)[self._slots[rows, node]]
        samples[~hidden] = cells[~hidden]
        return samples

    def _uniform(self, rows: int) -> np.ndarray:
        """One in each of a run's equal strata, so that a lone unknown is as good as integrated."""
        shape, count = (rows, *self._shape), self._shape[1]
        strata = self._random.permuted(np.broadcast_to(np.arange(count), shape), axis=2)
        return (strata + 1 - self._random.random(shape)) / count
