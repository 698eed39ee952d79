"""The cumulative-logit model of a scale: one score z = x·w, and P(y ≤ c) = σ(θ_c − z) for K − 1 cut points θ.

It is also called the proportional-odds or ordered-logit model. The cut points stand in for a bias. A
class's probability is σ(θ_c − z) − σ(θ_{c−1} − z), and the loss is the cross-entropy of those with the votes.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, logit

from .._common.arrays import Features, Floats, as_finite
from ._fitting import class_problem, lbfgs
from .bce import sigmoid

_MIN_GAP = 1e-9  # The gap between the cut points around a class that nobody chose.


def cumulative_probabilities(scores: ArrayLike, cuts: ArrayLike) -> Floats:
    """Return the probability of each class, (N, K): σ(θ_c − z) − σ(θ_{c−1} − z)."""
    return np.exp(cumulative_log_probabilities(scores, cuts))


def cumulative_log_probabilities(scores: ArrayLike, cuts: ArrayLike) -> Floats:
    """Return the log-probability of each class, (N, K), for scores (N,) and rising cut points (K − 1,)."""
    z, edges = as_finite(scores, "scores")[:, None], _edges(cuts)
    # σ(a) − σ(b) = σ(a)·σ(−b)·(1 − exp(b − a)), which does not round to 0 when both are near 1.
    return np.asarray(
        log_expit(edges[1:] - z) + log_expit(z - edges[:-1]) + np.log(-np.expm1(-np.diff(edges)))
    )


def _loss_gradient(
    X: Features, S: Floats, w: Floats, cuts: Floats, l2: float
) -> tuple[float, Floats, Floats]:
    z, edges = X @ w, _edges(cuts)
    loss = -np.sum(S * cumulative_log_probabilities(z, cuts)) / len(S) + l2 / 2 * (w @ w)
    below = sigmoid(edges - z[:, None])
    # A vote moves the score up by the probability below its class, and down by the probability above it.
    down, up = S * (1 - below[:, 1:]), S * below[:, :-1]
    # It also pushes its class's two cut points apart, the harder the closer they are.
    apart = S.mean(axis=0) * np.exp(-np.diff(edges)) / -np.expm1(-np.diff(edges))
    cut_gradient = (up.mean(axis=0) + apart)[1:] - (down.mean(axis=0) + apart)[:-1]
    weight_gradient = X.T @ (down - up).sum(axis=1) / len(S) + l2 * w
    return float(loss), weight_gradient, cut_gradient


def cumulative_loss_gradient(
    features: Any, targets: ArrayLike, weights: ArrayLike, cuts: ArrayLike, l2: float = 0.0
) -> tuple[float, Floats, Floats]:
    """Return `(loss, weight_gradient, cut_gradient)` for the mean cross-entropy plus (l2/2)·‖w‖².

    Args:
        features: Shape (N, D), dense or SciPy sparse.
        targets: Shape (N, K), each row a document's vote shares, from the lowest class to the highest.
        weights: Shape (D,).
        cuts: Shape (K − 1,), each above the one before. They are not regularised.
        l2: The strength λ of the penalty.
    """
    X, S = class_problem(features, targets, l2)
    w, theta = as_finite(weights, "weights"), as_finite(cuts, "cuts")
    if (len(w), len(theta)) != (X.shape[1], S.shape[1] - 1):
        raise ValueError(
            f"There are {len(w)} weights and {len(theta)} cut points. For {X.shape[1]} features and "
            f"{S.shape[1]} classes there must be {X.shape[1]} and {S.shape[1] - 1}."
        )
    return _loss_gradient(X, S, w, theta, l2)


def train_cumulative(
    features: Any, targets: ArrayLike, *, l2: float = 0.01, max_iter: int = 500, tol: float = 1e-6
) -> tuple[Floats, Floats]:
    """Return the `(weights, cuts)` that minimise the loss of `cumulative_loss_gradient`, found with L-BFGS.

    The probabilities of new documents are then `cumulative_probabilities(features @ weights, cuts)`.
    """
    X, S = class_problem(features, targets, l2)
    D = X.shape[1]

    # The search runs over the first cut point and the softplus-inverse of each gap, so no step can cross two.
    def cuts_from(free: Floats) -> Floats:
        return np.cumsum(np.append(free[0], np.logaddexp(0, free[1:]) + _MIN_GAP))

    def objective(flat: Floats) -> tuple[float, Floats]:
        loss, weight_gradient, cut_gradient = _loss_gradient(X, S, flat[:D], cuts_from(flat[D:]), l2)
        # Widening a gap moves every cut point above it.
        free_gradient = np.cumsum(cut_gradient[::-1])[::-1] * np.append(1, sigmoid(flat[D + 1 :]))
        return loss, np.append(weight_gradient, free_gradient)

    shares = (S.sum(axis=0) + 1) / (len(S) + S.shape[1])
    textless = logit(shares.cumsum()[:-1])
    start = np.concatenate([np.zeros(D), textless[:1], np.log(np.expm1(np.diff(textless)))])
    best = lbfgs(objective, start, X, max_iter, tol)
    return best[:D], cuts_from(best[D:])


def _edges(cuts: ArrayLike) -> Floats:
    """The cut points between −∞ and ∞, so that class c lies from edges[c] to edges[c + 1]."""
    theta = as_finite(cuts, "cuts")
    if (np.diff(theta) <= 0).any():
        raise ValueError(f"cuts is {theta.tolist()}, but each cut point must be above the one before.")
    return np.concatenate([[-np.inf], theta, [np.inf]])
