"""Tetrad's knowledge files."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from os import PathLike

from pyscore._files import read_text, write_text
from pyscore.errors import PyscoreError
from pyscore.graph.edges import Edge
from pyscore.graph.knowledge import Knowledge
from pyscore.graph.text import WORD, located, quoted, unquoted

KnowledgeLike = Knowledge | str | PathLike[str] | None
Line = tuple[int, list[str]]

SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
TIER_LABEL = re.compile(r"([0-9]{1,9})([*-]*)[.:]?")


def as_knowledge(knowledge: KnowledgeLike) -> Knowledge:
    """Knowledge from None (there is none), a `Knowledge` or the path of a file."""
    if knowledge is None:
        return Knowledge()
    if isinstance(knowledge, Knowledge):
        return knowledge
    if isinstance(knowledge, str | PathLike):
        return read_knowledge(knowledge)
    raise PyscoreError(
        f"Knowledge cannot be made of {knowledge!r:.60}. Pass the path of a Tetrad knowledge file, "
        "or Knowledge(required=..., forbidden=..., tiers=...)."
    )


def read_knowledge(path: str | PathLike[str]) -> Knowledge:
    """Read a Tetrad knowledge file."""
    text = read_text(path)
    with located(str(path)):
        return parse_knowledge(text, str(path))


def write_knowledge(knowledge: Knowledge, path: str | PathLike[str]) -> None:
    """Write a Tetrad knowledge file."""
    write_text(path, knowledge_text(as_knowledge(knowledge)))


def knowledge_text(knowledge: Knowledge) -> str:
    def words(names: Sequence[str]) -> str:
        return " ".join(quoted(name, force=name.lower() in SECTIONS) for name in names)

    tiers = [
        f"{position + 1}{'*' * (position in knowledge.forbid_within)} {words(tier)}".rstrip()
        for position, tier in enumerate(knowledge.tiers)
    ]
    lines = ["/knowledge", "addtemporal", "", *tiers]
    lines += ["", "forbiddirect", *map(words, knowledge.forbidden)]
    lines += ["", "requiredirect", *map(words, knowledge.required)]
    return "\n".join(lines) + "\n"


def parse_knowledge(text: str, source: str | None = None) -> Knowledge:
    sections = _sections(text)
    tiers, marks = _tiers(sections["addtemporal"])
    required = [*_pairs(sections["requiredirect"]), *_groups(sections["requiredgroup"])]
    forbidden = [*_pairs(sections["forbiddirect"]), *_groups(sections["forbiddengroup"])]
    for position, mark in enumerate(marks):
        if "-" in mark:  # Tetrad's "can cause only the next tier"
            forbidden += product(tiers[position], [name for tier in tiers[position + 2 :] for name in tier])
    closed = [position for position, mark in enumerate(marks) if "*" in mark]
    return Knowledge(required, forbidden, tiers, closed, source=source)


def _sections(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {name: [] for name in SECTIONS}
    current = None
    for number, line in enumerate(text.split("\n"), 1):
        words = re.findall(WORD, line)
        heading = " ".join(words).lower()
        if not words or heading == "/knowledge" or heading.startswith(("//", "#")):
            continue
        if heading in sections:
            current = sections[heading]
        elif current is None:
            raise PyscoreError(
                f"Line {number}, {line.strip()!r:.60}, is in no section. A knowledge file lists tiers "
                "under 'addtemporal', and edges under 'forbiddirect' and 'requiredirect'."
            )
        else:
            current.append((number, [unquoted(word) for word in words]))
    if current is None:
        raise PyscoreError(
            "There is no knowledge here. Add 'addtemporal', 'forbiddirect' or 'requiredirect'."
        )
    return sections


def _tiers(lines: Sequence[Line]) -> tuple[list[list[str]], list[str]]:
    """The tiers in the order of their numbers, and the marks after those numbers."""
    tiers: dict[int, list[str]] = {}
    marks: dict[int, str] = {}
    for number, (label, *names) in lines:
        match = TIER_LABEL.fullmatch(label)
        if not match:
            raise PyscoreError(
                f"Line {number} starts with {label!r:.60}, which is neither a tier's number nor a section. "
                "Write a tier like '1 age sex'."
            )
        tier = int(match[1])
        tiers.setdefault(tier, []).extend(names)
        marks[tier] = marks.get(tier, "") + match[2]
    return [tiers[tier] for tier in sorted(tiers)], [marks[tier] for tier in sorted(tiers)]


def _pairs(lines: Sequence[Line]) -> Iterator[Edge]:
    for number, words in lines:
        if len(words) == 3 and words[1] in ("->", "-->"):
            del words[1]
        if len(words) != 2:
            raise PyscoreError(
                f"Line {number}, {' '.join(words)!r:.60}, is neither an edge nor a section. "
                "Write an edge as two names, with double quotes round a name that has spaces."
            )
        yield words[0], words[1]


def _groups(lines: Sequence[Line]) -> Iterator[Edge]:
    if len(lines) % 2:
        raise PyscoreError(f"The group on line {lines[-1][0]} has tails only. Add a line of heads below it.")
    for (_, tails), (_, heads) in zip(lines[::2], lines[1::2], strict=True):
        yield from product(tails, heads)
