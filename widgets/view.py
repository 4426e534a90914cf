"""The part of the explorer that the browser draws."""

import secrets
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from pyscore.errors import PyscoreError

Plain = dict[str, Any]

_STATIC = Path(__file__).with_name("static")


def _concatenated(pattern: str) -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(_STATIC.glob(pattern)))


class View(anywidget.AnyWidget):
    """Only the kernel sets these traits. The browser answers with messages."""

    # anywidget loads one module, so the scripts share a scope and need no build step.
    _esm, _css = _concatenated("*.js"), _concatenated("*.css")

    picture = traitlets.Dict().tag(sync=True)
    summary = traitlets.Dict().tag(sync=True)
    selection = traitlets.Dict().tag(sync=True)
    panel = traitlets.Dict().tag(sync=True)
    running = traitlets.Dict(help="By name: the work that can be stopped, and its progress.").tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    busy = traitlets.Bool().tag(sync=True)
    work = traitlets.Unicode(help="The text of the saved file, for when the kernel is gone.").tag(sync=True)
    still_class = traitlets.Unicode().tag(sync=True)
    identity = traitlets.Unicode(help="By this, the browser asks if the kernel is there.").tag(sync=True)

    def __init__(self) -> None:
        token = secrets.token_hex(16)
        super().__init__(model_id=token, identity=token, still_class=f"ps-still-{token}")


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, PyscoreError) else f"{type(error).__name__}: {error}"
