"""A picture of each result, drawn by matplotlib."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pyscore.validation.cross_validation import CrossValidation
from pyscore.validation.model import DEVIATION, INTERCEPT, Model
from pyscore.validation.strength import Bootstrap
from pyscore.validation.tuning import Trial, Tuning

_MOST_BARS = 40
_LONGEST_LABEL = 60
_BLUE, _PALE, _ORANGE, _GREY = "#1f6fb2", "#a9cbe8", "#d9730d", "#666666"


@singledispatch
def plot(result: Any, ax: Axes | None) -> Axes:
    raise TypeError(f"There is no plot of a {type(result).__name__}.")


def _axes(ax: Axes | None, bars: int = 0) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(
            figsize=(7.5, max(2.5, 1.4 + 0.22 * bars) if bars else 4.2), layout="constrained"
        )[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _label_bars(ax: Axes, labels: Sequence[str]) -> None:
    short = [label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…" for label in labels]
    ax.set_yticks(range(len(labels)), short, parse_math=False, fontsize=9)
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)


def _some(shown: int, total: int, which: str) -> str:
    return f" ({shown} of {total:,}: the {which})" if shown < total else ""


@plot.register
def _(model: Model, ax: Axes | None) -> Axes:
    """The slopes or, if there are none, the tables."""
    slopes = [
        (f"{term} → {node}{f'={level}' if level else ''}{f' | {given}' if given else ''}", estimate)
        for node, given, level, term, estimate in model.coefficient_rows
        if term not in (INTERCEPT, DEVIATION)
    ]
    chances = [
        (f"{node}={level}{f' | {given}' if given else ''}", chance)
        for node, given, level, _, chance in ([] if slopes else model.probability_rows)
    ]
    means = [
        (f"{row[0]}{f' | {row[1]}' if row[1] else ''}", row[4])
        for row in model.coefficient_rows
        if row[3] == INTERCEPT
    ]
    name, bars = next(
        pair
        for pair in [
            ("slope", sorted(slopes, key=lambda bar: -abs(bar[1]))),
            ("probability", chances),
            ("mean", means),
        ]
        if pair[1]
    )
    labels, values = zip(*bars[:_MOST_BARS], strict=True)
    ax = _axes(ax, len(labels))
    ax.barh(range(len(labels)), values, color=[_BLUE if value > 0 else _ORANGE for value in values])
    ax.axvline(0, color=_GREY, linewidth=0.8)
    _label_bars(ax, labels)
    ax.set(
        xlabel=name,
        title="Fitted parameters" + _some(len(labels), len(bars), "largest" if slopes else "first"),
    )
    return ax


@plot.register
def _(result: CrossValidation, ax: Axes | None) -> Axes:
    ax, losses = _axes(ax), result.fold_losses.reshape(result.repeats, -1)
    lone = losses.shape[1] == 1
    places = np.indices(losses.shape)[0 if lone else 1]
    ax.plot(places.ravel(), losses.ravel(), "o", color=_BLUE, alpha=0.8, label="held-out rows")
    if np.isfinite([result.loss, result.standard_error]).all():
        ax.axhline(result.loss, color=_ORANGE, label="mean")
        low, high = result.loss - result.standard_error, result.loss + result.standard_error
        ax.axhspan(low, high, color=_ORANGE, alpha=0.15, linewidth=0, label="± standard error")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="repeat" if lone else "fold", ylabel="loss per row")
    ax.set_title(f"Held-out loss {result.loss:.4f} ± {result.standard_error:.4f}")
    ax.legend()
    return ax


@plot.register
def _(result: Bootstrap, ax: Axes | None) -> Axes:
    every = result.edge_rows[::2]
    # The doubtful edges are the ones worth a look, so a long list is centred on the threshold.
    strong = sum(row[2] > result.threshold for row in every)
    first = max(0, min(strong - _MOST_BARS * 2 // 3, len(every) - _MOST_BARS))
    rows = every[first : first + _MOST_BARS]
    strength, direction = np.array([row[2:] for row in rows]).reshape(-1, 2).T
    ax = _axes(ax, len(rows) + 2)
    ax.barh(range(len(rows)), strength, color=_PALE, label="the other way")
    ax.barh(range(len(rows)), strength * direction, color=_BLUE, label="as written")
    ax.axvline(max(result.threshold, 0.003), color=_ORANGE, linestyle="--", label="threshold")
    _label_bars(ax, [f"{tail} → {head}" for tail, head, *_ in rows])
    ax.set(xlim=(0, 1), xlabel="share of resamples")
    ax.set_title("Edge strength" + _some(len(rows), len(every), "nearest to the threshold"), pad=24)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, borderpad=0, reverse=True)
    return ax


@plot.register
def _(result: Tuning, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    name = max(
        result.parameters, key=lambda name: len({getattr(trial.score, name) for trial in result.trials})
    )
    curves: dict[str, list[Trial]] = {}
    for trial in result.trials:
        others = (f"{other}={getattr(trial.score, other)}" for other in result.parameters if other != name)
        curves.setdefault(", ".join(others), []).append(trial)
    values = list(dict.fromkeys(getattr(trial.score, name) for trial in result.trials))
    for label, trials in curves.items():
        excess, errors = np.nan_to_num(
            [(trial.excess, trial.excess_error) for trial in trials], posinf=np.nan
        ).T
        ax.errorbar(
            range(len(values)),
            excess,
            errors,
            marker="o",
            capsize=3,
            label=label or "± standard error, paired",
        )
        for place, trial in enumerate(trials if len(curves) == 1 else ()):
            ax.annotate(
                str(trial.edges), (place, trial.excess), (5, 6), textcoords="offset points", color=_GREY
            )
    best = values.index(getattr(result.best, name)), result.best_trial.excess
    ax.plot(*best, "o", color=_ORANGE, markersize=14, fillstyle="none", markeredgewidth=2, label="best")
    ax.axhline(0, color=_GREY, linewidth=0.8)
    ax.set_xticks(
        range(len(values)), [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    )
    ax.set(xlabel=name, ylabel="held-out loss above the lowest")
    ax.set_title(
        type(result.best).__name__ + (", with each graph's number of edges" if len(curves) == 1 else "")
    )
    ax.legend()
    return ax
