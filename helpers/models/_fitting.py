"""What the linear models share: the checks of their input, and the search for the least loss."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from .._common.arrays import Features, Floats, as_distributions, as_features, as_finite, require_same_length

Objective: TypeAlias = Callable[[Floats], tuple[float, Floats]]
"""From flat parameters, a loss and its gradient."""

_thread_pools = cache(ThreadpoolController)


def require_penalty(l2: float) -> None:
    if as_finite(l2, "l2", ndim=0) < 0:
        raise ValueError(f"l2 is {l2}, but it must be 0 or more.")


def class_problem(features: Any, targets: ArrayLike, l2: float) -> tuple[Features, Floats]:
    """Return checked features (N, D) and targets (N, K), with each row of targets adding up to exactly 1."""
    X, S = as_features(features), as_distributions(targets, "targets")
    require_same_length(features=X, targets=S)
    require_penalty(l2)
    if S.shape[1] < 2:
        raise ValueError("targets has a single column. Give it one for each class.")
    return X, S / S.sum(axis=1, keepdims=True)


def lbfgs(objective: Objective, start: Floats, X: Features, max_iter: int, tol: float) -> Floats:
    """Return the flat parameters that minimise `objective`, which gives a loss on `X` and its gradient."""
    options = {"maxiter": max_iter, "gtol": tol, "ftol": 1e-14}
    # With sparse features BLAS gets only vector sums, on which its threads mostly wait for each other.
    with _thread_pools().limit(limits=1 if sparse.issparse(X) else None, user_api="blas"):
        best: Floats = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    return best
