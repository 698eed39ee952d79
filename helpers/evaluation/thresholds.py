"""Turning probabilities into decisions. Choose on validation data: the figures returned are optimistic.

Arrays have shape (documents,). Every threshold is one of the given probabilities, and a document at the
threshold counts as positive. A label of 0.5, a tie, counts half for each class.
"""

from dataclasses import dataclass

import pandas as pd
from numpy.typing import ArrayLike

from ._inputs import as_share, binary_labelled
from .metrics import precision_recall_curve


class UnreachableGoalError(ValueError):
    """No threshold meets the goal on this data."""


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold and its scores on the data it was chosen on; `flagged` is the share predicted positive."""

    threshold: float
    precision: float
    recall: float
    f1: float
    flagged: float


@dataclass(frozen=True)
class ReviewBand:
    """Pass documents below `low`, flag those from `high` up, and send the rest to a person.

    `precision` is that of the automatic flags, `recall` the share of positives flagged or reviewed (so it
    assumes a reviewer who misses nothing), and `reviewed` the share of documents in the band.
    """

    low: float
    high: float
    precision: float
    recall: float
    reviewed: float


def _curve(labels: ArrayLike, probabilities: ArrayLike) -> pd.DataFrame:
    if not binary_labelled(labels, probabilities).targets[:, 1].any():
        raise UnreachableGoalError("No label is positive, so no threshold can be chosen. Add positive texts.")
    return precision_recall_curve(labels, probabilities)


def _best(candidates: pd.DataFrame, column: str) -> OperatingPoint:
    """The row that is best in the column; of equals, the first, which has the highest threshold."""
    return OperatingPoint(**candidates.loc[candidates[column].idxmax()].to_dict())


def _for_precision(curve: pd.DataFrame, goal: float) -> OperatingPoint:
    candidates = curve[curve["precision"] >= as_share(goal, "The precision goal")]
    if candidates.empty:
        best = _best(curve[::-1], "precision")
        raise UnreachableGoalError(
            f"No threshold reaches precision {goal:g}. The most is {best.precision:.3f}, at threshold "
            f"{best.threshold:.3f} with recall {best.recall:.3f}. Lower the goal, improve the model, or have "
            "a person review every flagged text."
        )
    return _best(candidates, "recall")


def _reaching_recall(curve: pd.DataFrame, goal: float) -> pd.DataFrame:
    return curve[curve["recall"] >= as_share(goal, "The recall goal")]


def best_f1_threshold(labels: ArrayLike, probabilities: ArrayLike) -> OperatingPoint:
    """The threshold with the highest F1; of equals, the highest."""
    return _best(_curve(labels, probabilities), "f1")


def threshold_for_precision(labels: ArrayLike, probabilities: ArrayLike, goal: float) -> OperatingPoint:
    """The threshold with the most recall among those with precision of at least `goal`.

    Raises `UnreachableGoalError`, giving the best precision there is, if none has.
    """
    return _for_precision(_curve(labels, probabilities), goal)


def threshold_for_recall(labels: ArrayLike, probabilities: ArrayLike, goal: float) -> OperatingPoint:
    """The threshold with the most precision among those with recall of at least `goal`."""
    return _best(_reaching_recall(_curve(labels, probabilities), goal), "precision")


def review_band(
    labels: ArrayLike, probabilities: ArrayLike, *, precision: float, recall: float
) -> ReviewBand:
    """The band for human review that lets automatic flags meet `precision` and the whole meet `recall`.

    The band is empty, with `low == high`, when one threshold meets both goals. Raises
    `UnreachableGoalError` if no threshold reaches `precision`.
    """
    curve = _curve(labels, probabilities)
    upper = _for_precision(curve, precision)
    lower = _best(_reaching_recall(curve, recall), "threshold")
    if lower.threshold > upper.threshold:
        lower = upper
    reviewed = lower.flagged - upper.flagged
    return ReviewBand(lower.threshold, upper.threshold, upper.precision, lower.recall, reviewed)
