"""Softmax regression on soft or hard targets: a weight vector per class, and no order among the classes.

With P = softmax(XW + b) and vote shares S, the loss is the mean of −Σ S·log P, plus (λ/2)·‖W‖². Its
gradient is Xᵀ(P − S)/N + λW for the weights, and mean(P − S) for the biases: BCE's, with a column per class.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Features, Floats, as_distributions, as_finite
from ._fitting import class_problem, lbfgs


def log_softmax(logits: ArrayLike) -> Floats:
    """Return the log-probabilities that logits (N, K) stand for, without overflow."""
    z = as_finite(logits, "logits", ndim=2)
    # Adding a constant to a row changes nothing, so make its largest logit 0, and exp cannot overflow.
    shifted = z - z.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


def softmax(logits: ArrayLike) -> Floats:
    """Return the probabilities that logits (N, K) stand for. Each row adds up to 1."""
    return np.exp(log_softmax(logits))


def _loss_gradient(X: Features, S: Floats, W: Floats, b: Floats, l2: float) -> tuple[float, Floats, Floats]:
    log_p = log_softmax(X @ W + b)
    errors = (np.exp(log_p) - S) / len(S)
    loss = -np.sum(S * log_p) / len(S) + l2 / 2 * np.sum(W * W)
    weight_gradient = X.T @ errors + l2 * W
    return float(loss), weight_gradient, errors.sum(axis=0)


def softmax_loss_gradient(
    features: Any, targets: ArrayLike, weights: ArrayLike, biases: ArrayLike, l2: float = 0.0
) -> tuple[float, Floats, Floats]:
    """Return `(loss, weight_gradient, bias_gradient)` for the mean cross-entropy plus (l2/2)·‖W‖².

    Args:
        features: Shape (N, D), dense or SciPy sparse.
        targets: Shape (N, K), each row a document's vote shares, or a single 1 for a hard label.
        weights: Shape (D, K).
        biases: Shape (K,). They are not regularised.
        l2: The strength λ of the penalty.
    """
    X, S = class_problem(features, targets, l2)
    W, b = as_finite(weights, "weights", ndim=2), as_finite(biases, "biases")
    if W.shape != (X.shape[1], S.shape[1]) or len(b) != S.shape[1]:
        raise ValueError(
            f"weights has shape {W.shape} and biases {b.shape}. For {X.shape[1]} features and {S.shape[1]} "
            f"classes they must be {(X.shape[1], S.shape[1])} and {(S.shape[1],)}."
        )
    return _loss_gradient(X, S, W, b, l2)


def train_softmax(
    features: Any, targets: ArrayLike, *, l2: float = 0.01, max_iter: int = 500, tol: float = 1e-6
) -> tuple[Floats, Floats]:
    """Return the `(weights, biases)` that minimise the loss of `softmax_loss_gradient`, found with L-BFGS.

    The probabilities of new documents are then `softmax(features @ weights + biases)`.
    """
    X, S = class_problem(features, targets, l2)
    shape = (X.shape[1] + 1, S.shape[1])  # The biases ride along as a last row.

    def objective(flat: Floats) -> tuple[float, Floats]:
        stacked = flat.reshape(shape)
        loss, weight_gradient, bias_gradient = _loss_gradient(X, S, stacked[:-1], stacked[-1], l2)
        return loss, np.append(weight_gradient, bias_gradient)

    best = lbfgs(objective, np.zeros(shape).ravel(), X, max_iter, tol).reshape(shape)
    return best[:-1], best[-1]


def class_shares(targets: ArrayLike) -> Floats:
    """Return the mean of targets (N, K) with one evenly split document added, so that no share is 0.

    It is the prediction of the model that reads no text.
    """
    S = as_distributions(targets, "targets")
    return np.asarray((S.sum(axis=0) + 1 / S.shape[1]) / (S.sum() + 1))
