"""R's help pages on the scores and on the options of a table, from what Python declares."""

import inspect
import re
from typing import Any

from pyscore.r_wrapper.registry import r_name
from pyscore.r_wrapper.wording import in_r_terms
from pyscore.scores import Score
from pyscore.scores.parameters import Columns, Parameter
from pyscore.table import Table

_EXAMPLE_DATA = {"discrete": "learning.test", "continuous": "gaussian.test", "mixed": "gaussian.test"}


def score_page(kind: type[Score]) -> str:
    name, data = r_name(kind), _EXAMPLE_DATA[kind.reading]
    summary, *details = (inspect.getdoc(kind) or name).split(">>>")[0].strip().split("\n\n")
    formals = [in_r_terms(f"{key}={one.default!r}") for key, one in kind.parameters.items()]
    arguments = [rf"\item{{{key}}}{{{_about(one)}}}" for key, one in kind.parameters.items()]
    sections = {
        "name": name,
        "alias": name,
        "title": _escaped(summary.rstrip(".")),
        "description": "\n\n".join(map(_paragraph, [summary, *details])),
        "usage": f"{name}(" + ",\n  ".join([*formals, "..."]) + ")",
        "arguments": "\n".join([*arguments, r"\item{\dots}{Parameters as Tetrad or bnlearn names them.}"]),
        "value": r"A score for \code{\link{ps_score}}, \code{\link{ps_learn}} and the rest.",
        "examples": f"ps_score(hc({data}), {data}, {name}())",
    }
    return _page(sections)


def options_page() -> str:
    """Table's docstring explains each option in an entry of the form "name, name: text"."""
    entries = re.findall(r"^([a-z_, ]+): (.*(?:\n .*)*)", inspect.getdoc(Table) or "", re.MULTILINE)
    items = "\n".join(rf"\item{{\code{{{names}}}}}{{{_paragraph(text)}}}" for names, text in entries)
    description = rf"Every function that takes data takes these in \code{{\dots}}. \describe{{{items}}}"
    return _page(
        {
            "name": "ps_options",
            "alias": "ps_options",
            "title": "How to Read the Data",
            "description": description,
        }
    )


def _page(sections: dict[str, str]) -> str:
    return "".join(f"\\{section}{{{text}}}\n" for section, text in sections.items())


def _about(parameter: Parameter[Any]) -> str:
    tetrad = rf" In Tetrad, \code{{{parameter.tetrad}}}." if parameter.tetrad else ""
    allowed = "a character vector, which may be []" if isinstance(parameter, Columns) else parameter.allowed
    return _escaped(in_r_terms(f"{parameter.help} It must be {allowed}.")) + tetrad


def _paragraph(text: str) -> str:
    is_formula = text.startswith(" ")
    return rf"\preformatted{{{_escaped(text)}}}" if is_formula else _escaped(in_r_terms(text))


def _escaped(text: str) -> str:
    return re.sub(r"[\\%{}]", r"\\\g<0>", text)
