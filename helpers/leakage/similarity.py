"""The vectors whose cosine says how alike two texts are, from a few characters to many pages.

- A short text is TF-IDF over its character 3–5-grams. In Chinese, Japanese and Korean, where a character is a
  word or a syllable and changing one spoils most of a sentence's n-grams, each also counts by itself.
- Any two long texts in a language repeat those n-grams about equally often, and so would look alike. A long
  text is therefore TF-IDF over 6-grams, with the cube root of each count.
- From 500 to 2,000 characters a text is a blend of the two, so that a copy is found across that border.

Only a text's first 200,000 characters are read, which is about sixty pages.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import row_norms

from .._common.arrays import Floats, Ints
from .batches import batches
from .ngrams import character_ngrams

_MAX_CHARACTERS = 200_000
_SHORT, _LONG = 500, 2000
_DENSE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]+")
_DENSE_WEIGHT = 6  # Such a character weighs as much as this many n-grams,
_DENSE_LENGTH = 4  # and adds this much more to the length of its text.
_ENTRIES_PER_BATCH = 200_000


class View(NamedTuple):
    """One kind of feature: a row of `vectors` per text, and the `weights` of one occurrence of each."""

    vectors: sparse.csr_array
    weights: NDArray[np.float32]


def text_views(texts: Sequence[str]) -> list[View]:
    """Return the views that any text has. A text's rows in them, end to end, are its unit-length vector.

    They are left apart, and changed in place, because they are most of the memory that a search needs.
    """
    texts = [text[:_MAX_CHARACTERS] for text in texts]
    dense = ["" if text.isascii() else "".join(_DENSE.findall(text)) for text in texts]
    lengths = [len(text) + _DENSE_LENGTH * len(found) for text, found in zip(texts, dense, strict=True)]
    longness = np.interp(np.log1p(lengths), np.log1p([_SHORT, _LONG]), [0, 1])
    views = _scaled(_short_views(_only(texts, longness < 1), _only(dense, longness < 1)), 1 - longness)
    if longness.any():
        views += _scaled([_long_view(_only(texts, longness > 0))], longness)
    return [view for view in views if view.vectors.nnz]


def entries_by_text(views: list[View]) -> Ints:
    """Return how many features each text has, over all the views."""
    return np.asarray(np.sum([np.diff(view.vectors.indptr) for view in views], axis=0))


def _short_views(texts: Sequence[str], dense: Sequence[str]) -> list[View]:
    views = [_tfidf(character_ngrams(texts, (3, 4, 5)))]
    if joined := "".join(dense):
        rows = np.repeat(np.arange(len(texts)), list(map(len, dense)))
        cells = (rows, np.frombuffer(joined.encode("utf-32-le"), dtype=np.int32))
        shape = (len(texts), ord(max(joined)) + 1)
        counts = sparse.csr_array((np.ones(len(rows), dtype=np.float32), cells), shape)
        # Among few texts, the one character that differs would otherwise outweigh those that a pair shares.
        views.append(_tfidf(counts, _DENSE_WEIGHT, min_frequency=3))
    return views


def _long_view(texts: Sequence[str]) -> View:
    counts = character_ngrams(texts, (6,))
    np.cbrt(counts.data, out=counts.data)
    return _tfidf(counts)


def _tfidf(counts: sparse.csr_array, factor: float = 1, min_frequency: int = 1) -> View:
    """Keep the columns that occur, and multiply each by its inverse document frequency, in place."""
    size, frequency = counts.shape[0], np.zeros(counts.shape[1], dtype=np.int32)
    np.add.at(frequency, counts.indices, np.int32(1))
    occurring = np.flatnonzero(frequency > 0)
    holders = np.maximum(frequency[occurring], min(min_frequency, size))
    idf = factor * (1 + np.log((1 + size) / (1 + holders))).astype(np.float32)
    renumbered = np.empty_like(frequency)
    renumbered[occurring] = np.arange(len(occurring))
    for _, entries in _row_batches(counts):
        counts.indices[entries] = columns = renumbered.take(counts.indices[entries])
        counts.data[entries] *= idf.take(columns)
    return View(sparse.csr_array((counts.data, counts.indices, counts.indptr), (size, len(idf))), idf)


def _scaled(views: list[View], shares: Floats) -> list[View]:
    """Scale each text, in place, so that the squares of its entries in these views add up to its share."""
    squares = sum(row_norms(view.vectors, squared=True) for view in views)
    factors = np.sqrt(shares / np.where(squares, squares, 1)).astype(np.float32)
    for vectors, _ in views:
        sizes = np.diff(vectors.indptr)
        for rows, entries in _row_batches(vectors):
            vectors.data[entries] *= np.repeat(factors[rows], sizes[rows])
    return views


def _row_batches(matrix: sparse.csr_array) -> Iterator[tuple[slice, slice]]:
    """Yield some rows at a time, and where their entries are."""
    for rows in batches(np.diff(matrix.indptr), _ENTRIES_PER_BATCH):
        yield rows, slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])


def _only(texts: Sequence[str], wanted: NDArray[np.bool_]) -> list[str]:
    return [text if keep else "" for text, keep in zip(texts, wanted.tolist(), strict=True)]
