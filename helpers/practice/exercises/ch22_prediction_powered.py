"""Exercises for chapter 22, A few people and many predictions."""

import math
from collections.abc import Iterator
from statistics import fmean, pvariance

import numpy as np

from ..._common.arrays import Floats
from ..exercise import Case, Exercise, Question

_Limits = tuple[float, float]

_corrected_pass_rate = Question(
    "corrected_pass_rate",
    expected=0.57,
    mistakes={
        "You added the model's excess. It passes more than people do, so its rate must come down.": 0.83,
        "That is the people's rate alone. Compare the model with them on their 100 answers.": 0.62,
        "That is the model's own rate, with its bias still in it.": 0.70,
        "An average keeps half of the model's bias. Measure the bias and take it away.": 0.66,
        "You moved the people's rate the wrong way. The model found their sample easier than the rest.": 0.67,
        "That is the rectifier. Add it to the model's rate on the other answers.": -0.13,
        "You scaled the model's rate by a ratio. The rectifier is a difference.": 0.70 * 62 / 75,
        "That is a percentage. Give a share between 0 and 1.": 57,
    },
)


def _study_cases(rng: np.random.Generator) -> Iterator[Case]:
    small = {
        "labels": np.array([1.0, 1, 0, 0]),
        "predictions": np.array([1.0, 0, 0, 0]),
        "unlabelled": np.array([1.0, 1, 1, 0, 0, 0]),
    }
    yield from (small | {"weight": weight} for weight in (1.0, 0.5, 0.0))
    for n, others, weight in [(6, 3, 0.8), (30, 200, 0.3)]:
        p = rng.random(n + others).round(2)
        labels = (rng.random(n) < p[:n]).astype(float)
        yield {"labels": labels, "predictions": p[:n], "unlabelled": p[n:], "weight": weight}


def _parts(y: Floats, f: Floats, rest: Floats, weight: float) -> tuple[float, float, float]:
    """The estimate, the variance of the rectifier, and that of the model's mean."""
    gaps = [float(label - weight * prediction) for label, prediction in zip(y, f, strict=True)]
    scaled = [float(weight * prediction) for prediction in rest]
    return fmean(scaled) + fmean(gaps), pvariance(gaps) / len(gaps), pvariance(scaled) / len(scaled)


def _around(estimate: float, variance: float) -> _Limits:
    return estimate - 1.96 * math.sqrt(variance), estimate + 1.96 * math.sqrt(variance)


def _interval(labels: Floats, predictions: Floats, unlabelled: Floats, weight: float) -> _Limits:
    estimate, of_gaps, of_rest = _parts(labels, predictions, unlabelled, weight)
    return _around(estimate, of_gaps + of_rest)


# Loose enough for the exact normal quantile in place of 1.96.
_powered_interval = Exercise(
    "powered_interval", _interval, _study_cases, returns=("low", "high"), tolerance=1e-4
)


@_powered_interval.mistake("You leave out the variance of the model's mean. The others are a sample too.")
def _rectifier_only(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    return _around(*_parts(y, f, rest, weight)[:2])


@_powered_interval.mistake("You add two standard errors. Add the variances, and then take the root.")
def _errors_added(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    estimate, of_gaps, of_rest = _parts(y, f, rest, weight)
    return _around(estimate, (of_gaps**0.5 + of_rest**0.5) ** 2)


@_powered_interval.mistake(
    "You take the variances of labels and predictions apart. They are paired: take that of their gaps."
)
def _unpaired(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    estimate, _, of_rest = _parts(y, f, rest, weight)
    return _around(estimate, float(y.var() + weight**2 * f.var()) / len(y) + of_rest)


@_powered_interval.mistake("Scaling values by λ scales their variance by λ². You use λ.")
def _weight_not_squared(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    estimate, of_gaps, _ = _parts(y, f, rest, weight)
    return _around(estimate, of_gaps + weight * float(rest.var()) / len(rest))


@_powered_interval.mistake("The weight must scale the predictions on both sets, or the bias does not cancel.")
def _one_side_weighted(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    return _interval(y, weight * f, rest, 1)


@_powered_interval.mistake("You ignore the weight. Multiply every prediction by it first.")
def _no_weight(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    return _interval(y, f, rest, 1)


@_powered_interval.mistake("Your rectifier has the wrong sign. It is the labels minus the predictions.")
def _reversed_gap(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    return _interval(-y, -f, rest, weight)


@_powered_interval.mistake("Your variances divide by the count minus 1. Here use NumPy's default, ddof=0.")
def _sample_variances(y: Floats, f: Floats, rest: Floats, weight: float) -> _Limits:
    estimate, of_gaps, of_rest = _parts(y, f, rest, weight)
    return _around(estimate, of_gaps * len(y) / (len(y) - 1) + of_rest * len(rest) / (len(rest) - 1))


def _test_cases(rng: np.random.Generator) -> Iterator[Case]:
    for share, sensitivity, specificity in [
        (0.3, 0.8, 0.9),
        (0.1, 0.5, 1.0),
        (0.05, 0.9, 0.9),
        (0.9, 0.7, 0.95),
        *rng.uniform([0.3, 0.7, 0.75], [0.6, 1, 1], (3, 3)).round(2).tolist(),
    ]:
        yield {"flagged_share": share, "sensitivity": sensitivity, "specificity": specificity}


def _possible(rate: float) -> float:
    return min(max(rate, 0.0), 1.0)


def _unclipped(flagged_share: float, sensitivity: float, specificity: float) -> float:
    return (flagged_share + specificity - 1) / (sensitivity + specificity - 1)


def _rogan_gladen(flagged_share: float, sensitivity: float, specificity: float) -> float:
    return _possible(_unclipped(flagged_share, sensitivity, specificity))


_true_rate = Exercise("true_rate", _rogan_gladen, _test_cases)
_true_rate.mistake("Your rate can fall below 0 or rise above 1. Clip it.")(_unclipped)


@_true_rate.mistake("You make up for the misses but not for the false alarms. Take those away first.")
def _misses_only(share: float, sensitivity: float, specificity: float) -> float:
    return _possible(share / sensitivity)


@_true_rate.mistake(
    "You divide by the sensitivity alone. Only negatives raise false alarms, so π is in both terms."
)
def _alarms_on_everything(share: float, sensitivity: float, specificity: float) -> float:
    return _possible((share + specificity - 1) / sensitivity)


@_true_rate.mistake("You swapped the two rates. False alarms come at 1 minus the specificity.")
def _swapped(share: float, sensitivity: float, specificity: float) -> float:
    return _rogan_gladen(share, specificity, sensitivity)


@_true_rate.mistake("That goes from a true rate to the share flagged. Solve the equation the other way.")
def _forwards(share: float, sensitivity: float, specificity: float) -> float:
    return share * sensitivity + (1 - share) * (1 - specificity)


_small_sample_coverage = Question(
    "small_sample_coverage",
    expected=0.86,
    mistakes={
        "That is the promise, or what 200 labels or people alone give. Measure `tuned` with 25.": 0.94,
        "That is the share of intervals that miss. Coverage is the share that hold the truth.": 0.14,
        "That is the width of the interval. Count how often it holds the truth.": 0.20,
        "That is a percentage. Give a share between 0 and 1.": 88,
    },
    tolerance=0.025,
)
