"""Focal loss with class weights, and its gradient."""

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Floats, as_finite, require_same_length
from .tags import as_classes


def _weights(values: ArrayLike | None, name: str, length: int) -> Floats:
    weights = np.ones(length) if values is None else as_finite(values, name)
    if len(weights) != length or weights.min() < 0 or not weights.any():
        raise ValueError(f"{name} must be {length} numbers, none negative and not all zero.")
    return weights


def focal_loss(
    logits: ArrayLike,
    classes: ArrayLike,
    gamma: float = 2.0,
    class_weights: ArrayLike | None = None,
    *,
    counts: ArrayLike | None = None,
) -> tuple[float, Floats]:
    """Return the mean over tokens of −α·(1 − p)^γ·log p, and its gradient with respect to the logits.

    Here p is the softmax probability of a token's true class, and α is that class's weight.

    Args:
        logits: Shape (tokens, C).
        classes: The true classes, shape (tokens,).
        gamma: How far easy tokens are discounted. At 0 the loss is weighted cross-entropy.
        class_weights: Shape (C,). By default all are 1.
        counts: How many identical tokens each row stands for. By default one.
    """
    z = as_finite(logits, "logits", ndim=2)
    truth = as_classes(classes, z.shape[1])
    require_same_length(logits=z, classes=truth)
    if as_finite(gamma, "gamma", ndim=0) < 0:
        raise ValueError(f"gamma is {gamma}, but it must be at least 0.")
    repeats = _weights(counts, "counts", len(z))
    shares = _weights(class_weights, "class_weights", z.shape[1])[truth] * repeats / repeats.sum()

    shifted = np.array(z, order="F")  # Stored column by column, short rows are summed far faster.
    shifted -= shifted.max(axis=1, keepdims=True)
    rows, exps = np.arange(len(z)), np.exp(shifted)
    totals = exps.sum(axis=1, keepdims=True)
    log_p = shifted[rows, truth] - np.log(totals[:, 0])
    doubt = -np.expm1(log_p)
    # log p / (1 − p) tends to −1 as p tends to 1, which keeps the gradient finite for γ below 1.
    ratio = np.divide(log_p, doubt, out=-np.ones(len(z)), where=doubt > 0)
    discounted = shares * doubt**gamma
    gradient = np.divide(exps, totals, out=exps)
    gradient[rows, truth] -= 1
    gradient *= (discounted * (1 - gamma * np.exp(log_p) * ratio))[:, None]
    return float(-discounted @ log_p), gradient
