"""Tolerances on random quantities. docs/thresholds.md derives each use.

A check may fail right code at most once in a million. It shares that risk equally among its `tests`
random comparisons (over all its cases): by the union bound the total holds however they are correlated.
"""

import math

from scipy.special import chdtri, ndtri

RISK = 1e-6


def normal_limit(sd: float, tests: int) -> float:
    """How far from its mean a normal quantity with this standard deviation may lie."""
    return -float(ndtri(RISK / tests / 2)) * sd


def spread_limits(sd: float, degrees: int, tests: int) -> tuple[float, float]:
    """The range of the root mean square of `degrees` independent normal values with mean 0."""
    tail = RISK / tests / 2
    return sd * math.sqrt(chdtri(degrees, 1 - tail) / degrees), sd * math.sqrt(
        chdtri(degrees, tail) / degrees
    )
