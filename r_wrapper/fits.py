"""A model as the plain parts of a `bn.fit`, and back. Arrays are flat, in R's order."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pyscore.errors import PyscoreError, listed, warn
from pyscore.network import Model, Node
from pyscore.network.formats import from_json, to_json
from pyscore.network.tabulation import full_lines, full_table, gaussian_of, table_of, untabulated
from pyscore.r_wrapper.arguments import Plain, as_list


def plain_model(model: Model, ordered: Sequence[str] = ()) -> Plain:
    """The `nodes` of a bn.fit or, if bnlearn has no such model, why not and the text of its `file`."""
    if obstacle := obstacle_of(model):
        return {"obstacle": obstacle, "file": to_json.write(model), "names": list(model.names)}
    return {"nodes": [_plain_node(node, parents, ordered) for node, parents in model.families()]}


def obstacle_of(model: Model) -> str | None:
    return next(filter(None, (untabulated(*family) for family in model.families())), None)


def _plain_node(node: Node, parents: Sequence[Node], ordered: Sequence[str]) -> Plain:
    plain = {"name": node.name, "parents": list(node.parents)}
    if node.levels is not None:
        table = np.moveaxis(full_table(node, parents), -1, 0).ravel("F")
        is_ordered = node.transform is not None or node.name in ordered
        return plain | {"levels": list(node.levels), "ordered": is_ordered, "prob": table}
    coefficients, deviations = full_lines(node, parents)
    return plain | {"coefficients": np.moveaxis(coefficients, -1, 0).ravel("F"), "sd": deviations.ravel("F")}


def model_from(plain: Plain) -> Model:
    if "file" in plain:
        return from_json.parse(plain["file"])
    levels = {node["name"]: as_list(node["levels"]) or None for node in plain["nodes"]}
    nodes, lacking = zip(*_nodes(plain["nodes"], levels), strict=True)
    if names := [node.name for node, lacks in zip(nodes, lacking, strict=True) if lacks]:
        warn(
            f"The bn.fit has no estimate for some configurations of the parents of {listed(names)}. There, "
            "levels count as equally likely, and a regression as the average of the others."
        )
    return Model(nodes)


def _nodes(nodes: Sequence[Plain], levels: Mapping[str, list[str] | None]) -> Iterator[tuple[Node, bool]]:
    """Each with whether some of its parameters are missing."""
    for plain in nodes:
        name, parents, own = plain["name"], as_list(plain["parents"]), levels[plain["name"]]
        sizes = [len(levels.get(parent) or ()) for parent in parents if levels.get(parent)]
        width = len(own) if own else 1 + len(parents) - len(sizes)
        numbers, deviations = plain["numbers"], plain["sd"]
        if len(numbers) != width * math.prod(sizes) or len(deviations) != (0 if own else math.prod(sizes)):
            raise PyscoreError(
                f"The parameters of {name!r} in the bn.fit do not suit its parents. Fit it again."
            )
        # R's NA makes numpy warn.
        rows = np.moveaxis(
            np.where(np.isnan(numbers), np.nan, numbers).reshape(width, *sizes, order="F"), 0, -1
        )
        if own:
            yield Node(name, table_of(name, rows), parents, own), bool(np.isnan(rows).any())
        else:
            spreads = np.where(np.isnan(deviations), np.nan, deviations).reshape(sizes, order="F")
            yield (
                Node(name, gaussian_of(name, rows, spreads), parents),
                bool(np.isnan(rows[..., 0] + spreads).any()),
            )
