"""How far to trust a graph: fitting, held-out loss, resampling and tuning."""

from pyscore.validation.cross_validation import cross_validate
from pyscore.validation.fitting import fit
from pyscore.validation.results import CrossValidation
from pyscore.validation.strength import SCHEMES, Bootstrap, bootstrap
from pyscore.validation.tuning import Trial, Tuning, tune

__all__ = [
    "SCHEMES",
    "Bootstrap",
    "CrossValidation",
    "Trial",
    "Tuning",
    "bootstrap",
    "cross_validate",
    "fit",
    "tune",
]
