"""Writing the Bayesian Interchange Format, in the layout that both bnlearn and aGrUM read."""

import itertools
import re
from collections.abc import Iterator, Sequence

from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph.edges import NOT_TEXT
from pyscore.network.model import Model
from pyscore.network.node import Node
from pyscore.network.tabulation import full_table

# BIF has quotes, but aGrUM refuses them and bnlearn takes them for part of the name.
_SYNTAX = re.compile(r"""[,;(){}|"]|//|/\*|[^\S ]|  |^ | $|^$""")
_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "table", "default"}
_PORTABLE_NAME = re.compile(r"[A-Za-z_]\w*", re.A)
_PORTABLE_LEVEL = re.compile(r"(\d*[A-DF-Za-df-z_]|[Ee])[\w.%?-]*|[+-]?\d+", re.A)


def write(model: Model) -> str:
    if continuous := [name for name, levels in zip(model.names, model.levels, strict=True) if levels is None]:
        raise PyscoreError(
            f"BIF cannot hold the continuous {listed(continuous)}. Write a .json file, which can."
        )
    families = list(model.families())
    _check_words([node for node, _ in families])
    lines = ["network unknown {", "}"]
    for node, _ in families:
        levels = node.levels or ()
        lines += [
            f"variable {node.name} {{",
            f"  type discrete [ {len(levels)} ] {{ {', '.join(levels)} }};",
            "}",
        ]
    for family in families:
        lines += _probability_block(*family)
    return "\n".join([*lines, ""])


def _probability_block(node: Node, parents: Sequence[Node]) -> Iterator[str]:
    table = full_table(node, parents)
    yield f"probability ( {node.name}{' | ' * bool(parents)}{', '.join(node.parents)} ) {{"
    # bnlearn's own order, in which the first parent changes most quickly.
    rows = table.transpose(*reversed(range(len(parents))), -1).reshape(-1, table.shape[-1]).tolist()
    configurations = itertools.product(*(parent.levels or () for parent in reversed(parents)))
    for levels, row in zip(configurations, rows, strict=True):
        given = f"({', '.join(reversed(levels))})" if parents else "table"
        yield f"  {given} {', '.join(map(repr, row))};"
    yield "}"


def _check_words(nodes: Sequence[Node]) -> None:
    unusual = []
    for node in nodes:
        words = [(node.name, _PORTABLE_NAME), *((level, _PORTABLE_LEVEL) for level in node.levels or ())]
        for word, portable in words:
            if _SYNTAX.search(word) or NOT_TEXT.search(word):
                what = f"name {word!r}" if portable is _PORTABLE_NAME else f"level {word!r} of {node.name!r}"
                raise PyscoreError(
                    f"BIF cannot hold the {what}. Rename it, or write a .json file, which can."
                )
            if word in _KEYWORDS or not portable.fullmatch(word):
                unusual.append(word)
    if unusual:
        warn(
            f"Other programs may refuse {listed(dict.fromkeys(unusual))} in a BIF file. "
            "Names and levels that are plain words, of letters, digits and _, suit them all."
        )
