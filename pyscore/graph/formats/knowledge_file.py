"""Tetrad's knowledge files."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import product
from os import PathLike

from pyscore._files import read_text, write_text
from pyscore.errors import PyscoreError, listed
from pyscore.graph.edges import Edge
from pyscore.graph.formats.text import QUOTED, located, numbered, unfenced
from pyscore.graph.knowledge import Knowledge, as_knowledge, matching

Line = tuple[int, list[str]]

SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
WORD = re.compile(rf"{QUOTED}|[^\s,;]+")
# Under the header '/knowledge comma', names may have spaces.
PHRASE = re.compile(rf"{QUOTED}|[^\s,](?:[^,]*[^\s,])?")
TIER_LABEL = re.compile(r"([0-9]{1,9})([*-]*)[.:]?")


@as_knowledge.register(str)
@as_knowledge.register(PathLike)
def read_knowledge(path: str | PathLike[str]) -> Knowledge:
    """Read a Tetrad knowledge file."""
    text = unfenced(read_text(path))
    with located(str(path)):
        return parse_knowledge(text, str(path))


def write_knowledge(knowledge: Knowledge, path: str | PathLike[str]) -> None:
    """Write a Tetrad knowledge file."""
    write_text(path, knowledge_text(as_knowledge(knowledge)))


def knowledge_text(knowledge: Knowledge) -> str:
    if knowledge.joined:
        raise PyscoreError(
            f"Tetrad's format cannot say that {listed(knowledge.joined[0])} are joined in either direction. "
            "Require one direction instead."
        )

    def words(names: Sequence[str]) -> str:
        return " ".join(map(_quoted, names))

    tiers = [
        f"{position + 1}{'*' * (position in knowledge.forbid_within)} {words(tier)}".rstrip()
        for position, tier in enumerate(knowledge.tiers)
    ]
    lines = ["/knowledge", "addtemporal", "", *tiers]
    lines += ["", "forbiddirect", *map(words, knowledge.forbidden)]
    lines += ["", "requiredirect", *map(words, knowledge.required)]
    return "\n".join(lines) + "\n"


def _quoted(name: str) -> str:
    special = re.search(r'[\s,;"]|^[#/]|^tierstructure', name, re.I) or name.lower() in SECTIONS
    return (
        json.dumps(name, ensure_ascii=not name.isprintable()) if special or not name.isprintable() else name
    )


def _unquoted(word: str) -> str:
    try:
        return json.loads(word) if word.startswith('"') else word
    except ValueError:
        raise PyscoreError(f"{word!r:.60} is badly quoted. Close the quote; double any backslash.") from None


def parse_knowledge(text: str, source: str | None = None) -> Knowledge:
    sections = _sections(text)
    tiers, marks = _tiers(sections["addtemporal"])
    required = [*_pairs(sections["requiredirect"]), *_groups(sections["requiredgroup"])]
    forbidden = [*_pairs(sections["forbiddirect"]), *_groups(sections["forbiddengroup"])]
    for tier in tiers:
        if "-" in marks[tier]:
            forbidden += _past_the_next(tiers, tier)
    closed = [position for position, tier in enumerate(tiers) if "*" in marks[tier]]
    return Knowledge(required, forbidden, tiers.values(), closed, source=source)


def _sections(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {name: [] for name in SECTIONS}
    section, word = None, WORD
    for number, line in numbered(text):
        heading = line.lower().rstrip(",;:\t ")
        if not heading or heading.startswith(("//", "#")):
            continue
        if heading.startswith("/knowledge"):
            word = PHRASE if "comma" in heading else WORD
        elif heading in sections:
            section = heading
        elif heading.startswith("tierstructure"):
            raise PyscoreError(
                f"Line {number} starts a further set of tiers, and only one is supported. "
                "List the edges that it rules out under 'forbiddengroup'."
            )
        elif section is None:
            raise PyscoreError(
                f"Line {number}, {line!r:.60}, is in no section. A knowledge file lists tiers under "
                "'addtemporal', and edges under 'forbiddirect' and 'requiredirect'."
            )
        else:
            # A space ends a tier's number even where it ends no name.
            parts = line.split(maxsplit=1) if word is PHRASE and section == "addtemporal" else [line]
            with located(f"Line {number}"):
                words = [_unquoted(found) for part in parts for found in word.findall(part)]
            sections[section] += [(number, words)] if words else []
    if section is None:
        raise PyscoreError("There is no section. Add 'addtemporal', 'forbiddirect' or 'requiredirect'.")
    return sections


def _tiers(lines: Sequence[Line]) -> tuple[dict[int, list[str]], dict[int, str]]:
    """The tiers by ascending number, and the marks after those numbers."""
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
    return dict(sorted(tiers.items())), marks


def _past_the_next(tiers: dict[int, list[str]], tier: int) -> Iterator[Edge]:
    """The edges that Tetrad's mark for "can cause only the next tier" rules out."""
    far = [name for number, names in tiers.items() if number > tier + 1 for name in names]
    for side in (tiers[tier], far) if far else ():
        others = [name for names in tiers.values() for name in names if name not in side]
        # In a forbidden edge, the wildcard would also cover the variable that has left its tier.
        if covered := [name for pattern in side for name in matching(pattern, others)]:
            raise PyscoreError(
                f"Tier {tier} may cause only the next, and a wildcard also covers {listed(covered)} of "
                "another tier. Write out the wildcard's names."
            )
    return product(tiers[tier], far)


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
