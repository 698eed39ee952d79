"""Cutting work into chunks of about equal cost, so that no step needs a second copy of its input."""

from itertools import pairwise

import numpy as np

from .._common.arrays import Ints


def batches(costs: Ints, budget: int) -> list[slice]:
    """Return consecutive slices over `costs`. Each costs at most `budget` besides its first item."""
    starts = np.flatnonzero(np.diff(np.cumsum(costs, dtype=np.int64) // budget, prepend=-1)).tolist()
    return [slice(start, end) for start, end in pairwise([*starts, len(costs)])]
