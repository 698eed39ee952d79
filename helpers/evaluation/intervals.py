"""How far a score could move: bootstrap intervals over groups, and the spread over repeated experiments."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from .._common.arrays import Floats, Ints, as_count, as_finite, require_same_length, undefined
from ..data.classes import named_classes
from ..labels.small_samples import too_few, withheld
from . import _scoring
from ._inputs import as_level, group_codes, in_class_order, require_aligned
from .support import Support

# One model's scores: on the documents as they are, and then on each resample.
_Draws = Sequence[dict[str, float]]


@dataclass(frozen=True)
class Interval:
    """An estimate with its confidence interval. Prints as `0.812 (0.740 to 0.875)` and takes format specs.

    `low` and `high` are NaN where too few cases lie behind them, and it then prints as `0.812 (no interval)`.
    `undefined` counts the resamples left out because the statistic had no value on them.
    """

    estimate: float
    low: float
    high: float
    level: float = 0.95
    undefined: int = 0

    def __format__(self, spec: str) -> str:
        estimate, low, high = (format(x, spec or ".3f") for x in (self.estimate, self.low, self.high))
        if math.isnan(self.low):
            return f"{estimate} (no interval)"
        note = f"; undefined resamples: {self.undefined}" if self.undefined else ""
        return f"{estimate} ({low} to {high}{note})"

    def __str__(self) -> str:
        return format(self)


@dataclass(frozen=True)
class Spread:
    """A figure over repeated experiments: its mean, standard deviation and a t interval for the mean."""

    mean: float
    sd: float
    low: float
    high: float
    repeats: int

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        mean, low, high = (format(x, spec) for x in (self.mean, self.low, self.high))
        return f"{mean} ({low} to {high}; sd {self.sd:{spec.replace('+', '')}}, {self.repeats} repeats)"

    def __str__(self) -> str:
        return format(self)


def _resample_counts(codes: Ints, resamples: int, seed: int) -> Iterator[Ints]:
    """How often each row is drawn, a resample at a time."""
    count, rng = int(codes.max()) + 1, np.random.default_rng(seed)
    for _ in range(as_count(resamples, "resamples")):
        yield np.bincount(rng.integers(count, size=count), minlength=count)[codes]


def _interval(
    name: str,
    estimate: float,
    draws: list[float],
    level: float,
    bounds: Callable[[Floats], tuple[float, float]],
) -> Interval:
    """The interval that `bounds` makes of the draws that have a value."""
    defined: Floats = np.array([draw for draw in draws if math.isfinite(draw)])
    left_out = len(draws) - len(defined)
    if math.isnan(estimate):
        return Interval(estimate, math.nan, math.nan, level, left_out)
    if not len(defined):
        return Interval(estimate, *withheld(name, "no resample gives it a value"), level, left_out)
    if left_out > (1 - level) / 2 * len(draws):
        warnings.warn(
            f"{name} is undefined on {left_out} of {len(draws)} resamples, more than the interval leaves in "
            "a tail. They are left out, so the interval may be too narrow: it needs more documents.",
            RuntimeWarning,
            stacklevel=3,
        )
    return Interval(estimate, *bounds(defined), level, left_out)


def _columns(named: dict[str, ArrayLike]) -> list[Any]:
    """The arrays in a form that is quick to resample, and that loses no class to its name."""
    arrays: list[Any] = list(named.values())
    tables = [array for array in arrays if isinstance(array, pd.DataFrame)]
    classes = named_classes(arrays[0]) if any(np.ndim(array) == 2 for array in arrays) else None
    if scale := tables and tables[0] is arrays[0] and getattr(tables[0].columns, "ordered", False):
        classes = tables[0].columns  # From `majority_shares`. An array would not say that they are a scale.
    if classes is not None:
        lined_up = [
            in_class_order(a, classes, n) if isinstance(a, pd.DataFrame) else a for n, a in named.items()
        ]
        return [arrays[0] if scale else pd.Categorical(arrays[0]), *map(np.atleast_1d, lined_up[1:])]
    if tables and (names := tables[0].columns.map(str)).is_unique:
        arrays = [
            a.rename(columns=str)[names]
            if isinstance(a, pd.DataFrame) and sorted(a.columns.map(str)) == sorted(names)
            else a
            for a in arrays
        ]
    return [np.atleast_1d(array) for array in arrays]


def bootstrap(
    statistic: Callable[..., float],
    *arrays: ArrayLike,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> Interval:
    """A percentile interval for `statistic(*arrays)`, drawing whole groups of rows with replacement.

    It is withheld, with a warning, if there are under 10 groups or every resample gives the same value. It
    cannot tell that a statistic rests on a few of the rows, as recall does: `score_intervals` can.

    Args:
        statistic: Takes the resampled arrays, as NumPy arrays, and returns a number, or NaN where it has
            no value. Such resamples are left out and counted, with a warning if they outnumber a tail.
        arrays: Each of shape (rows, ...). Tables with the same columns are put in the same order. Labels of
            several classes that come first, before a table of probabilities, stay categorical.
        groups: An id for each row. Rows that are not independent, such as near-duplicates or the votes on
            one document, share one. By default each row stands alone.
    """
    named = {f"array {position}": array for position, array in enumerate(arrays, start=1)}
    require_aligned(**named, groups=groups)
    columns = _columns(named)
    if not columns or not len(columns[0]):
        raise ValueError("There are no rows to resample. Pass the statistic's arrays after the statistic.")
    require_same_length(**dict(zip(named, columns, strict=True)))
    as_level(level)
    rows = np.arange(len(columns[0]))
    codes, resamples = group_codes(groups, len(rows)), as_count(resamples, "resamples")
    estimate = float(statistic(*columns))
    name = getattr(statistic, "__name__", "the statistic")
    if reason := too_few(int(codes.max()) + 1, "groups"):
        return Interval(estimate, *withheld(name, reason), level)
    with warnings.catch_warnings(action="ignore"):  # Undefined resamples are reported once, in the result.
        picks = (np.repeat(rows, counts) for counts in _resample_counts(codes, resamples, seed))
        draws = [float(statistic(*(column.take(pick, axis=0) for column in columns))) for pick in picks]

    def percentiles(defined: Floats) -> tuple[float, float]:
        if np.ptp(defined) == 0:
            return withheld(name, "every resample gives the same value, which would claim certainty")
        low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)

    return _interval(name, estimate, draws, level, percentiles)


def paired_difference(
    metric: Callable[[Any, Any], float],
    targets: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> Interval:
    """An interval for `metric(targets, first) - metric(targets, second)`, both on the same resamples."""

    def difference(truth: Floats, one: Floats, other: Floats) -> float:
        return metric(truth, one) - metric(truth, other)

    if isinstance(first, pd.Series) and first.equals(second):  # A table of models may hold its own baseline.
        return Interval(0.0, 0.0, 0.0, level)
    return bootstrap(
        difference, targets, first, second, groups=groups, resamples=resamples, level=level, seed=seed
    )


def score_intervals(
    labels: ArrayLike,
    probabilities: ArrayLike,
    *,
    soft: ArrayLike | None = None,
    threshold: float | None = None,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Interval]:
    """`standard_scores`, each with the interval that `bootstrap` gives, widened where cases are few.

    A share with few successes or few failures reaches as far as Wilson's interval. With under 10 groups there
    is no interval, nor for a score of telling classes apart with under 10 documents of the rarer class, nor
    for any other with under 5. A warning then says why.

    Noise in a bin can only add to `calibration_error`, so its percentiles lie too high and can miss the
    estimate itself. Its interval reaches down by as much as noise could have added.
    """
    scores, _ = score_models(
        labels,
        [(probabilities, threshold)],
        soft=soft,
        groups=groups,
        resamples=resamples,
        level=level,
        seed=seed,
    )
    return scores[0]


def score_models(
    labels: ArrayLike,
    models: Sequence[tuple[ArrayLike, float | None]],
    *,
    soft: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> tuple[list[dict[str, Interval]], list[dict[str, Interval]]]:
    """`score_intervals` for each model, and `score_differences` of the first from each later one.

    A model is its probabilities and its own threshold. All share one set of resamples, which is quicker.
    """
    for probabilities, _ in models:
        require_aligned(labels=labels, probabilities=probabilities, groups=groups)
    as_level(level)
    scorers = [_scoring.Scorer(labels, p, soft, threshold) for p, threshold in models]
    codes = group_codes(groups, scorers[0].rows)
    gaps: list[list[Floats]] = [[] for _ in scorers]

    def score(weights: Floats) -> list[dict[str, float]]:
        scored = [scorer(weights) for scorer in scorers]
        for its_gaps, (_, new) in zip(gaps, scored, strict=True):
            its_gaps.append(new)
        return [scores for scores, _ in scored]

    supports = [_support(scorer, codes) for scorer in scorers]
    scores, differences = weighted_intervals(score, codes, supports, resamples, level, seed)
    for its_scores, (actual, *resampled) in zip(scores, gaps, strict=True):
        if not math.isnan(its_scores["calibration_error"].low):
            its_scores["calibration_error"] = _calibration_interval(actual, resampled, level)
    return scores, differences


def _support(scorer: _scoring.Scorer, codes: Ints) -> Support:
    constant = scorer.ranking is not None and len(scorer.ranking.thresholds) == 1
    return Support.of(scorer.decisions, codes, constant=constant)


def _calibration_interval(gaps: Floats, resampled: list[Floats], level: float) -> Interval:
    """The error is the sum of the bins' absolute gaps, so noise adds at most the sum of its own sizes.

    What it takes away is one signed sum, in which the bins' errors partly cancel.
    """
    estimate, noise = float(np.abs(gaps).sum()), np.array(resampled) - gaps
    added, taken = np.quantile([np.abs(noise).sum(axis=1), np.abs(noise @ np.sign(gaps))], level, axis=1)
    return Interval(estimate, max(estimate - float(added), 0.0), min(estimate + float(taken), 1.0), level)


def score_differences(
    labels: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    soft: ArrayLike | None = None,
    threshold: float | None = None,
    groups: ArrayLike | None = None,
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> dict[str, Interval]:
    """Each of `standard_scores` for `first` minus that for `second`, both on the same resamples."""
    require_aligned(labels=labels, first=first, second=second, groups=groups)
    scorers = [_scoring.Scorer(labels, p, soft, threshold) for p in (first, second)]
    codes = group_codes(groups, scorers[0].rows)
    one, other = _resampled(
        lambda weights: [scorer(weights)[0] for scorer in scorers], codes, resamples, seed
    )
    return _differences(one, other, _support(scorers[0], codes), as_level(level))


def weighted_intervals(
    scorer: Callable[[Floats], Sequence[dict[str, float]]],
    codes: Ints,
    supports: Sequence[Support],
    resamples: int = 1000,
    level: float = 0.95,
    seed: int = 0,
) -> tuple[list[dict[str, Interval]], list[dict[str, Interval]]]:
    """As `score_models`, for a `scorer` that takes how often each row was drawn and scores each model."""
    rows = _resampled(scorer, codes, resamples, seed)
    return (
        [
            _intervals(its, support, support.bounds, level)
            for its, support in zip(rows, supports, strict=True)
        ],
        [_differences(rows[0], theirs, supports[0], level) for theirs in rows[1:]],
    )


def _resampled(
    scorer: Callable[[Floats], Sequence[dict[str, float]]], codes: Ints, resamples: int, seed: int
) -> list[_Draws]:
    drawn = chain([np.ones_like(codes)], _resample_counts(codes, resamples, seed))
    return list(zip(*(scorer(counts.astype(np.float64)) for counts in drawn), strict=True))


def _differences(first: _Draws, second: _Draws, support: Support, level: float) -> dict[str, Interval]:
    rows = [{name: a[name] - b[name] for name in a} for a, b in zip(first, second, strict=True)]
    return _intervals(rows, support, support.difference_bounds, level)


def _intervals(
    rows: _Draws,
    support: Support,
    bounds: Callable[[str, float, float, Floats], tuple[float, float]],
    level: float,
) -> dict[str, Interval]:
    estimates, *draws = rows
    intervals, unsupported = {}, defaultdict(list)
    for name, value in estimates.items():
        estimate = _scoring.explained(name, value)
        if reason := support.why_withheld(name):
            intervals[name] = Interval(estimate, math.nan, math.nan, level)
            unsupported[reason].append(name)
        else:
            values = [draw[name] for draw in draws]
            intervals[name] = _interval(name, estimate, values, level, partial(bounds, name, estimate, level))
    for reason, names in unsupported.items():
        withheld(", ".join(names), reason)
    return intervals


def interval_table(scores: Mapping[str, Interval | float]) -> pd.DataFrame:
    """A row per score: `estimate`, `low`, `high` and, if any resample was left out, `undefined`."""
    rows = [s if isinstance(s, Interval) else Interval(s, math.nan, math.nan) for s in scores.values()]
    table = pd.DataFrame(rows, index=list(scores), columns=["estimate", "low", "high", "level", "undefined"])
    return table.drop(columns="level" if table["undefined"].any() else ["level", "undefined"])


def summarise_repeats(values: ArrayLike, *, level: float = 0.95) -> Spread:
    """The mean and spread of one figure over repeats, shape (repeats,). To compare, pass paired differences.

    The interval assumes independent repeats, as fresh simulated data gives. Repeated splits of one data set
    share documents, so there it speaks for that data set only.
    """
    figures = as_finite(values, "values")
    mean, repeats, quantile = float(figures.mean()), len(figures), (1 + as_level(level)) / 2
    if repeats == 1:
        return Spread(mean, undefined("The spread", "there is only one repeat"), math.nan, math.nan, 1)
    sd = float(figures.std(ddof=1))
    margin = float(stdtrit(repeats - 1, quantile)) * sd / math.sqrt(repeats)
    return Spread(mean, sd, mean - margin, mean + margin, repeats)
