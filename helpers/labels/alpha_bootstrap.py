"""A confidence interval for Krippendorff's α."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from .._common.arrays import Floats, Ints, undefined
from ..data.votes import Votes, encode_votes
from .alpha import (
    Level,
    alpha_from_counts,
    alpha_level,
    comparable_counts,
    disagreement,
    squared_distances,
    why_undefined,
)
from .small_samples import MIN_CASES, expanded_tail, too_few, wilson, withheld

_CELLS_PER_BATCH = 4_000_000
_ENOUGH_GROUPS, _MAX_GROUPS = 50, 1000

MIN_COMPARED = 20
"""Documents with two votes or more, for α to get an interval."""


def alpha_interval(
    votes: Votes,
    *,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    measurement: Level | None = None,
    groups: pd.Series | None = None,
) -> tuple[float, float]:
    """Return an interval for Krippendorff's α, from resampling documents, or whole groups of them.

    It is a percentile interval, widened where few groups hold the rarer labels, the agreements on them or the
    disputes. It is withheld, with a warning, under 20 documents, 10 groups or 10 votes outside the commonest
    class. Resamples that hold only one label have no α and are left out.

    Args:
        votes: A vote table.
        level: The confidence.
        resamples: How many to draw.
        seed: Chooses them.
        measurement: What `krippendorff_alpha` calls its level.
        groups: An id for each document, indexed by document. By default the table's `group` column.
    """
    if isinstance(level, str):
        raise ValueError(f"level is the confidence here, such as 0.95. Pass measurement={level!r}.")
    if not 0 < level < 1 or resamples < 1:
        raise ValueError(f"level is {level} and resamples is {resamples}. Use values like 0.95 and 2000.")
    encoded = encode_votes(votes).planned()
    measurement, counts = alpha_level(encoded, measurement), comparable_counts(encoded)
    if reason := why_undefined(counts):
        nan = undefined("The interval for α", reason)
        return nan, nan
    if groups is None and isinstance(votes, pd.DataFrame) and "group" in votes:
        groups = votes.drop_duplicates("document").set_index("document")["group"]
    codes = _group_codes(groups, encoded.documents[encoded.counts.sum(axis=1) > 1])
    if reason := too_few_for_alpha(len(counts), counts.sum(axis=0).tolist()) or too_few(
        codes.max() + 1, "groups"
    ):
        return withheld("α", reason)

    kinds, batches = _resamples(counts, codes, resamples, measurement, np.random.default_rng(seed))
    alphas = resampled_alphas(kinds, batches, measurement, encoded.positions)
    # α is decided by the votes outside the commonest class. This is Kish's count of groups with them.
    rare = np.delete(counts, counts.sum(axis=0).argmax(), axis=1)
    held = np.bincount(codes, rare.sum(axis=1))
    cases = float(held.sum() ** 2 / (held @ held))
    tail = expanded_tail(cases, level) if cases < _ENOUGH_GROUPS else (1 - level) / 2
    low, high = np.nanquantile(alphas, [tail, 1 - tail])
    agreed, disputed = rare.max(axis=1) > 1, np.count_nonzero(counts, axis=1) > 1
    if min(np.count_nonzero(np.bincount(codes, kind)) for kind in (agreed, disputed)) < MIN_CASES:
        # α is close to a share: that of those votes with which another vote agrees.
        alpha = alpha_from_counts(counts, measurement, encoded.positions)
        other = wilson(np.clip(alpha, 0, 1), cases, level)
        low, high = min(low, other[0]), max(high, other[1])
    return float(low), float(high)


def resampled_alphas(counts: Ints, batches: Iterable[Ints], level: Level, positions: Floats) -> Floats:
    """Return `alpha_from_counts` for each row of each batch, which says how often each document was drawn."""
    votes, alphas, within = counts.astype(float), [], None
    for copies in batches:
        totals = copies @ votes
        if within is None or level == "ordinal":  # Only ordinal distances differ between resamples.
            distances = squared_distances(level, positions, totals)
            within = disagreement(counts, distances)
        with np.errstate(invalid="ignore"):
            alphas.append(1 - np.vecdot(copies, within) / disagreement(totals[:, None], distances)[:, 0])
    return np.concatenate(alphas)


def too_few_for_alpha(compared: int, votes_by_class: Sequence[float]) -> str | None:
    """Return why α cannot be judged, if so, from the number of compared documents and the votes on them."""
    others = round(sum(votes_by_class) - max(votes_by_class))
    return too_few(compared, "documents with two votes", MIN_COMPARED) or too_few(
        others, "votes outside the commonest class"
    )


def _group_codes(groups: pd.Series | None, documents: pd.Index) -> Ints:
    """Return a code for each document's group, whatever the rows' order. A blank is a group of one."""
    if groups is None:
        return np.arange(len(documents))
    if not isinstance(groups, pd.Series) or not (
        groups.index.is_unique and documents.isin(groups.index).all()
    ):
        raise ValueError("groups must be a pandas Series with one id for each document, indexed by document.")
    names = groups.loc[documents].astype("string").str.strip().replace("", None)
    codes = np.array(pd.factorize(names, sort=True)[0])
    codes[codes < 0] = codes.max() + 1 + documents[codes < 0].astype(str).argsort().argsort()
    return codes


def _resamples(
    counts: Ints, codes: Ints, resamples: int, level: Level, rng: np.random.Generator
) -> tuple[Ints, Iterator[Ints]]:
    """Return the distinct rows of counts, and how many of each the resamples hold, a batch at a time."""
    # Ordered by their total first, so that a seed gives the intervals that stored reports hold.
    rows = pd.DataFrame(np.column_stack([counts.sum(axis=1), counts[:, 1:]]))
    kind = rows.groupby(list(rows)).ngroup().to_numpy()
    kinds = np.empty((kind.max() + 1, counts.shape[1]), dtype=np.int64)
    kinds[kind] = counts
    if codes.max() + 1 == len(counts):
        # Documents with the same counts are interchangeable, so drawing how many there are of each
        # kind is the same bootstrap at a cost that hardly grows with the data.
        frequency, members = np.bincount(kind), sparse.eye_array(len(kinds), dtype=np.int64)
    else:
        # Groups that are put together stay independent of the rest, and are quicker to draw.
        members = sparse.csr_array((np.ones_like(kind), (codes % _MAX_GROUPS, kind)))
        frequency = np.ones(members.shape[0], dtype=np.int64)
    cells = max(*kinds.shape, len(frequency)) * (kinds.shape[1] if level == "ordinal" else 1)
    units, batch = frequency.sum(), max(_CELLS_PER_BATCH // cells, 1)
    sizes = (min(batch, resamples - done) for done in range(0, resamples, batch))
    return kinds, (rng.multinomial(units, frequency / units, size=size) @ members for size in sizes)
