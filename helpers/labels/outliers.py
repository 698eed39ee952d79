"""Two tests for annotators who stand out in ways that `compare_with_others` does not look for."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from .._common.arrays import Floats
from ..data.votes import EncodedVotes
from .alpha_bootstrap import MIN_COMPARED
from .annotators import class_shares

_NOTABLE_GAP = 0.25  # In standard deviations of all the votes.
_NOTABLE_SHORTFALL = 0.15  # In agreement beyond chance.


def agreeing_less(votes: EncodedVotes) -> pd.DataFrame:
    """A row for each annotator whose `own` agreement with the rest falls clearly short of the `others'`.

    Both are beyond chance and on the same documents. This finds a model among people, which may have no bias.
    """
    counts, labels, documents = votes.counts, votes.labels, votes.document_codes
    totals, gaps = counts.sum(axis=1), np.subtract.outer(votes.positions, votes.positions)
    distance, usual = gaps**2 if votes.ordered else np.abs(np.sign(gaps)), counts.sum(axis=0) / len(labels)
    kept = (totals > 2)[documents] & (np.ptp(labels) > 0)
    to_all, documents, labels = counts @ distance, documents[kept], labels[kept]
    rest, own = totals[documents] - 1, to_all[documents, labels]
    among = ((to_all * counts).sum(axis=1)[documents] - 2 * own) / (rest * (rest - 1))
    pairs = 1 - pd.DataFrame({"own": own / rest, "others": among}) / (usual @ distance @ usual)
    codes = votes.annotator_codes[kept]
    short = (pairs["others"] - pairs["own"]).groupby(codes).agg(["mean", "sem", "size"])
    margin = short["sem"].mul(_critical_value(len(votes.annotators))).clip(_NOTABLE_SHORTFALL)
    # A third vote that is asked for only in disputes would make the usual loser of those look careless.
    needed = np.maximum(MIN_COMPARED, shared_documents(votes)[short.index] / 2)
    means = pairs.groupby(codes).mean()[(short["size"] >= needed) & (short["mean"] > margin)]
    return means.set_axis(votes.annotators[means.index])


def unlike_the_rest(votes: EncodedVotes) -> pd.DataFrame:
    """A row for each annotator who shares too few documents, and whose votes are far from everyone else's.

    It has their number of `votes`, their `own` rate or mean, and the `others'`. With several unordered
    classes, `class` is the position of the one whose rate this is.
    """
    total, cast = len(votes.labels), np.bincount(votes.annotator_codes)[:, None]
    busy = ((cast >= MIN_COMPARED) & (total - cast >= MIN_COMPARED)).ravel()
    tested, rest = busy & (shared_documents(votes) < MIN_COMPARED), np.maximum(total - cast, 1)
    if not tested.any():
        return pd.DataFrame(columns=["class", "votes", "own", "others"])
    one_figure = votes.binary or votes.ordered
    values = votes.positions[:, None] if one_figure else np.eye(len(votes.classes))
    usual = votes.counts.sum(axis=0) / total
    own, spread = class_shares(votes).to_numpy() @ values, np.sqrt(usual @ (values - usual @ values) ** 2)
    others = (total * usual @ values - cast * own) / rest
    errors = _critical_value(tested.sum() * values.shape[1])
    clear = np.abs(own - others) > errors * spread * np.sqrt(1 / cast + 1 / rest)
    # One generous colleague makes everyone else look strict, so they must differ from the median one too.
    clear &= np.abs(own - np.median(own[busy], axis=0)) > _NOTABLE_GAP * spread
    rows = np.flatnonzero(tested & clear.any(axis=1))
    at = rows, np.where(clear, own - others, -np.inf)[rows].argmax(axis=1)
    found = {"class": None if one_figure else at[1], "votes": cast[rows, 0]}
    return pd.DataFrame(found | {"own": own[at], "others": others[at]}, votes.annotators[rows])


def shared_documents(votes: EncodedVotes) -> Floats:
    """For each annotator, how many of their documents somebody else labelled too."""
    return np.asarray(
        np.bincount(votes.annotator_codes, (votes.counts.sum(axis=1) > 1)[votes.document_codes])
    )


def _critical_value(tests: int) -> float:
    """Standard errors for a two-sided 5% test with Bonferroni's correction, and at least three."""
    return max(3, -float(ndtri(0.025 / tests)))
