"""Work an explorer as the browser would."""

import threading

import pyscore as ps


def tell(explorer, command, *values):
    explorer.view._handle_custom_msg({"command": command, "values": list(values)}, [])


def send(explorer, command, *values):
    """The view, once all the work that the command starts is done."""
    tell(explorer, command, *values)
    return explorer.wait().view


def enter(explorer, name, value):
    explorer.controls.fields[name].entry.value = value
    explorer.wait()


class Gate:
    """Holds every search on another thread until it is opened."""

    def __init__(self, monkeypatch):
        self.open, arcs = threading.Event(), ps.learning.Search.arcs

        def held(search, scorer):
            if threading.current_thread() is not threading.main_thread():
                self.open.wait(180)
            return arcs(search, scorer)

        monkeypatch.setattr(ps.learning.Search, "arcs", held)
