"""The results' pictures, drawn by matplotlib from plain numbers. Each takes axes, or None for new ones."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

_MOST_BARS = 40  # about a page
_LONGEST_LABEL = 60
_BLUE, _PALE, _ORANGE, _GREY = "#1f6fb2", "#a9cbe8", "#d9730d", "#666666"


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


def plot_parameters(
    ax: Axes | None, name: str, bars: Sequence[tuple[str, float]], which: str = "first"
) -> Axes:
    """`which` says what the bars are that lead the list, if only they can be shown."""
    labels, values = zip(*bars[:_MOST_BARS], strict=True)
    ax = _axes(ax, len(labels))
    ax.barh(range(len(labels)), values, color=[_BLUE if value > 0 else _ORANGE for value in values])
    ax.axvline(0, color=_GREY, linewidth=0.8)
    _label_bars(ax, labels)
    ax.set(xlabel=name, title="Fitted parameters" + _some(len(labels), len(bars), which))
    return ax


def plot_losses(ax: Axes | None, losses: np.ndarray, mean: float, error: float) -> Axes:
    """`losses` is by repeat and fold."""
    ax, lone = _axes(ax), losses.shape[1] == 1
    places = np.indices(losses.shape)[0 if lone else 1]
    ax.plot(places.ravel(), losses.ravel(), "o", color=_BLUE, alpha=0.8, label="held-out rows")
    if np.isfinite([mean, error]).all():
        ax.axhline(mean, color=_ORANGE, label="mean")
        ax.axhspan(
            mean - error, mean + error, color=_ORANGE, alpha=0.15, linewidth=0, label="± standard error"
        )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="repeat" if lone else "fold", ylabel="loss per row")
    ax.set_title(f"Held-out loss {mean:.4f} ± {error:.4f}")
    ax.legend()
    return ax


def plot_strengths(ax: Axes | None, every: Sequence[tuple[str, str, float, float]], threshold: float) -> Axes:
    """`every` edge is its tail, head, strength and direction, and the strongest come first."""
    # The doubtful edges are the ones worth a look, so a long list is centred on the threshold.
    strong = sum(row[2] > threshold for row in every)
    first = max(0, min(strong - _MOST_BARS * 2 // 3, len(every) - _MOST_BARS))
    rows = every[first : first + _MOST_BARS]
    strength, direction = np.array([row[2:] for row in rows]).reshape(-1, 2).T
    ax = _axes(ax, len(rows) + 2)
    ax.barh(range(len(rows)), strength, color=_PALE, label="the other way")
    ax.barh(range(len(rows)), strength * direction, color=_BLUE, label="as written")
    ax.axvline(max(threshold, 0.003), color=_ORANGE, linestyle="--", label="threshold")
    _label_bars(ax, [f"{tail} → {head}" for tail, head, *_ in rows])
    ax.set(xlim=(0, 1), xlabel="share of resamples")
    ax.set_title("Edge strength" + _some(len(rows), len(every), "nearest to the threshold"), pad=24)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, borderpad=0, reverse=True)
    return ax


class Point(NamedTuple):
    """One setting of a tuned parameter."""

    value: str
    excess: float
    error: float
    edges: int
    best: bool


def plot_curves(ax: Axes | None, title: str, parameter: str, curves: Mapping[str, Sequence[Point]]) -> Axes:
    """The curves are keyed by their labels, and share their values."""
    ax, lone = _axes(ax), len(curves) == 1
    for label, points in curves.items():
        excess, errors = np.nan_to_num([(point.excess, point.error) for point in points], posinf=np.nan).T
        label = label or "± standard error, paired"
        ax.errorbar(range(len(points)), excess, errors, marker="o", capsize=3, label=label)
        ax.set_xticks(range(len(points)), [point.value for point in points])
        for place, point in enumerate(points):
            if lone:
                ax.annotate(
                    str(point.edges), (place, point.excess), (5, 6), textcoords="offset points", color=_GREY
                )
            if point.best:
                ax.plot(place, point.excess, "o", color=_ORANGE, ms=14, fillstyle="none", mew=2, label="best")
    ax.axhline(0, color=_GREY, linewidth=0.8)
    ax.set(xlabel=parameter, ylabel="held-out loss above the lowest")
    ax.set_title(title + ", with each graph's number of edges" * lone)
    ax.legend()
    return ax
