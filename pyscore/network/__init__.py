"""Bayesian networks with parameters: distributions, the network of them, and fitting it to rows."""

from pyscore.network.formats.files import read_model, write_model
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.inference.answer import Answer
from pyscore.network.logistic import Logistic
from pyscore.network.model import Model
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable
from pyscore.network.probit import OrderedProbit
from pyscore.network.simulation import random_model
from pyscore.network.transforms import LevelScores, NormalScores

__all__ = [
    "Answer",
    "LevelScores",
    "Line",
    "LinearGaussian",
    "Logistic",
    "Model",
    "Node",
    "NormalScores",
    "OrderedProbit",
    "ProbabilityTable",
    "random_model",
    "read_model",
    "write_model",
]
