"""The package as a stranger gets it: a fresh venv on the newest dependencies, with no R."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from pytest import approx

import pyscore as ps
from tests import ROOT

pytestmark = pytest.mark.wheel


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the files as they are now, so that no stale build product gets in."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Source"],
    ):
        run("git", *step, cwd=folder)
    return folder


def install(folder, *requirements):
    run(os.environ.get("OLDEST_PYTHON", sys.executable), "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--quiet", *requirements)
    return {"cwd": folder, "env": {"PATH": str(folder / "venv/bin"), "HOME": str(folder)}}


def test_the_wheel(source, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    stranger = install(tmp_path, f"{wheel}[widgets]", "pytest", "pytest-timeout")
    (package,) = tmp_path.glob("venv/lib/*/site-packages/pyscore")
    for name in ("r_wrapper", "widgets"):
        tracked = run("git", "ls-files", cwd=source / name).split()
        assert [
            path for path in tracked if not (package / name / path).exists() and "tests/" not in path
        ] == []
    run("chmod", "-R", "a-w", package)
    installed = sorted(package.rglob("*"))

    data, graph = ps.example()
    data.write_csv(tmp_path / "data.csv")
    ps.write_graph(graph, tmp_path / "graph.txt")
    command = ["pyscore", "score", "data.csv", "graph.txt", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen(command, **pipes, **stranger) for _ in range(2)]
    outputs = [racer.communicate() for racer in racers]
    assert "compiling" in outputs[0][1] + outputs[1][1]
    outputs.append(subprocess.Popen(command, **pipes, **stranger).communicate())
    assert outputs[2][1] == ""
    assert [json.loads(out)["total"] for out, _ in outputs] == approx([ps.score_graph(data, graph).total] * 3)

    assert "the highest-scoring graph" in run("pyscore", "learn", "data.csv", **stranger)
    run(
        "python",
        "-c",
        "from pyscore.widgets import explore; assert explore('data.csv', 'graph.txt').result.total < 0",
        **stranger,
    )
    assert sorted(package.rglob("*")) == installed  # Permissions do not stop root, so look.
    run("chmod", "-R", "u+w", package)

    # The other tests run on conda-forge's polars 1; these show that PyPI's agrees.
    shutil.copytree(ROOT / "tests", tmp_path / "tests")
    run("pytest", "-q", "tests/scores/test_oracle.py", **stranger)


def test_a_git_url(source, tmp_path):
    stranger = install(tmp_path, f"git+{source.as_uri()}")
    assert "SHD 0" in run("pyscore", "demo", **stranger)
