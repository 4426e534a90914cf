import shutil
import subprocess
import sys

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
