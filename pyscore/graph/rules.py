"""Background knowledge in the form that compiled code reads."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined


class Rules(NamedTuple):
    required: np.ndarray
    """Bit matrix by (head, tail). A pair that is set both ways must be joined in either direction."""
    forbidden: np.ndarray
    """Bit matrix by (head, tail)."""
    tier: np.ndarray
    """Per node, or -1. No edge leads to an earlier tier."""
    closed: np.ndarray
    """Per node: its tier has no edges within it."""
    any_required: bool
    restrictive: bool
    """Whether any edge is ruled out at all."""


def make_rules(
    size: int,
    required: Iterable[tuple[int, int]] = (),
    forbidden: Iterable[tuple[int, int]] = (),
    tiers: np.ndarray | None = None,
    closed: np.ndarray | None = None,
) -> Rules:
    required, forbidden = list(required), list(forbidden)
    tier = np.full(size, -1, np.int64) if tiers is None else np.array(tiers, np.int64)
    return Rules(
        bit_matrix(size, required),
        bit_matrix(size, forbidden),
        tier,
        np.zeros(size, bool) if closed is None else np.array(closed, bool),
        bool(required),
        bool(forbidden) or bool((tier >= 0).any()),
    )


def bit_matrix(size: int, arcs: Iterable[tuple[int, int]] = ()) -> np.ndarray:
    matrix = np.zeros((size, (size + 7) // 8), np.uint8)
    for tail, head in arcs:
        matrix[head, tail >> 3] |= 1 << (int(tail) & 7)
    return matrix


def arcs_of(matrix: np.ndarray) -> np.ndarray:
    """The (tail, head) pairs of a bit matrix."""
    heads, octets = np.nonzero(matrix)
    found, bits = np.nonzero(np.unpackbits(matrix[heads, octets][:, None], axis=1, bitorder="little"))
    return np.column_stack([octets[found] * 8 + bits, heads[found]])


@inlined
def has(matrix: np.ndarray, tail: int, head: int) -> bool:
    return (matrix[head, tail >> 3] >> (tail & 7)) & 1 != 0


@inlined
def flip(matrix: np.ndarray, tail: int, head: int) -> None:
    matrix[head, tail >> 3] ^= 1 << (tail & 7)


@inlined
def allowed(rules: Rules, tail: int, head: int) -> bool:
    if not rules.restrictive:
        return True
    if has(rules.forbidden, tail, head):
        return False
    return rules.tier[head] < 0 or rules.tier[tail] < rules.tier[head] + (0 if rules.closed[head] else 1)


@inlined
def pinned(rules: Rules, tail: int, head: int) -> bool:
    """Whether the edge is required in this very direction."""
    return has(rules.required, tail, head) and not has(rules.required, head, tail)
