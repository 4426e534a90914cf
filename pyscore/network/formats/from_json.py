"""The text of a model file as a model. `schema` checks the types, and this what they must agree on."""

import json
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from pyscore.errors import PyscoreError, suggestion
from pyscore.graph.formats.text import located
from pyscore.network.design import Design
from pyscore.network.formats import schema
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.model import Model
from pyscore.network.node import Distribution, Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations, check_probabilities
from pyscore.network.probit import OrderedProbit
from pyscore.network.transforms import LevelScores, NormalScores, Transform
from pyscore.stats.curves import Curve, Legendre, Spline

_REMEDY = "The file is damaged: restore it, or write the model again."


def parse(text: str) -> Model:
    _check_header(_decoded(text, schema.Header))
    file = _decoded(text, schema.File)
    _require(file.nodes, "It lists no node")
    by_name, nodes = {record.name: record for record in file.nodes}, []
    for record in file.nodes:
        with located(f"Node {record.name!r}"):
            nodes.append(_node(record, by_name))
    return Model(nodes, file.rows, file.prior_size, file.notes, file.undirected)


def _decoded(text: str, kind: type) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise PyscoreError(f"{error}. {_REMEDY}") from None
    except msgspec.DecodeError as error:
        raise PyscoreError(f"{error}{_line_of_fault(text)}. {_REMEDY}") from None


def _line_of_fault(text: str) -> str:
    """msgspec counts bytes, and editors count lines."""
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return f", in line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
    return ""


def _check_header(header: schema.Header) -> None:
    if header.format != schema.FORMAT:
        raise PyscoreError(
            f'This JSON is no model file, since it lacks "format": "{schema.FORMAT}". '
            "Give a file from write_model or from 'pyscore fit --output'."
        )
    _require(header.version is not None and header.version > 0, "The format's version is missing")
    if (header.version or 0) > schema.VERSION:
        raise PyscoreError(
            f"The file has format version {header.version}, and this pyscore reads up to {schema.VERSION}. "
            "Upgrade pyscore."
        )


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise PyscoreError(f"{fault}. {_REMEDY}")


def _node(record: schema.Node, by_name: Mapping[str, schema.Node]) -> Node:
    sizes, continuous = [], []
    for name in record.parents:
        if name not in by_name:
            raise PyscoreError(f"Its parent {name!r} is no node. {suggestion(name, by_name)}")
        if (levels := by_name[name].levels) and not by_name[name].transform:
            sizes.append(len(levels))
        else:
            continuous.append(name)
    distribution = _distribution(record.distribution, len(record.levels or ()), sizes, continuous)
    return Node(record.name, distribution, record.parents, record.levels, _transform(record.transform))


def _transform(own: schema.NormalScores | schema.LevelScores | None) -> Transform | None:
    if not isinstance(own, schema.NormalScores):
        return None if own is None else LevelScores(np.array(own.scores))
    _require(len(own.values) == len(own.scores), "Its transform needs a score for each value")
    _require(_rises(own.values) and _rises(own.scores), "Its transform's values and scores must rise")
    return NormalScores(np.array(own.values), np.array(own.scores), own.step, own.origin)


def _distribution(
    own: schema.Distribution, levels: int, sizes: Sequence[int], continuous: Sequence[str]
) -> Distribution:
    """`sizes` are the discrete parents' numbers of levels."""
    if isinstance(own, schema.Gaussian):
        design, lines = _design(own.design, sizes, continuous), list(map(_line, own.lines))
        configurations = _configurations(own.configurations, len(lines), sizes)
        return LinearGaussian(_line(own.line), design, configurations, lines)
    _require(levels, "Its levels are missing")
    if isinstance(own, schema.Table):
        return _table(own, levels, sizes)
    design = _design(own.design, sizes, continuous)
    if isinstance(own, schema.Probit):
        centre, errors = (
            _centre(own.centre, len(own.slopes)),
            _errors(own.errors, levels - 1 + len(own.slopes)),
        )
        return OrderedProbit(
            np.array(own.thresholds), np.array(own.slopes), centre, design, own.new_level, errors
        )
    _require(len(own.heights) == len(own.slopes) == levels, "It needs a height and slopes for each level")
    width = len(own.slopes[0])
    slopes, centre = _matrix(own.slopes, width, "slopes"), _centre(own.centre, width)
    errors = _errors(own.errors, (levels - 1) * (width + 1))
    return Logistic(np.array(own.heights), slopes, centre, design, own.new_level, errors)


def _table(own: schema.Table, levels: int, sizes: Sequence[int]) -> ProbabilityTable:
    probabilities, rows = _matrix(own.probabilities, levels, "probabilities"), len(own.probabilities)
    check_probabilities(probabilities)
    if own.configurations is None:
        _require(
            rows == math.prod(sizes), f"It has {rows:,} rows of probabilities, not one for each configuration"
        )
        configurations = all_configurations(sizes)
    else:
        configurations = _configurations(own.configurations, rows, sizes)
    for name, given in ("counts", own.counts), ("new_level", own.new_level):
        _require(not isinstance(given, list) or len(given) == rows, f"Its {name} must have {rows:,} entries")
    counts = None if own.counts is None else _matrix(own.counts, levels, "counts")
    new_level = np.array(own.new_level) if isinstance(own.new_level, list) else own.new_level
    return ProbabilityTable(configurations, probabilities, new_level, counts)


def _configurations(listed: list[list[int]], count: int, sizes: Sequence[int]) -> np.ndarray:
    _require(
        len(listed) == len(set(map(tuple, listed))) == count, f"It needs {count:,} different configurations"
    )
    return np.ascontiguousarray(_matrix(listed, len(sizes), "configurations").T, np.uint16)


def _line(own: schema.Line) -> Line:
    width = len(own.slopes)
    centre, errors = _centre(own.centre, width), _errors(own.errors, width + 1)
    return Line(own.height, np.array(own.slopes), own.variance, centre, errors)


def _design(own: schema.Design | None, sizes: Sequence[int], continuous: Sequence[str]) -> Design:
    if own is None:
        return Design()
    fits = not own.shares or list(map(len, own.shares)) == sizes
    _require(fits, "Its design needs a share for each level of each discrete parent")
    curves: dict[int, Curve] = {}
    for curve in own.curves:
        _require(
            curve.parent in continuous, f"It has a curve of {curve.parent!r}, which is no continuous parent"
        )
        if isinstance(curve, schema.Spline):
            _require(_rises(curve.knots), "The knots of its spline must rise")
            curves[continuous.index(curve.parent)] = Spline(tuple(curve.knots))
        else:
            _require(curve.low < curve.high, "The range of its polynomials is empty")
            curves[continuous.index(curve.parent)] = Legendre(curve.low, curve.high, curve.terms)
    return Design(list(map(np.array, own.shares)), curves)


def _centre(centre: list[float] | None, width: int) -> np.ndarray | float:
    _require(centre is None or len(centre) == width, "Its centre needs a number for each slope")
    return np.array(centre) if centre else 0.0


def _errors(errors: list[float | None] | None, count: int) -> np.ndarray | None:
    _require(errors is None or len(errors) == count, f"It needs {count:,} standard errors")
    return None if errors is None else np.array(errors, float)


def _matrix(rows: Sequence[Sequence[float]], width: int, what: str) -> np.ndarray:
    _require(set(map(len, rows)) <= {width}, f"Each row of its {what} needs {width:,} numbers")
    return np.array(rows, float).reshape(len(rows), width)


def _rises(numbers: Sequence[float]) -> bool:
    return all(low < high for low, high in pairwise(numbers))
