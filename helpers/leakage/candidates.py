"""Choosing, among many texts, the few pairs whose cosine is worth computing."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._common.arrays import Ints
from .batches import batches
from .similarity import View, entries_by_text

_HASHES = 48
_BANDS = 48
_HASHES_PER_BAND = 3
_NEIGHBOURS = 4
_BINS = 1024
_LEVELS = 255  # A bin's length is kept in a byte.
_UNDER_LIMIT = 6  # How many of a typical text's hash values count as small. It changes only the speed.
_HEAVY = 0.1  # An entry above this is over 1% of its text's squared length.
_AT_ONCE = 250_000  # Numbers that fit in the processor's cache.


def candidate_pairs(views: list[View], threshold: float) -> tuple[Ints, Ints]:
    """Return the pairs that MinHash proposes, less those whose cosine cannot be above the threshold."""
    first, second = _proposed(_signatures(views))
    outlines, possible = _outlines(views), np.empty(len(first), dtype=bool)
    for some in batches(np.full(len(first), _BINS), _AT_ONCE):
        left, right = outlines.take(first[some], axis=0), outlines.take(second[some], axis=0)
        possible[some] = np.einsum("ij,ij->i", left, right, dtype=np.int32) >= threshold * _LEVELS**2 - 1
    return first[possible], second[possible]


def _signatures(views: list[View]) -> Ints:
    """Return weighted MinHash signatures (N, hashes). Similar texts have many equal entries.

    For each hash, every n-gram draws an exponential value, divided by its squared weight, and a text records
    the least among its own. Two texts record the same value when that n-gram is the same.
    """
    rng, rates = np.random.default_rng(0), np.concatenate([view.weights for view in views]) ** 2
    borders = np.cumsum([len(view.weights) for view in views[:-1]], dtype=np.int64)
    texts, ngrams, counts = map(np.concatenate, zip(*map(_repeats, views, [0, *borders]), strict=True))
    indexes = [_InvertedIndex(view) for view in views]
    signatures = np.empty((_HASHES, views[0].vectors.shape[0]), dtype=np.float32)
    for recorded in signatures:
        values = rng.standard_exponential(len(rates), dtype=np.float32)
        values /= rates
        recorded[:] = np.min(list(map(_InvertedIndex.least, indexes, np.split(values, borders))), axis=0)
        # A repeated n-gram competes with its full weight, but records the value that it drew, so that
        # runs of ten and of twelve exclamation marks agree.
        least, weighted = recorded.copy(), values[ngrams] / counts**2
        np.minimum.at(least, texts, weighted)
        won = weighted == least[texts]
        recorded[texts[won]] = values[ngrams[won]]
    return np.ascontiguousarray(signatures.T).view(np.int32)


class _InvertedIndex:
    """Which texts hold each n-gram, so that the many n-grams whose value is least nowhere can be skipped."""

    def __init__(self, view: View) -> None:
        vectors, weights = view
        # Only where the entries stand matters, and zeros that are never written to take no memory.
        present = np.zeros(vectors.nnz, dtype=bool), vectors.indices, vectors.indptr
        self._by_text = sparse.csr_array(present, vectors.shape)
        self._by_ngram = self._by_text.T.tocsr()
        self._written = (sizes := np.diff(vectors.indptr)) > 0
        typical_rate = np.median(sizes[self._written]) * np.mean(weights[vectors.indices[::97]] ** 2)
        self._limit = float(_UNDER_LIMIT / typical_rate)

    def least(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the least value among each text's n-grams, or infinity if it has none."""
        least = np.full(len(self._written), np.inf, dtype=np.float32)
        small = np.flatnonzero(values < self._limit)
        holders = self._by_ngram[small]
        np.minimum.at(least, holders.indices, values[small].repeat(np.diff(holders.indptr)))
        # The few texts that have no small value are read in full.
        missed = np.flatnonzero(np.isinf(least) & self._written)
        theirs = self._by_text[missed]
        least[missed] = np.minimum.reduceat(values.take(theirs.indices), theirs.indptr[:-1])
        return least


def _repeats(view: View, offset: int) -> tuple[Ints, Ints, NDArray[np.float32]]:
    """Return the text, column and count of each n-gram that is repeated enough to matter to its text."""
    vectors, weights = view
    starts, sizes = vectors.indptr[:-1], np.diff(vectors.indptr)
    # Each text has been scaled. Nearly all its n-grams occur once, so the least of a few gives the scale.
    sampled = (starts + sizes * np.arange(8)[:, None] // 8).clip(max=vectors.nnz - 1)
    once = np.min(vectors.data[sampled] / weights[vectors.indices[sampled]], axis=0)
    heavy = np.flatnonzero(vectors.data > _HEAVY)
    texts = np.repeat(np.arange(len(sizes)), np.diff(np.searchsorted(heavy, vectors.indptr)))
    ngrams = vectors.indices[heavy]
    counts = vectors.data[heavy] / weights[ngrams] / once[texts]
    repeated = counts > 1.5
    return texts[repeated], ngrams[repeated] + offset, counts[repeated]


def _proposed(signatures: Ints) -> tuple[Ints, Ints]:
    """Return the pairs that agree on a whole band of hashes, and on a third of the hashes in all."""
    rng, size = np.random.default_rng(0), len(signatures)
    by_hash, endings = np.ascontiguousarray(signatures.T), signatures.astype(np.uint16)
    found = []
    for _ in range(_BANDS):
        # Only neighbours in this order are tried, so a crowded bucket costs linear time. One further hash
        # orders each bucket, which brings its most similar members together.
        *band, tie_break = by_hash[rng.choice(_HASHES, _HASHES_PER_BAND + 1, replace=False)]
        keys = np.sum(rng.integers(2**62, size=len(band))[:, None] * band, axis=0)
        order, buckets = _in_buckets(keys, tie_break.astype(np.uint16))
        for gap in range(1, _NEIGHBOURS + 1):
            together = np.flatnonzero(buckets[:-gap] == buckets[gap:])
            left, right = order[together], order[together + gap]
            equal = endings.take(left, axis=0) == endings.take(right, axis=0)
            alike = np.einsum("ij->i", equal.view(np.uint8)) >= _HASHES // 3
            left, right = left[alike], right[alike]
            found.append(np.minimum(left, right) * size + np.maximum(left, right))
    pairs = np.sort(np.concatenate(found))
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], size)


def _in_buckets(keys: Ints, tie_break: NDArray[np.uint16]) -> tuple[Ints, Ints]:
    """Return the order by the keys' high bits and then by `tie_break`, and those bits in that order."""
    order, bits = np.argsort(tie_break, kind="stable"), len(keys).bit_length()
    # Sorting numbers that carry their place in their low bits is far faster than a stable argsort.
    ranked = np.sort(keys[order] >> bits << bits | np.arange(len(keys)))
    return order[ranked & (2**bits - 1)], ranked >> bits


def _outlines(views: list[View]) -> NDArray[np.uint8]:
    """Put the features into bins, and return the length of each text's vector in each bin, rounded up.

    By the Cauchy–Schwarz inequality, the dot product of two outlines is at least that of their vectors.
    """
    outlines = np.empty((views[0].vectors.shape[0], _BINS), dtype=np.uint8)
    for rows in batches(_BINS + entries_by_text(views), _AT_ONCE):
        squares = sum(_binned_squares(view.vectors, rows) for view in views)
        outlines[rows] = np.ceil(np.sqrt(squares) * _LEVELS).clip(max=_LEVELS)
    return outlines


def _binned_squares(vectors: sparse.csr_array, rows: slice) -> NDArray[np.float32]:
    starts = vectors.indptr[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    cells = (vectors.data[entries] ** 2, vectors.indices[entries] & (_BINS - 1), starts - starts[0])
    return np.asarray(sparse.csr_array(cells, shape=(len(starts) - 1, _BINS)).toarray())
