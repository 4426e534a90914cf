"""How often `effect`'s intervals hold the truth, for docs/effects.md: python benchmarks/effects.py [ROWS]"""

import sys
import warnings
from pathlib import Path

import numpy as np

import pyscore as ps

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests.effects.studies import COMPLICATIONS, KINDS, OUTCOMES

TABLES = 1000
FIRST_SEED = 10_000  # The tests use lower ones.


def coverage(study, rows):
    seeds = range(FIRST_SEED, FIRST_SEED + TABLES)
    return f"{100 * np.concatenate([study.covered(rows, seed) for seed in seeds]).mean():.1f}"


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ps.PyscoreWarning)
    rows = int(sys.argv[1]) if sys.argv[1:] else 500
    line("Treatment", *OUTCOMES)
    for treatment in dict.fromkeys(treatment for treatment, _ in KINDS):
        line(treatment, *(coverage(KINDS[treatment, outcome], rows) for outcome in OUTCOMES))
    for name, study in COMPLICATIONS.items():
        line(name, coverage(study, rows))
