"""The report's table of annotators."""

import numpy as np
import pandas as pd
from scipy import stats

from ....data.votes import EncodedVotes
from ....labels.annotators import annotator_table, class_shares
from ....labels.dawid_skene import dawid_skene
from ....labels.quality import compare_with_others
from ..._study import Study
from ..support import MIN_FOR_A_RATE, MIN_SHARED
from .findings import AGREES_LESS, UNLIKE_THE_REST

_MIN_FOR_DAWID_SKENE = 3
_MAX_RATES = 20_000_000  # Dawid–Skene has a rate for each annotator and pair of classes.
_NOTABLE_GAP = 0.25  # In standard deviations of all the votes.
_NOTABLE_SHORTFALL = 0.15  # In agreement beyond chance.
_COMPARED = ["overlap", "own_rate", "lean", "separation", "verdict", "favourite", "own_ends", "others_ends"]
_OWN_RATES = ["positive_rate", "mean", "ends"]
_NEED_OVERLAP = ["own_rate", "lean", "separation", "favourite", "own_ends", "others_ends", "accuracy"]


def annotators_section(study: Study, visible: Study) -> pd.DataFrame:
    """A row per annotator, busiest first: their rates, their verdict and Dawid–Skene's view of them.

    Both hold planned votes. A verdict may get someone dropped, so it rests on `visible`: no test document.
    """
    if study.encoded.anonymous:
        return pd.DataFrame()
    table = _rates(study.encoded).join(_verdicts(visible))
    table = table.fillna({"overlap": 0, "verdict": "too little overlap"}).astype({"overlap": int})
    return table.reset_index().sort_values(["votes", "annotator"], ascending=[False, True])


def _rates(encoded: EncodedVotes) -> pd.DataFrame:
    table = annotator_table(encoded)
    overlap = np.bincount(encoded.annotator_codes, (encoded.counts.sum(axis=1) > 1)[encoded.document_codes])
    # A document's only vote is its own majority, so only shared documents can show a difference from it.
    shared = (overlap / table["votes"]).where(overlap >= MIN_SHARED)
    if "bias" in table:
        table["bias"] /= shared
    if "agreement" in table:
        table["agreement"] = 1 - (1 - table["agreement"]) / shared
    table.loc[table["votes"] < MIN_FOR_A_RATE, table.columns.intersection(_OWN_RATES)] = np.nan
    return table


def _verdicts(study: Study) -> pd.DataFrame:
    encoded = study.encoded
    table = compare_with_others(encoded).filter(["votes", *_COMPARED])
    rates = ["sensitivity", "specificity"] if encoded.binary else ["accuracy"]
    table[rates] = _dawid_skene(encoded)[rates] if _can_model(encoded, table) else np.nan
    if "favourite" in table:
        table["favourite"] = np.array([*study.classes, None], dtype=object)[table["favourite"].cat.codes]
    table = _with_enough_support(study, table)
    table["unshared"] = _unlike_the_rest(study, table)
    table.loc[table["unshared"].notna(), "verdict"] = UNLIKE_THE_REST
    table["agreements"] = _agreeing_less(encoded).where(table["verdict"] == "nothing unusual")
    table.loc[table["agreements"].notna(), "verdict"] = AGREES_LESS
    return table.drop(columns="votes")


def _can_model(encoded: EncodedVotes, table: pd.DataFrame) -> bool:
    feasible = _MIN_FOR_DAWID_SKENE <= len(table) <= _MAX_RATES / len(encoded.classes) ** 2
    return bool(feasible and np.ptp(encoded.labels) and table["overlap"].max() >= MIN_SHARED)


def _dawid_skene(encoded: EncodedVotes) -> pd.DataFrame:
    """Its rates, from the shared documents: a lone vote would only confirm itself."""
    shared = encoded.select((encoded.counts.sum(axis=1) > 1)[encoded.document_codes])
    # Two pseudo-counts in each row of a confusion matrix, however many classes share them.
    rates = dawid_skene(shared, smoothing=2 / len(encoded.classes)).annotators
    return rates.reindex(encoded.annotators)


def _with_enough_support(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    encoded, enough = study.encoded, table["overlap"] >= MIN_SHARED
    shown = dict.fromkeys(_NEED_OVERLAP, enough)
    if encoded.binary:
        shared, hard = study.documents["count"].to_numpy() > 1, study.documents["hard"].to_numpy()
        for rate, label in (("sensitivity", 1), ("specificity", 0)):
            met = np.bincount(encoded.annotator_codes, (shared & (hard == label))[encoded.document_codes])
            shown[rate] = enough & (met >= MIN_FOR_A_RATE)
    return table.assign(**{name: table[name].where(rows) for name, rows in shown.items() if name in table})


def _agreeing_less(encoded: EncodedVotes) -> pd.Series:
    """For those who fall clearly short: their `own` agreement with the rest, and the `others'` without them.

    Both are beyond chance and on the same documents. This finds a model among people, which need not lean.
    """
    counts, labels, documents = encoded.counts, encoded.labels, encoded.document_codes
    gaps = np.subtract.outer(encoded.positions, encoded.positions)
    distance, usual = gaps**2 if encoded.ordered else np.abs(np.sign(gaps)), counts.sum(axis=0) / len(labels)
    kept = (counts.sum(axis=1) > 2)[documents] & (np.ptp(labels) > 0)
    to_all, documents, labels = counts @ distance, documents[kept], labels[kept]
    rest, own = counts.sum(axis=1)[documents] - 1, to_all[documents, labels]
    among = ((to_all * counts).sum(axis=1)[documents] - 2 * own) / (rest * (rest - 1))
    pairs = 1 - pd.DataFrame({"own": own / rest, "others": among}) / (usual @ distance @ usual)
    codes = encoded.annotator_codes[kept]
    short = (pairs["others"] - pairs["own"]).groupby(codes).agg(["mean", "sem", "size"])
    errors = max(3, stats.norm.isf(0.025 / len(encoded.annotators)))
    clear = (short["size"] >= MIN_SHARED) & (
        short["mean"] > short["sem"].mul(errors).clip(_NOTABLE_SHORTFALL)
    )
    # A third vote that is asked for only in disputes would make the usual loser of those look careless.
    shared = np.bincount(encoded.annotator_codes, (counts.sum(axis=1) > 1)[encoded.document_codes])
    clear &= short["size"] >= shared[short.index] / 2
    means = pairs.groupby(codes).mean()[clear]
    found = pd.Series(means.to_dict("records"), encoded.annotators[means.index], dtype=object)
    return found.reindex(encoded.annotators)


def _unlike_the_rest(study: Study, table: pd.DataFrame) -> pd.Series:
    """For those who share too few documents: a rate or mean that is far from that of everyone else's votes.

    It is the `own` figure, the `others'` and, where there are several, the `class`.
    """
    encoded, votes = study.encoded, table["votes"].to_numpy()[:, None]
    rest, found = len(encoded.labels) - votes, pd.Series(None, index=table.index, dtype=object)
    busy = ((votes >= MIN_SHARED) & (rest >= MIN_SHARED)).ravel()
    tested = busy & (table["overlap"] < MIN_SHARED).to_numpy()
    if not tested.any():
        return found
    one_figure = encoded.binary or encoded.ordered
    values = encoded.positions[:, None] if one_figure else np.eye(len(encoded.classes))
    usual = encoded.counts.sum(axis=0) / len(encoded.labels)
    own, spread = class_shares(encoded).to_numpy() @ values, np.sqrt(usual @ (values - usual @ values) ** 2)
    others = (len(encoded.labels) * usual @ values - votes * own) / np.maximum(rest, 1)
    errors = max(3, stats.norm.isf(0.025 / tested.sum() / values.shape[1]))
    clear = np.abs(own - others) > errors * spread * np.sqrt(1 / votes + 1 / np.maximum(rest, 1))
    # One generous colleague makes everyone else look strict, so they must differ from the median one too.
    clear &= np.abs(own - np.median(own[busy], axis=0)) > _NOTABLE_GAP * spread
    for row in np.flatnonzero(tested & clear.any(axis=1)):
        column = np.where(clear[row], own[row] - others[row], -np.inf).argmax()
        name = None if one_figure else study.classes[column]
        found.iat[row] = {
            "class": name,
            "votes": votes[row, 0],
            "own": own[row, column],
            "others": others[row, column],
        }
    return found
