"""Telling labels and shares of several classes from those of two, outside a vote table."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._common.arrays import Ints


class SortedColumns(np.ndarray):
    """Probabilities (N, K) with the classes sorted, as scikit-learn reads them, where the votes' are not.

    The metrics read a bare array in the votes' order, so this one carries the way back: `ranks[j]` is the
    column of the votes' class j. Picking rows and arithmetic keep that, and picking columns drops it.
    """

    ranks: Ints | None = None

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, SortedColumns) and self.shape[1:] == source.shape[1:]:
            self.ranks = source.ranks

    def __getitem__(self, key: Any) -> Any:
        columns = key[1:] if isinstance(key, tuple) else ()
        only_rows = all(isinstance(one, slice) and one == slice(None) for one in columns)
        return super().__getitem__(key) if only_rows else np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return super().__array_wrap__(array, context) if array.shape == self.shape else np.asarray(array)[()]

    def __reduce__(self) -> Any:
        return sorted_columns, (in_votes_order(self), self.ranks)


def sorted_columns(table: Any, ranks: Ints | None) -> Any:
    """Move each column j of an array to the place `ranks[j]`, in a way that `in_votes_order` can undo."""
    if ranks is None or (np.diff(ranks) > 0).all():
        return table
    moved = table[:, np.argsort(ranks)].view(SortedColumns)
    moved.ranks = ranks
    return moved


def in_votes_order(table: Any) -> Any:
    """Undo `sorted_columns`. Any other table is returned as it is."""
    if not isinstance(table, SortedColumns):
        return table
    return np.asarray(table) if table.ranks is None else table[:, table.ranks]


def named_classes(labels: object) -> pd.Index | None:
    """Return the classes of categorical labels that have more than two, or None."""
    dtype = getattr(labels, "dtype", None)
    return dtype.categories if isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) > 2 else None


def require_two_classes(labels: ArrayLike, name: str) -> None:
    """Raise ValueError, pointing to `binarise`, if these are labels or shares of more than two classes."""
    shape: tuple[int, ...] = getattr(labels, "shape", ())
    classes = named_classes(labels)
    count = shape[1] if len(shape) == 2 else 2
    if classes is not None and not set(np.asarray(labels)) <= {0, 1}:
        count = len(classes)
    if count > 2:
        raise ValueError(
            f"{name} has {count} classes (shape {shape}), but BCE, thresholds, rankings and one probability "
            "a document need two. Choose which count as positive with binarise(votes, positive=[...])."
        )
