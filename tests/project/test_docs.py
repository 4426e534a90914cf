"""The examples in the manual and the docstrings run, and the manual matches the code."""

import doctest
import importlib
import re
import runpy
import subprocess
import sys

import pytest

import pyscore
from tests import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = ["architecture.md", "benchmarks.md", "bnlearn.md"]  # The R tests run the last.
LANGUAGES = ["python", "pycon", "sh", "r", "text", "json", ""]
ENDING = """
import doctest
assert not doctest.testfile("shown.txt", module_relative=False, globs=globals(), encoding="utf-8").failed
open("finished", "w").close()
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def run_examples(page, folder):
    """Run a page's commands, then its Python, and check the output that it shows after `>>>`."""
    fences = re.findall(r"^ *(?:```|~~~)(.*)", page.read_text(encoding="utf-8"), re.M)
    # A block that is marked in another way, or indented, would never be run.
    assert set(fences[::2]) <= set(LANGUAGES)
    assert all(fences.count(language) == len(blocks(page, language)) for language in ("python", "pycon"))
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [line for line in lines if line.startswith("pyscore ")]
    for command in commands:
        subprocess.run(f"{sys.executable} -m {command}", shell=True, cwd=folder, check=True)
    script, shown = ("\n".join(blocks(page, language)) for language in ("python", "pycon"))
    assert commands or script.strip(), f"{page.name} has no example"
    (folder / "shown.txt").write_text(shown, encoding="utf-8")
    (folder / "examples.py").write_text(script + ENDING, encoding="utf-8")
    subprocess.run([sys.executable, "examples.py"], cwd=folder, check=True)
    assert (folder / "finished").exists()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name not in NOT_RUN], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


def test_no_example_is_left_out():
    assert [name for name in NOT_RUN if blocks(ROOT / "docs" / name, "python")] == ["bnlearn.md"]


@pytest.mark.parametrize(
    "text",
    [
        "No code.\n",
        "```python\n```\n",
        "```python\nx = 1\n```\n```py\nx = 2\n```\n",
        "```python\nx = 1\n```\n  ```python\n  x = 2\n  ```\n",
        "```python\nraise SystemExit\n```\n",
        "```python\nx = 1\n```\n```pycon\n>>> x\n2\n```\n",
    ],
)
def test_examples_that_prove_nothing_or_are_wrong_fail(text, tmp_path):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises((AssertionError, subprocess.CalledProcessError)):
        run_examples(tmp_path / "page.md", tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_docstring_examples():
    paths = [path for path in (ROOT / "pyscore").rglob("*.py") if ">>> " in path.read_text(encoding="utf-8")]
    names = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) >= len(pyscore.SCORES)


def test_the_reference_is_current():
    tool = runpy.run_path(ROOT / "tooling" / "write_reference.py")
    written = tool["PAGE"].read_text(encoding="utf-8").split(tool["MARK"])[1]
    assert written == tool["reference"](), "Run python tooling/write_reference.py"
