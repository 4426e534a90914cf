"""The one function through which R calls Python, whichever of the two is the host.

What crosses is None, strings, numbers, lists, dicts and numpy arrays, and never a handle: a handle
would be invalid on a cluster's worker.
"""

import warnings
from typing import Any

from pyscore.errors import PyscoreError, SingularityWarning
from pyscore.r_wrapper import modelling, operations
from pyscore.r_wrapper.wording import in_r_terms


def call(operation: str, *arguments: Any) -> float | dict[str, Any]:
    """The operation's `value` or `error`, and its `warnings`. A lone number goes bare, for speed."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            value = (getattr(operations, operation, None) or getattr(modelling, operation))(*arguments)
            if type(value) is float and not caught:
                return value
            reply = {"value": value}
        except PyscoreError as error:
            reply = {"error": in_r_terms(str(error))}
        except Exception as error:
            reply = {"error": f"{type(error).__name__} in Python: {error}"}
    reply["warnings"] = [
        {"message": in_r_terms(str(one.message)), "singular": issubclass(one.category, SingularityWarning)}
        for one in caught
        if issubclass(one.category, UserWarning | RuntimeWarning)
    ]
    return reply
