"""Checking a caller's labels and probabilities, and lining them up as (N, K) by the classes' names.

Two classes may come as one number a document. This is where that form becomes two columns.
"""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._common.arrays import Floats, Ints, as_distributions, as_finite, as_probabilities, require_same_length
from .._common.wording import listed, quoted
from ..data.classes import in_votes_order, named_classes, require_two_classes

_HOW_TO_NAME = "pd.Categorical(labels, categories=[...]), with ordered=True for a scale"
_BINARY = pd.Index([0, 1])


class Rows(NamedTuple):
    """Targets and probabilities, both (N, K) in the order of `classes`.

    A label is a target with a single 1, which a tie shares in equal parts. `binary` says that they came as
    one number a document, so that the second class is the positive one and a threshold applies.
    """

    targets: Floats
    probabilities: Floats
    classes: pd.Index
    ordered: bool
    binary: bool = False

    def require_order(self, what: str) -> None:
        if not self.ordered:
            raise ValueError(f"{what} needs a scale, but these labels have no order. Use {_HOW_TO_NAME}.")


def labelled(labels: ArrayLike, probabilities: ArrayLike) -> Rows:
    """Checked labels of any number of classes, and their probabilities."""
    if not _column_per_class(labels, probabilities):
        return binary_labelled(labels, probabilities)
    require_aligned(labels=labels, probabilities=probabilities)
    return (_from_labels if np.ndim(labels) == 1 else _from_majority_shares)(labels, probabilities)


def targeted(targets: ArrayLike, probabilities: ArrayLike) -> Rows:
    """As `labelled`, for vote shares too. Their columns are taken to be in the order of any scale."""
    if not _column_per_class(targets, probabilities):
        require_aligned(targets=targets, probabilities=probabilities)
        return _from_positive(_positive_shares(targets, "targets"), probabilities, "targets")
    if np.ndim(targets) == 1:
        return labelled(targets, probabilities)
    require_aligned(targets=targets, probabilities=probabilities)
    return _from_shares(targets, probabilities, "targets")


def binary_labelled(labels: ArrayLike, probabilities: ArrayLike) -> Rows:
    """As `labelled`, for what needs two classes and one probability a document."""
    require_aligned(labels=labels, probabilities=probabilities)
    return _from_positive(binary_labels(labels), probabilities, "labels")


def soft_or_hard(rows: Rows, soft: ArrayLike | None) -> Floats:
    """The vote shares, (N, K) in the order of the classes, or without them the labels."""
    if soft is None:
        return rows.targets
    if rows.binary:
        return _from_positive(_positive_shares(soft, "soft"), rows.probabilities[:, 1], "soft").targets
    shares = in_class_order(soft, rows.classes, "soft")
    require_same_length(labels=rows.targets, soft=shares)
    return shares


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


def in_class_order(table: Any, classes: pd.Index, name: str) -> Floats:
    """Rows of shares, (N, K). A DataFrame's columns are matched to the classes as text, so "5" is 5."""
    if isinstance(table, pd.DataFrame):
        given, wanted = (pd.Index([str(name) for name in names]) for names in (table.columns, classes))
        if given.has_duplicates or set(given) != set(wanted):
            raise ValueError(
                f"{name} has the columns {listed(given)}, but the classes are {listed(wanted)}. "
                "Give it one column for each class, named after it."
            )
        table = table.iloc[:, given.get_indexer(wanted)]
    shares = as_distributions(in_votes_order(table), name)
    if shares.shape[1] != len(classes):
        raise ValueError(
            f"{name} has shape {shares.shape}, but there are {len(classes)} classes: {listed(classes)}. "
            "Give it one column for each."
        )
    return shares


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


def refuse_threshold(threshold: object) -> None:
    """Raise ValueError if a threshold was given for more than two classes."""
    if threshold is not None:
        raise ValueError(
            f"threshold is {threshold!r}, but a threshold needs two classes. Leave it out, and the most "
            "probable class is predicted, or make two with binarise(votes, positive=[...])."
        )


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


def _column_per_class(targets: ArrayLike, probabilities: ArrayLike) -> bool:
    shape = getattr(probabilities, "shape", None) or np.asarray(probabilities, dtype=object).shape
    return len(shape) == 2 and (shape[1] > 2 or named_classes(targets) is not None or np.ndim(targets) == 2)


def _positive_shares(targets: ArrayLike, name: str) -> Floats:
    require_two_classes(targets, name)
    return as_probabilities(targets, name)


def _from_positive(s: Floats, probabilities: ArrayLike, name: str) -> Rows:
    p = as_probabilities(probabilities, "probabilities")
    require_same_length(**{name: s}, probabilities=p)
    return Rows(np.array([1 - s, s]).T, np.array([1 - p, p]).T, _BINARY, ordered=True, binary=True)


def _from_labels(labels: ArrayLike, probabilities: ArrayLike) -> Rows:
    values = pd.Series(labels)
    if isinstance(values.dtype, pd.CategoricalDtype):
        classes, ordered, codes = values.cat.categories, bool(values.cat.ordered), values.cat.codes.to_numpy()
    elif isinstance(probabilities, pd.DataFrame):
        classes, ordered = probabilities.columns.unique(), False
        codes = classes.map(str).get_indexer(pd.Index(values).map(str))
    else:
        raise ValueError(
            f"probabilities has shape {np.shape(probabilities)}, and nothing says which class each column "
            f"is. Make it a DataFrame with a column per class, or make the labels {_HOW_TO_NAME}."
        )
    p = in_class_order(probabilities, classes, "probabilities")
    require_same_length(labels=codes, probabilities=p)
    if codes.min() < 0:
        row = int(codes.argmin())
        raise ValueError(f"labels[{row}] is {quoted(values.iloc[row])}, not one of {listed(classes)}.")
    return Rows(np.eye(len(classes))[codes], p, classes, ordered)


def _from_majority_shares(labels: ArrayLike, probabilities: ArrayLike) -> Rows:
    """The columns of a scale are an ordered `CategoricalIndex`."""
    shares, p, *_ = _from_shares(labels, probabilities, "labels")
    leading = shares > 0
    equal_parts = leading / leading.sum(axis=1, keepdims=True)
    if (wrong := ~np.isclose(shares, equal_parts, atol=1e-4).all(axis=1)).any():
        raise ValueError(
            f"Row {wrong.argmax()} of labels is {shares[wrong.argmax()].round(3).tolist()}. Pass one label a "
            "document (hard_targets), or equal parts for the classes in a tie (majority_shares)."
        )
    columns = pd.DataFrame(labels).columns
    ordered = isinstance(columns, pd.CategoricalIndex) and bool(columns.ordered)
    return Rows(equal_parts, p, pd.Index(columns.tolist()), ordered)


def _from_shares(targets: ArrayLike, probabilities: ArrayLike, name: str) -> Rows:
    s = as_distributions(in_votes_order(targets), name)
    if isinstance(targets, pd.DataFrame):
        classes = targets.columns
    else:
        classes, probabilities = pd.RangeIndex(s.shape[1]), np.asarray(in_votes_order(probabilities))
    p = in_class_order(probabilities, classes, "probabilities")
    require_same_length(**{name: s}, probabilities=p)
    return Rows(s, p, classes, ordered=True)
