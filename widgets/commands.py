"""What each message from the browser does."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pyscore.errors import PyscoreError
from pyscore.graph.formats.write import ENDINGS
from pyscore.widgets import columns, pinned
from pyscore.widgets.asking import Evidence
from pyscore.widgets.scenario import Scenario

if TYPE_CHECKING:
    from pyscore.widgets.explorer import Explorer


def carry_out(explorer: "Explorer", command: str, values: list[Any]) -> None:
    apply, shown = explorer._apply, explorer._shown
    match command, values:
        case "edit", [action, tail, head]:
            explorer.edit(action, tail, head)
        case "undo", []:
            explorer.undo()
        case "pin", []:
            explorer.pin()
        case "unpin", [name]:
            apply(lambda now: pinned.without_pin(now, name))
        case "open", [name]:
            apply(lambda now: pinned.with_pin_opened(now, name))
        case "learn", [name, value]:
            apply(lambda now: _learning_at(now, name, value))
        case "read", [column, how]:
            explorer.read_as(column, how)
        case "read by default", []:
            apply(columns.with_default_reading)
        case "use", [column, used]:
            apply(lambda now: columns.with_use(now, shown, column, used))
        case "restore", [name, None]:
            raise PyscoreError(f"{name} is too large to send from here. Call restore(path) in a cell.")
        case "restore", [name, text]:
            explorer._restore(text, name, strict=True)
        case "export", [ending, asker]:
            name, format = (
                ("explorer.json", "work") if ending == ".json" else (f"graph{ending}", ENDINGS[ending])
            )
            explorer.view.send({"asker": asker, "name": name, "text": explorer._text(format)})
        case "stop", ["search"]:
            explorer._runner.stop()
        case _:
            _look(explorer, command, values)
            explorer._redraw()


def _look(explorer: "Explorer", command: str, values: list[Any]) -> None:
    """The commands that leave the scenario as it is."""
    screen, panels = explorer._screen, explorer._screen.panels
    match command, values:
        case "seen", []:
            panels.seen = True
        case "dismiss", []:
            pass  # Every command clears the last error.
        case "select", names:
            screen.select(tuple(names))
        case "neighbours", [node]:
            screen.show_neighbours(node)
        case "tidy", []:
            explorer._runner.shown = explorer._shown.tidied()
        case "tab", [name]:
            panels.tab = name or ""
        case "run", [name]:
            screen.studies[name].start(explorer._shown)
        case "stop", [name]:
            screen.studies[name].stop()
        case "evidence", [name, value, kind]:
            panels.ask.evidence = panels.ask.evidence.setting(name, value, kind)
        case "no evidence", []:
            panels.ask.evidence = Evidence()
        case _:
            raise ValueError(f"Unknown command {command!r}")


def _learning_at(scenario: Scenario, name: str, value: float) -> Scenario:
    """A point of the path stands for a learned graph. It takes the place of a fixed one, until an undo."""
    score = scenario.score.replace(**{name: value})
    if scenario.graph is None:
        return scenario.with_score(score)
    # The path was traced on the fixed graph's columns.
    others = frozenset(scenario.table.names) - set(scenario.columns)
    return replace(scenario.with_graph(None, left_out=others), score=score, sets_score=True)
