"""Input checks shared by the evaluation modules."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.arrays import Floats, Ints, as_finite, as_probabilities, require_same_length
from ..data.classes import require_two_classes


def require_aligned(**columns: object) -> None:
    """Refuse pandas objects that hold the same documents in different orders: rows pair by position."""
    indexes = [(name, c.index) for name, c in columns.items() if isinstance(c, pd.Series | pd.DataFrame)]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        if len(index) == len(first) and not index.equals(first) and index.isin(first).all():
            raise ValueError(
                f"{name} and {first_name} have the same index in different orders. "
                f"Line them up with {name}.loc[{first_name}.index]."
            )


def binary_labels(labels: ArrayLike) -> Floats:
    """Checked labels of two classes: 0, 1, or 0.5 for a tie."""
    require_two_classes(labels, "labels")
    y = as_finite(labels, "labels")
    if (wrong := (y != 0) & (y != 1) & (y != 0.5)).any():
        raise ValueError(
            f"labels[{wrong.argmax()}] is {y[wrong.argmax()]}: every value must be 0 or 1, or 0.5 for a tie, "
            "as majority_shares gives them."
        )
    return y


def labelled(labels: ArrayLike, probabilities: ArrayLike) -> tuple[Floats, Floats]:
    """Checked labels of two classes, and their probabilities."""
    require_aligned(labels=labels, probabilities=probabilities)
    y, p = binary_labels(labels), as_probabilities(probabilities, "probabilities")
    require_same_length(labels=y, probabilities=p)
    return y, p


def targeted(targets: ArrayLike, probabilities: ArrayLike, name: str = "targets") -> tuple[Floats, Floats]:
    """Checked soft or hard targets and their probabilities."""
    require_aligned(**{name: targets}, probabilities=probabilities)
    require_two_classes(targets, name)
    s, p = as_probabilities(targets, name), as_probabilities(probabilities, "probabilities")
    require_same_length(**{name: s}, probabilities=p)
    return s, p


def as_share(value: object, name: str) -> float:
    """One number from 0 to 1."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} is {value!r}. Pass one number from 0 to 1.")
    return float(value)


def as_level(level: float, name: str = "level") -> float:
    """A confidence level strictly between 0 and 1."""
    if not 0 < level < 1:
        raise ValueError(f"{name} is {level!r}. Pass a number between 0 and 1, such as 0.95.")
    return level


def group_codes(groups: ArrayLike | None, rows: int) -> Ints:
    """A code from 0 for each row's group, independent of row order. With no groups, each row is its own."""
    if groups is None:
        return np.arange(rows, dtype=np.int64)
    if np.shape(groups) != (rows,):
        raise ValueError(f"groups has shape {np.shape(groups)}. Pass one group id for each of {rows} rows.")
    codes = np.asarray(pd.factorize(pd.Series(groups), sort=True)[0], dtype=np.int64)
    if (codes < 0).any():
        raise ValueError(f"groups is missing at row {codes.argmin()}. Give that row a group of its own.")
    return codes
