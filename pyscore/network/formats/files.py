"""Reading a model file, whose content tells its format, and writing one, whose name does."""

import os
from collections.abc import Callable
from pathlib import Path

from pyscore._files import FilePath, read_text, write_text
from pyscore.errors import PyscoreError
from pyscore.graph.formats.text import located, unfenced
from pyscore.network.formats import from_bif, from_json, to_bif, to_json
from pyscore.network.model import Model

_WRITERS = {".json": to_json.write, ".bif": to_bif.write}


def read_model(path: FilePath) -> Model:
    """Read a model from `write_model`, or a BIF file. Nothing in the file is run."""
    text = unfenced(read_text(path))
    with located(os.fspath(path)):
        if text.lstrip().startswith("{"):
            return from_json.parse(text)
        if from_bif.START.search(text):
            return from_bif.parse(text)
        found = "empty" if not text.strip() else "XML" if text.lstrip().startswith("<") else "no model"
        raise PyscoreError(f"The file is {found}. Give a .json file from write_model, or a .bif file.")


def writer_of(path: FilePath) -> Callable[[Model], str]:
    ending = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if ending not in _WRITERS:
        raise PyscoreError(
            f"The name {os.fspath(path)!r} does not tell the model's format. End it in .json or .bif."
        )
    return _WRITERS[ending]


def write_model(model: Model, path: FilePath) -> None:
    """Write any model exactly as .json, or a discrete one as .bif. A further .gz compresses either."""
    if not isinstance(model, Model):
        raise PyscoreError(f"A {type(model).__name__} is not a model. Pass the result of fit(data, graph).")
    if not model.names:
        raise PyscoreError("The model has no node, so there is nothing to write.")
    write_text(path, writer_of(path)(model))
