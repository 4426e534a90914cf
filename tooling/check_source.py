"""Check the source's types, import rules and declared dependencies, laid out as it is when installed.

At the checkout's root the tools would silently skip r_wrapper/ and widgets/.
"""

import shutil
import subprocess
import sys
import tempfile
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).resolve().parent.parent


def check(root: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "pyscore")
        shutil.copytree(root / "pyscore", package)
        for name in ("r_wrapper", "widgets"):
            shutil.copytree(root / name, package / name, ignore=shutil.ignore_patterns("node_modules"))
        shutil.copy(root / "pyproject.toml", folder)
        commands = (
            ["mypy", "--cache-dir", str(ROOT / ".mypy_cache"), "-p", "pyscore"],
            ["lint-imports", "--no-cache"],
            ["deptry", "--no-ansi", "pyscore"],
        )
        codes = [subprocess.run(command, cwd=folder, check=False).returncode for command in commands]
        return max(*codes, check_circles(folder))


def check_circles(folder: str) -> int:
    """No module may come to import itself, even inside a function or only for its types."""
    sys.path.insert(0, folder)
    graph = grimp.build_graph("pyscore", cache_dir=None)
    imports = {
        module: sorted(graph.find_modules_directly_imported_by(module)) for module in sorted(graph.modules)
    }
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        print("Import circle:", " -> ".join(reversed(error.args[1])))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(check(Path(sys.argv[1]) if sys.argv[1:] else ROOT))
