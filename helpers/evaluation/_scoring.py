"""The arithmetic of the metrics.

Rows carry weights, so a bootstrap resample is a vector of counts and the scores are sorted only once.
An undefined statistic is a silent NaN here; the public functions add the warning.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..data.arrays import Floats, Ints, undefined
from ._inputs import as_share, labelled, require_aligned, targeted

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


def decision_scores(labels: Floats, flagged: Floats, weights: Floats) -> dict[str, float]:
    """Precision, recall and F1 of 0/1 decisions. A label of 0.5 is half a positive and half a negative."""
    hits, predicted, actual = (float(weights @ rows) for rows in (labels * flagged, flagged, labels))
    return {
        "precision": ratio(hits, predicted),
        "recall": ratio(hits, actual),
        "f1": ratio(2 * hits, predicted + actual),
    }


class Ranking:
    """Rows ordered from the highest score down, with equal scores sharing one step."""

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


def log_losses(targets: Floats, probabilities: Floats) -> Floats:
    """Each row's cross-entropy in nats."""
    p = np.clip(probabilities, EPSILON, 1 - EPSILON)
    return -(targets * np.log(p) + (1 - targets) * np.log1p(-p))


def bin_edges(bins: int) -> Floats:
    """Equal steps from 0 to 1. Dividing, unlike linspace, makes the edge 0.3 equal the number 0.3."""
    return np.arange(bins + 1, dtype=np.float64) / bins


def bin_codes(probabilities: Floats, bins: int) -> Ints:
    """The bin [low, high) of each probability; the last bin also takes 1."""
    return np.digitize(probabilities, bin_edges(bins)[1:-1]).astype(np.int64)


def bin_gaps(codes: Ints, residuals: Floats, weights: Floats) -> Floats:
    """Each bin's mean residual times its share of the rows."""
    return np.asarray(np.bincount(codes, weights * residuals) / weights.sum())


def calibration_gap(codes: Ints, residuals: Floats, weights: Floats) -> float:
    """The mean over rows of their bin's absolute mean residual."""
    return float(np.abs(bin_gaps(codes, residuals, weights)).sum())


class StandardScores:
    """The book's eight scores as a function of row weights."""

    def __init__(
        self, labels: ArrayLike, probabilities: ArrayLike, soft: ArrayLike | None, threshold: float
    ) -> None:
        require_aligned(labels=labels, soft=soft)
        self._labels, p = labelled(labels, probabilities)
        s, _ = targeted(labels if soft is None else soft, probabilities, "soft")
        self.rows = len(p)
        self._flagged = (p >= as_share(threshold, "threshold")).astype(np.float64)
        self._ranking = Ranking(self._labels, p)
        self._losses = log_losses(s, p)
        self.residuals = p - s
        self.bins = bin_codes(p, BINS)

    def __call__(self, weights: Floats) -> dict[str, float]:
        total = weights.sum()
        return {
            **decision_scores(self._labels, self._flagged, weights),
            **self._ranking.scores(weights),
            "cross_entropy": float(weights @ self._losses / total),
            "brier": float(weights @ self.residuals**2 / total),
            "calibration_error": calibration_gap(self.bins, self.residuals, weights),
        }
