"""A mean from a few people's labels and many predictions, which stays honest however bad the model is.

Prediction-powered inference: the model's mean on the unlabelled documents, corrected by its mean gap from
people's labels on the labelled ones. PPI++ first multiplies every prediction by a weight λ.
"""

import math
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from .._common.arrays import Floats, Ints, as_finite, require_same_length
from .._common.wording import counted, listed
from ..labels.small_samples import MIN_CASES, too_few, wilson, withheld
from ._inputs import as_level, group_codes, require_aligned
from .intervals import Interval

_MIN_ERRORS = 15


@dataclass(frozen=True, kw_only=True)
class PoweredMean(Interval):
    """An `Interval` for a mean, and what the model added to it.

    `weight` is λ, from 0 (the model was ignored) to 1. `effective_labels` is how many labels would give as
    narrow an interval with no model.
    """

    weight: float
    effective_labels: float


def _powered_mean(y: Floats, f: Floats, rest: Floats, weight: float) -> tuple[float, float, float]:
    """The estimate, and the two parts of its variance: that of the correction, and that of the model's mean.

    `y` and `f` are the labels and the predictions of the labelled documents, and `rest` the others'.
    """
    if not weight:  # There may be no others.
        return float(y.mean()), float(y.var()) / len(y), 0.0
    gaps = y - weight * f
    estimate = y.mean() + weight * (rest.mean() - f.mean())
    return float(estimate), float(gaps.var()) / len(y), weight**2 * float(rest.var()) / len(rest)


def _best_weight(y: Floats, f: Floats, rest: Floats) -> float:
    """The λ from 0 to 1 that makes that variance least."""
    if np.ptp(y) == 0 or np.ptp(f) == 0:
        return 0.0
    covariance = np.mean((y - y.mean()) * (f - f.mean()))
    variance = np.concatenate([f, rest]).var(ddof=1)
    return float(np.clip(covariance / ((1 + len(f) / len(rest)) * variance), 0, 1))


def ppi_mean(
    labels: ArrayLike,
    predictions: ArrayLike,
    unlabelled: ArrayLike,
    confidence: float = 0.95,
    *,
    groups: ArrayLike | None = None,
    unlabelled_groups: ArrayLike | None = None,
) -> PoweredMean:
    """Estimate the mean label that people would give, by prediction-powered inference (PPI++).

    The estimate is `mean(labels) + λ * (mean(unlabelled) - mean(predictions))`, with the λ from 0 to 1 that
    makes the interval narrowest. **The labelled documents, or their groups, must be drawn at random from the
    same source as the rest, and the model must not have been trained or tuned on them.**

    The interval is the paper's normal approximation, unless a few of the model's errors make most of its
    variance, as with a rare class or a small sample. A rate then gets Wilson's interval, with room for one
    error that the sample missed, and a rating gets Student's. If every label is 0, or every one 1, it is the
    exact binomial interval of the labels alone. Under 10 labels or groups get none, and a warning says so.

    Args:
        labels: People's labels, shape (n,): 0 and 1, vote shares or ratings. For the rate of one class among
            several, pass `labels == name`.
        predictions: The model's labels or probabilities for the same documents, in the same order and units.
        unlabelled: The model's values for the other documents, shape (N,). If there are none, the result is
            that of the labels alone.
        confidence: The level of the interval.
        groups: An id for each labelled document, if they were drawn in groups such as conversations.
        unlabelled_groups: The same for the other documents. Without it, they are taken to be grouped as
            the labelled ones are.
    """
    level = as_level(confidence, "confidence")
    _require_same_documents(labels, predictions)
    y, f = _as_numbers(labels, "labels"), _as_numbers(predictions, "predictions")
    require_same_length(labels=y, predictions=f)
    rest = _as_numbers(unlabelled, "unlabelled") if np.size(unlabelled) else np.empty(0)
    require_aligned(labels=labels, groups=groups)
    require_aligned(unlabelled=unlabelled, unlabelled_groups=unlabelled_groups)
    codes, rest_codes = group_codes(groups, len(y)), group_codes(unlabelled_groups, len(rest))
    n, units, rest_units = len(y), int(codes.max()) + 1, len(np.unique(rest_codes))

    # How far the others' mean could move cannot be measured on a few groups, so the model is then ignored.
    weight = _best_weight(y, f, rest) if rest_units >= MIN_CASES else 0.0
    estimate, gap_variance, rest_variance = _powered_mean(y, f, rest, weight)
    gaps = y - weight * f
    variance = design_effect(gaps, codes) * gap_variance
    if weight:
        alike = design_effect(f, codes) if unlabelled_groups is None else design_effect(rest, rest_codes)
        variance += alike * rest_variance
    # As many separate labels as these are worth.
    independent, errors = n / design_effect(y, codes), _effective_errors(gaps, codes)
    effective = n * float(y.var()) / independent / variance if variance and np.ptp(y) else float(n)

    if reason := too_few(units, "labels" if groups is None else "groups"):
        low, high = withheld("the mean", reason)
    elif np.ptp(y) == 0:
        low, high = _limits_without_spread(y[0], units, np.concatenate([f, rest]), level)
    elif errors < _MIN_ERRORS and 0 <= y.min() <= y.max() <= 1:
        rate = min(max(estimate, 0), 1)
        trials = max(rate * (1 - rate) / (variance + 1 / independent**2), independent)
        low, high = map(float, wilson(rate, trials, level))
        estimate, effective = rate, n * trials / independent
    else:
        freedom = math.inf if units == n else units - 1
        if errors < _MIN_ERRORS:
            freedom = min(2 * errors, units - 1)
        margin = float(stdtrit(freedom, (1 + level) / 2)) * math.sqrt(variance)
        low, high = estimate - margin, estimate + margin
    return PoweredMean(estimate, low, high, level, weight=weight, effective_labels=effective)


def design_effect(values: Floats, codes: Ints) -> float:
    """How many times the variance of a mean grows because the rows of one group are alike. At least 1."""
    centred, units = values - values.mean(), int(codes.max()) + 1
    if units in (1, len(values)) or (apart := float(centred @ centred)) < 1e-12:
        return 1
    return max(float(np.sum(np.bincount(codes, centred) ** 2)) * units / (units - 1) / apart, 1)


def _effective_errors(gaps: Floats, codes: Ints) -> float:
    """How many groups the variance rests on: for a model that answers 0 or 1, about those where it errs."""
    squares = np.bincount(codes, gaps - gaps.mean()) ** 2
    return float(squares.sum() ** 2 / (squares @ squares)) if squares @ squares else 1


def _require_same_documents(labels: object, predictions: object) -> None:
    """Rows pair by position. An index that only counts from 0 names no documents, so it contradicts none."""
    require_aligned(labels=labels, predictions=predictions)
    named = [
        column.index
        for column in (labels, predictions)
        if isinstance(column, pd.Series) and not column.index.equals(pd.RangeIndex(len(column)))
    ]
    if len(named) == 2 and len(strays := named[0].symmetric_difference(named[1], sort=False)):
        raise ValueError(
            "labels and predictions must be of the same documents, but only one has "
            f"{listed(strays, limit=3)}. Pass predictions.loc[labels.index], and the others as unlabelled."
        )


def _as_numbers(values: ArrayLike, name: str) -> Floats:
    kind = getattr(values, "dtype", None)
    if isinstance(kind, pd.CategoricalDtype) and not kind.ordered and len(kind.categories) > 2:
        raise ValueError(
            f"{name} holds the classes {listed(kind.categories)}, which have no mean. For the rate of one, "
            f"compare each argument with it: {name} == {kind.categories.tolist()[-1]!r}."
        )
    return as_finite(values, name)


def _limits_without_spread(label: float, units: int, modelled: Floats, level: float) -> tuple[float, float]:
    """The normal interval of equal labels has no width, which would claim certainty."""
    if label not in (0, 1) or modelled.min() < 0 or modelled.max() > 1:
        return withheld("the mean", f"every label is {label:g}, so their spread is unknown")
    warnings.warn(
        f"Every label is {label:g}, so the model cannot be checked. This is the exact interval of "
        f"{counted(units, 'label')} alone.",
        RuntimeWarning,
        stacklevel=3,
    )
    reach = ((1 - level) / 2) ** (1 / units)  # Clopper and Pearson's bound, where every trial is a success.
    return (reach, 1.0) if label else (0.0, 1 - reach)
