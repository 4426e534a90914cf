"""A Bayesian network with its parameters."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._display import Displayed, Section, frame, records
from pyscore._work import serial_blas
from pyscore.errors import PyscoreError, suggestion, whole_number
from pyscore.graph import Graph
from pyscore.graph.edges import Edge
from pyscore.network import parameters
from pyscore.network.families import parents_of
from pyscore.network.inference.answer import Answer, Answers
from pyscore.network.inference.evidence import total_log_likelihood
from pyscore.network.inference.network import Network
from pyscore.network.inference.queries import answer, warn_of_chosen_directions
from pyscore.network.inference.rows import impute, predict
from pyscore.network.inference.sampling import QUERY_SAMPLES, ROW_SAMPLES
from pyscore.network.inference.solving import checked_sampling
from pyscore.network.node import Node, check_shape
from pyscore.network.parameters import (
    COEFFICIENTS,
    NODES,
    PROBABILITIES,
    Row,
)
from pyscore.network.probability_table import ProbabilityTable
from pyscore.table import Dataset, as_table

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

Values = Mapping[Any, Any] | None


class Model(Displayed):
    """`coefficients` and `probabilities` are the parameters of `dag`. `fit` makes one, or give its nodes.

    >>> from pyscore.network import Line, LinearGaussian
    >>> dose, effect = LinearGaussian(Line(0, [], 1)), LinearGaussian(Line(1, [2], 0.25))
    >>> Model([Node("dose", dose), Node("effect", effect, ["dose"])]).dag.edges
    (('dose', 'effect'),)
    """

    def __init__(
        self,
        nodes: Iterable[Node],
        rows: float = 0.0,
        prior_size: float | None = None,
        notes: Iterable[str] = (),
        undirected: Iterable[Edge] = (),
    ) -> None:
        self._nodes, self.rows, self.prior_size, self.notes = tuple(nodes), rows, prior_size, tuple(notes)
        self.names = tuple(node.name for node in self._nodes)
        self.levels = tuple(None if node.levels is None else tuple(node.levels) for node in self._nodes)
        self.distributions = tuple(node.distribution for node in self._nodes)
        self.transforms = {at: node.transform for at, node in enumerate(self._nodes) if node.transform}
        """By position in `names`: how each ranked column becomes normal scores."""
        self._scale = {"scale": str} if self.transforms else {}
        positions = {name: position for position, name in enumerate(self.names)}
        edges = sorted((parent, node.name) for node in self._nodes for parent in node.parents)
        for parent, child in edges:
            if parent not in positions:
                raise PyscoreError(
                    f"The parent {parent!r} of {child!r} is no node. {suggestion(parent, positions)}"
                )
        self.dag = Graph(edges, self.names)
        self.graph = _with_undirected(self.dag, list(undirected))
        """`dag`, in which the edges that got a direction only to be fitted are undirected."""
        self.parents = tuple(tuple(positions[parent] for parent in node.parents) for node in self._nodes)
        """Per node: positions in `names`."""
        for family in self.families():
            check_shape(*family)
        self.network = Network(self._nodes, self.parents)
        """The nodes as inference reads them."""

    def families(self) -> Iterable[tuple[Node, list[Node]]]:
        """Each node, with its parents."""
        return zip(
            self._nodes, ([self._nodes[parent] for parent in own] for own in self.parents), strict=True
        )

    def query(
        self,
        target: Any,
        given: Values = None,
        do: Values = None,
        *,
        samples: int = QUERY_SAMPLES,
        seed: int = 0,
    ) -> Answer:
        """The distribution of `target`, where the values `given` are observed and those in `do` are set.

        samples, seed: for a question that has no exact answer.

        >>> from pyscore.network import Line, LinearGaussian
        >>> dose, effect = LinearGaussian(Line(0, [], 1)), LinearGaussian(Line(1, [2], 0.25))
        >>> Model([Node("dose", dose), Node("effect", effect, ["dose"])]).query("effect", do={"dose": 3}).mean
        7.0
        """
        (found,) = self._answer([target], given, do, samples, seed).values()
        return found

    def marginals(
        self, given: Values = None, do: Values = None, *, samples: int = QUERY_SAMPLES, seed: int = 0
    ) -> Answers:
        """By name, the answer of `query` for every variable that is neither given nor set."""
        return self._answer(None, given, do, samples, seed)

    def _answer(
        self, targets: list[Any] | None, given: Values, do: Values, samples: int, seed: int
    ) -> Answers:
        found = answer(self.network, targets, given, do, checked_sampling(samples, seed))
        warn_of_chosen_directions(self.dag, self.graph, do)
        return found

    def predict(self, rows: Any, target: Any, *, samples: int = ROW_SAMPLES, seed: int = 0) -> "pl.DataFrame":
        """For each row, `target` given all else that the row holds. The row's own value of it is ignored.

        For a target y, the columns are `y`, the likeliest level or the mean; `y=level` for each level's
        probability, or `y_sd`; and `y_error`, the standard error from sampling.
        """
        return predict(self.network, rows, target, checked_sampling(samples, seed))

    def impute(self, rows: Any, *, samples: int = ROW_SAMPLES, seed: int = 0) -> "pl.DataFrame":
        """The rows, with each missing cell and absent column filled in as `predict` would. Others stay."""
        return impute(self.network, rows, checked_sampling(samples, seed))

    def log_likelihood(self, data: Any, *, samples: int = ROW_SAMPLES, seed: int = 0) -> float:
        """Of new rows, in total. It sums over missing cells, unless a `Table` drops their rows."""
        dataset = as_table(data).prepare_like(self.names, self.levels)
        return total_log_likelihood(self.network, dataset, checked_sampling(samples, seed))

    def sample(self, rows: int, seed: int = 0) -> "pl.DataFrame":
        """New rows drawn from the model. Discrete columns are Enums of its levels."""
        import polars as pl

        rows, random = whole_number("rows", rows, 1), np.random.default_rng(whole_number("seed", seed))
        levels = tuple(
            None if node.transform else own for node, own in zip(self._nodes, self.levels, strict=True)
        )
        continuous, positions = levels.count(None), {name: at for at, name in enumerate(self.names)}
        codes = np.empty((len(self.names) - continuous, rows), np.uint16)
        scaled, drawn = Dataset(self.names, levels, codes, np.empty((continuous, rows))), {}
        with serial_blas():
            for at in map(positions.__getitem__, self.dag.order()):
                node, column = self._nodes[at], scaled.column(at)
                cells = node.draw(parents_of(scaled, self.parents[at]), random)
                column[:] = node.transform(cells) if node.transform else cells
                drawn[at] = cells if node.transform else column
        columns = [
            drawn[at] if own is None else pl.Series(own, dtype=pl.Enum(own))[drawn[at]]
            for at, own in enumerate(self.levels)
        ]
        return pl.DataFrame(dict(zip(self.names, columns, strict=True)))

    @property
    def nodes(self) -> "pl.DataFrame":
        """Per node: its kind of distribution, its parents, and its residual `sd` if it has just one.

        If any column is ranked, this and `coefficients` end with the `scale` that their numbers are on.
        """
        return frame(NODES | self._scale, self.node_rows)

    @property
    def coefficients(self) -> "pl.DataFrame":
        """The regressions: `given` a configuration of discrete parents, and for a `level`'s log odds."""
        return frame(COEFFICIENTS | self._scale, self.coefficient_rows)

    @property
    def probabilities(self) -> "pl.DataFrame":
        """The tables, for the configurations that occur. In any other, all levels are equally likely."""
        return frame(PROBABILITIES, self.probability_rows)

    @cached_property
    def node_rows(self) -> list[Row]:
        return [self._with_scale(parameters.node_row(node), node) for node in self._nodes]

    @cached_property
    def coefficient_rows(self) -> list[Row]:
        return [
            self._with_scale(row, node)
            for node, parents in self.families()
            for row in parameters.coefficient_rows(node, parents)
        ]

    def _with_scale(self, row: Row, node: Node) -> Row:
        return (*row, parameters.scale_of(node)) if self._scale else row

    @cached_property
    def probability_rows(self) -> list[Row]:
        return [row for family in self.families() for row in parameters.probability_rows(*family)]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "rows": self.rows,
            "prior_size": self.prior_size,
            "nodes": records(NODES | self._scale, self.node_rows),
            "coefficients": records(COEFFICIENTS | self._scale, self.coefficient_rows),
            "probabilities": records(PROBABILITIES, self.probability_rows),
            "notes": list(self.notes),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the slopes or, if there are none, the tables or the means."""
        from pyscore._plots import plot_parameters

        return plot_parameters(ax, *parameters.bars(self.coefficient_rows, self.probability_rows))

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        sections = []
        for header, rows in (
            (COEFFICIENTS | self._scale, self.coefficient_rows),
            (PROBABILITIES, self.probability_rows),
        ):
            used = {
                at: name for at, name in enumerate(header) if any(row[at] not in ("", None) for row in rows)
            }
            cells = [[_shown(name, row[at]) for at, name in used.items()] for row in rows]
            sections.append(Section(list(used.values()), cells))
        title = f"Parameters of {len(self.names):,} nodes" + f", from {self.rows:,.0f} rows" * bool(self.rows)
        key = ["z(x) is the normal score of x."] * bool(self.transforms)
        if any(not isinstance(own, ProbabilityTable) and own.design.curves for own in self.distributions):
            key.append("The terms curve1(x), curve2(x), ... bend the line of x, and mean little one by one.")
        return title, sections, (*key, *self.notes)

    def _picture(self) -> str:
        return self.dag._repr_svg_() or ""


def _with_undirected(dag: Graph, undirected: list[Edge]) -> Graph:
    if not undirected:
        return dag
    arcs = {frozenset(arc): arc for arc in dag.edges}
    for link in undirected:
        if arcs.pop(frozenset(link), None) is None:
            raise PyscoreError(f"undirected lists {link!r}, which is no edge or is there twice. Take it out.")
    return Graph(list(arcs.values()), dag.nodes, undirected)


def _shown(name: str, value: Any) -> Any:
    return "" if value is None else int(value) if name == "count" and value % 1 == 0 else value
