"""The syntax of Graphviz's DOT and of dagitty's dialect, read in one pass.

The parser of the pydot library takes twice as long for each level of subgraphs, and milliseconds a node.
"""

import re
from itertools import pairwise, product
from typing import NamedTuple, NoReturn

from pyscore.errors import PyscoreError
from pyscore.graph.formats.text import QUOTED

MOST_LEVELS = 100  # Each level of subgraphs takes a few of Python's 1,000 frames.
COMMENTS = r"(?:\s|(?://|[#])[^\n]*|/\*.*?\*/)*+"
START = re.compile(
    rf"{COMMENTS}(?:strict\s+)?(?P<kind>(?:di)?graph|p?dag|[mp]ag)\b\s*(?:{QUOTED}|[\w.]+)?{COMMENTS}\{{",
    re.I | re.S,
)
LETTER = r"(?:[\w.]|[^\s\x00-\x7f])"
TOKEN = re.compile(
    rf"""{COMMENTS}(?:
        (?P<arrow><->|<-@|@->|@-@|@--|--@|->|<-|--)
      | (?P<quoted>{QUOTED})
      | <(?P<html>(?:[^<>]|<[^<>]*>)*+)>
      | (?P<word>(?:(?<!{LETTER})-)?{LETTER}+)
      | (?P<sign>.|\Z))""",
    re.S | re.X,
)
ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
UNESCAPES = {escape: letter for letter, escape in ESCAPES.items()} | {"\\\n": ""}

Attributes = dict[str, str]


class Link(NamedTuple):
    """An edge as it is written."""

    left: str
    arrow: str
    right: str
    attributes: Attributes


class Parser:
    """Reads a text that matches `START` into `nodes`, with their attributes, and `links`."""

    def __init__(self, text: str) -> None:
        start = START.match(text)
        assert start
        self.kind = start["kind"].lower()
        self.nodes: dict[str, Attributes] = {}
        self.links: list[Link] = []
        self._subgraphs: dict[str, dict[str, None]] = {}
        self._tokens = TOKEN.finditer(text, start.end())
        self._token = next(self._tokens)
        self._statements({}, 0)
        self._accept(";")
        if START.match(text, self._token.start()):
            raise PyscoreError("There is a second graph here. Keep one graph in a file.")
        if self._token["sign"] != "":
            self._fail("the end of the file")

    def _statements(self, defaults: Attributes, level: int) -> dict[str, None]:
        """Read up to the closing brace, and give the nodes on the way. Edges inherit the `defaults`."""
        if level > MOST_LEVELS:
            raise PyscoreError(f"Subgraphs nest more than {MOST_LEVELS} deep. List the edges in one graph.")
        members: dict[str, None] = {}
        while not self._accept("}"):
            if self._accept(";"):
                continue
            if keyword := self._keyword("graph", "node", "edge"):
                if self._token["sign"] != "[":
                    self._fail(f"attributes for the keyword {keyword!r}")
                attributes = self._attributes()
                defaults = defaults | attributes if keyword == "edge" else defaults
            else:
                members |= dict.fromkeys(self._chain(defaults, level))
        return members

    def _chain(self, defaults: Attributes, level: int) -> list[str]:
        """A statement such as `a [label=x]` or `a -> {b c} -> d`, and the nodes in it."""
        groups, arrows = [self._group(defaults, level)], []
        while self._token["arrow"]:
            arrows.append(self._take()["arrow"])
            groups.append(self._group(defaults, level, after_arrow=True))
        attributes = self._attributes()
        for arrow, (lefts, rights) in zip(arrows, pairwise(groups), strict=True):
            self.links += (Link(a, arrow, b, defaults | attributes) for a, b in product(lefts, rights))
        for node in () if arrows else groups[0]:
            self.nodes[node] |= attributes
        return [node for group in groups for node in group]

    def _group(self, defaults: Attributes, level: int, after_arrow: bool = False) -> list[str]:
        """The nodes of a subgraph, or of a list with commas. A setting such as `rankdir=LR` has none."""
        members: dict[str, None] = {}
        if self._keyword("subgraph") and self._token["sign"] != "{":
            members = self._subgraphs.setdefault(self._name(), {})
        if self._accept("{"):
            added = self._statements(defaults, level + 1)
            members |= added
            # A subgraph may be reopened, and only an edge needs its earlier nodes again.
            return list(members if after_arrow or self._token["arrow"] else added)
        while not members or self._accept(","):
            name = self._name()
            if self._accept("="):
                self._name()
                break
            while self._accept(":"):  # a port, which says where the line meets the box
                self._name()
            self.nodes.setdefault(name, {})
            members[name] = None
        return list(members)

    def _attributes(self) -> Attributes:
        attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._name()
                attributes[key] = self._name() if self._accept("=") else ""
                self._accept(",", ";")
        return attributes

    def _name(self) -> str:
        if self._token.lastgroup in ("arrow", "sign"):
            self._fail("a name")
        token = self._take()
        if not token["quoted"]:
            return token["word"] or token["html"]
        parts = [token["quoted"]]
        while self._accept("+"):
            parts.append(self._take()["quoted"] if self._token["quoted"] else self._fail("a quoted text"))
        text = "".join(part[1:-1] for part in parts)
        return re.sub(r"(?s)\\.", lambda escape: UNESCAPES.get(escape[0], escape[0]), text)

    def _keyword(self, *keywords: str) -> str:
        """Take one of these words if it is next. Dagitty has no keywords."""
        found = "graph" in self.kind and (self._token["word"] or "").lower() in keywords
        return self._take()["word"].lower() if found else ""

    def _accept(self, *signs: str) -> bool:
        return self._token["sign"] in signs and bool(self._take())

    def _take(self) -> re.Match[str]:
        token, self._token = self._token, next(self._tokens)
        return token

    def _fail(self, expected: str) -> NoReturn:
        text, found = self._token.string, self._token[self._token.lastgroup or 0]
        line = text.count("\n", 0, self._token.end() - len(found)) + 1
        raise PyscoreError(
            f"Line {line} has {f'{found!r:.60}' if found else 'the end of the file'} where DOT needs "
            f"{expected}. Correct it, and put double quotes round names that are not plain words."
        )
