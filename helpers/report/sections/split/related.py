"""Metadata columns that tie related texts together, and that the split did not know of."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from ..._study import Study
from ..support import MIN_FOR_A_RATE

_MAX_PAIRS = 400
_LONGEST_TEXT = 500
_CLOSER_THAN = 0.95  # A pair is alike if it is closer than this share of pairs that have nothing in common.
_SHARE_ALIKE = 0.4
_CALLED_GROUP = "group_in_file"  # The reader's name for a column `group` that --group did not name.


def column_called_group(study: Study) -> list[str]:
    """That column, if there is one and its values are many small groups, and not a few kinds of text."""
    if _CALLED_GROUP not in study.traits:
        return []
    sizes = study.documents[_CALLED_GROUP][study.traits[_CALLED_GROUP] != "(blank)"].value_counts()
    small = np.sum(sizes > 1) >= MIN_FOR_A_RATE and sizes.max() <= len(study.documents) / 5
    return [_CALLED_GROUP] if small else []


def related_columns(study: Study, part: pd.Series) -> list[dict[str, Any]]:
    """Each column whose values join held-out texts to training texts that resemble them, clearest first.

    Only texts are compared, so the test part's labels play no part.
    """
    if "text" not in study.documents:
        return []
    found, train = [], (part == "train").to_numpy()
    shuffled = np.random.default_rng(0).permutation(len(part))
    for column in study.traits.columns.intersection(study.documents.columns):
        values = study.documents[column]
        codes = pd.factorize(values.mask(study.traits[column] == "(blank)"))[0]
        # A training document for each value, and one held-out document for each value that has one.
        partners = pd.Series(shuffled[train[shuffled]]).groupby(codes[shuffled][train[shuffled]]).first()
        tied = ~train & (codes >= 0) & np.isin(codes, partners.index)
        held = (
            pd.Series(shuffled[tied[shuffled]]).groupby(codes[shuffled][tied[shuffled]], sort=False).first()
        )
        # A column of a few values, such as the source, is a kind of text. No split could keep it apart.
        if len(held) < MIN_FOR_A_RATE or np.bincount(codes[codes >= 0]).max() > len(codes) / 5:
            continue
        held = held.head(_MAX_PAIRS)
        alike = _share_alike(study.documents["text"], held.to_numpy(), partners[held.index].to_numpy())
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
