"""Reading the Bayesian Interchange Format: version 0.15, and the dialects of bnlearn and aGrUM."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph.formats.text import located
from pyscore.network.formats.schema import MOST_LEVELS
from pyscore.network.model import Model
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations, check_size
from pyscore.network.tabulation import ROUNDED

_QUOTED = r'"[^"\n]*"'
_COMMENT = re.compile(rf"({_QUOTED})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
# Possessive, so that a damaged file costs one pass and no more.
_FLAT = rf'(?:[^{{}}"]++|{_QUOTED})*+'
_BLOCK = re.compile(
    rf"\s*+(network|variable|probability)\b({_FLAT})\{{({_FLAT}(?:\{{{_FLAT}\}}{_FLAT})*+)\}}\s*+;?", re.I
)
_STATEMENT = re.compile(rf'\s*+((?:[^;"]++|{_QUOTED})*+);?')
_TYPE = re.compile(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{(.*)\}", re.I | re.S)
_ENTRY = re.compile(r"(?:\(((?:[^()]++|\([^()]*+\))*+)\)|(table|default)\b)(.*)", re.I | re.S)
_PROPERTY = re.compile(r"property\b", re.I)
_WORD = re.compile(r'"([^"]*)"|([^\s,|"]+)')
START = re.compile(r"^\s*(network|variable|probability)\b[^{\n]*\s*\{", re.I | re.M)

_UNREMARKABLE, _EXACT = 1e-4, 1e-12

Levels = Mapping[str, Mapping[str, int]]
"""By variable, the code of each level."""


class _Block(NamedTuple):
    keyword: str
    title: str
    statements: list[str]
    line: int


def parse(text: str) -> Model:
    blocks, levels = list(_blocks(text)), dict[str, dict[str, int]]()
    for block in blocks:
        if block.keyword == "variable":
            name = block.title.strip('"')
            with located(f"Line {block.line}, variable {name!r}"):
                if name in levels:
                    raise PyscoreError("It is declared twice. Delete one of the two.")
                levels[name] = _levels(block.statements)
    nodes, rescaled = dict[str, Node](), []
    for block in blocks:
        if block.keyword == "probability":
            with located(f"Line {block.line}, probability {block.title:.80}"):
                name, *parents = _family(block.title, levels)
                if name in nodes:
                    raise PyscoreError(f"{name!r} has a table already. Delete one of the two.")
                table, error = _table(block.statements, name, parents, levels)
            nodes[name] = Node(name, table, parents, tuple(levels[name]))
            rescaled += [name] * (error > _UNREMARKABLE)
    if not levels:
        raise PyscoreError("It declares no variable. The file may have been cut short.")
    if lacking := [name for name in levels if name not in nodes]:
        raise PyscoreError(f"There is no table for {listed(lacking)}. The file may have been cut short.")
    notes = [f"The rounded probabilities of {listed(rescaled)} were scaled to sum to 1."] * bool(rescaled)
    return Model(map(nodes.__getitem__, levels), notes=notes)


def _blocks(text: str) -> Iterator[_Block]:
    if "//" in text or "/*" in text:
        text = _COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    text, position, counted, line = text.rstrip(), 0, 0, 1
    while position < len(text):
        found = _BLOCK.match(text, position)
        start = found.start(1) if found else len(text) - len(text[position:].lstrip())
        line, counted = line + text.count("\n", counted, start), start
        if not found:
            shown = text[start : start + 60].partition("\n")[0]
            raise PyscoreError(
                f"Line {line}: {shown!r} starts no whole network, variable or probability block. "
                "A brace or a quote may be missing, or the file cut short."
            )
        statements = [
            own.rstrip() for own in _STATEMENT.findall(found[3]) if own and not _PROPERTY.match(own)
        ]
        yield _Block(found[1].lower(), found[2].strip(), statements, line)
        position = found.end()


def _words(text: str, count: int) -> list[str]:
    """Commas part the words, which may then hold spaces. Where that gives too few, spaces part them too."""
    words = [word.strip() for word in text.split(",")]
    if len(words) == count and '"' not in text:
        return words
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _levels(statements: Sequence[str]) -> dict[str, int]:
    if len(statements) != 1 or not (found := _TYPE.fullmatch(statements[0])):
        raise PyscoreError(
            f"It needs a line like 'type discrete [ 2 ] {{ a, b }};', not {'; '.join(statements)!r:.80}."
        )
    count = int(found[1])
    if not 0 < count <= MOST_LEVELS:
        raise PyscoreError(f"A variable can have from 1 to {MOST_LEVELS:,} levels, not {count:,}.")
    words = _words(found[2], count)
    if not len(words) == len(set(words)) == count or "" in words:
        raise PyscoreError(f"It declares {count} levels, and lists {listed(words)}. List each level once.")
    return {word: code for code, word in enumerate(words)}


def _family(title: str, levels: Levels) -> list[str]:
    """The variable and its parents."""
    if not (title.startswith("(") and title.endswith(")")):
        raise PyscoreError("Put the variable and its parents in brackets, as in 'probability ( a | b, c )'.")
    names: list[str] = []
    for part in re.findall(rf'(?:{_QUOTED}|[^|,"])+', title[1:-1]) or [""]:
        names += [part.strip()] if part.strip() in levels else _words(part, 0)
    for name in names or [""]:
        if name not in levels:
            raise PyscoreError(f"No variable {name!r} is declared. {suggestion(name, levels)}")
    return names


def _table(
    statements: Sequence[str], name: str, parents: Sequence[str], levels: Levels
) -> tuple[ProbabilityTable, float]:
    """Also gives how far from 1 a row's sum was."""
    sizes, width = [len(levels[parent]) for parent in parents], len(levels[name])
    check_size(name, sizes, width)
    table = _cells(statements, parents, levels, width)
    configurations, totals = all_configurations(sizes), table.sum(axis=1, keepdims=True)
    errors = np.abs(totals - 1)
    if (wrong := ~(errors[:, 0] <= ROUNDED) | (table < 0).any(axis=1)).any():
        row = int(wrong.argmax())
        labels = (
            list(levels[parent])[code] for parent, code in zip(parents, configurations[:, row], strict=True)
        )
        where = f" for ({', '.join(labels)})" * bool(parents)
        if np.isnan(totals[row, 0]):
            raise PyscoreError(f"It has no probabilities{where}. Add them.")
        raise PyscoreError(
            f"{listed(table[row].tolist())}{where} are no probabilities. They must be from 0, and sum to 1."
        )
    return ProbabilityTable(configurations, np.where(errors > _EXACT, table / totals, table)), float(
        errors.max()
    )


def _cells(statements: Sequence[str], parents: Sequence[str], levels: Levels, width: int) -> np.ndarray:
    """A row for each configuration, which is NaN if none is given."""
    labels = [levels[parent] for parent in parents]
    table, default = np.full((math.prod(map(len, labels)), width), np.nan), np.full(width, np.nan)
    # Most files spell each configuration so, and looking it up beats parsing it.
    usual = {", ".join(words): row for row, words in enumerate(islice(product(*labels), len(statements)))}
    rows: dict[int, str] = {}
    for statement in statements:
        if not (found := _ENTRY.fullmatch(statement)):
            raise PyscoreError(f"{statement!r:.60} is no row such as '(yes, no) 0.1, 0.9;'. Correct it.")
        given, keyword, numbers = found.groups()
        if keyword and keyword.lower() == "default":
            default = _numbers([numbers], width)
        elif keyword:  # The variable's own level changes most slowly, and the last parent's most quickly.
            table[:] = _numbers([numbers], table.size).reshape(width, -1).T
        elif (row := usual[given] if given in usual else _row(given, parents, levels)) in rows:
            raise PyscoreError(f"It has two rows for ({given}). Delete one of them.")
        else:
            rows[row] = numbers
    if rows:
        table[list(rows)] = _numbers(list(rows.values()), width)
    return np.where(np.isnan(table), default, table)


def _row(given: str, parents: Sequence[str], levels: Levels) -> int:
    words, row = _words(given, len(parents)) if parents else given.split(), 0
    if len(words) != len(parents):
        raise PyscoreError(f"({given:.60}) must name one level for each of the {len(parents)} parents.")
    for parent, word in zip(parents, words, strict=True):
        if word not in (codes := levels[parent]):
            raise PyscoreError(f"{parent!r} has no level {word!r}. {suggestion(word, codes)}")
        row = row * len(codes) + codes[word]
    return row


def _numbers(rows: Sequence[str], width: int) -> np.ndarray:
    with suppress(ValueError):
        numbers = np.array([row.replace(",", " ").split() for row in rows], float)
        if numbers.shape[1] == width and np.isfinite(numbers).all():
            return numbers
    for row in rows[1:]:  # One of them fails alone, or else the first is at fault.
        _numbers([row], width)
    raise PyscoreError(
        f"{rows[0].strip()!r:.60} must hold {width:,} numbers, such as 0.25, and end in a semicolon."
    )
