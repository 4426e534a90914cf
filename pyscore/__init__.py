"""Score, learn and check Bayesian-network structures."""

from pathlib import Path

from pyscore._example import example
from pyscore.effects import Effect, effect
from pyscore.errors import PyscoreError, PyscoreWarning, SingularityWarning
from pyscore.graph import Graph, Knowledge, compare, read_graph, read_knowledge, write_graph, write_knowledge
from pyscore.learning import Learned, learn, score_graph
from pyscore.network import Model, random_model, read_model, write_model
from pyscore.report import GraphScore
from pyscore.scorer import Scorer
from pyscore.scores import SCORES, Score, make_score
from pyscore.scores.bdeu import BDeu
from pyscore.scores.custom import CustomScore
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.sem_bic import SemBic
from pyscore.table import Covariance, Table, read_covariance, write_covariance
from pyscore.validation import Bootstrap, CrossValidation, Tuning, bootstrap, cross_validate, fit, tune

__all__ = [
    "SCORES",
    "BDeu",
    "Bootstrap",
    "Covariance",
    "CrossValidation",
    "CustomScore",
    "DiscreteBic",
    "Effect",
    "Graph",
    "GraphScore",
    "Knowledge",
    "Learned",
    "Model",
    "PyscoreError",
    "PyscoreWarning",
    "Score",
    "Scorer",
    "SemBic",
    "SingularityWarning",
    "Table",
    "Tuning",
    "bootstrap",
    "compare",
    "cross_validate",
    "effect",
    "example",
    "fit",
    "learn",
    "make_score",
    "random_model",
    "read_covariance",
    "read_graph",
    "read_knowledge",
    "read_model",
    "score_graph",
    "tune",
    "write_covariance",
    "write_graph",
    "write_knowledge",
    "write_model",
]

# Every score is a public name, with no list to keep up.
globals().update({kind.__name__: kind for kind in SCORES.values()})
__all__ += sorted({kind.__name__ for kind in SCORES.values()} - set(__all__))

# In a checkout, r_wrapper/ and widgets/ stand beside this folder and not inside it.
if (Path(__file__).parent.parent / "r_wrapper" / "__init__.py").exists():
    __path__.append(str(Path(__file__).parent.parent))
