"""What a leak check does not look for: metadata that ties related texts together, and parts that differ."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer

from ..labels.small_samples import MIN_CASES
from ..leakage.splits import PARTS

_MAX_PAIRS = 400
_LONGEST_TEXT = 500
_CLOSER_THAN = 0.95  # A pair is alike if it is closer than this share of pairs that have nothing in common.
_SHARE_ALIKE = 0.4
_NOTABLE_GAP = 0.1


def tying_columns(texts: pd.Series, metadata: pd.DataFrame, part: pd.Series) -> list[dict[str, Any]]:
    """Each column whose values join held-out texts to training texts that resemble them, clearest first.

    Only texts are compared, so the test part's labels play no part. A missing value ties nothing.
    """
    found, train = [], (part == "train").to_numpy()
    shuffled = np.random.default_rng(0).permutation(len(part))
    for column, values in metadata.items():
        codes = pd.factorize(values)[0]
        # A training document for each value, and one held-out document for each value that has one.
        partners = pd.Series(shuffled[train[shuffled]]).groupby(codes[shuffled][train[shuffled]]).first()
        tied = ~train & (codes >= 0) & np.isin(codes, partners.index)
        held = (
            pd.Series(shuffled[tied[shuffled]]).groupby(codes[shuffled][tied[shuffled]], sort=False).first()
        )
        # A column of a few values, such as the source, is a kind of text. No split could keep it apart.
        if len(held) < MIN_CASES or np.bincount(codes[codes >= 0]).max() > len(codes) / 5:
            continue
        held = held.head(_MAX_PAIRS)
        alike = _share_alike(texts, held.to_numpy(), partners[held.index].to_numpy())
        if alike >= _SHARE_ALIKE:
            counts = {name: np.sum(tied & (part == name)) for name in ("validation", "test")}
            found.append({"column": str(column), "alike": alike, **counts})
    return sorted(found, key=lambda one: -one["alike"])


def _share_alike(texts: pd.Series, held: np.ndarray, partners: np.ndarray) -> float:
    """How many of the pairs are closer than nearly all that the same texts make with other partners."""
    chosen = texts.iloc[np.concatenate([held, partners])].str[:_LONGEST_TEXT]
    if not chosen.str.strip().any():
        return 0
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4)).fit_transform(chosen)
    similarity = (vectors[: len(held)] @ vectors[len(held) :].T).toarray()
    strangers = similarity[~np.eye(len(held), dtype=bool)]
    return float(np.mean(similarity.diagonal() > np.quantile(strangers, _CLOSER_THAN)))


def uneven_parts(traits: pd.DataFrame, part: pd.Series) -> list[dict[str, Any]]:
    """For each column, the value whose share of a held-out part is furthest from its share of train.

    A column is left out unless that gap is notable and beyond chance. The widest comes first.
    """
    places, found = pd.Index(PARTS).get_indexer(part), []
    sizes = np.bincount(places)
    for column, values in traits.items():
        codes, names = pd.factorize(values)
        counts = np.bincount(codes * len(PARTS) + places, minlength=len(names) * len(PARTS))
        shares = counts.reshape(-1, len(PARTS)) / sizes
        gaps, overall = np.abs(shares[:, 1:] - shares[:, :1]), shares @ sizes / sizes.sum()
        errors = np.sqrt(np.outer(overall * (1 - overall), 1 / sizes[0] + 1 / sizes[1:]))
        # Small parts always differ a little. Only more than a random split would give is news.
        gaps[gaps < errors * stats.norm.isf(0.005 / gaps.size / len(traits.columns))] = 0
        if gaps.max() >= _NOTABLE_GAP:
            worst = gaps.max(axis=1).round(9).argmax()
            by_part = dict(zip(PARTS, shares[worst], strict=True))
            found.append({"column": str(column), "value": names[worst], "gap": gaps.max(), "shares": by_part})
    return sorted(found, key=lambda one: -one["gap"])
