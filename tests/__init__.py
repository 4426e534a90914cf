"""The tests mirror the package. Each folder is a package under this one, so that none shadows a real one."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
