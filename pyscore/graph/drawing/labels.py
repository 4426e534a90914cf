"""Short labels for long names, no two of which are alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence

LONGEST_LABEL = 28
_HEAD = 11  # Letters kept before the cut. More stay after it, since names of one kind mostly differ there.
_CONTEXT = 6  # Letters kept at each end, and on each side of the part in which names differ.


def short_labels(names: Sequence[str]) -> dict[str, str]:
    """By name. A label is longer than `LONGEST_LABEL` only where that tells it from another."""
    alike = defaultdict(list)
    for name in names:
        alike[_without_middle(name)].append(name)
    labels: dict[str, str] = {}
    for label, group in alike.items():
        labels |= {group[0]: label} if len(group) == 1 else _by_difference(group, brief=len(alike) == 1)
    uses = Counter(labels.values())
    while len(uses) < len(labels):
        labels = {name: label if uses[label] == 1 else name for name, label in labels.items()}
        uses = Counter(labels.values())
    return labels


def _without_middle(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[:_HEAD]}…{name[_HEAD + 1 - LONGEST_LABEL :]}"


def _by_difference(names: list[str], brief: bool) -> dict[str, str]:
    """Shorten the start and the end that these names share. If all names do, their outer ends can go."""
    start = _shared_start(names)
    end = _shared_start([name[start:][::-1] for name in names])
    head, tail = _ends_of(names[0][:start]), _ends_of(names[0][len(names[0]) - end :])
    if brief:
        head = head[_CONTEXT:] if len(head) < start else head
        tail = tail[:-_CONTEXT] if len(tail) < end else tail
    return {name: head + name[start : len(name) - end] + tail for name in names}


def _shared_start(names: list[str]) -> int:
    first, last = min(names), max(names)
    return next((at for at, letter in enumerate(first) if letter != last[at]), len(first))


def _ends_of(shared: str) -> str:
    return shared if len(shared) <= 2 * _CONTEXT + 1 else f"{shared[:_CONTEXT]}…{shared[-_CONTEXT:]}"
