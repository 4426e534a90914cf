"""Install the R package, completed with what only this Python knows: where it is, and its scores."""

import json
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from pyscore.errors import PyscoreError
from pyscore.r_wrapper.help_pages import options_page, score_page
from pyscore.r_wrapper.registry import INSTALL_R, R_SOURCE, install_advice, installation, r_name
from pyscore.scores import SCORES

_NEEDED = ["bnlearn", "reticulate"]


def install(library: Path | None = None) -> Path:
    """Install into this library of the R on PATH, or else its usual one. Returns the library."""
    if shutil.which("R") is None:
        raise PyscoreError(f"R is not on PATH. {INSTALL_R}. Then {install_advice(_NEEDED)}.")
    script = R_SOURCE.parent / "inspect_library.R"
    usual, *lacking = _r("--no-echo", f"--file={script}", "--args", *_NEEDED).split("\f")[-1].splitlines()
    if lacking:
        raise PyscoreError(f"R lacks {' and '.join(lacking)}. First {install_advice(lacking)}.")
    library = (library or Path(usual)).expanduser().resolve()
    try:
        library.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PyscoreError(
            f"The library {str(library)!r} cannot be made: {error.strerror}. Choose another with --library."
        ) from None
    with TemporaryDirectory() as folder:
        _r("CMD", "INSTALL", "-l", str(library), str(stage(Path(folder))))
    return library


def stage(folder: Path) -> Path:
    """Write the complete source package into a folder, and return its path."""
    package = folder / "pyscore"
    # Written afresh, because a copy would inherit the permissions of a read-only installation.
    files = {path.relative_to(R_SOURCE): path.read_bytes() for path in R_SOURCE.rglob("*") if path.is_file()}
    files[Path("inst/installation.json")] = json.dumps(installation()).encode()
    files[Path("man/ps_options.Rd")] = options_page().encode()
    files |= {Path(f"man/{r_name(kind)}.Rd"): score_page(kind).encode() for kind in SCORES.values()}
    for name, content in files.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_bytes(content)
    return package


def _r(*arguments: str) -> str:
    done = subprocess.run(["R", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise PyscoreError(f"R failed: {done.stderr.strip()}")
    return done.stdout
