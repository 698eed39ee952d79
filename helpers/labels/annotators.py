"""How each annotator votes: coverage, their use of the classes, bias and vote patterns."""

import numpy as np
import pandas as pd

from ..data.votes import Votes, encode_votes, planned_votes, to_wide
from .targets import leading_classes


def annotator_table(votes: Votes) -> pd.DataFrame:
    """Return a row per annotator, with their `votes`, their `coverage` of the documents, and:

    - for two classes, `positive_rate` and `bias`: the mean of (their label − the hard target);
    - for more, `agreement`: the share of their votes that equal the hard target;
    - on a scale, also their `mean`, their `bias` (below 0 for a harsh giver of stars) and `ends`, the
      share of their votes that are the lowest or the highest class.

    The hard target includes their own vote, and a tie counts in equal parts for each class.
    `compare_with_others` leaves their vote out, and allows for which documents they were shown.
    """
    encoded = encode_votes(votes).planned()
    encoded.require_annotators("A table of annotators")
    leading = leading_classes(encoded)
    target = leading / leading.sum(axis=1, keepdims=True)
    cast = np.bincount(encoded.annotator_codes)
    own, usual = encoded.positions[encoded.labels], (target @ encoded.positions)[encoded.document_codes]
    per_vote = {"agreement": target[encoded.document_codes, encoded.labels]}
    if encoded.binary:
        per_vote = {"positive_rate": own, "bias": own - usual}
    elif encoded.ordered:
        ends = np.isin(encoded.labels, [0, len(encoded.classes) - 1])
        per_vote |= {"mean": own, "bias": own - usual, "ends": ends}
    means = {name: np.bincount(encoded.annotator_codes, values) / cast for name, values in per_vote.items()}
    return pd.DataFrame(
        {"votes": cast, "coverage": cast / len(encoded.documents), **means}, encoded.annotators
    )


def class_shares(votes: Votes) -> pd.DataFrame:
    """Return the share of each annotator's votes (rows) that went to each class (columns)."""
    encoded = encode_votes(votes).planned()
    encoded.require_annotators("A table of annotators")
    counts = encoded.one_hot().sum(axis=0).reshape(len(encoded.annotators), -1)
    return pd.DataFrame(counts / counts.sum(axis=1, keepdims=True), encoded.annotators, encoded.classes)


def vote_patterns(votes: pd.DataFrame) -> pd.Series:
    """Count documents by pattern, commonest first. Meant for a handful of annotators.

    A pattern has a character per annotator in sorted order: `110`, or `1-0` where the second gave no vote.
    With more than two classes it has their names, with spaces between.
    """
    wide = to_wide(planned_votes(votes))
    gap = " " if all(isinstance(dtype, pd.CategoricalDtype) for dtype in wide.dtypes) else ""
    names = (
        wide.apply(lambda theirs: theirs.cat.rename_categories(str)) if gap else np.where(wide == 1, "1", "0")
    )
    symbols = np.where(wide.isna(), "-", names)
    patterns = pd.Series([gap.join(row) for row in symbols], name=" ".join(map(str, wide.columns)))
    return patterns.value_counts().rename("documents")
