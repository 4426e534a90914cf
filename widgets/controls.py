"""The menus of score and method, and the fields of the score that is shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as ui

from pyscore.scores import Score
from pyscore.scores.parameters import Columns
from pyscore.search.methods import METHODS
from pyscore.validation.tuning import usual_parameter
from pyscore.widgets.fields import Field, Send, field_for
from pyscore.widgets.scenario import Scenario

KEEP_FIXED = "keep"


class Controls(ui.VBox):
    """`fields` holds "score", "graph" and the parameters. All of those but the main one are folded away."""

    def __init__(self, set_score: Send, set_method: Send, set_parameter: Callable[[str, Any], None]) -> None:
        super().__init__(_dom_classes=["ps-controls"])
        self._set_parameter = set_parameter
        self._scores: dict[type[Score], Score] = {}
        self._offered: dict[tuple[Any, ...], list[type[Score]]] = {}
        self._fields: dict[tuple[type[Score], tuple[str, ...]], list[Field]] = {}
        methods = {"keep it fixed": KEEP_FIXED} | {f"learn by {method}": method for method in METHODS}
        self._score = Field("score", ui.Dropdown(), lambda kind: set_score(self._scores.get(kind, kind)))
        self._method = Field("graph", ui.Dropdown(options=methods), set_method)
        self._folded = ui.VBox(_dom_classes=["ps-folded"])
        self.fold = ui.Accordion([self._folded], _dom_classes=["ps-more"])
        self.fields: dict[str, Field] = {}

    def show(self, scenario: Scenario) -> None:
        score = scenario.score
        self._show_menu(scenario)
        self._method.show(scenario.search.method if scenario.graph is None else KEEP_FIXED)
        parameters = self._parameter_fields(score, scenario.columns)
        for field in parameters:
            field.show(getattr(score, field.name))
        self.fields = {field.name: field for field in (self._score, self._method, *parameters)}
        main, rest = parameters[:1], parameters[1:]
        changed = sum(getattr(score, one.name) != score.parameters[one.name].default for one in rest)
        self._folded.children = rest
        self.fold.titles = (f"More parameters ({changed} set)" if changed else "More parameters",)
        self.children = (self._score, self._method, *main, *([self.fold] if rest else []))

    def _show_menu(self, scenario: Scenario) -> None:
        kind, menu, key = type(scenario.score), self._score.entry, (scenario.table, scenario.columns)
        self._scores[kind] = scenario.score
        if key not in self._offered:
            self._offered = {key: scenario.fitting_scores()}
        options = tuple((one.__name__, one) for one in dict.fromkeys([*self._offered[key], kind]))
        if menu.options != options:
            # New options select their first.
            self._score._shown, menu.options = options[0][1], options
        self._score.show(kind)
        menu.tooltip = (kind.__doc__ or "").partition("\n")[0]

    def _parameter_fields(self, score: Score, columns: tuple[str, ...]) -> list[Field]:
        if (key := (type(score), columns)) not in self._fields:
            main = usual_parameter(score)
            ordered = sorted(
                score.parameters.values(), key=lambda one: (one.name != main, isinstance(one, Columns))
            )
            self._fields[key] = [
                field_for(one, partial(self._set_parameter, one.name), columns) for one in ordered
            ]
        return self._fields[key]
