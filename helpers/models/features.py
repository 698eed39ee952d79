"""Sparse word and character n-gram features that work in any script."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import FeatureHasher
from sklearn.utils import murmurhash3_32
from sklearn.utils.validation import check_is_fitted

from .._common.arrays import Floats, Ints, as_count, as_texts
from ..leakage.text import normalise_text

# A Chinese character, or a run of letters with their marks, or one punctuation mark or emoji.
_TOKEN = regex.compile(r"(?V1)\p{Han}\p{M}*|[\w--\p{Han}]+|(?=\S)\X")
_ASCII_TOKEN = re.compile(r"\w+|\S", re.ASCII)  # The same tokens, several times faster.
_MAX_NGRAM = 5
_BUCKETS = 2**21
_LONG = 500  # Different character n-grams in the average text, which is about 50 words.
_KINDS = ("word", "character")
_BATCH = 10_000  # Texts. Weighing their n-grams takes several times the memory of the result.

_Batches: TypeAlias = list[sparse.csr_array]


def tokens(text: str) -> list[str]:
    """Return the words, punctuation marks and emoji of a text, in Unicode form NFKC and with case kept."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    whole = text.encode(errors="replace").decode()  # Half an emoji, left by truncation, cannot be hashed.
    return list(_TOKEN.findall(unicodedata.normalize("NFKC", whole)))


class TextFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """TF-IDF of token 1–2-grams, followed by TF-IDF of the character 1–5-grams inside each token.

    N-grams are hashed, so the fitted transformer holds no vocabulary of strings. A row of average
    length has a norm of about 1. If the training texts are long, from about 50 words on average, each
    kind of n-gram has a norm of exactly 1 in every row that has any.

    Args:
        max_features: The most columns for each of the two kinds. The commonest n-grams are kept.

    Attributes:
        idf_: Shape (D,), the inverse document frequency of each column.
        word_columns_: Shape (D,), true for token n-grams and false for character n-grams.
    """

    def __init__(self, *, max_features: int = 200_000) -> None:
        self.max_features = max_features

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        """Learn the columns and their weights from these texts. `y` is ignored."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: object = None) -> sparse.csr_array:
        """Fit on N texts and return their features, shape (N, D)."""
        return _stacked(self.fit_batches(texts))

    def fit_batches(self, texts: Iterable[str]) -> list[sparse.csr_array]:
        """As `fit_transform`, with the rows in batches, which takes half the memory of joining them."""
        as_count(self.max_features, "max_features")
        kinds = _count_ngrams(texts)
        long = sum(batch.nnz - _LONG * batch.shape[0] for batch in kinds[1]) >= 0
        return self._use([_Tfidf.of(batches, self.max_features, long) for batches in kinds])._weigh(kinds)

    def transform(self, texts: Iterable[str]) -> sparse.csr_array:
        """Return the features of N texts, shape (N, D). A row depends on its own text alone."""
        check_is_fitted(self)
        return _stacked(self._weigh(_count_ngrams(texts)))

    def to_arrays(self) -> dict[str, Any]:
        """Return all that was fitted, as named arrays."""
        check_is_fitted(self)
        pairs = zip(_KINDS, self._tfidfs, strict=True)
        arrays = {f"{kind}_{name}": value for kind, tfidf in pairs for name, value in vars(tfidf).items()}
        return arrays | {"max_features": self.max_features}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """Return the fitted transformer that `to_arrays` described."""
        tfidfs = [_Tfidf(*(arrays[f"{kind}_{one.name}"] for one in fields(_Tfidf))) for kind in _KINDS]
        return cls(max_features=int(arrays["max_features"]))._use(tfidfs)

    def _use(self, tfidfs: "list[_Tfidf]") -> Self:
        self._tfidfs = tfidfs
        self.idf_ = np.concatenate([tfidf.idf for tfidf in tfidfs])
        self.word_columns_ = np.arange(len(self.idf_)) < len(tfidfs[0].idf)
        return self

    def _weigh(self, kinds: list[_Batches]) -> _Batches:
        weighted = []
        while kinds[0]:  # Popping frees each batch of counts as soon as it has been used.
            halves = [tfidf.transform(kind.pop(0)) for tfidf, kind in zip(self._tfidfs, kinds, strict=True)]
            weighted.append(sparse.csr_array(sparse.hstack(halves, format="csr")))
        return weighted

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


@dataclass
class _Tfidf:
    """The columns, weights and typical length that training counts give to one kind of n-gram."""

    buckets: Ints
    idf: Floats
    unseen_idf: float
    typical_square: float

    @classmethod
    def of(cls, batches: _Batches, max_features: int, long: bool) -> Self:
        texts, frequency = sum(counts.shape[0] for counts in batches), np.zeros(_BUCKETS, np.int64)
        for counts in batches:
            frequency += np.bincount(counts.indices, minlength=_BUCKETS)
        seen = np.flatnonzero(frequency)
        buckets = np.sort(seen[np.argsort(-frequency[seen], kind="stable")[:max_features]])
        unseen_idf = 1 + np.log(1 + texts)
        idf = unseen_idf - np.log(1 + frequency[buckets])
        if long:
            # Beside long texts, the half-way scaling of `transform` would mute a text of a sentence or two,
            # and so would its many unknown n-grams. The intercept alone would then decide it.
            return cls(buckets, idf, unseen_idf=0.0, typical_square=0.0)
        tfidf = cls(buckets, idf, unseen_idf, 0.0)
        tfidf.typical_square = float(sum(np.sum(tfidf._weighted(one).data ** 2) for one in batches) / texts)
        return tfidf

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        weighted = self._weighted(counts)
        # Scaling every row to length 1 would let a short text shout and drown one telling word in a long
        # one. Adding the typical squared length goes half-way. Unknown n-grams count towards the length.
        lengths = np.sqrt(_with_data(weighted, weighted.data**2).sum(axis=1) + self.typical_square)
        weighted.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(weighted.indptr))
        return weighted[:, self.buckets]

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        idf = np.full(_BUCKETS, self.unseen_idf)
        idf[self.buckets] = self.idf
        values = 1 + np.log(counts.data, dtype=np.float64)
        values *= idf[counts.indices]
        return _with_data(counts, values)


def _stacked(batches: _Batches) -> sparse.csr_array:
    return sparse.vstack(batches, format="csr") if batches[1:] else batches[0]


def _with_data(matrix: sparse.csr_array, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _count_ngrams(texts: Iterable[str]) -> list[_Batches]:
    """Return the counts of token n-grams and of character n-grams, in batches of shape (texts, buckets)."""
    vocabulary: dict[str, int] = {}
    documents = [
        [vocabulary.setdefault(token, len(vocabulary)) for token in tokens(text) or [""]]
        for text in as_texts(texts)
    ]
    if not documents:
        raise ValueError("texts is empty. Pass at least one text.")
    word_counts = _word_counts(documents, [normalise_text(token) for token in vocabulary])
    # Cut each distinct token once: (texts × tokens) @ (tokens × n-grams) counts the n-grams of every text.
    token_counts, ngrams = (
        _token_counts(documents, len(vocabulary)),
        _hashed(map(_character_ngrams, vocabulary)),
    )
    batches = [slice(start, start + _BATCH) for start in range(0, len(documents), _BATCH)]
    characters = [token_counts[batch] @ ngrams for batch in batches]
    for counts in characters:
        counts.sort_indices()
    return [[word_counts[batch] for batch in batches], characters]


def _word_counts(documents: list[list[int]], words: list[str]) -> sparse.csr_array:
    """Count each text's words and pairs of words, with a mark at each end. Each is hashed only once."""
    start, end, words = len(words), len(words) + 1, [*words, "<start>", "<end>"]
    codes = np.fromiter(chain.from_iterable((start, *document, end) for document in documents), np.int64)
    rows, leads = np.cumsum(codes == start) - 1, np.flatnonzero(codes != end)
    pairs, distinct = pd.factorize(codes[leads] * len(words) + codes[leads + 1])
    firsts, seconds = (half.tolist() for half in np.divmod(distinct, len(words)))
    ngrams = words + [f"{words[a]} {words[b]}" for a, b in zip(firsts, seconds, strict=True)]
    buckets = np.abs(np.fromiter(map(murmurhash3_32, ngrams), np.int64)) % _BUCKETS  # As in `_hashed`.
    cells = (
        np.r_[rows, rows[leads]].astype(np.int32),
        buckets.astype(np.int32)[np.r_[codes, len(words) + pairs]],
    )
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (len(documents), _BUCKETS))


def _character_ngrams(token: str) -> list[str]:
    padded = f" {normalise_text(token)} "
    ngrams = [padded[i : i + n] for n in range(1, _MAX_NGRAM + 1) for i in range(len(padded) - n + 1)]
    if token.istitle():
        ngrams.append("<title case>")
    elif token.isupper():
        ngrams.append("<upper case>")
    return ngrams


def _token_counts(documents: list[list[int]], distinct: int) -> sparse.csr_array:
    codes = np.concatenate(documents, dtype=np.int32)
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), [len(document) for document in documents])
    return sparse.csr_array((np.ones(len(codes), np.float32), (rows, codes)), (len(documents), distinct))


def _hashed(ngram_lists: Iterable[list[str]]) -> sparse.csr_array:
    hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False, dtype=np.float32)
    return sparse.csr_array(hasher.transform(ngram_lists))
