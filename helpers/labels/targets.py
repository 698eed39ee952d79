"""From a document's votes to its targets and its disagreement."""

from collections.abc import Hashable, Iterable
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import entr

from .._common.arrays import Floats, Ints, as_distributions, as_probabilities
from ..data.votes import REVIEW_COLUMNS, VOTE_COLUMNS, EncodedVotes, Votes, encode_votes, validate_and_encode

Ties: TypeAlias = Literal["draw", "positive", "negative", "last", "first", "drop"]
Rule: TypeAlias = Literal["plurality", "median"]


def vote_counts(votes: Votes) -> pd.DataFrame:
    """Return each document's number of votes for each class, in order of first appearance."""
    encoded = encode_votes(votes)
    return pd.DataFrame(encoded.counts, index=encoded.documents, columns=encoded.classes, copy=True)


def soft_targets(votes: Votes) -> pd.Series | pd.DataFrame:
    """Return each document's vote shares, in order of first appearance.

    For two classes that is a Series of the positive share, k/n. For more, it has a column per class.
    """
    encoded = encode_votes(votes)
    return _as_shares(encoded, encoded.counts, "soft")


def hard_targets(votes: Votes, *, ties: Ties = "draw", rule: Rule | None = None) -> pd.Series:
    """Return each document's label: the class with most votes, or on a scale the median vote.

    Args:
        votes: A vote table. The result has the type of its labels.
        ties: What to do when classes share the lead, or a scale's two middle votes differ, and no reviewer's
            answer decides. `"draw"` favours no class: it takes a draw that is fixed by the document's id.
            `"positive"` or `"last"` takes the one that comes last among the classes, `"negative"` or
            `"first"` the one that comes first, and `"drop"` leaves the document out.
        rule: `"plurality"` takes the class with most votes on a scale too.
    """
    encoded = encode_votes(votes)
    leading = leading_classes(encoded, rule)
    codes = break_ties(leading, encoded.documents, ties)
    hard = pd.Series(encoded.decode(codes), index=encoded.documents, name="hard")
    return hard[codes >= 0] if ties == "drop" else hard


def majority_shares(votes: Votes, *, rule: Rule | None = None) -> pd.Series | pd.DataFrame:
    """Return the labels to score against: 1 for a document's label, and in a tie equal parts for each class.

    It has the shape of `soft_targets`, so with two classes it is 0, 1, or 0.5 for a tie. On a scale its
    columns are ordered categories, which tells the metrics to measure distances.
    """
    encoded = encode_votes(votes)
    shares = _as_shares(encoded, leading_classes(encoded, rule), "majority")
    if encoded.ordered and isinstance(shares, pd.DataFrame):
        shares.columns = pd.CategoricalIndex(encoded.classes, categories=encoded.classes, ordered=True)
    return shares


def count_ties(votes: Votes, *, rule: Rule | None = None) -> int:
    """Return how many documents' hard targets the tie rule decides."""
    return int(np.count_nonzero(leading_classes(encode_votes(votes), rule).sum(axis=1) > 1))


def leading_classes(encoded: EncodedVotes, rule: Rule | None = None) -> np.ndarray:
    """Return, in shape (N, K), whether each class could be the document's label. In a tie several could."""
    if rule not in (None, "plurality", "median"):
        raise ValueError(f"rule is {rule!r}. Use 'plurality' or 'median'.")
    counts = encoded.counts
    if len(encoded.from_review):
        # An answer weighs a little more than a vote, and all of them together by less than one vote.
        counts = counts * (encoded.review_counts.sum(axis=1, keepdims=True) + 1) + encoded.review_counts
    if rule == "plurality" or (rule is None and not encoded.ordered):
        return plurality_classes(counts)
    encoded.require_order("A median")
    return median_classes(counts)


def plurality_classes(counts: Ints) -> np.ndarray:
    """Return, in shape (N, K), whether no class has more votes than this one."""
    return np.asarray(counts == counts.max(axis=1, keepdims=True))


def median_classes(counts: Ints) -> np.ndarray:
    """Return, in shape (N, K), whether this class of a scale holds the middle vote, or one of the two."""
    up_to, total = counts.cumsum(axis=1), counts.sum(axis=1, keepdims=True)
    return np.asarray((counts > 0) & (2 * up_to >= total) & (2 * (up_to - counts) <= total))


def break_ties(leading: np.ndarray, documents: pd.Index, ties: Ties) -> Ints:
    """Return the position of one of each document's `leading` classes, or −1 for a tie that is dropped."""
    if ties not in get_args(Ties):
        raise ValueError(
            f"ties is {ties!r}. Use 'draw', 'positive' (or 'last'), 'negative' (or 'first') or 'drop'."
        )
    codes, rivals = leading.argmax(axis=1), leading.sum(axis=1)
    tied = rivals > 1
    if ties == "drop":
        codes[tied] = -1
    elif ties not in ("negative", "first"):
        place = _draws(documents[tied]) % rivals[tied] if ties == "draw" else rivals[tied] - 1
        codes[tied] = (leading[tied].cumsum(axis=1) > place[:, None]).argmax(axis=1)
    return np.asarray(codes)


def document_metadata(votes: pd.DataFrame) -> pd.DataFrame:
    """Return the text and metadata of each document's first vote, in order of first appearance."""
    first_votes = votes.drop_duplicates("document").set_index("document")
    return first_votes.drop(columns=["annotator", "label", *REVIEW_COLUMNS], errors="ignore")


def document_table(
    votes: pd.DataFrame, *, ties: Ties = "draw", encoded: EncodedVotes | None = None
) -> pd.DataFrame:
    """Return a row per document, indexed by document, in order of first appearance.

    It holds the text and metadata of the document's first vote, then `count` (n), for two classes `positive`
    (k) and `soft`, then `hard`, and `disagreement`: the share of votes outside the largest class. For the
    shares of more classes, use `soft_targets`. A column of your own with one of those names is kept, with
    `own_` before its name.

    Args:
        votes: A vote table.
        ties: As in `hard_targets`.
        encoded: The same votes from `validate_and_encode`, to save checking them again.
    """
    if encoded is None:
        votes, encoded = validate_and_encode(votes)
    hard, count = hard_targets(encoded, ties=ties), encoded.counts.sum(axis=1)
    computed: dict[str, object] = {"count": count}
    if encoded.binary:
        computed |= {"positive": encoded.counts[:, 1], "soft": encoded.counts[:, 1] / count}
    computed |= {"hard": hard, "disagreement": (count - encoded.counts.max(axis=1)) / count}
    table = document_metadata(votes)
    table = table.rename(columns={name: _unused(name, table.columns) for name in computed})
    return table.assign(**computed).loc[hard.index].astype({"hard": hard.dtype})


def label_analysis(records: Iterable[tuple[Hashable, Hashable, int]]) -> dict[Hashable, dict[str, float]]:
    """Summarise `(document, annotator, label)` tuples.

    Returns `{document: {"count": n, "positive": k, "disagreement": min(k, n − k)/n}}`.
    """
    rows = list(records)
    for position, record in enumerate(rows):
        if not isinstance(record, tuple | list) or len(record) != 3:
            raise ValueError(f"Record {position} is {record!r}, not (document, annotator, label).")
    if not rows:
        return {}
    encoded = encode_votes(pd.DataFrame(rows, columns=VOTE_COLUMNS, dtype=object))
    counts, positives = encoded.counts.sum(axis=1).tolist(), encoded.counts[:, 1].tolist()
    return {
        document: {"count": n, "positive": k, "disagreement": min(k, n - k) / n}
        for document, n, k in zip(encoded.documents, counts, positives, strict=True)
    }


def entropy(shares: ArrayLike) -> Floats:
    """Return the entropy in bits of each document's votes: 0 when unanimous, log₂ K when evenly split.

    `shares` is what `soft_targets` gives: shape (N,) for two classes, or (N, K).
    """
    if np.ndim(shares) == 2:
        return np.asarray(entr(as_distributions(shares, "shares")).sum(axis=1) / np.log(2))
    s = as_probabilities(shares, "shares")
    return np.asarray((entr(s) + entr(1 - s)) / np.log(2))


def vote_variance(shares: ArrayLike) -> Floats:
    """Return the variance s(1 − s) of the votes behind each share: 0 when unanimous, 0.25 at most."""
    s = as_probabilities(shares, "shares")
    return s * (1 - s)


def _as_shares(encoded: EncodedVotes, counts: np.ndarray, name: str) -> pd.Series | pd.DataFrame:
    return encoded.by_document(counts / counts.sum(axis=1, keepdims=True), name)


def _draws(documents: pd.Index) -> Ints:
    """Return a number for each id that no row order, seed or other document changes. 7 and "7" are one id."""
    ids = np.array([str(one) for one in documents.tolist()], dtype=object)
    return np.asarray(pd.util.hash_array(ids, categorize=False) >> np.uint64(1), dtype=np.int64)


def _unused(name: str, taken: pd.Index) -> str:
    while name in taken:
        name = f"own_{name}"
    return name
