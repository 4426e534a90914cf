"""Rewrite the part of docs/scores.md that comes from the registry."""

import inspect
from pathlib import Path

from pyscore import SCORES
from pyscore._files import write_text

PAGE = Path(__file__).resolve().parent.parent / "docs" / "scores.md"
MARK = "<!-- Written by tooling/write_reference.py from here on. -->\n"
FIRST = ("sem-bic", "discrete-bic", "bdeu")


def reference() -> str:
    lines = []
    for name in [*FIRST, *sorted(set(SCORES) - set(FIRST))]:
        score = SCORES[name]
        definition = (inspect.getdoc(score) or "").split(">>>")[0].strip()
        lines += ["", f"### {score.__name__}", "", f"`{name}`. {definition}"]
        if vars(score).get("aliases"):
            others = (
                f"`{alias}`" + f" (`{score(**implied)!r}`)" * bool(implied)
                for alias, implied in score.aliases.items()
            )
            lines += ["", f"It also answers to {', '.join(others)}."]
        if score.parameters:
            lines += [
                "",
                "| Parameter | In Tetrad, bnlearn | Default | Allowed | Meaning |",
                "| --- " * 5 + "|",
            ]
        for one in score.parameters.values():
            others = ", ".join(f"`{spelling}`" for spelling in one.spellings[1:])
            default = list(one.default) if isinstance(one.default, tuple) else one.default
            lines.append(f"| `{one.name}` | {others} | `{default!r}` | {one.allowed} | {one.help} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    write_text(PAGE, PAGE.read_text(encoding="utf-8").split(MARK)[0] + MARK + reference())
