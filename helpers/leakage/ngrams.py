"""Counting the character n-grams of many texts at once, with NumPy doing the looping."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._common.arrays import Ints
from .batches import batches

_CHARACTERS_PER_BATCH = 30_000  # Few enough for the work to stay in the processor's cache.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-mixed bits, as multiplicative hashing needs


def character_ngrams(texts: Sequence[str], sizes: Sequence[int], *, bits: int = 22) -> sparse.csr_array:
    """Return n-gram counts of shape (N, 2**bits): an n-gram's column is its hash.

    Each text gets a space at both ends, so that its first and last letters count as word edges.
    """
    lengths = np.array([len(text) + 2 for text in texts], dtype=np.int64)
    # Filling room for the most there could be avoids a second copy. What stays unused takes no memory.
    room = len(sizes) * int(lengths.sum())
    index = sparse.get_index_dtype(maxval=max(room, 2**bits))
    counts, columns = np.empty(room, dtype=np.float32), np.empty(room, dtype=index)
    starts, end = np.zeros(len(texts) + 1, dtype=index), 0
    for rows in batches(lengths, _CHARACTERS_PER_BATCH):
        cells, times = np.unique(_cells(texts[rows], lengths[rows], sizes, bits), return_counts=True)
        start, end = end, end + len(cells)
        counts[start:end], columns[start:end] = times, cells & (2**bits - 1)
        starts[1:][rows] = start + np.searchsorted(
            cells >> bits, np.arange(rows.stop - rows.start, dtype=cells.dtype), side="right"
        )
    return sparse.csr_array((counts[:end], columns[:end], starts), shape=(len(texts), 2**bits))


def _cells(texts: Sequence[str], lengths: Ints, sizes: Sequence[int], bits: int) -> Ints:
    """Return a number for every n-gram: its text's row in the high bits, and its hash in the low ones."""
    joined = f" {'  '.join(texts)} "
    characters = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    narrowest = np.min_scalar_type(len(texts) << bits)  # Narrow numbers sort faster.
    rows = np.repeat(np.arange(len(texts), dtype=narrowest) << bits, lengths)
    hashes = np.zeros(len(characters) + 1, dtype=np.uint64)
    cells = []
    for size in range(1, max(sizes) + 1):
        # The hash of the n-gram at each position is that of the (n − 1)-gram, with one more character.
        hashes = (hashes[:-1] + characters[size - 1 :]) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(32)
        if size in sizes:
            first_rows = rows[: len(hashes)]
            cell = first_rows | (hashes >> np.uint64(64 - bits)).astype(narrowest)
            cells.append(cell[first_rows == rows[size - 1 :]])
    return np.concatenate(cells)
