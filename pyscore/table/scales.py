"""The order of text that spells a scale, as surveys are exported: 'Agree', 'Often', '25-34', '3 - Neutral'.

That order is only a candidate. As with whole numbers, the column's relations decide whether it is used.
"""

import re
from collections.abc import Sequence

_LEAST_LEVELS = 4  # Three lose little as categories.
_DEGREES = ("slightly", "somewhat", "fairly", "moderately", "mostly", "", "very", "strongly", "extremely")
_MIDDLES = ("neither", "neutral", "undecided")
_POLES = (
    ("disagree", "agree"),
    ("disapprove", "approve"),
    ("dissatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("oppose", "support"),
    ("difficult", "easy"),
    ("negative", "positive"),
)
_ONE_SIDED = (
    "never, almost never, rarely, seldom, occasionally, sometimes, often, frequently, very often, usually, "
    "most of the time, almost always, always",
    "never, yearly, monthly, weekly, daily",
    "not at all, a little, a little bit, slightly, somewhat, moderately, quite a bit, a lot, very, "
    "very much, extremely",
    "very bad, very poor, bad, poor, fair, average, good, very good, excellent",
    "none, very low, low, medium, moderate, high, very high",
    "none, minimal, mild, moderate, moderately severe, severe, very severe",
)
_NUMBER = r"[$€£]?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_LOWEST_BAND = re.compile(rf"(?:<=?|≤|under|below|less than|up to) ?{_NUMBER}(?: ?[^\W\d].*)?")
_HIGHEST_BAND = re.compile(rf"(?:>=?|≥|over|above|more than) ?{_NUMBER}(?: ?[^\W\d].*)?")
_NUMBERED = re.compile(rf"{_NUMBER}(?:$|[-–+ ]|[.:)=] ).*")


def _two_sided(low: str, high: str) -> list[str]:
    below, above = ([f"{degree} {pole}".strip() for degree in _DEGREES] for pole in (low, high))
    return [*below[::-1], *_MIDDLES, *above]


_SCALES = [_two_sided(*poles) for poles in _POLES] + [scale.split(", ") for scale in _ONE_SIDED]


def in_scale_order(labels: Sequence[str]) -> list[str] | None:
    """The labels from lowest to highest, if each is a different step of one scale."""
    if len(labels) < _LEAST_LEVELS:
        return None
    plain = [re.sub(r"^neither .*", "neither", label.casefold().replace("_", " ")) for label in labels]
    scale = next((scale for scale in _SCALES if set(plain).issubset(scale)), None)
    steps: dict[float, str] = {}
    for label, words in zip(labels, plain, strict=True):
        step = scale.index(words) if scale else _step_of_band(words)
        if step is None or step in steps:
            return None
        steps[step] = label
    return [steps[step] for step in sorted(steps)]


def _step_of_band(words: str) -> float | None:
    if _LOWEST_BAND.fullmatch(words):
        return -float("inf")
    if _HIGHEST_BAND.fullmatch(words):
        return float("inf")
    numbered = _NUMBERED.fullmatch(words)
    return float(numbered[1].replace(",", "")) if numbered else None
