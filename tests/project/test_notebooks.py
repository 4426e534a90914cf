"""The example notebooks run, and show a picture where no kernel does."""

from base64 import b64encode

import nbformat
import pytest
from nbclient import NotebookClient

import pyscore as ps
from tests import ROOT


@pytest.fixture
def executed(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def execute(name):
        notebook = nbformat.read(ROOT / "docs" / "notebooks" / name, as_version=4)
        return NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()

    return execute


def text(cell):
    return "".join(output.get("text") or output["data"]["text/plain"] for output in cell.outputs)


def test_the_tour(executed):
    from nbconvert import HTMLExporter

    notebook = executed("tour.ipynb")
    assert "ps.learn(data, ps.SemBic(penalty_discount=12.0), method='auto'" in text(notebook.cells[-1])
    [cell] = [cell for cell in notebook.cells if "explore(" in cell.source]
    widget, still = (output["data"] for output in cell.outputs if "data" in output)
    assert "application/vnd.jupyter.widget-view+json" in widget
    assert all(f">{node}</text>" in still["image/svg+xml"] for node in ps.example()[1].nodes)
    assert 'data-mark="required"' in still["image/svg+xml"]  # A later cell required an edge.
    assert (
        b64encode(still["image/svg+xml"].encode()).decode() in HTMLExporter().from_notebook_node(notebook)[0]
    )


@pytest.mark.r
def test_the_notebook_with_bnlearn(executed):
    cells = [cell for cell in executed("bnlearn.ipynb").cells if cell.cell_type == "code"]
    assert "agrees with bnlearn" in text(cells[3])
    ours, theirs = (float(text(cell).split()[-1]) for cell in cells[-2:])
    assert ours == pytest.approx(theirs, abs=0.01)
