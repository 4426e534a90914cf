"""A model as the text of a model file. Numbers are written so that they come back to the last bit."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from pyscore.errors import PyscoreError
from pyscore.network.design import Design
from pyscore.network.formats import schema
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.model import Model
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations
from pyscore.network.transforms import LevelScores, NormalScores
from pyscore.stats.curves import Curve, Spline


def write(model: Model) -> str:
    """A line for each node."""
    head = schema.File(
        format=schema.FORMAT,
        version=schema.VERSION,
        rows=float(model.rows),
        prior_size=None if model.prior_size is None else float(model.prior_size),
        notes=list(model.notes),
        undirected=list(model.graph.undirected),
        nodes=[],
    )
    lines = ",\n".join(_node_text(*family) for family in model.families())
    return _text(head).removesuffix("]}") + f"\n{lines}\n]}}\n"


def _text(record: schema.Record) -> str:
    return msgspec.json.format(msgspec.json.encode(record), indent=0).decode()


def _node_text(node: Node, parents: Sequence[Node]) -> str:
    record = schema.Node(
        name=str(node.name),
        levels=None if node.levels is None else list(map(str, node.levels)),
        parents=list(map(str, node.parents)),
        transform=_transform(node),
        distribution=_distribution(node, parents),
    )
    try:
        text = _text(record)
        msgspec.json.decode(
            text, type=schema.Node
        )  # An infinite parameter would give a file that never opens.
    except (msgspec.ValidationError, UnicodeError) as error:
        raise PyscoreError(f"A model file cannot hold the node {node.name!r}: {error}. Correct it.") from None
    return text


def _transform(node: Node) -> schema.NormalScores | schema.LevelScores | None:
    own = node.transform
    if isinstance(own, NormalScores):
        return schema.NormalScores(_plain(own.values), _plain(own.scores), float(own.step), float(own.origin))
    return schema.LevelScores(_plain(own.scores)) if isinstance(own, LevelScores) else None


def _distribution(node: Node, parents: Sequence[Node]) -> schema.Distribution:
    own = node.distribution
    if isinstance(own, ProbabilityTable):
        return _table(own, [len(parent.levels or ()) for parent in parents])
    design = _design(own.design, [parent.name for parent in parents if not parent.is_categorical])
    if isinstance(own, LinearGaussian):
        configurations = own.configurations.T.tolist() if own.lines else []
        return schema.Gaussian(_line(own.line), design, configurations, list(map(_line, own.lines)))
    shared = _centre(own.centre, own.slopes), design, float(own.new_level), _plain(own.errors)
    if isinstance(own, Logistic):
        return schema.Logistic(_plain(own.heights), _plain(own.slopes), *shared)
    return schema.Probit(_plain(own.thresholds), _plain(own.slopes), *shared)


def _table(own: ProbabilityTable, sizes: Sequence[int]) -> schema.Table:
    whole = len(own.probabilities) == np.prod(sizes, dtype=float)
    in_order = whole and np.array_equal(own.configurations, all_configurations(sizes))
    configurations = None if in_order else own.configurations.T.tolist()
    return schema.Table(_plain(own.probabilities), configurations, _plain(own.counts), _plain(own.new_level))


def _line(line: Line) -> schema.Line:
    centre = _centre(line.centre, line.slopes)
    return schema.Line(
        float(line.height), _plain(line.slopes), float(line.variance), centre, _plain(line.errors)
    )


def _design(design: Design, continuous: Sequence[str]) -> schema.Design | None:
    curves = [_curve(continuous[at], curve) for at, curve in design.curves.items()]
    return schema.Design(curves, list(map(_plain, design.shares))) if curves or len(design.shares) else None


def _curve(parent: str, curve: Curve) -> schema.Spline | schema.Legendre:
    if isinstance(curve, Spline):
        return schema.Spline(parent, _plain(curve.knots))
    return schema.Legendre(parent, float(curve.low), float(curve.high), int(curve.width))


def _centre(centre: np.ndarray | float, slopes: Any) -> list[float] | None:
    return _plain(np.broadcast_to(centre, np.shape(slopes)[-1:])) if np.any(centre) else None


def _plain(numbers: Any) -> Any:
    return None if numbers is None else np.asarray(numbers, float).tolist()
