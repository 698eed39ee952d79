"""Checking a hand-derived gradient against centred finite differences."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Floats, as_finite


def numerical_gradient(
    function: Callable[[Floats], float], point: ArrayLike, *, step: float = 1e-5
) -> Floats:
    """Estimate the gradient of `function` at `point` (any shape) with two evaluations per entry."""
    if as_finite(step, "step", ndim=0) <= 0:
        raise ValueError(f"step is {step}, but it must be above 0.")
    centre = as_finite(point, "point", ndim=np.ndim(point))
    gradient = np.zeros_like(centre)
    for entry in np.ndindex(centre.shape):
        nudge = np.zeros_like(centre)
        nudge[entry] = step
        gradient[entry] = (function(centre + nudge) - function(centre - nudge)) / (2 * step)
    return gradient


def gradient_error(
    function: Callable[[Floats], float], gradient: ArrayLike, point: ArrayLike, *, step: float = 1e-5
) -> float:
    """Return ‖g − ĝ‖ / (‖g‖ + ‖ĝ‖) for the claimed `gradient` g at `point` and the numerical one ĝ.

    It runs from 0 to 1. A correct gradient of a smooth loss gives about 1e-7 or less, away from the optimum.
    """
    claimed = as_finite(gradient, "gradient", ndim=np.ndim(gradient))
    if claimed.shape != np.shape(point):
        raise ValueError(f"gradient has shape {claimed.shape}, but point has shape {np.shape(point)}.")
    numerical = numerical_gradient(function, point, step=step)
    size = np.linalg.norm(claimed) + np.linalg.norm(numerical)
    return 0.0 if size == 0 else float(np.linalg.norm(claimed - numerical) / size)
