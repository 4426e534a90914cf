"""What the R package is told about this Python and its scores."""

import sys
from pathlib import Path
from typing import Any

import pyscore
from pyscore.scores import SCORES, Score

R_SOURCE = Path(__file__).parent / "rpackage"
INSTALL_R = "Install R from https://cran.r-project.org, or with `conda install -c conda-forge r-base`"


def r_name(score: type[Score]) -> str:
    return score.name.replace("-", "_")


def installation() -> dict[str, Any]:
    """Where pyscore is, and each score's R constructor with its defaults."""
    scores = {
        r_name(kind): {"name": name, "settings": {key: one.default for key, one in kind.parameters.items()}}
        for name, kind in SCORES.items()
    }
    return {"python": sys.executable, "root": str(Path(pyscore.__file__).parent.parent), "scores": scores}


def install_advice(packages: list[str]) -> str:
    quoted = ", ".join(f'"{name}"' for name in packages)
    conda = " ".join(f"r-{name}" for name in packages)
    return f"run install.packages(c({quoted})) in R, or `conda install -c conda-forge {conda}`"
