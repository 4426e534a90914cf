"""A control for each parameter of a score, made from its declaration."""

import math
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as ui

from pyscore.scores.parameters import Choice, Columns, Number, Parameter, Switch

NOTCHES = 100  # About one for every two pixels of a slider.
_LIST_ROWS = 8
Send = Callable[[Any], None]


def _help(parameter: Parameter[Any]) -> ui.HTML:
    alias = f"Tetrad: <code>{escape(parameter.tetrad)}</code>" if parameter.tetrad else ""
    return ui.HTML(f"{escape(parameter.help)} <span>{alias}</span>").add_class("ps-help")


class Field(ui.VBox):
    """A titled input. It reports what the user enters, and stays silent about what `show` sets."""

    def __init__(self, name: str, entry: ui.Widget, send: Send, about: Parameter[Any] | None = None) -> None:
        self.name, self.entry, self._on_entry = name, entry, send
        self._shown = entry.value
        entry.observe(self._entered, "value")
        # The description names the input for screen readers; the style sheet makes it the title.
        entry.description = name.replace("_", " ").capitalize()
        self._about = [_help(about)] if about else []
        super().__init__([entry, *self._about], _dom_classes=["ps-field", f"ps-field-{name}"])

    def show(self, value: Any) -> None:
        self._shown = self.entry.value = value

    def _entered(self, change: Any) -> None:
        if change.new != self._shown:
            self._shown = change.new
            self._on_entry(self._parsed(change.new))

    def _parsed(self, entered: Any) -> Any:
        return entered


class TextField(Field):
    """Text rather than a number box, so that the parameter itself words what is wrong with an entry."""

    def __init__(self, parameter: Parameter[Any], send: Send) -> None:
        entry = ui.Text(continuous_update=False, placeholder="auto" if parameter.default is None else "")
        super().__init__(parameter.name, entry, send, parameter)
        self._default = parameter.default

    def show(self, value: Any) -> None:
        super().show("" if value is None else str(value).removesuffix(".0"))

    def _parsed(self, entered: str) -> Any:
        if entered.strip().casefold() in ("", "auto", "none"):
            return self._default
        try:
            return float(entered)
        except ValueError:
            return entered.strip()


class SliderField(TextField):
    """The slider counts notches. One of floats would round a typed value and send it back as a change."""

    def __init__(self, parameter: Number, send: Send, variables: int) -> None:
        super().__init__(parameter, send)
        low, high = parameter.slider
        if parameter.name == "structure_prior":  # It must stay below the number of candidate parents.
            high = min(high, max(variables - 1.1, low))
        self._ends, self._notch = (low, high), 0
        self.logarithmic = parameter.slider[0] > 0
        self.slider = ui.IntSlider(max=NOTCHES, readout=False, tooltip=self.entry.description)
        self.slider.observe(self._slider_moved, "value")
        self.children = (self.entry, self.slider, *self._about)

    def show(self, value: Any) -> None:
        super().show(value)
        self._notch = min(range(NOTCHES + 1), key=lambda notch: abs(self._value_at(notch) - value))
        self.slider.value = self._notch

    def _value_at(self, notch: int) -> float:
        (low, high), share = self._ends, notch / NOTCHES
        value = low * math.pow(high / low, share) if self.logarithmic else low + (high - low) * share
        return float(f"{min(max(value, low), high):.3g}")

    def _slider_moved(self, change: Any) -> None:
        if change.new != self._notch:
            self._notch = change.new
            self._on_entry(self._value_at(change.new))


class SwitchField(Field):
    """It holds words, since a menu takes None to mean that nothing is chosen."""

    _WORDS = ("auto", "yes", "no")
    _VALUES = (None, True, False)

    def __init__(self, parameter: Switch, send: Send) -> None:
        super().__init__(parameter.name, ui.Dropdown(options=self._WORDS), send, parameter)

    def show(self, value: Any) -> None:
        super().show(self._WORDS[self._VALUES.index(value)])

    def _parsed(self, entered: str) -> Any:
        return self._VALUES[self._WORDS.index(entered)]


class ColumnsField(Field):
    """Folded away, since the default fills these in. Its title says how many columns are chosen."""

    _NONE, _ALL = 0, 1  # Numbers, which no column's name can equal.

    def __init__(self, parameter: Columns, send: Send, columns: tuple[str, ...]) -> None:
        self._columns, self._ticked = set(columns), set[Any]()
        options: list[tuple[str, Any]] = [("(none)", self._NONE), *((name, name) for name in columns)]
        if parameter.default is None:
            options.insert(1, ("(all that apply)", self._ALL))
        entry = ui.SelectMultiple(options=options, rows=min(len(options), _LIST_ROWS))
        super().__init__(parameter.name, entry, send, parameter)
        self.children: tuple[ui.Widget, ...]
        self.fold = ui.Accordion([ui.VBox(self.children)])
        self.children = (self.fold,)

    def show(self, value: Any) -> None:
        names = tuple(filter(self._columns.__contains__, value or ()))
        super().show(names or (self._ALL if value is None else self._NONE,))
        self._ticked = set(self._shown)
        count = "all that apply" if value is None else f"{len(names):,}" if names else "none"
        self.fold.titles = (f"{self.entry.description}: {count}",)

    def _parsed(self, entered: tuple[Any, ...]) -> Any:
        new = set(entered) - self._ticked
        if self._ALL in new:
            return None
        return [] if self._NONE in new else [name for name in entered if isinstance(name, str)]


def field_for(parameter: Parameter[Any], send: Send, columns: tuple[str, ...]) -> Field:
    match parameter:
        case Columns():
            return ColumnsField(parameter, send, columns)
        case Number():
            return SliderField(parameter, send, len(columns))
        case Switch():
            return SwitchField(parameter, send)
        case Choice():
            return Field(parameter.name, ui.Dropdown(options=parameter.choices), send, parameter)
    return TextField(parameter, send)
