"""Giving a rare class to every part, where stratifying whole groups has left a part without it."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .._common.arrays import Floats, Ints


def cover_classes(classes: sparse.csr_array, parts: Ints, held: Ints, shares: Floats) -> Ints:
    """Move small groups for as long as that leaves fewer classes missing from train, or else from the rest.

    Args:
        classes: Each group's documents by class, shape (G, K).
        parts: Each group's part. Train is 0.
        held: Each part's documents by class, shape (P, K), which may count more than these groups.
        shares: The share of all documents that each part should have.
    """
    sizes = classes.sum(axis=1)

    def better_moves() -> Iterator[tuple[int, int, Ints]]:
        for part, label in np.argwhere(held == 0):
            holders = classes[:, [label]].nonzero()[0]
            for group in holders[np.argsort(sizes[holders], kind="stable")]:
                if sizes[group] > max(shares[part] * held.sum(), 1):
                    break  # It would swamp the part.
                after, moved = held.copy(), classes[[group]].toarray()[0].astype(np.int64)
                after[parts[group]] -= moved
                after[part] += moved
                if after.any(axis=1).all() and _missing(after) < _missing(held):
                    yield group, part, after

    while move := next(better_moves(), None):
        group, parts[group], held = move
    return parts


def _missing(held: Ints) -> tuple[int, int]:
    return int(np.sum(held[0] == 0)), int(np.sum(held[1:] == 0))
