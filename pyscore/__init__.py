"""Score, learn and check Bayesian-network structures."""

from pathlib import Path

from pyscore.errors import PyscoreError, PyscoreWarning, SingularityWarning
from pyscore._example import example
from pyscore.graph import Graph, Knowledge, compare, read_graph, read_knowledge, write_graph, write_knowledge
from pyscore.learning import Learned, learn
from pyscore.report import GraphScore, score_graph
from pyscore.scorer import Scorer
from pyscore.scores import SCORES, Score, make_score
from pyscore.scores.bdeu import BDeu
from pyscore.scores.custom import CustomScore
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.sem_bic import SemBic
from pyscore.table import Covariance, Table, read_covariance, write_covariance

__all__ = [
    "SCORES",
    "BDeu",
    "Covariance",
    "CustomScore",
    "DiscreteBic",
    "Graph",
    "GraphScore",
    "Knowledge",
    "Learned",
    "PyscoreError",
    "PyscoreWarning",
    "Score",
    "Scorer",
    "SemBic",
    "SingularityWarning",
    "Table",
    "compare",
    "example",
    "learn",
    "make_score",
    "read_covariance",
    "read_graph",
    "read_knowledge",
    "score_graph",
    "write_covariance",
    "write_graph",
    "write_knowledge",
]

# Every score is a public name, with no list to keep up.
globals().update({kind.__name__: kind for kind in SCORES.values()})
__all__ += sorted({kind.__name__ for kind in SCORES.values()} - set(__all__))

# In a checkout, r_wrapper/ and widgets/ stand beside this folder and not inside it.
if (Path(__file__).parent.parent / "r_wrapper" / "__init__.py").exists():
    __path__.append(str(Path(__file__).parent.parent))
