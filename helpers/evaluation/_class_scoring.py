"""The arithmetic of the metrics over K classes. Shares and probabilities have shape (N, K).

As in `_scoring`, rows carry weights, so a bootstrap resample is a vector of counts.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.arrays import Floats, Ints
from ._class_inputs import (
    Labelled,
    by_class,
    class_labelled,
    refuse_threshold,
    soft_or_hard,
)
from ._inputs import require_aligned
from ._scoring import BINS, EPSILON, StandardScores, bin_codes, calibration_gap


def most_probable(p: Floats) -> Ints:
    """Each row's most probable class; of equals the last."""
    return np.asarray(p.shape[1] - 1 - p[:, ::-1].argmax(axis=1))


def medians(p: Floats) -> Ints:
    """Each row's median class; of two the later."""
    # The margin keeps rounding from deciding between two.
    return np.asarray((p.cumsum(axis=1)[:, :-1] <= 0.5 + 1e-12).sum(axis=1))


def absolute_errors(rows: Labelled) -> Floats:
    """How far each predicted median lies from the label, in the scale's own numbers or in steps."""
    rows.require_order("The mean absolute error")
    numeric = pd.api.types.is_numeric_dtype(rows.classes)
    positions = np.asarray(rows.classes if numeric else range(len(rows.classes)), dtype=np.float64)
    distances = np.abs(positions[medians(rows.probabilities), None] - positions)
    return np.asarray((rows.labels * distances).sum(axis=1))


def hits(rows: Labelled) -> Floats:
    """How much of each label the most probable class is: 1, 0, or its part of a tie."""
    return rows.labels[np.arange(len(rows.labels)), most_probable(rows.probabilities)]


def log_losses(s: Floats, p: Floats) -> Floats:
    """Each row's cross-entropy in nats."""
    return np.asarray(-(s * np.log(np.maximum(p, EPSILON))).sum(axis=1))


def squared_errors(s: Floats, p: Floats) -> Floats:
    """Each row's Brier score. Two classes make one error twice, so it is counted once."""
    return np.asarray(((p - s) ** 2).sum(axis=1) / (2 if p.shape[1] == 2 else 1))


def cumulative_gaps(s: Floats, p: Floats) -> Floats:
    """The predicted minus the actual share at or below each point of a scale but the last, (N, K − 1)."""
    return np.asarray((p - s).cumsum(axis=1)[:, :-1])


def calibration_pairs(s: Floats, p: Floats) -> tuple[Floats, Floats]:
    """The share and the probability of each row's most probable class; with two classes, of the second."""
    rows, columns = np.arange(len(p)), most_probable(p) if p.shape[1] > 2 else -1
    return s[rows, columns], p[rows, columns]


def macro_f1(labels: Ints, predicted: Ints, weights: Floats) -> float:
    """The mean F1 of the classes that are a label or a prediction of some row with weight."""
    size = int(max(labels.max(), predicted.max())) + 1
    right = np.bincount(labels, weights * (labels == predicted), size)
    both = np.bincount(labels, weights, size) + np.bincount(predicted, weights, size)
    return float(np.mean(2 * right[both > 0] / both[both > 0]))


class ClassScores:
    """The standard scores over K classes as a function of row weights."""

    def __init__(self, labels: ArrayLike, probabilities: ArrayLike, soft: ArrayLike | None) -> None:
        require_aligned(labels=labels, probabilities=probabilities, soft=soft)
        rows = class_labelled(labels, probabilities)
        s, p = soft_or_hard(rows, soft), rows.probabilities
        self.rows = len(p)
        self._documents, self._labels, self._parts = rows.cases()
        self._predicted, self._hits = most_probable(p)[self._documents], hits(rows)
        self._by_row = {"mean_absolute_error": absolute_errors(rows)} if rows.ordered else {}
        self._by_row |= {"cross_entropy": log_losses(s, p), "brier": squared_errors(s, p)}
        if rows.ordered:
            gaps = cumulative_gaps(s, p)
            self._by_row["ranked_probability_score"] = (gaps**2).sum(axis=1)
            self._by_row["wasserstein"] = np.abs(gaps).sum(axis=1)
        share, confidence = calibration_pairs(s, p)
        self.residuals, self.bins = confidence - share, bin_codes(confidence, BINS)

    def __call__(self, weights: Floats) -> dict[str, float]:
        total = weights.sum()
        return {
            "accuracy": float(weights @ self._hits / total),
            "macro_f1": macro_f1(self._labels, self._predicted, weights[self._documents] * self._parts),
            **{name: float(weights @ values / total) for name, values in self._by_row.items()},
            "calibration_error": calibration_gap(self.bins, self.residuals, weights),
        }


def scorer(
    labels: ArrayLike, probabilities: ArrayLike, soft: ArrayLike | None, threshold: float | None
) -> StandardScores | ClassScores:
    """The standard scores that suit these labels, as a function of row weights."""
    if not by_class(labels, probabilities):
        return StandardScores(labels, probabilities, soft, 0.5 if threshold is None else threshold)
    refuse_threshold(threshold)
    return ClassScores(labels, probabilities, soft)
