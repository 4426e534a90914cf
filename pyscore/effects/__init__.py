"""The total effect of one variable on another."""

from pyscore.effects.result import Effect, Estimate
from pyscore.effects.total import effect

__all__ = ["Effect", "Estimate", "effect"]
