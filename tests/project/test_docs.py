"""The examples in the manual and the docstrings run, and the manual matches the code."""

import doctest
import importlib
import pkgutil
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import pyscore
from tests import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_WITH_THE_R_TESTS = ROOT / "docs" / "bnlearn.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != RUN_WITH_THE_R_TESTS], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    commands = [
        line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("pyscore ")
    ]
    for command in commands:
        subprocess.run(
            command.replace("pyscore", f"{sys.executable} -m pyscore", 1),
            shell=True,
            cwd=tmp_path,
            check=True,
        )
    (tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_docstring_examples():
    packages = ("scores", "graph", "table", "validation")
    folders = {f"pyscore.{name}.": [str(Path(pyscore.__file__).parent / name)] for name in packages}
    names = [module.name for prefix, path in folders.items() for module in pkgutil.iter_modules(path, prefix)]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) >= len(pyscore.SCORES)


def test_the_reference_is_current():
    tool = runpy.run_path(ROOT / "tooling" / "write_reference.py")
    written = tool["PAGE"].read_text(encoding="utf-8").split(tool["MARK"])[1]
    assert written == tool["reference"](), "Run python tooling/write_reference.py"
