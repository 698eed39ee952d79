"""Carrying predictions from a model's subwords to the data's tokens, by way of the characters they share.

Offsets are arrays of shape (pieces, 2) that hold each piece's start and end in code points, as Python slices
count them. The end is not included.
"""

import numpy as np
from numpy.typing import ArrayLike

from .._common.arrays import Floats, Ints


def covered_characters(offsets: ArrayLike) -> tuple[Ints, Ints]:
    """Return `(pieces, characters)`: two arrays that list every pair of a piece and a character in it."""
    spans = np.asarray(offsets)
    if not spans.size:
        spans = np.empty((0, 2), dtype=np.int64)
    if spans.ndim != 2 or spans.shape[1] != 2 or spans.dtype.kind not in "iu":
        raise ValueError(f"offsets must be pairs of integers, not {spans.dtype} of shape {spans.shape}.")
    starts, ends = spans.astype(np.int64).T
    if (wrong := (starts < 0) | (ends < starts)).any():
        raise ValueError(f"offsets hold {spans[wrong][0].tolist()}. Each pair needs 0 ≤ start ≤ end.")
    lengths = ends - starts
    pieces = np.repeat(np.arange(len(spans)), lengths)
    return pieces, np.arange(len(pieces)) + (ends - lengths.cumsum())[pieces]


def scatter_mean(values: Floats, index: Ints, size: int) -> Floats:
    """Average the rows of `values` (rows, C) that share an `index`, into (size, C). The rest are zeros."""
    sums = np.column_stack([np.bincount(index, column, size) for column in values.T])
    return sums / np.maximum(np.bincount(index, minlength=size), 1)[:, None]


def align(probabilities: ArrayLike, subword_offsets: ArrayLike, token_offsets: ArrayLike) -> Floats:
    """Turn probabilities for subwords (subwords, C) into probabilities for tokens (tokens, C).

    A character gets the mean of the subwords that cover it, and a token the mean of its covered characters.
    A token with no covered character is certain to be class 0. Subwords may overlap, as those of overlapping
    windows do, and empty ones, such as a tokenizer's special tokens, count for nothing.
    """
    values = np.asarray(probabilities, dtype=np.float64)
    subwords, from_characters = covered_characters(subword_offsets)
    tokens, to_characters = covered_characters(token_offsets)
    if values.ndim != 2 or len(values) != len(np.asarray(subword_offsets)):
        raise ValueError(f"probabilities has shape {values.shape}. Give a row for each subword's offsets.")
    length = max(from_characters.max(initial=0), to_characters.max(initial=0)) + 1
    characters = scatter_mean(values[subwords], from_characters, length)
    covered = np.bincount(from_characters, minlength=length)[to_characters] > 0
    count = len(np.asarray(token_offsets))
    aligned = scatter_mean(characters[to_characters[covered]], tokens[covered], count)
    aligned[np.bincount(tokens[covered], minlength=count) == 0, 0] = 1
    return aligned


def owning_tokens(subword_offsets: Ints, token_offsets: Ints) -> Ints:
    """The token from which each subword takes its label: the last to start before the subword ends.

    Going by the end is right for tokenizers that count the space before a word as part of it.
    """
    return np.maximum(np.searchsorted(token_offsets[:, 0], subword_offsets[:, 1]) - 1, 0)
