"""A model beside one annotator, both scored against the other votes on each document."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Floats, Ints
from ..data.votes import EncodedVotes, Votes, encode_votes
from ..labels.targets import hard_targets, median_classes, plurality_classes
from . import _scoring
from ._inputs import binary_labelled, group_codes, labelled
from .intervals import Interval, weighted_intervals
from .support import Support


@dataclass(frozen=True)
class HeldOut:
    """Scores against the label that a document's other votes give.

    Attributes:
        documents: How many have two planned votes or more. The rest take no part.
        annotator: The held-out vote's scores, by name.
        model: The model's, against the same labels.
        difference: The model's minus the annotator's, on the same resamples.
    """

    documents: int
    annotator: dict[str, Interval]
    model: dict[str, Interval]
    difference: dict[str, Interval]


def held_out_annotator(
    votes: Votes, probabilities: ArrayLike, *, threshold: float | None = None, groups: ArrayLike | None = None
) -> HeldOut:
    """Hold out each vote in turn, and score it and the model against the label of the votes that remain.

    A vote that is scored against a label that it helped to make looks better than it is. Every document
    counts once, a tie is shared between its classes, and nobody's name is needed. One vote is a decision and
    no probability, so the scores are precision, recall and F1, or with more classes accuracy and macro-F1,
    and on a scale the mean absolute error. Reviewers' answers take no part.

    Args:
        votes: A vote table.
        probabilities: As for `standard_scores`, with a row for each document in order of first appearance.
        threshold: For two classes, 0.5 by default.
        groups: As for `bootstrap`, with an id for each document.
    """
    encoded = encode_votes(votes)
    rows = (binary_labelled if encoded.binary else labelled)(hard_targets(encoded), probabilities)
    predicted, median = _scoring.predicted_classes(rows, threshold), _scoring.medians(rows.probabilities)
    counts = planned_counts(encoded)
    compared = np.flatnonzero(counts.sum(axis=1) > 1)
    if not len(compared):
        raise ValueError("No document has two votes, so none can be held out.")
    document, held, label, part = _cases(counts[compared], encoded.ordered)

    def rater(said: Ints, middle: Ints) -> tuple[_scoring.Decisions, Floats]:
        """Its decisions, and on each document how far its median lies from the label."""
        distances = np.abs(encoded.positions[middle] - encoded.positions[label])
        decisions = _scoring.Decisions(document, label, said, part, len(rows.classes), rows.binary)
        return decisions, np.bincount(document, part * distances).astype(np.float64)

    raters = rater(predicted[compared][document], median[compared][document]), rater(held, held)

    def scores(decisions: _scoring.Decisions, distances: Floats, weights: Floats) -> dict[str, float]:
        scored = decisions.scores(weights)
        if encoded.binary or not encoded.ordered:
            return scored
        error = float(weights @ distances / weights.sum())
        return {"accuracy": scored["accuracy"], "mean_absolute_error": error, "macro_f1": scored["macro_f1"]}

    def both(weights: Floats) -> list[dict[str, float]]:
        return [scores(*one, weights) for one in raters]

    codes = np.unique(group_codes(groups, len(counts))[compared], return_inverse=True)[1]
    supports = [Support.of(decisions, codes) for decisions, _ in raters]
    (model, annotator), (difference,) = weighted_intervals(both, codes, supports)
    return HeldOut(len(compared), annotator, model, difference)


def planned_counts(votes: EncodedVotes) -> Ints:
    """Each document's votes for each class before any review. One that only reviewers saw has none."""
    if not len(votes.from_review):
        return votes.counts
    return replace(votes, labels=votes.planned_labels).count(votes.planned_labels >= 0)


def _cases(counts: Ints, ordered: bool) -> tuple[Ints, Ints, Ints, Floats]:
    """Every way to hold out a vote: its document, its class, a label of the rest, and how likely that is."""
    documents, held = np.nonzero(counts)
    rest = counts[documents]
    rest[np.arange(len(rest)), held] -= 1
    leading = median_classes(rest) if ordered else plurality_classes(rest)
    chance = counts[documents, held] / counts.sum(axis=1)[documents] / leading.sum(axis=1)
    ways, labels = np.nonzero(leading)
    return documents[ways], held[ways], labels, chance[ways]
