"""Whether groups of annotators, such as teams or age bands, label the same documents differently."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from .._common.arrays import Floats, Ints, as_count, undefined
from ..data.votes import EncodedVotes, Votes, encode_votes
from .agreement import krippendorff_alpha, raw_agreement

MIN_PEOPLE = 5
"""A figure that rests on fewer people of a group than this would say too much about each of them."""

_MAX_GROUPS = 8
_HALF_WEIGHT = 20  # With this many votes, an annotator's bias counts half as much as one known exactly.


class GroupsTooSmallError(ValueError):
    """There are not two groups that can be compared and stay anonymous."""


@dataclass(frozen=True)
class GroupComparison:
    """How groups of annotators differ. A figure that rests on too few people or no document is NaN.

    Attributes:
        groups: A row per group: its `annotators`, and the `documents` that it and another group labelled.
        rates: On those documents, the group's mean share of positive votes, its mean rating, or its mean
            share of each class. The columns are "positive", "mean" or the classes.
        others: The same for the other groups' votes on those very documents.
        agreement: A row for each `first` and `second` group, equal for agreement within one: the
            `documents` compared, the share of pairs of votes that agree (`raw`), and agreement
            `beyond_chance`. That is Krippendorff's α within a group and `cross_agreement` between two,
            both by squared differences on a scale.
        p_rates: The p-value for "the groups choose each class equally often", or give equal mean ratings.
        p_documents: The p-value for "rates aside, members of a group depart from the crowd on the same
            documents no more than any two annotators do". A large gap in rates lowers it too, since
            that shows mostly on the borderline documents.
        pooled: The name of the group that holds those too small to show, if there is one.
        left_out: Annotators with no group, or with no document that another group labelled.
    """

    groups: pd.DataFrame
    rates: pd.DataFrame
    others: pd.DataFrame
    agreement: pd.DataFrame
    p_rates: float
    p_documents: float
    pooled: str | None
    left_out: int


def compare_groups(
    votes: Votes, by: pd.Series, *, fewest: int = MIN_PEOPLE, permutations: int = 2000, seed: int = 0
) -> GroupComparison:
    """Compare groups of annotators on the documents that they share.

    One person's votes resemble each other, so the tests shuffle whole annotators between the groups. Ten
    people are ten observations, however many votes they cast. Each test runs on every document with two
    votes, and again on those that the groups share, and gives the larger p-value. Reviews do not count.

    Args:
        votes: A vote table that says who voted.
        by: Each annotator's group, indexed by annotator. Letter case and spacing are ignored.
        fewest: Smaller groups, and all after the eight largest, are pooled as "all others". If that pool is
            too small itself, it joins the smallest group, as "B and others". Leaving it out would not hide
            it: its rate would be the total less the groups shown.
        permutations: How many shuffles each p-value rests on.
        seed: Chooses the shuffles.

    Raises:
        GroupsTooSmallError: A `ValueError`, if that leaves under two groups.
    """
    encoded = encode_votes(votes).planned()
    encoded.require_annotators("Comparing groups of annotators")
    fewest, permutations = as_count(fewest, "fewest"), as_count(permutations, "permutations")
    named = _group_names(by, encoded.annotators)
    codes = pd.factorize(named)[0]
    named = named.where(np.isin(np.arange(len(codes)), _shared(encoded, codes).annotator_codes))
    names, pooled = _pooled(named, fewest)
    codes, groups = pd.factorize(names, sort=True)
    shared = _shared(encoded, codes)
    if len(groups) < 2 or not len(shared.labels):
        raise GroupsTooSmallError(
            f"A comparison needs two groups of {fewest} or more annotators who labelled some of the same "
            "documents, and these votes do not have that. Smaller groups would not be anonymous. Merge "
            "them, as ages into bands, or give the groups a common batch."
        )

    values, columns = class_values(encoded)
    panels = [_Panel(encoded, codes == group, fewest) for group in range(len(groups))]
    rest = [_Panel(encoded, (codes >= 0) & (codes != group), fewest) for group in range(len(groups))]
    sides = list(zip(panels, rest, strict=True))
    common = [np.count_nonzero(one.voted & other.voted) for one, other in sides]
    pairs = [
        (groups[first], groups[second], *panels[first].agreement(panels[second]))
        for first, second in combinations_with_replacement(range(len(groups)), 2)
    ]
    agreement = pd.DataFrame(pairs, columns=["first", "second", "documents", "raw", "beyond_chance"])
    groups = pd.Index(groups, name="group")
    return GroupComparison(
        pd.DataFrame({"annotators": np.bincount(codes[codes >= 0]), "documents": common}, groups),
        pd.DataFrame([one.shares(other) @ values for one, other in sides], groups, columns),
        pd.DataFrame([other.shares(one) @ values for one, other in sides], groups, columns),
        agreement,
        *_p_values(encoded, shared, codes, values, permutations, np.random.default_rng(seed)),
        pooled=pooled,
        left_out=int(np.sum(codes < 0)),
    )


def class_values(encoded: EncodedVotes) -> tuple[Floats, list[object]]:
    """Return what a vote for each class (rows) adds to each rate (columns), and the rates' names."""
    if encoded.binary or encoded.ordered:
        return encoded.positions[:, None], ["positive" if encoded.binary else "mean"]
    return np.eye(len(encoded.classes)), encoded.classes.tolist()


def cross_agreement(first: Ints, second: Ints, positions: Floats | None = None) -> tuple[float, float]:
    """Return how often a vote of one panel equals one of another, and that agreement beyond chance.

    `first` and `second` count their votes on the same documents, shape (N, K). With one vote a side, the
    second figure is Cohen's κ. Given a scale's `positions`, a disagreement costs its squared distance.
    """
    one, other = (counts / counts.sum(axis=1, keepdims=True) for counts in (first, second))
    pairs = one.T @ other / len(one)
    cost = 1 - np.eye(len(pairs)) if positions is None else (positions[:, None] - positions) ** 2
    if not (by_chance := pairs.sum(axis=1) @ cost @ pairs.sum(axis=0)):
        return 1.0, undefined("Agreement beyond chance", "every vote is the same label")
    return float(pairs.trace()), float(1 - np.sum(cost * pairs) / by_chance)


class _Panel:
    """Some of the annotators, and their votes."""

    def __init__(self, encoded: EncodedVotes, members: np.ndarray, fewest: int) -> None:
        self._votes, self._fewest = _only(encoded, members[encoded.annotator_codes]), fewest
        self._counts = self._votes.counts
        self.voted = np.asarray(self._counts.any(axis=1))

    def shares(self, other: "_Panel") -> Floats:
        common = self.voted & other.voted
        if not (self._anonymous_on(common) and other._anonymous_on(common)):
            return np.full(self._counts.shape[1], np.nan)
        counts = self._counts[common]
        return np.asarray((counts / counts.sum(axis=1, keepdims=True)).mean(axis=0))

    def agreement(self, other: "_Panel") -> tuple[int, float, float]:
        votes = self._votes
        common = self._counts.sum(axis=1) > 1 if other is self else self.voted & other.voted
        if not (self._anonymous_on(common) and other._anonymous_on(common)):
            return int(common.sum()), np.nan, np.nan
        if other is self:
            alpha = krippendorff_alpha(votes, "interval" if votes.ordered else "nominal")
            return int(common.sum()), raw_agreement(votes), alpha
        positions = votes.positions if votes.ordered else None
        return int(common.sum()), *cross_agreement(self._counts[common], other._counts[common], positions)

    def _anonymous_on(self, documents: np.ndarray) -> bool:
        people = self._votes.annotator_codes[documents[self._votes.document_codes]]
        return len(pd.unique(people)) >= self._fewest


def _group_names(by: pd.Series, annotators: pd.Index) -> pd.Series:
    """Return each annotator's group in its commonest spelling, or NaN."""
    if not isinstance(by, pd.Series):
        raise ValueError(
            f"by must be a pandas Series of groups indexed by annotator, not a {type(by).__name__}. "
            'For a column of the vote table, use votes.set_index("annotator")["team"].'
        )
    given = by.dropna().astype(object).groupby(level=0, observed=True).unique().explode()
    spelt = given.map(lambda value: " ".join(str(value).split()))
    spelt = spelt[spelt != ""]
    folded = spelt.map(str.casefold)
    if (several := folded.groupby(level=0, observed=True).nunique() > 1).any():
        raise ValueError(
            f"Annotator {several.index[several].tolist()[0]!r} has more than one value of "
            f"{by.name or 'by'!r}, so it cannot group the annotators. Name a column that describes the "
            "person, such as their team, and not the document."
        )
    usual = spelt.groupby(folded.to_numpy()).agg(lambda names: names.mode().iloc[0])
    return folded[~folded.index.duplicated()].map(usual).reindex(annotators).astype(object)


def _pooled(names: pd.Series, fewest: int) -> tuple[pd.Series, str | None]:
    sizes = names.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    shown = sizes.index[sizes >= fewest][:_MAX_GROUPS]
    if not (hidden := names.notna() & ~names.isin(shown)).any():
        return names, None
    pool = "all others"
    if len(shown) and hidden.sum() < fewest:
        pool, hidden = f"{shown[-1]} and others", hidden | (names == shown[-1])
    while pool in shown:
        pool += " (pooled)"
    return names.mask(hidden, pool), pool


def _only(encoded: EncodedVotes, kept: np.ndarray) -> EncodedVotes:
    names = ("document_codes", "annotator_codes", "labels")
    return replace(encoded, **{name: getattr(encoded, name)[kept] for name in names})


def _shared(encoded: EncodedVotes, groups: Ints) -> EncodedVotes:
    """Return the groups' votes on the documents that more than one of them labelled."""
    grouped = _only(encoded, groups[encoded.annotator_codes] >= 0)
    on_document = pd.Series(groups[grouped.annotator_codes]).groupby(grouped.document_codes)
    return _only(grouped, (on_document.transform("min") < on_document.transform("max")).to_numpy())


def _p_values(
    encoded: EncodedVotes,
    shared: EncodedVotes,
    groups: Ints,
    values: Floats,
    permutations: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Return the larger p-values of two choices of documents, since each alone can raise false alarms.

    If documents are handed out at random, the test must choose them without looking at the groups: the shared
    ones hold every pair from a small group, and only some pairs from a large one. If each group has documents
    of its own, only the shared ones treat the annotators alike.
    """
    paired = _shared(encoded, np.where(groups < 0, -1, np.arange(len(groups))))
    choices = [shared] if len(shared.labels) == len(paired.labels) else [shared, paired]
    rates, documents = np.max([_tests(one, groups, values, permutations, rng) for one in choices], axis=0)
    return float(rates), float(documents)


def _tests(
    votes: EncodedVotes, groups: Ints, values: Floats, permutations: int, rng: np.random.Generator
) -> tuple[float, float]:
    """Return the two p-values, from the model: a vote is its document's level plus its annotator's bias."""
    documents, (people, present) = pd.factorize(votes.document_codes)[0], pd.factorize(votes.annotator_codes)
    groups, sizes, cast = groups[present], np.bincount(documents), np.bincount(people)

    def by_document(cells: Floats) -> sparse.csr_array:
        return sparse.csr_array((cells, (documents, people)))

    def centred(cells: Floats) -> Floats:
        return np.asarray(cells - (np.bincount(documents, cells) / sizes)[documents])

    # People who share no document, even through others, have no common scale, and never change places.
    seen = by_document(np.ones(len(people)))
    components = connected_components(sparse.block_array([[None, seen.T], [seen, None]]))[1][: len(cast)]
    # A gap from a document's other votes would count a difference twice where panels are balanced by group.
    normal = LinearOperator(
        (len(cast),) * 2, lambda bias: np.bincount(people, centred(bias[people])), dtype=float
    )
    biases, together = [], sparse.csr_array((len(cast),) * 2)
    for value in values[votes.labels].T:
        bias = cg(normal, np.bincount(people, centred(value)), atol=1e-9, M=sparse.diags_array(1 / cast))[0]
        biases.append(bias - (np.bincount(components, bias) / np.bincount(components))[components])
        left = centred(value - bias[people])
        # A document's residuals add up to 0, which makes their products negative by this much on average.
        expected = np.bincount(documents, left**2) / (sizes * (sizes - 1))
        together += by_document(left).T @ by_document(left) + by_document(expected[documents]).T @ seen
    weights = cast / (cast + _HALF_WEIGHT)

    def p_value(statistic: Callable[[Ints], float]) -> float:
        slots, shuffled = np.argsort(components, kind="stable"), groups.copy()
        observed, extreme = statistic(groups), 1
        for _ in range(permutations):
            shuffled[slots] = groups[np.argsort(components + rng.random(len(components)))]
            extreme += statistic(shuffled) >= observed - 1e-9 * (1 + abs(observed))
        return float(extreme / (permutations + 1))

    p_rates = p_value(lambda labels: _welch(biases, weights, labels))
    if sizes.max() < 3:
        return p_rates, undefined("p_documents", "no document that two groups share has three votes")
    met = sparse.triu(by_document(1 / sizes[documents]).T @ seen, k=1).tocoo()
    products = together[met.row, met.col]

    def alike(labels: Ints) -> float:
        # Panels that are balanced by group set the groups against each other more often than a shuffle does.
        same = labels[met.row] == labels[met.col]
        return float(products @ same / (met.data @ ~same))

    return p_rates, p_value(alike)


def _welch(biases: list[Floats], weights: Floats, groups: Ints) -> float:
    """Return how far apart the groups' mean biases are, each in units of its own standard error.

    Pooling the errors would raise false alarms whenever a small group is also the more varied one.
    """
    sizes, totals = np.bincount(groups), np.bincount(groups, weights)
    means = np.array([np.bincount(groups, weights * bias) / totals for bias in biases])
    squares = ((np.asarray(biases) - means[:, groups]) ** 2).sum(axis=0)
    variances = np.bincount(groups, weights**2 * squares) / totals**2 * sizes / np.maximum(sizes - 1, 1)
    precision = 1 / (variances + 1e-9)
    return float(((means - (means @ precision)[:, None] / precision.sum()) ** 2).sum(axis=0) @ precision)
