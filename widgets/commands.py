"""What each message from the browser does."""

from dataclasses import replace
from typing import Any

from pyscore.errors import PyscoreError
from pyscore.graph.formats.write import ENDINGS
from pyscore.widgets import columns, pinned
from pyscore.widgets.asking import Evidence
from pyscore.widgets.edits import edited
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.workbench import WORK, Workbench


def carry_out(bench: Workbench, command: str, values: list[Any]) -> None:
    apply, shown = bench.apply, bench.shown
    match command, values:
        case "edit", [action, tail, head]:
            apply(lambda now: edited(now, shown, action, (tail, head)))
        case "undo", []:
            bench.undo()
        case "pin", []:
            apply(lambda now: pinned.with_pin(now, None, shown.graph))
        case "unpin", [name]:
            apply(lambda now: pinned.without_pin(now, name))
        case "open", [name]:
            apply(lambda now: pinned.with_pin_opened(now, name))
        case "learn", [name, value]:
            apply(lambda now: _learning_at(now, name, value))
        case "read", [column, how]:
            apply(lambda now: columns.with_reading(now, shown, column, how))
        case "read by default", []:
            apply(columns.with_default_reading)
        case "use", [column, used]:
            apply(lambda now: columns.with_use(now, shown, column, used))
        case "restore", [name, None]:
            raise PyscoreError(f"{name} is too large to send from here. Call restore(path) in a cell.")
        case "restore", [name, text]:
            bench.restore(text, name, strict=True)
        case "export", [ending, asker]:
            name, format = (
                ("explorer.json", WORK) if ending == ".json" else (f"graph{ending}", ENDINGS[ending])
            )
            bench.view.send({"asker": asker, "name": name, "text": bench.text(format)})
        case "stop", ["search"]:
            bench.runner.stop()
        case _:
            _look(bench, command, values)
            bench.redraw()


def _look(bench: Workbench, command: str, values: list[Any]) -> None:
    """The commands that leave the scenario as it is."""
    screen, panels = bench.screen, bench.screen.panels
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
            bench.runner.shown = bench.shown.tidied()
        case "tab", [name]:
            panels.tab = name or ""
        case "run", [name]:
            screen.studies[name].start(bench.shown)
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
