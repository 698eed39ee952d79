"""Batches whose annotators agree far less than the rest, which the figure for all the documents hides."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .._common.arrays import Floats
from ..data.votes import EncodedVotes
from .agreement import alpha_interval, krippendorff_alpha
from .alpha_bootstrap import MIN_COMPARED

_MAX_RATIO = 0.5  # A batch is weak if its α is under this share of the others'.
_LEVEL = 0.01  # A study has many batches, and each is tested on every run.


def weak_batches(votes: EncodedVotes, batches: pd.Series) -> list[dict[str, Any]]:
    """Each batch whose α is under half that of the other documents, by more than chance.

    `batches` numbers the batch of each document that may be looked at. Only planned votes count.
    """
    votes = votes.planned()
    numbers = batches.reindex(votes.documents).where(votes.counts.sum(axis=1) > 1)
    sizes, found = numbers.value_counts().sort_index(), []
    of_vote = numbers.to_numpy()[votes.document_codes]
    for number, size in sizes.items():
        if min(size, sizes.sum() - size) < MIN_COMPARED:
            continue
        batch = votes.select(of_vote == number)
        if not (alpha := krippendorff_alpha(batch)) < _MAX_RATIO:
            continue
        rest = votes.select((of_vote != number) & ~np.isnan(of_vote))
        usual, agreed = krippendorff_alpha(rest), [_pairs_agreeing(batch), _pairs_agreeing(rest)]
        # A batch with few positives has a low α even when people agree as often as ever.
        less_often = stats.ttest_ind(*agreed, equal_var=False, alternative="less").pvalue < _LEVEL
        if alpha < _MAX_RATIO * usual and less_often and alpha_interval(batch)[1] < alpha_interval(rest)[0]:
            examples, raw = batch.documents[:3].tolist(), [one.mean() for one in agreed]
            found.append({"documents": int(size), "examples": examples, "alpha": [alpha, usual], "raw": raw})
    return found


def _pairs_agreeing(votes: EncodedVotes) -> Floats:
    """The share of each document's pairs of votes that agree."""
    counts, totals = votes.counts, votes.counts.sum(axis=1)
    return np.asarray((counts * (counts - 1)).sum(axis=1) / (totals * (totals - 1)))
