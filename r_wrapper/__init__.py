"""The bridge to R and bnlearn. R starts at the first call, and not on import."""

from pyscore.graph.convert import from_bn
from pyscore.r_wrapper.crosschecking import CrossCheck
from pyscore.r_wrapper.embedded import attach, crosscheck, from_bn_fit, to_bn, to_bn_fit

__all__ = ["CrossCheck", "attach", "crosscheck", "from_bn", "from_bn_fit", "to_bn", "to_bn_fit"]
