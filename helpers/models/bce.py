"""Logistic regression on soft or hard targets: the stable BCE loss, its gradient and two trainers.

With z = Xw + b and p = σ(z), the loss is mean(log(1 + exp(z)) − y·z) + (λ/2)·‖w‖². Its gradient is
Xᵀ(p − y)/N + λw for the weights, and mean(p − y) for the bias.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from .._common.arrays import (
    Features,
    Floats,
    as_count,
    as_features,
    as_finite,
    as_probabilities,
    require_same_length,
)
from ..data.classes import require_two_classes
from ._fitting import lbfgs, require_penalty


def sigmoid(logits: ArrayLike) -> Floats:
    """Return 1/(1 + exp(−z)) for logits of any shape, without overflow."""
    return np.asarray(expit(np.asarray(logits, dtype=np.float64)))


def losses(z: Floats, y: Floats | float) -> Floats:
    """Return each logit's BCE against its target, logaddexp(0, z) − y·z. Neither is checked."""
    # Written out, because NumPy vectorises exp and log1p but not logaddexp.
    return np.asarray(np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))) - y * z)


def _loss_gradient(
    X: Features, y: Floats, w: Floats, b: float, l2: float, share: Floats | float
) -> tuple[float, Floats, float]:
    """`share` is each document's part in the mean: 1/N, unless the documents have weights."""
    z = X @ w + b
    errors = share * (sigmoid(z) - y)
    loss = np.sum(share * losses(z, y)) + l2 / 2 * (w @ w)
    weight_gradient = X.T @ errors + l2 * w
    return float(loss), weight_gradient, float(errors.sum())


def bce(logits: ArrayLike, targets: ArrayLike) -> float:
    """Return the mean binary cross-entropy, in nats, of logits (N,) against targets (N,) in [0, 1]."""
    require_two_classes(targets, "targets")
    z, y = as_finite(logits, "logits"), as_probabilities(targets, "targets")
    require_same_length(logits=z, targets=y)
    return float(np.mean(losses(z, y)))


def loss_gradient(
    features: Any, targets: ArrayLike, weights: ArrayLike, bias: float, l2: float = 0.0
) -> tuple[float, Floats, float]:
    """Return `(loss, weight_gradient, bias_gradient)` for mean BCE plus (l2/2)·‖w‖².

    Args:
        features: Shape (N, D), dense or SciPy sparse.
        targets: Shape (N,), each in [0, 1].
        weights: Shape (D,).
        bias: A number. It is not regularised.
        l2: The strength λ of the penalty.
    """
    X, y = _checked(features, targets, l2)
    w, b = _parameters(X, weights, bias)
    return _loss_gradient(X, y, w, b, l2, 1 / len(y))


def train(
    features: Any, targets: ArrayLike, steps: int = 200, learning_rate: float = 0.1, l2: float = 0.01
) -> tuple[Floats, float]:
    """Return `(weights, bias)` after plain gradient descent from zero on `loss_gradient`."""
    X, y = _checked(features, targets, l2)
    as_count(steps, "steps", least=0)
    if as_finite(learning_rate, "learning_rate", ndim=0) <= 0:
        raise ValueError(f"learning_rate is {learning_rate}, but it must be above 0.")
    w, b = np.zeros(X.shape[1]), 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps):
            loss, weight_gradient, bias_gradient = _loss_gradient(X, y, w, b, l2, 1 / len(y))
            if not np.isfinite(loss):
                raise ValueError(f"Training diverged at learning_rate={learning_rate}. Use a smaller one.")
            w, b = w - learning_rate * weight_gradient, b - learning_rate * bias_gradient
    return w, b


def train_lbfgs(
    features: Any,
    targets: ArrayLike,
    *,
    l2: float = 0.01,
    sample_weight: ArrayLike | None = None,
    start: tuple[Floats, float] | None = None,
    max_iter: int = 500,
    tol: float = 1e-6,
) -> tuple[Floats, float]:
    """Return the `(weights, bias)` that minimise the same loss as `train`, found with L-BFGS.

    Args:
        features: Shape (N, D), dense or SciPy sparse.
        targets: Shape (N,), each in [0, 1].
        l2: The strength λ of the penalty.
        sample_weight: Shape (N,). The mean over documents becomes a weighted mean.
        start: The `(weights, bias)` to start from, zero by default.
        max_iter: The most iterations to take.
        tol: Stop when no entry of the gradient is larger than this.
    """
    X, y = _checked(features, targets, l2)
    shares = 1 / len(y) if sample_weight is None else _shares(sample_weight, y)

    def objective(parameters: Floats) -> tuple[float, Floats]:
        loss, weight_gradient, bias_gradient = _loss_gradient(
            X, y, parameters[:-1], parameters[-1], l2, shares
        )
        return loss, np.append(weight_gradient, bias_gradient)

    initial = np.zeros(X.shape[1] + 1) if start is None else np.append(*_parameters(X, *start))
    best = lbfgs(objective, initial, X, max_iter, tol)
    return best[:-1], float(best[-1])


def _checked(features: Any, targets: ArrayLike, l2: float) -> tuple[Features, Floats]:
    require_two_classes(targets, "targets")
    X, y = as_features(features), as_probabilities(targets, "targets")
    require_same_length(features=X, targets=y)
    require_penalty(l2)
    return X, y


def _parameters(X: Features, weights: ArrayLike, bias: float) -> tuple[Floats, float]:
    w = as_finite(weights, "weights")
    if len(w) != X.shape[1]:
        raise ValueError(f"There are {len(w)} weights for {X.shape[1]} feature columns. Give one per column.")
    return w, float(as_finite(bias, "bias", ndim=0))


def _shares(sample_weight: ArrayLike, y: Floats) -> Floats:
    weight = as_finite(sample_weight, "sample_weight")
    require_same_length(sample_weight=weight, targets=y)
    if weight.min() < 0 or weight.sum() == 0:
        raise ValueError("sample_weight must have no negative value, and at least one above 0.")
    return np.asarray(weight / weight.sum())
