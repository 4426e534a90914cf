"""The data as the user gave it, and what generated code should call it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from IPython import get_ipython

from pyscore.table import Covariance, Table


class Origin:
    def __init__(self, given: Any, table: Table) -> None:
        self._given, self.table = given, table
        self.path: Path | None = getattr(table._source, "text_file", None)
        """The file that, with the table's options, gives the table again."""
        if isinstance(given, str | os.PathLike):
            self.path = Path(given).expanduser().absolute()
        if isinstance(table._options.weights, np.ndarray):
            self.path = None

    @property
    def rows(self) -> float:
        """As given, before any is dropped or weighted."""
        source = self.table._source
        return source.rows if isinstance(source, Covariance) else source.length

    def variable(self) -> str | None:
        """The notebook's name for the very object that was given, if it has one."""
        names = [name for name, value in _notebook_variables().items() if value is self._given]
        return next((name for name in names if name.isidentifier() and not name.startswith("_")), None)

    def declaring(self, declared: Mapping[str, str]) -> Table:
        """The table, with some columns' kinds overruled."""
        if not declared:
            return self.table
        kinds = {kind: set(getattr(self.table._options, kind)) - set(declared) for kind in declared.values()}
        for name, kind in declared.items():
            kinds[kind].add(name)
        options: dict[str, Any] = {kind: sorted(names) for kind, names in kinds.items()}
        return Table(self.table, **options)


def placeholder() -> str:
    """A name that the notebook does not use, so that pasted code cannot pick up another table."""
    name, taken = "data", _notebook_variables()
    while name in taken:
        name = f"your_{name}"
    return name


def _notebook_variables() -> dict[str, Any]:
    shell = get_ipython()
    return dict(shell.user_ns) if shell else {}
