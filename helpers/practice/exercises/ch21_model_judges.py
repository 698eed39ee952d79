"""Exercises for chapter 21, Can a model replace an annotator?"""

import math
import operator
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from ..._common.arrays import Floats, Ints
from ..exercise import Case, Exercise, Question

_coin_in_majority = Question(
    "coin_in_majority",
    expected=11 / 16,
    mistakes={
        "That is a coin with no vote. The first annotator helps to make this majority.": 0.5,
        "That is the figure for three annotators. Among five, one vote counts for less.": 0.75,
        "That is how often the first is outvoted. With their own vote, two allies are enough.": 5 / 16,
        "That is the chance of exactly two allies. Three or four will do as well.": 6 / 16,
        "One ally is not enough: that makes two votes out of five.": 15 / 16,
        "That is a percentage. Give a number between 0 and 1.": 68.75,
    },
)


def _order_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"forward": np.array([1, 2]), "backward": np.array([2, 1])}
    yield {"forward": np.array([1, 2, 1]), "backward": np.array([1, 2, 2])}
    yield {"forward": np.array([0, 1, 0]), "backward": np.array([0, 0, 1])}
    yield {"forward": np.array([-1, 2, -1]), "backward": np.array([1, -1, -1])}
    forward, backward = rng.permutation(list(product([-1, 0, 1, 2], repeat=2))).T
    yield {"forward": forward, "backward": backward}


def _merged(forward: Ints, backward: Ints) -> Ints:
    winners = {(1, 2): 1, (2, 1): 2}
    return np.array([-1 if -1 in two else winners.get(two, 0) for two in zip(forward, backward, strict=True)])


_both_orders = Exercise("both_orders", _merged, _order_cases)


@_both_orders.mistake("You compare the numbers as they stand. After the swap, 1 means the other answer.")
def _not_translated(forward: Ints, backward: Ints) -> Ints:
    return np.where(np.minimum(forward, backward) < 0, -1, np.where(forward == backward, forward, 0))


@_both_orders.mistake("Your winners are numbered as in the backward order. Use the forward one.")
def _in_backward_order(forward: Ints, backward: Ints) -> Ints:
    return _merged(backward, forward)


@_both_orders.mistake("You turn an unparseable verdict into a tie, which hides it. Keep it as −1.")
def _unparseable_as_tie(forward: Ints, backward: Ints) -> Ints:
    return np.maximum(_merged(forward, backward), 0)


@_both_orders.mistake("You give −1 only when both verdicts are unparseable. One is enough.")
def _both_unparseable(forward: Ints, backward: Ints) -> Ints:
    return np.where((forward < 0) & (backward < 0), -1, _unparseable_as_tie(forward, backward))


@_both_orders.mistake("A win in one order and a tie in the other is no winner. Both must name the answer.")
def _win_beats_tie(forward: Ints, backward: Ints) -> Ints:
    one_tie = (np.minimum(forward, backward) == 0) & (forward != backward)
    return np.where(one_tie, np.where(forward > 0, forward, 3 - backward), _merged(forward, backward))


def _rating_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"ratings": np.array([[1.0, 4, 4], [3, 3, 3]]), "judge": np.array([3.0, 5]), "person": 0}
    yield {"ratings": np.array([[2.0, 3, 2], [4, 5, 4]]), "judge": np.array([3.0, 3]), "person": 1}
    gaps = np.array([[1, 4, np.nan], [np.nan, 2, 2], [5, np.nan, np.nan], [3, 3, 4]])
    yield {"ratings": gaps, "judge": np.array([3.5, 2, 5, 1]), "person": 0}
    for rows, columns in [(8, 3), (20, 4), (60, 5)]:
        ratings = rng.integers(1, 6, (rows, columns)).astype(float)
        ratings[1:][rng.random((rows - 1, columns)) < 0.3] = np.nan
        # Two different ratings never tie here, so an answer's rounding errors cannot decide a document.
        person = columns - 2
        own, other = ratings[:, person], rng.integers(1, 5, rows) + rng.choice([0.125, 0.875], rows)
        judge = np.where((rng.random(rows) < 0.3) & ~np.isnan(own), own, other)
        yield {"ratings": ratings, "judge": judge, "person": person}


def _share_won(
    ratings: Floats,
    judge: Floats,
    person: int,
    cost: Callable[[float], float] = lambda difference: difference**2,
    wins: Callable[[float, float], bool] = operator.le,
) -> float:
    won = []
    for row, verdict in zip(ratings, judge, strict=True):
        others = [rating for column, rating in enumerate(row) if column != person and not math.isnan(rating)]
        if others and not math.isnan(row[person]):
            its, theirs = (sum(cost(x - rating) for rating in others) for x in (verdict, row[person]))
            won.append(wins(its, theirs))
    return float(np.mean(won))


def _advantage(ratings: Floats, judge: Floats, person: int) -> float:
    return _share_won(ratings, judge, person)


def _comparable(ratings: Floats, person: int) -> Floats:
    rated = ~np.isnan(ratings)
    return np.asarray(rated[:, person] & (rated.sum(axis=1) > 1), dtype=np.float64)


_scale_advantage = Exercise("scale_advantage", _advantage, _rating_cases)


@_scale_advantage.mistake("You count only outright wins. A draw counts for the judge too.")
def _outright(ratings: Floats, judge: Floats, person: int) -> float:
    return _share_won(ratings, judge, person, wins=operator.lt)


@_scale_advantage.mistake("That is how often the person wins. The smaller difference is the better score.")
def _reversed(ratings: Floats, judge: Floats, person: int) -> float:
    return _share_won(ratings, judge, person, wins=operator.ge)


@_scale_advantage.mistake("The person's own rating is among those that you score against. Leave it out.")
def _left_in(ratings: Floats, judge: Floats, person: int) -> float:
    own = np.where(_comparable(ratings, person), ratings[:, person], np.nan)
    return _share_won(np.column_stack([own, ratings]), judge, 0)


@_scale_advantage.mistake("You use absolute differences. Square them.")
def _absolute(ratings: Floats, judge: Floats, person: int) -> float:
    return _share_won(ratings, judge, person, cost=abs)


@_scale_advantage.mistake(
    "You divide by all the documents. Leave out those that the person did not rate, or rated alone."
)
def _over_every_document(ratings: Floats, judge: Floats, person: int) -> float:
    return _advantage(ratings, judge, person) * float(_comparable(ratings, person).mean())


@_scale_advantage.mistake("You count documents that the person rated alone. They have nobody to agree with.")
def _rated_alone(ratings: Floats, judge: Floats, person: int) -> float:
    rated = np.sum(~np.isnan(ratings[:, person]))
    return _advantage(ratings, judge, person) * float(_comparable(ratings, person).sum() / rated)


@_scale_advantage.mistake("You drop every document with a missing vote. One other rating is enough.")
def _complete_rows(ratings: Floats, judge: Floats, person: int) -> float:
    complete = ~np.isnan(ratings).any(axis=1)
    return _advantage(ratings[complete], judge[complete], person)


_pairs_for_a_pass = Question(
    "pairs_for_a_pass",
    expected=150,
    mistakes={
        "That is the fewest on which the test runs. Count how often it passes there, over many draws.": 30,
        "It does pass there, but a smaller size is enough. Check that ε is 0.2.": 750,
    },
)
