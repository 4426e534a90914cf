"""The one way from a column's label to its name, so that whatever names a column names it everywhere."""

from collections.abc import Container
from typing import Any

import numpy as np


def name_of(label: Any) -> str:
    """A label as text. Frames label their columns with numbers, tuples and dates too."""
    return label if type(label) is str else str(_plain(label))


def _plain(label: Any) -> Any:
    """Inside a tuple, numpy's 1 would be spelled 'np.int64(1)'."""
    if isinstance(label, tuple):
        return tuple(map(_plain, label))
    return label.item() if isinstance(label, np.number | np.str_ | np.bool_) else label


def is_label(value: Any, names: Container[str]) -> bool:
    """Whether a value is one label rather than a list. A tuple is one if it names a column."""
    if isinstance(value, tuple):
        return name_of(value) in names
    return isinstance(value, str) or not np.iterable(value)


class ByName(dict[str, Any]):
    """A dict with names for keys, which is also indexed by their labels."""

    def __missing__(self, label: Any) -> Any:
        if type(label) is str:
            raise KeyError(label)
        return self[name_of(label)]
