"""How far annotators agree, and how much of that is more than chance. Reviewers' answers do not count."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from scipy import sparse

from ..data.arrays import Floats, Ints, undefined
from ..data.votes import EncodedVotes, Votes, encode_votes
from .small_samples import MIN_CASES, expanded_tail, too_few, wilson, withheld

Level: TypeAlias = Literal["nominal", "ordinal", "interval", "ratio"]
Weights: TypeAlias = Literal["linear", "quadratic"] | None

_NO_OVERLAP = "no document has two votes"
_ONE_LABEL = "every vote that can be compared is the same label, so chance alone gives full agreement"
_CELLS_PER_BATCH = 4_000_000
_ENOUGH_GROUPS, _MAX_GROUPS = 50, 1000

MIN_COMPARED = 20
"""Documents with two votes or more, for α to get an interval."""


def raw_agreement(votes: Votes) -> float:
    """Return the share of a document's vote pairs that agree, averaged over documents with two or more."""
    counts = _comparable(encode_votes(votes).planned())
    if len(counts) == 0:
        return undefined("Raw agreement", _NO_OVERLAP)
    return _observed_agreement(counts)


def confusion(votes: Votes, first: Hashable, second: Hashable) -> pd.DataFrame:
    """Count two annotators' common documents by the first's label (rows) and the second's (columns)."""
    if first == second:
        raise ValueError(f"Both annotators are {first!r}. Name two different ones.")
    encoded = encode_votes(votes).planned()
    encoded.require_annotators("Comparing two annotators")
    rows, columns = _labels_by(encoded, first), _labels_by(encoded, second)
    common, size = (rows >= 0) & (columns >= 0), len(encoded.classes)
    counts = np.bincount(size * rows[common] + columns[common], minlength=size**2).reshape(size, size)
    return pd.DataFrame(counts, encoded.classes, encoded.classes).rename_axis(index=first, columns=second)


def cohen_kappa(votes: Votes, first: Hashable, second: Hashable, weights: Weights = None) -> float:
    """Return Cohen's κ for two annotators, on the documents that both labelled.

    On a scale, `weights` makes a disagreement cost its number of steps (`"linear"`) or the square of that
    (`"quadratic"`). Without it, all disagreements cost the same.
    """
    encoded = encode_votes(votes).planned()
    cost, counts = _kappa_costs(encoded, weights), confusion(encoded, first, second).to_numpy()
    if counts.sum() == 0:
        return undefined("Cohen's κ", f"{first!r} and {second!r} have no document in common")
    by_chance = counts.sum(axis=1) @ cost @ counts.sum(axis=0) / counts.sum()
    if by_chance == 0:
        return undefined("Cohen's κ", _ONE_LABEL)
    return float(1 - np.sum(cost * counts) / by_chance)


def fleiss_kappa(votes: Votes) -> float:
    """Return Fleiss' κ, which ignores any order of the classes. Every document needs as many votes."""
    encoded = encode_votes(votes).planned()
    n = encoded.counts.sum(axis=1)
    if n.min() != n.max():
        fewest, most = encoded.documents[[n.argmin(), n.argmax()]].tolist()
        raise ValueError(
            f"Fleiss' κ needs the same number of votes on every document, but {fewest!r} has {n.min()} and "
            f"{most!r} has {n.max()}. Use Krippendorff's α (krippendorff_alpha), which allows that."
        )
    if n[0] == 1:
        return undefined("Fleiss' κ", _NO_OVERLAP)
    chance = np.sum((encoded.counts.sum(axis=0) / n.sum()) ** 2)
    if chance == 1:
        return undefined("Fleiss' κ", _ONE_LABEL)
    return float((_observed_agreement(encoded.counts) - chance) / (1 - chance))


def coincidence_matrix(votes: Votes) -> pd.DataFrame:
    """Count ordered pairs of votes on one document by their two classes, which shows what people mix up.

    A pair among n votes counts 1/(n − 1), so a class's row adds up to its votes that have a partner.
    """
    encoded = encode_votes(votes).planned()
    return pd.DataFrame(_coincidences(_comparable(encoded)), encoded.classes, encoded.classes)


def krippendorff_alpha(votes: Votes, level: Level | None = None) -> float:
    """Return Krippendorff's α. Documents may have any number of votes.

    `level` says how far apart two labels are: all equally (`"nominal"`), by the votes that lie between them
    (`"ordinal"`), by their difference (`"interval"`), or by that relative to their sum (`"ratio"`). The
    default is ordinal on a scale, and otherwise nominal. The steps of a scale of words count as equal.
    """
    encoded = encode_votes(votes).planned()
    level, counts = alpha_level(encoded, level), _comparable(encoded)
    if reason := _why_undefined(counts):
        return undefined("Krippendorff's α", reason)
    return float(_alpha(_coincidences(counts), level, encoded.positions))


def alpha_level(votes: Votes, level: Level | None = None) -> Level:
    """Return the level at which α is computed on these votes, having checked that it suits them."""
    encoded = encode_votes(votes)
    if level is None:
        return "ordinal" if encoded.ordered else "nominal"
    if level not in get_args(Level):
        raise ValueError(f"The level is {level!r}. Use 'nominal', 'ordinal', 'interval' or 'ratio'.")
    if level != "nominal":
        encoded.require_order(f"α at the {level} level")
    numeric = pd.api.types.is_numeric_dtype(encoded.classes)
    if level == "ratio" and not (numeric and encoded.positions.min() >= 0):
        raise ValueError(
            f"α at the ratio level needs numbers of 0 or more, but the scale is {encoded.classes.tolist()}. "
            "Use 'interval' or 'ordinal'."
        )
    return level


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
    measurement, counts = alpha_level(encoded, measurement), _comparable(encoded)
    if reason := _why_undefined(counts):
        nan = undefined("The interval for α", reason)
        return nan, nan
    if groups is None and isinstance(votes, pd.DataFrame) and "group" in votes:
        groups = votes.drop_duplicates("document").set_index("document")["group"]
    codes = _group_codes(groups, encoded.documents[encoded.counts.sum(axis=1) > 1])
    if reason := too_few_for_alpha(len(counts), counts.sum(axis=0).tolist()) or too_few(
        codes.max() + 1, "groups"
    ):
        return withheld("α", reason)

    alphas = np.concatenate(
        [
            _alpha(_coincidences(kinds, copies), measurement, encoded.positions)
            for kinds, copies in _resamples(counts, codes, resamples, np.random.default_rng(seed))
        ]
    )
    # α is decided by the votes outside the commonest class. This is Kish's count of groups with them.
    rare = np.delete(counts, counts.sum(axis=0).argmax(), axis=1)
    held = np.bincount(codes, rare.sum(axis=1))
    cases = float(held.sum() ** 2 / (held @ held))
    tail = expanded_tail(cases, level) if cases < _ENOUGH_GROUPS else (1 - level) / 2
    low, high = np.nanquantile(alphas, [tail, 1 - tail])
    agreed, disputed = rare.max(axis=1) > 1, np.count_nonzero(counts, axis=1) > 1
    if min(np.count_nonzero(np.bincount(codes, kind)) for kind in (agreed, disputed)) < MIN_CASES:
        # α is close to a share: that of those votes with which another vote agrees.
        alpha = _alpha(_coincidences(counts), measurement, encoded.positions)
        other = wilson(np.clip(alpha, 0, 1), cases, level)
        low, high = min(low, other[0]), max(high, other[1])
    return float(low), float(high)


def too_few_for_alpha(compared: int, votes_by_class: Sequence[float]) -> str | None:
    """Return why α cannot be judged, if so, from the number of compared documents and the votes on them."""
    others = round(sum(votes_by_class) - max(votes_by_class))
    return too_few(compared, "documents with two votes", MIN_COMPARED) or too_few(
        others, "votes outside the commonest class"
    )


def pairwise_agreement(votes: Votes, weights: Weights = None) -> pd.DataFrame:
    """Return `first`, `second`, `common` documents, raw `agreement` and `kappa` for each overlapping pair.

    `weights` is as in `cohen_kappa`. κ is NaN for a pair who gave one and the same label throughout.
    """
    encoded = encode_votes(votes).planned()
    encoded.require_annotators("Comparing pairs of annotators")
    cost, size, ballots = _kappa_costs(encoded, weights), len(encoded.classes), encoded.ballots()
    # Every pair's confusion matrix is a block of this product.
    cells = (ballots.T @ ballots).tocoo()
    upper = cells.row // size < cells.col // size
    if not upper.any():
        return pd.DataFrame(columns=["first", "second", "common", "agreement", "kappa"])
    (who, said), (other, replied) = np.divmod(cells.row[upper], size), np.divmod(cells.col[upper], size)
    pairs, pair = np.unique(who.astype(np.int64) * len(encoded.annotators) + other, return_inverse=True)
    first, second = np.divmod(pairs, len(encoded.annotators))
    documents = cells.data[upper]

    def by_class(labels: Ints) -> Floats:
        return np.bincount(pair * size + labels, documents, len(pairs) * size).reshape(-1, size).astype(float)

    common = np.bincount(pair, documents)
    by_chance = np.sum(by_class(said) @ cost * by_class(replied), axis=1) / common
    if constant := np.count_nonzero(by_chance == 0):
        undefined(f"Cohen's κ for {constant} pair(s)", _ONE_LABEL)
    observed = np.bincount(pair, documents * cost[said, replied])
    return pd.DataFrame(
        {
            "first": encoded.annotators[first],
            "second": encoded.annotators[second],
            "common": common.astype(np.int64),
            "agreement": np.bincount(pair, documents * (said == replied)) / common,
            "kappa": 1 - observed / np.where(by_chance == 0, np.nan, by_chance),
        }
    )


def read_kappa(kappa: float) -> str:
    """Return the conventional words for a κ or α. They are a habit of the field, not a test."""
    if np.isnan(kappa):
        return "undefined"
    if kappa < 0.4:
        return "poor to fair"
    if kappa <= 0.6:
        return "moderate"
    return "substantial" if kappa <= 0.8 else "almost perfect"


def _comparable(encoded: EncodedVotes) -> Ints:
    """Return the counts of the documents with at least two votes."""
    paired = encoded.counts.sum(axis=1) > 1
    return encoded.counts if paired.all() else encoded.counts[paired]


def _why_undefined(counts: Ints) -> str | None:
    if len(counts) == 0:
        return _NO_OVERLAP
    return _ONE_LABEL if np.count_nonzero(counts.sum(axis=0)) == 1 else None


def _observed_agreement(counts: Ints) -> float:
    n = counts.sum(axis=1)
    return float(np.mean((np.einsum("dc,dc->d", counts, counts) - n) / (n * (n - 1))))


def _kappa_costs(encoded: EncodedVotes, weights: Weights) -> Ints:
    if weights not in (None, "linear", "quadratic"):
        raise ValueError(f"weights is {weights!r}. Use 'linear', 'quadratic' or None.")
    ranks = np.arange(len(encoded.classes))
    steps: Ints = np.abs(ranks[:, None] - ranks)
    if weights is None:
        return np.minimum(steps, 1)
    encoded.require_order("Weighted κ")
    return steps if weights == "linear" else steps**2


def _coincidences(counts: Ints, copies: Ints | int = 1) -> Floats:
    """Return the K × K matrix, or one for each row of `copies`, which says how often each document counts."""
    weighted = counts.T * (copies / (counts.sum(axis=1) - 1))[..., None, :]
    # No vote is its own partner.
    return np.asarray(weighted @ counts - weighted.sum(axis=-1)[..., None] * np.eye(counts.shape[1]))


def _alpha(coincidences: Floats, level: Level, positions: Floats) -> Floats:
    """Return 1 − observed disagreement / expected disagreement, for one matrix or a stack of them."""
    totals = coincidences.sum(axis=-1).round()
    distances = _squared_distances(level, positions, totals)
    observed = np.sum(coincidences * distances, axis=(-2, -1))
    expected = np.sum(totals[..., :, None] * totals[..., None, :] * distances, axis=(-2, -1))
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - observed / (expected / (totals.sum(axis=-1) - 1)))


def _squared_distances(level: Level, positions: Floats, totals: Floats) -> Floats:
    if level == "nominal":
        return 1 - np.eye(len(positions))
    if level == "ordinal":
        positions = totals.cumsum(axis=-1) - totals / 2  # The mean rank of each class's votes.
    c, k = positions[..., :, None], positions[..., None, :]
    return ((c - k) / np.where(c + k == 0, 1, c + k) if level == "ratio" else c - k) ** 2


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
    counts: Ints, codes: Ints, resamples: int, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints]]:
    """Yield the distinct rows of counts, and how many of each the resamples hold, a batch at a time."""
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
    units, batch = frequency.sum(), max(_CELLS_PER_BATCH // (max(kinds.shape) * kinds.shape[1]), 1)
    for done in range(0, resamples, batch):
        yield kinds, rng.multinomial(units, frequency / units, size=min(batch, resamples - done)) @ members


def _labels_by(encoded: EncodedVotes, annotator: Hashable) -> Ints:
    """Return the annotator's label for every document, with −1 where they gave none."""
    if annotator not in encoded.annotators:
        known = encoded.annotators[:10].tolist()
        raise ValueError(f"No vote is by annotator {annotator!r}. The annotators include {known}.")
    theirs = encoded.annotator_codes == encoded.annotators.get_loc(annotator)
    labels = np.full(len(encoded.documents), -1)
    labels[encoded.document_codes[theirs]] = encoded.labels[theirs]
    return labels
