"""The arithmetic of the metrics. Shares `s` and probabilities `p` have shape (N, K).

Rows carry weights, so a bootstrap resample is a vector of counts and the scores are sorted only once.
An undefined statistic is a silent NaN here; the public functions add the warning.
"""

import math
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from .._common.arrays import Floats, Ints, undefined
from ._inputs import Rows, as_share, labelled, refuse_threshold, require_aligned, soft_or_hard

BINS = 10
EPSILON = float(np.finfo(np.float64).eps)
_WHY_UNDEFINED = {
    "precision": "no probability reaches the threshold",
    "recall": "no label is positive",
    "f1": "no label is positive and no probability reaches the threshold",
    "average_precision": "no label is positive",
    "auroc": "the labels are all of one class",
}


def explained(name: str, value: float) -> float:
    """The value, with a warning that says why if it is NaN. The name's last word is the score."""
    return undefined(name, _WHY_UNDEFINED[name.split()[-1]]) if math.isnan(value) else value


def ratio(part: float, whole: float) -> float:
    """part / whole, or NaN for an empty whole."""
    return float(part / whole) if whole else math.nan


def predicted_classes(rows: Rows, threshold: float | None = None) -> Ints:
    """Each row's most probable class, or with a threshold 1 for a row that reaches it."""
    if threshold is None:
        return most_probable(rows.probabilities)
    if not rows.binary:
        refuse_threshold(threshold)
    return (rows.probabilities[:, 1] >= as_share(threshold, "threshold")).astype(np.int64)


def most_probable(p: Floats) -> Ints:
    """Each row's most probable class; of equals the last."""
    return np.asarray(p.shape[1] - 1 - p[:, ::-1].argmax(axis=1))


def medians(p: Floats) -> Ints:
    """Each row's median class; of two the later."""
    # The margin keeps rounding from deciding between two.
    return np.asarray((p.cumsum(axis=1)[:, :-1] <= 0.5 + 1e-12).sum(axis=1))


def absolute_errors(rows: Rows) -> Floats:
    """How far each predicted median lies from the label, in the scale's own numbers or in steps."""
    rows.require_order("The mean absolute error")
    numeric = pd.api.types.is_numeric_dtype(rows.classes)
    positions = np.asarray(rows.classes if numeric else range(len(rows.classes)), dtype=np.float64)
    distances = np.abs(positions[medians(rows.probabilities), None] - positions)
    return np.asarray((rows.targets * distances).sum(axis=1))


def log_losses(s: Floats, p: Floats) -> Floats:
    """Each row's cross-entropy in nats."""
    return np.asarray(-(s * np.log(np.clip(p, EPSILON, 1 - EPSILON))).sum(axis=1))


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


def bin_edges(bins: int) -> Floats:
    """Equal steps from 0 to 1. Dividing, unlike linspace, makes the edge 0.3 equal the number 0.3."""
    return np.arange(bins + 1, dtype=np.float64) / bins


def bin_codes(probabilities: Floats, bins: int) -> Ints:
    """The bin [low, high) of each probability; the last bin also takes 1."""
    return np.digitize(probabilities, bin_edges(bins)[1:-1]).astype(np.int64)


def bin_gaps(codes: Ints, residuals: Floats, weights: Floats) -> Floats:
    """Each bin's mean residual times its share of the rows."""
    return np.asarray(np.bincount(codes, weights * residuals) / weights.sum())


class Decisions:
    """Predicted classes against labels. A tied label is several cases, which share their row's weight.

    Args:
        rows: Each case's row. Every row has a case.
        labels: Each case's class.
        predicted: The class that was predicted for it.
        parts: Its part of the row's weight.
        classes: How many there are.
        binary: Whether the scores are those of the second class alone.
    """

    def __init__(
        self, rows: Ints, labels: Ints, predicted: Ints, parts: Floats, classes: int, binary: bool
    ) -> None:
        self.rows, self.labels, self.predicted, self.parts = rows, labels, predicted, parts
        self.classes, self.binary = classes, binary
        # Times the rows' weights, this gives each class's hits, then its misses, then its false alarms.
        wrong = labels != predicted
        cells = np.r_[labels + classes * wrong, predicted[wrong] + 2 * classes], np.r_[rows, rows[wrong]]
        self._totals = sparse.csr_array((np.r_[parts, parts[wrong]], cells), (3 * classes, rows.max() + 1))

    @classmethod
    def of(cls, rows: Rows, threshold: float | None = None) -> Self:
        documents, labels = np.nonzero(rows.targets)
        predicted, parts = predicted_classes(rows, threshold)[documents], rows.targets[documents, labels]
        return cls(documents, labels, predicted, parts, len(rows.classes), rows.binary)

    def scores(self, weights: Floats) -> dict[str, float]:
        """Precision, recall and F1 of the positive class, or where there is none accuracy and macro-F1."""
        hits, misses, false_alarms = (self._totals @ weights).reshape(3, -1)
        actual, predicted = hits + misses, hits + false_alarms
        if not self.binary:
            seen = actual + predicted > 0
            each_f1 = 2 * hits[seen] / (actual + predicted)[seen]
            return {"accuracy": ratio(hits.sum(), actual.sum()), "macro_f1": float(each_f1.mean())}
        return {
            "precision": ratio(hits[1], predicted[1]),
            "recall": ratio(hits[1], actual[1]),
            "f1": ratio(2 * hits[1], predicted[1] + actual[1]),
        }


class Ranking:
    """Rows ordered from the highest score down, with equal scores sharing one step. Both are (N,)."""

    def __init__(self, labels: Floats, scores: Floats) -> None:
        negated, self._steps = np.unique(-scores, return_inverse=True)
        self.thresholds: Floats = -negated
        self._labels = labels

    def counts(self, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """The positives and the negatives on each step."""
        weights = np.ones(len(self._labels)) if weights is None else weights
        positives = np.bincount(self._steps, weights * self._labels).astype(np.float64, copy=False)
        return positives, np.bincount(self._steps, weights) - positives

    def scores(self, weights: Floats | None = None) -> dict[str, float]:
        """Average precision and AUROC."""
        positives, negatives = self.counts(weights)
        hits = positives.cumsum()
        # Weights are counts, so a total under 1 is 0: a step above every drawn row, which adds nothing.
        precision = hits / np.maximum(hits + negatives.cumsum(), 1)
        # A negative loses to every positive on a higher step, and draws with those on its own.
        wins = negatives @ (hits - positives / 2)
        return {
            "average_precision": ratio(positives @ precision, hits[-1]),
            "auroc": ratio(wins, hits[-1] * negatives.sum()),
        }


class Scorer:
    """The book's standard scores as a function of row weights."""

    def __init__(
        self, labels: ArrayLike, probabilities: ArrayLike, soft: ArrayLike | None, threshold: float | None
    ) -> None:
        require_aligned(labels=labels, probabilities=probabilities, soft=soft)
        rows = labelled(labels, probabilities)
        s, p = soft_or_hard(rows, soft), rows.probabilities
        self.rows, self.decisions = len(p), Decisions.of(rows, threshold)
        self.ranking = Ranking(rows.targets[:, 1], p[:, 1]) if rows.binary else None
        self._by_row = {"cross_entropy": log_losses(s, p), "brier": squared_errors(s, p)}
        if rows.ordered and not rows.binary:
            gaps = cumulative_gaps(s, p)
            self._by_row = {
                "mean_absolute_error": absolute_errors(rows),
                **self._by_row,
                "ranked_probability_score": (gaps**2).sum(axis=1),
                "wasserstein": np.abs(gaps).sum(axis=1),
            }
        share, confidence = calibration_pairs(s, p)
        self._residuals, self._bins = confidence - share, bin_codes(confidence, BINS)

    def __call__(self, weights: Floats) -> tuple[dict[str, float], Floats]:
        """The scores, and the gap in each bin of probability, from which the calibration error is summed."""
        total, gaps = weights.sum(), bin_gaps(self._bins, self._residuals, weights)
        scores = {
            **self.decisions.scores(weights),
            **(self.ranking.scores(weights) if self.ranking else {}),
            **{name: float(weights @ values / total) for name, values in self._by_row.items()},
            "calibration_error": float(np.abs(gaps).sum()),
        }
        return scores, gaps
