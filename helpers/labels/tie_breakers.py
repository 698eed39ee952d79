"""Finding the annotators who were only asked when the others disagreed."""

import numpy as np
import pandas as pd

from ..data.reviews import is_answer
from ..data.votes import FROM_REVIEW, Votes, encode_votes

_FALSE_ALARMS = 0.001


def tie_breakers(votes: Votes) -> pd.Index:
    """Return those whose every vote is on a document that the others dispute, far beyond chance.

    Chance is the share of disputed documents among those with as many votes: of twenty, some always differ.
    """
    encoded = encode_votes(votes).planned()
    if encoded.anonymous:
        return encoded.annotators
    counts, documents, who = encoded.counts, encoded.document_codes, encoded.annotator_codes
    sizes, classes_used = counts.sum(axis=1), np.count_nonzero(counts, axis=1)
    others_differ = classes_used[documents] - (counts[documents, encoded.labels] == 1) > 1
    others, cast = sizes[documents] - 1, np.bincount(who)
    # Without this annotator, their own documents would be among those of that size.
    disputed, alike = (
        np.bincount(sizes, weights)[others] + cast[who] for weights in (classes_used > 1, None)
    )
    log_chance = np.bincount(who, np.log(disputed / alike))
    always = np.bincount(who, others_differ) == cast
    return encoded.annotators[always & (log_chance < np.log(_FALSE_ALARMS / len(cast)))]


def mark_answers(votes: pd.DataFrame, annotators: pd.Index) -> pd.DataFrame:
    """Return the table with every vote of these annotators marked `from_review`."""
    return votes.assign(**{FROM_REVIEW: is_answer(votes) | votes["annotator"].isin(annotators)})
