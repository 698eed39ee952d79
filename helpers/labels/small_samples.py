"""What every interval does when it rests on few cases: it is widened, or withheld.

A bootstrap can only draw what it has seen. If all 13 positives were found, so they are in every resample.
"""

import math
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from .._common.arrays import undefined

MIN_CASES = 10
"""With fewer groups, or fewer cases of the class that a figure is about, it gets no interval."""


def wilson(rate: Any, trials: Any, level: float) -> tuple[Any, Any]:
    """Wilson's interval for a share: every true rate under which this one would be no surprise."""
    z = ndtri((1 + level) / 2)
    centre = rate + z**2 / (2 * trials)
    margin = z * np.sqrt(rate * (1 - rate) / trials + z**2 / (4 * trials**2))
    scale = 1 + z**2 / trials
    # Rounding can leave a bound a hair on the wrong side of a rate of 0 or 1.
    return np.clip((centre - margin) / scale, 0, rate), np.clip((centre + margin) / scale, rate, 1)


def student_reach(cases: float, level: float) -> float:
    """How many bootstrap standard errors an interval must reach, when so few cases measured that error."""
    cases = max(cases, 2)
    return float(math.sqrt(cases / (cases - 1)) * stdtrit(cases - 1, (1 + level) / 2))


def expanded_tail(cases: float, level: float) -> float:
    """The share of resamples to leave in each tail, for Hesterberg's expanded percentile interval."""
    return float(ndtr(-student_reach(cases, level)))


def too_few(count: float, what: str, needed: int = MIN_CASES) -> str | None:
    """Why `count` of `what`, a plural, cannot carry an interval. None if they can."""
    return (
        f"it takes {needed} {what}, and here {'is' if count == 1 else 'are'} {count:g}"
        if count < needed
        else None
    )


def withheld(name: str, reason: str) -> tuple[float, float]:
    """The bounds of an interval that would not keep its promise, with a warning that says why."""
    undefined(f"The interval of {name}", reason)
    return math.nan, math.nan
