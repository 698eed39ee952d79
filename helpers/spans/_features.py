"""Three views of an essay. Each is a table of integers with a row for each token or subword."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import regex

from .._common.arrays import Ints
from .essays import Essay

_SUBWORD = regex.compile(r"\s*(?:[\p{L}\p{M}]{1,5}|\d{1,3}|\S)")
_KINDS = [(r"\p{Lu}+", "X"), (r"(?:[^\P{L}X]|\p{M})+", "x"), (r"\d+", "9")]
_FIRST_PERSON = {"i", "me", "my", "mine"}
# Cross-validation looks at each essay once per fold, and at each word far more often.
_for_each_essay, _for_each_word = lru_cache(maxsize=2048), lru_cache(maxsize=2**16)


@_for_each_word
def _shape(word: str) -> str:
    """Xx for Dana, x9@x.x for an e-mail address."""
    for pattern, symbol in _KINDS:
        word = regex.sub(pattern, symbol, word)
    return word[:8]


@_for_each_word
def _code(word: str) -> int:
    return zlib.crc32(word.encode(errors="surrogatepass"))


def _codes(words: Iterable[str]) -> Ints:
    return np.array([_code(word) for word in words], dtype=np.int64)


def _window(values: Ints, reach: int) -> Ints:
    """Each row beside the `reach` rows before and after it, with −1 beyond the ends of the essay."""
    edge = np.full((reach, *values.shape[1:]), -1)
    padded = np.concatenate([edge, values, edge])
    return np.column_stack([padded[shift : shift + len(values)] for shift in range(2 * reach + 1)])


@_for_each_essay
def word_view(essay: Essay) -> Ints:
    """Codes for the words within three tokens and the shapes within two."""
    words, shapes = _codes(map(str.lower, essay.tokens)), _codes(map(_shape, essay.tokens))
    return np.hstack([_window(words, 3), _window(shapes, 2)])


@_for_each_essay
def subword_offsets(essay: Essay) -> Ints:
    """Pieces of up to five letters or three digits. As in SentencePiece, whitespace joins the next piece."""
    spans = [match.span() for match in _SUBWORD.finditer(essay.full_text.rstrip())]
    return np.array(spans, dtype=np.int64).reshape(-1, 2)


@_for_each_essay
def subword_view(essay: Essay) -> Ints:
    """Codes for the subwords within three pieces and the shapes within three."""
    pieces = [essay.full_text[start:end] for start, end in subword_offsets(essay).tolist()]
    return np.hstack([_window(_codes(map(str.lower, pieces)), 3), _window(_codes(map(_shape, pieces)), 3)])


@_for_each_word
def _measures(word: str) -> tuple[int, ...]:
    digits = sum(map(str.isdigit, word))
    marks = ("@" in word) + 2 * ("/" in word) + 3 * word.isspace() + 4 * (word in "-()") + 5 * (word in ".,:")
    return (min(len(word), 3) + (len(word) > 9), word[0].isupper(), digits, marks)


@_for_each_essay
def shape_view(essay: Essay) -> Ints:
    """Length, case, digits and marks within two tokens, and whether the sentence speaks of the writer."""
    measures = np.array([_measures(token) for token in essay.tokens], dtype=np.int64).reshape(-1, 4)
    sentences = np.cumsum([token in ".?!" or "\n\n" in token for token in essay.tokens], dtype=np.int64)
    personal = np.bincount(sentences, [token.lower() in _FIRST_PERSON for token in essay.tokens]) > 0
    return np.column_stack([_window(measures, 2), personal[sentences]])
