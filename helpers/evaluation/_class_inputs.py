"""Lining up targets and predicted probabilities over K classes, by the classes' names."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.arrays import Floats, Ints, as_distributions, require_same_length
from ..data.classes import in_votes_order, named_classes
from ..data.wording import listed, quoted
from ._inputs import labelled, require_aligned, targeted

_HOW_TO_NAME = "pd.Categorical(labels, categories=[...]), with ordered=True for a scale"


class Labelled(NamedTuple):
    """Labels and probabilities, both (N, K) in the order of `classes`. A tie shares its 1 in equal parts."""

    labels: Floats
    probabilities: Floats
    classes: pd.Index
    ordered: bool

    def cases(self) -> tuple[Ints, Ints, Floats]:
        """A case for each document and each class in its label: the document, the class and the weight."""
        documents, codes = np.nonzero(self.labels)
        return documents, codes, self.labels[documents, codes]

    def require_order(self, what: str) -> None:
        if not self.ordered:
            raise ValueError(f"{what} needs a scale, but these labels have no order. Use {_HOW_TO_NAME}.")


def by_class(targets: ArrayLike, probabilities: ArrayLike) -> bool:
    """Whether the probabilities have a column per class, and not one number for each document."""
    shape = getattr(probabilities, "shape", None) or np.asarray(probabilities, dtype=object).shape
    return len(shape) == 2 and (shape[1] > 2 or named_classes(targets) is not None or np.ndim(targets) == 2)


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


def class_labelled(labels: ArrayLike, probabilities: ArrayLike) -> Labelled:
    """Checked labels of any number of classes. Labels 0 and 1 may come with the probability of 1 alone."""
    if not by_class(labels, probabilities):
        y, positive = labelled(labels, probabilities)
        shares, p = np.column_stack([1 - y, y]), np.column_stack([1 - positive, positive])
        return Labelled(shares, p, pd.Index([0, 1]), ordered=True)
    require_aligned(labels=labels, probabilities=probabilities)
    if np.ndim(labels) != 1:
        return _with_ties(labels, probabilities)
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
    return Labelled(np.eye(len(classes))[codes], p, classes, ordered)


def _with_ties(labels: ArrayLike, probabilities: ArrayLike) -> Labelled:
    """Labels as `majority_shares` gives them. The columns of a scale are an ordered `CategoricalIndex`."""
    shares, p = _paired(labels, probabilities, "labels")
    leading = shares > 0
    equal_parts = leading / leading.sum(axis=1, keepdims=True)
    if (wrong := ~np.isclose(shares, equal_parts, atol=1e-4).all(axis=1)).any():
        raise ValueError(
            f"Row {wrong.argmax()} of labels is {shares[wrong.argmax()].round(3).tolist()}. Pass one label a "
            "document (hard_targets), or equal parts for the classes in a tie (majority_shares)."
        )
    columns = pd.DataFrame(labels).columns
    ordered = isinstance(columns, pd.CategoricalIndex) and bool(columns.ordered)
    return Labelled(equal_parts, p, pd.Index(columns.tolist()), ordered)


def class_targeted(targets: ArrayLike, probabilities: ArrayLike, scale: str = "") -> tuple[Floats, Floats]:
    """Checked targets and their probabilities, both (N, K). `scale` names what needs an order."""
    if not by_class(targets, probabilities):
        s, p = targeted(targets, probabilities)
        return np.column_stack([1 - s, s]), np.column_stack([1 - p, p])
    if np.ndim(targets) == 1:
        rows = class_labelled(targets, probabilities)
        if scale:
            rows.require_order(scale)
        return rows.labels, rows.probabilities
    require_aligned(targets=targets, probabilities=probabilities)
    return _paired(targets, probabilities, "targets")


def _paired(targets: ArrayLike, probabilities: ArrayLike, name: str) -> tuple[Floats, Floats]:
    s = as_distributions(in_votes_order(targets), name)
    if isinstance(targets, pd.DataFrame):
        p = in_class_order(probabilities, targets.columns, "probabilities")
    else:
        p = in_class_order(
            np.asarray(in_votes_order(probabilities)), pd.RangeIndex(s.shape[1]), "probabilities"
        )
    require_same_length(**{name: s}, probabilities=p)
    return s, p


def soft_or_hard(rows: Labelled, soft: ArrayLike | None) -> Floats:
    """The vote shares, (N, K) in the order of the classes, or without them the labels."""
    if soft is None:
        return rows.labels
    shares = in_class_order(soft, rows.classes, "soft")
    require_same_length(labels=rows.labels, soft=shares)
    return shares


def refuse_threshold(threshold: object) -> None:
    """Raise ValueError if a threshold was given for more than two classes."""
    if threshold is not None:
        raise ValueError(
            f"threshold is {threshold!r}, but a threshold needs two classes. Leave it out, and the most "
            "probable class is predicted, or make two with binarise(votes, positive=[...])."
        )
