"""Scores for a classifier: of its decisions, its ranking and its probabilities. Rows pair by position.

With two classes every array has shape (documents,). `labels` are 0 or 1; `targets` may also be vote shares.
A document is predicted positive when its probability is at least the threshold.

With K classes `labels` are categorical, as `hard_targets` gives them, and `targets` may also be vote shares,
(documents, K). `probabilities` is an array of that shape in the order of the classes, or a DataFrame whose
columns are matched to them by name. The most probable class is predicted, and of equals the last. Scores that
take a threshold or a ranking need two classes.

`labels` may also be what `majority_shares` gives, and a tied document then counts in equal parts for each
tied class: with two classes, its label is 0.5. Other vote shares are refused as labels.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._common.arrays import Floats, as_count, as_finite, require_same_length
from . import _scoring
from ._inputs import Rows, as_share, binary_labelled, binary_labels, labelled, require_aligned, targeted


def _decision_score(name: str, rows: Rows, threshold: float | None = None) -> float:
    scores = _scoring.Decisions.of(rows, threshold).scores(np.ones(len(rows.targets)))
    return _scoring.explained(name, scores[name])


def precision(labels: ArrayLike, probabilities: ArrayLike, *, threshold: float = 0.5) -> float:
    """The share of predicted positives that are positive."""
    return _decision_score(
        "precision", binary_labelled(labels, probabilities), as_share(threshold, "threshold")
    )


def recall(labels: ArrayLike, probabilities: ArrayLike, *, threshold: float = 0.5) -> float:
    """The share of positives that are predicted positive."""
    return _decision_score("recall", binary_labelled(labels, probabilities), as_share(threshold, "threshold"))


def f1(labels: ArrayLike, probabilities: ArrayLike, *, threshold: float = 0.5) -> float:
    """The harmonic mean of precision and recall, 2TP / (2TP + FP + FN)."""
    return _decision_score("f1", binary_labelled(labels, probabilities), as_share(threshold, "threshold"))


def precision_recall_curve(labels: ArrayLike, probabilities: ArrayLike) -> pd.DataFrame:
    """A row for each distinct probability used as the threshold, highest first.

    The columns are `threshold`, `precision`, `recall`, `f1` and `flagged`, the share predicted positive.
    """
    rows = binary_labelled(labels, probabilities)
    y, p = rows.targets[:, 1], rows.probabilities[:, 1]
    ranking = _scoring.Ranking(y, p)
    positives, negatives = ranking.counts()
    hits, flagged, actual = positives.cumsum(), (positives + negatives).cumsum(), y.sum()
    return pd.DataFrame(
        {
            "threshold": ranking.thresholds,
            "precision": hits / flagged,
            "recall": hits / actual if actual else _scoring.explained("recall", np.nan),
            "f1": 2 * hits / (flagged + actual),
            "flagged": flagged / len(y),
        }
    )


def _ranking_score(name: str, labels: ArrayLike, scores: ArrayLike) -> float:
    require_aligned(labels=labels, scores=scores)
    y, values = binary_labels(labels), as_finite(scores, "scores")
    require_same_length(labels=y, scores=values)
    return _scoring.explained(name, _scoring.Ranking(y, values).scores()[name])


def average_precision(labels: ArrayLike, scores: ArrayLike) -> float:
    """The mean, over the positives, of the precision at each one's score. Any finite scores will do."""
    return _ranking_score("average_precision", labels, scores)


def auroc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a positive outscores a negative, a tie counting half. Any finite scores will do."""
    return _ranking_score("auroc", labels, scores)


def accuracy(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """The share of documents whose label is the most probable class."""
    return _decision_score("accuracy", labelled(labels, probabilities)._replace(binary=False))


def macro_f1(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """The mean of each class's F1 against the rest. A class that is never given or predicted is left out."""
    return _decision_score("macro_f1", labelled(labels, probabilities)._replace(binary=False))


def confusion_table(labels: ArrayLike, probabilities: ArrayLike) -> pd.DataFrame:
    """How many documents with each label (rows) are predicted as each class (columns).

    The counts are whole numbers unless a label is a tie.
    """
    rows = labelled(labels, probabilities)
    counts = rows.targets.T @ np.eye(len(rows.classes))[_scoring.most_probable(rows.probabilities)]
    if np.isin(rows.targets, (0, 1)).all():
        counts = counts.astype(np.int64)
    return pd.DataFrame(counts, index=rows.classes.rename("label"), columns=rows.classes.rename("predicted"))


def class_scores(labels: ArrayLike, probabilities: ArrayLike) -> pd.DataFrame:
    """A row per class: its `documents`, how many are `predicted` as it, `precision`, `recall` and `f1`.

    A score is NaN where the count that it divides by, in the same row, is 0.
    """
    confusion = confusion_table(labels, probabilities)
    documents, hits = confusion.sum(axis=1).rename_axis("class"), np.diag(confusion)
    predicted = pd.Series(confusion.sum().round().to_numpy(dtype=np.int64), index=documents.index)
    scores = {
        "precision": hits / predicted,
        "recall": hits / documents,
        "f1": 2 * hits / (documents + predicted),
    }
    return pd.DataFrame({"documents": documents, "predicted": predicted, **scores})


def mean_absolute_error(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """On a scale, the mean distance from the label to the predicted median, the guess that minimises it.

    It is in the scale's own units if its points are numbers, and otherwise in steps.
    """
    return float(_scoring.absolute_errors(labelled(labels, probabilities)).mean())


def cross_entropy(targets: ArrayLike, probabilities: ArrayLike) -> float:
    """Mean cross-entropy in nats. As in scikit-learn, clipping caps a certain mistake at about 36."""
    s, p, *_ = targeted(targets, probabilities)
    return float(_scoring.log_losses(s, p).mean())


def brier(targets: ArrayLike, probabilities: ArrayLike) -> float:
    """The mean squared difference between probability and target, summed over three or more classes."""
    s, p, *_ = targeted(targets, probabilities)
    return float(_scoring.squared_errors(s, p).mean())


def _cumulative_gaps(targets: ArrayLike, probabilities: ArrayLike, score: str) -> Floats:
    rows = targeted(targets, probabilities)
    rows.require_order(score)
    return _scoring.cumulative_gaps(rows.targets, rows.probabilities)


def wasserstein(targets: ArrayLike, probabilities: ArrayLike) -> float:
    """On a scale, how many steps the probability must move to match the targets, as a mean over documents.

    It sums the absolute gaps between the two cumulative shares. It is not a proper score: a model can lower
    it by being surer than it should be. Shares must have their columns in the order of the scale.
    """
    gaps = _cumulative_gaps(targets, probabilities, "The Wasserstein distance")
    return float(np.abs(gaps).sum(axis=1).mean())


def ranked_probability_score(targets: ArrayLike, probabilities: ArrayLike) -> float:
    """As `wasserstein`, with each gap squared, which makes it proper. The sum is not divided by K − 1."""
    gaps = _cumulative_gaps(targets, probabilities, "The ranked probability score")
    return float((gaps**2).sum(axis=1).mean())


def calibration_table(targets: ArrayLike, probabilities: ArrayLike, *, bins: int = 10) -> pd.DataFrame:
    """A row for each equal-width bin of probability, [low, high), that holds a document.

    The columns are `low`, `high`, `documents`, `predicted` (mean probability) and `observed` (mean target).
    With three or more classes, those are of each document's most probable class.
    """
    s, p = _scoring.calibration_pairs(*targeted(targets, probabilities)[:2])
    edges = _scoring.bin_edges(as_count(bins, "bins"))
    codes = _scoring.bin_codes(p, bins)
    rows = pd.DataFrame({"low": edges[codes], "high": edges[codes + 1], "p": p, "s": s})
    return rows.groupby(["low", "high"], as_index=False).agg(
        documents=("p", "size"), predicted=("p", "mean"), observed=("s", "mean")
    )


def calibration_error(targets: ArrayLike, probabilities: ArrayLike, *, bins: int = 10) -> float:
    """The gap between `predicted` and `observed` in the calibration table, averaged over documents.

    Noise alone makes it positive, the more so with few documents to a bin.
    """
    s, p = _scoring.calibration_pairs(*targeted(targets, probabilities)[:2])
    gaps = _scoring.bin_gaps(_scoring.bin_codes(p, as_count(bins, "bins")), p - s, np.ones(len(p)))
    return float(np.abs(gaps).sum())


def standard_scores(
    labels: ArrayLike,
    probabilities: ArrayLike,
    *,
    soft: ArrayLike | None = None,
    threshold: float | None = None,
) -> dict[str, float]:
    """The book's scores, by name.

    Against `labels`: for two classes `precision`, `recall` and `f1` at `threshold` (0.5 by default),
    `average_precision` and `auroc`; for more, `accuracy` and `macro_f1` and on a scale `mean_absolute_error`.

    Against the vote shares `soft`, or against `labels` without them: `cross_entropy`, `brier` and
    `calibration_error`, and on a scale `ranked_probability_score` and `wasserstein`.
    """
    scorer = _scoring.Scorer(labels, probabilities, soft, threshold)
    scores, _ = scorer(np.ones(scorer.rows))
    return {name: _scoring.explained(name, value) for name, value in scores.items()}
