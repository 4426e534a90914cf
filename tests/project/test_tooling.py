import shutil
import subprocess
import sys

import pytest

from tests import ROOT


def test_the_source_check_sees_the_mapped_folders(tmp_path):
    for name in ("pyscore", "r_wrapper", "widgets"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "widgets" / "planted.py").write_text("number: int = 'text'\n")
    (tmp_path / "r_wrapper" / "planted.py").write_text("import pyscore.cli\n")
    (tmp_path / "widgets" / "undeclared.py").write_text("import pyparsing\nimport xlsxwriter\n")
    command = [sys.executable, ROOT / "tooling" / "check_source.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "widgets/planted.py:1: error" in done.stdout
    assert "pyscore.r_wrapper.planted -> pyscore.cli" in done.stdout
    assert "'pyparsing' imported but it is a transitive dependency" in done.stderr
    assert "'xlsxwriter' imported but declared as a dev dependency" in done.stderr


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("import os", 0),
        ("def late():\n    from pyscore.inner import a", 1),
        ("if TYPE_CHECKING:\n    import pyscore", 1),
    ],
)
def test_any_import_circle_fails(tmp_path, line, code):
    package = tmp_path / "pyscore"
    (package / "inner").mkdir(parents=True)
    (package / "__init__.py").write_text("from pyscore.inner import a\n")
    (package / "inner" / "__init__.py").touch()
    (package / "inner" / "a.py").write_text("from pyscore.inner import b\n")
    (package / "inner" / "b.py").write_text(line + "\n")
    script = f"from check_source import check_circles; raise SystemExit(check_circles({str(tmp_path)!r}))"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT / "tooling", capture_output=True, text=True
    )
    assert (done.returncode, "pyscore.inner.a -> pyscore.inner.b" in done.stdout) == (code, bool(code))
