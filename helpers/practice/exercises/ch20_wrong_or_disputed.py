"""Exercises for chapter 20, Wrong, or only disputed?"""

import math
from collections.abc import Iterator

import numpy as np

from ..._common.arrays import Floats, Ints
from ..exercise import Case, Exercise, Question

# The thresholds are 0.55 for negative and 0.67 for positive.
_suspected = Question(
    "suspected",
    expected={"D", "H"},
    mistakes={
        "Those are all the texts that the model doubts. The other class must reach its threshold.": set(
            "CDGH"
        ),
        "You hold the other class to the label's threshold. Each class has its own.": set("CD"),
        "Those reach the threshold of their own label, so they are the least suspect.": set("ABEF"),
        "Those two reach neither threshold, so confident learning leaves them alone.": set("CG"),
        "Look in the other direction too. The chance of negative is 1 minus that of positive.": {"D"},
        "You use 0.55 for both classes. Work out the threshold of positive from E to H.": set("CDH"),
    },
)

_matched_precision = Question(
    "matched_precision",
    expected=0.48,
    mistakes={
        "That is what flips to a random class give. Shuffle the real labels within each true class.": 0.52,
        "That is what the real errors give. Rank and score the shuffled labels.": 0.40,
        "That is random order's share. Train on the shuffled labels, and score those same labels.": 0.14,
        "You shuffled across the true classes, which leaves most labels wrong. Shuffle within each.": 0.82,
        "That is a count. Divide it by the number of texts that were read.": 90.0,
    },
    tolerance=0.02,
)


def _margin_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"labels": np.array([0, 2]), "P": np.array([[0.2, 0.7, 0.1], [0.1, 0.3, 0.6]])}
    yield {"labels": np.array([1, 1, 0]), "P": np.array([[0.4, 0.6], [0.9, 0.1], [0.5, 0.5]])}
    for size, classes in [(4, 3), (6, 4), (30, 5)]:
        yield {"labels": rng.integers(classes, size=size), "P": rng.dirichlet(np.ones(classes), size)}


def _own(labels: Ints, P: Floats) -> Floats:
    return np.array([row[label] for label, row in zip(labels, P, strict=True)])


def _margin(labels: Ints, P: Floats) -> Floats:
    rivals = [max(np.delete(row, label)) for label, row in zip(labels, P, strict=True)]
    return np.asarray(_own(labels, P) - rivals)


_label_margin = Exercise("label_margin", _margin, _margin_cases)


@_label_margin.mistake("Your rival can be the label itself, so no margin is above 0. Leave the label out.")
def _own_rival(labels: Ints, P: Floats) -> Floats:
    return np.asarray(_own(labels, P) - P.max(axis=1))


@_label_margin.mistake("The sign is reversed. A label that the model prefers has a positive margin.")
def _reversed(labels: Ints, P: Floats) -> Floats:
    return -_margin(labels, P)


@_label_margin.mistake("You subtract all the other classes together. Subtract only the likeliest of them.")
def _all_rivals(labels: Ints, P: Floats) -> Floats:
    return 2 * _own(labels, P) - 1


@_label_margin.mistake("That is the gap between the model's first two choices. It never looks at the label.")
def _top_two(labels: Ints, P: Floats) -> Floats:
    return _margin(P.argmax(axis=1), P)


@_label_margin.mistake("That is the label's probability alone. Subtract that of its strongest rival.")
def _no_rival(labels: Ints, P: Floats) -> Floats:
    return _own(labels, P)


def _cut_cases(rng: np.random.Generator) -> Iterator[Case]:
    first = np.array([0.9, 0.6, 0.8, 0.7, 0.3, 0.1])
    yield {"labels": np.repeat([0, 1], 3), "P": np.column_stack([first, 1 - first]), "miss": 0.5}
    yield {"labels": np.repeat([0, 1], [4, 2]), "P": np.column_stack([first, 1 - first]), "miss": 0.25}
    for sizes, miss in [([7, 4, 5], 0.25), ([19, 9, 32], 0.1), ([12, 0, 15, 6], 0.25)]:
        labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        yield {"labels": labels, "P": rng.dirichlet(np.ones(len(sizes)), len(labels)), "miss": miss}


def _kth_lowest(values: Floats, k: int) -> float:
    return float(sorted(values)[min(k, len(values)) - 1]) if k > 0 and len(values) else 0.0


def _cut(values: Floats, miss: float) -> float:
    return _kth_lowest(values, math.floor((len(values) + 1) * miss))


def _by_class(labels: Ints, P: Floats) -> list[Floats]:
    return [P[labels == j, j] for j in range(P.shape[1])]


def _cuts(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.array([_cut(own, miss) for own in _by_class(labels, P)])


_class_cuts = Exercise("class_cuts", _cuts, _cut_cases)


@_class_cuts.mistake("Every class has the same cut. Find each from the texts that have that label.")
def _one_cut(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.full(P.shape[1], _cut(_own(labels, P), miss))


@_class_cuts.mistake("You use a class's whole column. Keep only the rows that have it as their label.")
def _whole_column(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.array([_cut(column, miss) for column in P.T])


@_class_cuts.mistake("You count n texts. The new text takes a place in the order too, so use n + 1.")
def _without_new_text(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.array([_kth_lowest(own, int(len(own) * miss)) for own in _by_class(labels, P)])


@_class_cuts.mistake("Your cuts are one place too high. The k-th lowest value is at position k - 1.")
def _one_place_high(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.array([_kth_lowest(own, int((len(own) + 1) * miss) + 1) for own in _by_class(labels, P)])


@_class_cuts.mistake("When k is 0, position -1 gives the highest value. Too few texts need a cut of 0.")
def _wraps_round(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.array([_cut(own, miss) or own.max(initial=0) for own in _by_class(labels, P)])


@_class_cuts.mistake("np.quantile falls between two values. The guarantee needs the k-th lowest itself.")
def _interpolated(labels: Ints, P: Floats, miss: float) -> Floats:
    return np.array([np.quantile(own, miss) if len(own) else 0.0 for own in _by_class(labels, P)])
