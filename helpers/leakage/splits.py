"""Dealing whole groups of documents into train, validation and test, or into folds."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from ..data.arrays import Floats, Ints
from ..data.votes import column_now, validate_and_encode
from ..labels.targets import hard_targets
from .groups import document_groups, group_checked_votes

PARTS = ("train", "validation", "test")


class TooFewGroupsError(ValueError):
    """There are fewer groups, or fewer distinct times, than parts to fill."""


@dataclass(frozen=True, repr=False)
class Split:
    """Three vote tables, and an `assignment` with each document's `group`, `stock_phrase` and `part`."""

    train: pd.DataFrame
    validation: pd.DataFrame
    test: pd.DataFrame
    assignment: pd.DataFrame

    @classmethod
    def from_assignment(cls, votes: pd.DataFrame, assignment: pd.DataFrame) -> "Split":
        """Cut a vote table as a table indexed by document, with a `part` column, says."""
        parts = votes["document"].map(assignment["part"])
        if not (placed := parts.isin(PARTS)).all():
            raise ValueError(f"Document {votes['document'][~placed].iloc[0]} is in none of {PARTS}.")
        train, validation, test = (votes[parts == part].reset_index(drop=True) for part in PARTS)
        return cls(train, validation, test, assignment)

    @property
    def development(self) -> pd.DataFrame:
        """The train and validation votes together: all that you may look at before the final evaluation."""
        return pd.concat([self.train, self.validation], ignore_index=True)

    def __repr__(self) -> str:
        # Sizes only, so that displaying a split does not show the test part.
        sizes = self.assignment["part"].value_counts()
        return f"Split({', '.join(f'{part}: {sizes.get(part, 0)} documents' for part in PARTS)})"


def split_votes(
    votes: pd.DataFrame,
    seed: int = 0,
    *,
    validation: float = 0.2,
    test: float = 0.2,
    group: str | None = None,
    time: str | Literal[False] | None = None,
    threshold: float = 0.7,
    stock_words: int | None = None,
    families: pd.Series | None = None,
) -> Split:
    """Split a vote table so that no document, near-duplicate or group is in two parts.

    The parts are stratified on the hard target, so a class with very few documents may miss a part. The
    order of the rows makes no difference.

    Args:
        votes: A vote table.
        seed: Chooses the deal. A split by time does not use it.
        validation: The share of documents for validation.
        test: The share of documents for the test part.
        group: As in `document_groups`.
        time: A column of dates or numbers. Train then holds the earliest documents and test the latest. A
            group is dated by its last vote, so one that straddles a cut goes whole to the later part.
            Times are used only if you name them here. If `read_votes` was given a `time` and this is not,
            a warning says so, unless this is False.
        threshold: As in `document_groups`.
        stock_words: As in `document_groups`.
        families: As in `document_groups`.
    """
    if not (validation > 0 and test > 0 and validation + test < 1):
        raise ValueError(f"validation={validation} and test={test} must be above 0 and add to less than 1.")
    shares = np.array([1 - validation - test, validation, test])
    column = column_now(votes, time or "time")
    if time is None and column in votes and "time" in votes.attrs.get("renamed", {}).values():
        warnings.warn(
            "These votes were read with a time, but this split is at random. Pass time='time' to test on "
            "the latest documents, or time=False if you mean to ignore it.",
            stacklevel=2,
        )
    votes, encoded = validate_and_encode(votes, require=[column] if time else [])
    assignment = group_checked_votes(votes, group, threshold, stock_words, families)
    if time:
        parts = _cut_by_time(group_times(votes, assignment["group"], column), shares)
    else:
        parts = _deal(assignment["group"], hard_targets(encoded, ties="last"), shares, seed)
    _warn_of_giant(assignment["group"], shares)
    return Split.from_assignment(votes, assignment.assign(part=np.array(PARTS)[parts]))


def group_folds(
    votes: pd.DataFrame, folds: int = 5, *, seed: int = 0, groups: pd.Series | None = None
) -> pd.Series:
    """Return each document's fold, from 0, for stratified cross-validation that keeps groups whole.

    `groups` is a group id by document. It defaults to `document_groups(votes)["group"]`; pass that in to
    repeat the deal with many seeds without searching for duplicates each time.
    """
    if folds < 2:
        raise ValueError(f"folds is {folds}, but cross-validation needs at least 2.")
    labels = hard_targets(votes, ties="last")
    groups = document_groups(votes)["group"] if groups is None else groups.reindex(labels.index)
    if groups.isna().any():
        raise ValueError(f"groups has no entry for document {groups.isna().idxmax()}.")
    return pd.Series(_deal(groups, labels, np.full(folds, 1 / folds), seed), index=labels.index, name="fold")


def group_times(votes: pd.DataFrame, groups: pd.Series, time: str) -> pd.Series:
    """Return, for each document in `groups`, the latest time of any vote in its group."""
    times = votes[time]
    if not (pd.api.types.is_numeric_dtype(times) or pd.api.types.is_datetime64_any_dtype(times)):
        try:
            times = pd.to_datetime(times, format="ISO8601", utc=True)
        except (TypeError, ValueError):
            raise ValueError(
                f"The column {time!r} must hold numbers or dates such as 2024-01-31. "
                "Convert it with pd.to_datetime and its format."
            ) from None
    if times.isna().any():
        raise ValueError(f"Row {times.isna().idxmax()} has no {time!r}. Fill it in or drop the row.")
    return groups.map(times.groupby(votes["document"].map(groups)).max())


def deal_more(groups: pd.Series, labels: pd.Series, parts: Ints, shares: Floats, seed: int) -> Ints:
    """Return a part for each document whose entry in `parts` is −1, given where the others are already."""
    codes, classes = pd.factorize(labels, sort=True)
    held = [np.bincount(codes[parts == part], minlength=len(classes)).tolist() for part in range(len(shares))]
    return _deal_classes(groups[parts < 0], codes[parts < 0], shares, seed, held)


def _deal(groups: pd.Series, labels: pd.Series, shares: Floats, seed: int) -> Ints:
    """Return a part for each document. Each group goes where its classes are most lacking."""
    _require_enough(groups.nunique(), len(shares), "independent group(s) of documents")
    codes, classes = pd.factorize(labels, sort=True)
    return _deal_classes(groups, codes, shares, seed, [[0] * len(classes) for _ in shares])


def _deal_classes(groups: pd.Series, labels: Ints, shares: Floats, seed: int, held: list[list[int]]) -> Ints:
    """Do the dealing. `held` counts the documents of each class that each part has so far."""
    # Numbering the groups by their ids, not by their rows, makes the deal independent of row order.
    by_id = np.argsort(groups.index.astype(str).to_numpy(), kind="stable")
    codes = np.empty(len(groups), dtype=np.int64)
    codes[by_id] = pd.factorize(groups.to_numpy()[by_id])[0]
    sizes = np.bincount(codes)
    classes = sparse.csr_array((np.ones(len(codes)), (codes, labels)))

    order = np.random.default_rng(seed).permutation(len(sizes))
    # Bulky groups go first, while small ones remain to even things out.
    bulk = np.where(sizes > len(codes) * shares.min() / 4, sizes, 0)
    order = order[np.argsort(-bulk[order], kind="stable")]
    parts = np.empty(len(sizes), dtype=np.int64)
    parts[order] = _fill(classes[order], shares.tolist(), held)
    return parts[codes]


def _fill(classes: sparse.csr_array, shares: Sequence[float], held: list[list[int]]) -> list[int]:
    """Return a part for each row of `classes`, which counts a group's documents by class."""
    groups = classes.shape[0]
    cells = list(zip(classes.indices.tolist(), classes.data.tolist(), strict=True))
    starts = classes.indptr.tolist()
    empty, chosen = [part for part, has in enumerate(held) if not any(has)], []
    for done in range(groups):
        group = cells[starts[done] : starts[done + 1]]
        fullness = [0.0] * len(shares)
        for label, count in group:
            for part, has in enumerate(held):
                fullness[part] += count * (has[label] + count / 2)
        fullness = [load / share for load, share in zip(fullness, shares, strict=True)]
        part = empty[0] if groups - done == len(empty) else fullness.index(min(fullness))
        if part in empty:
            empty.remove(part)
        for label, count in group:
            held[part][label] += count
        chosen.append(part)
    return chosen


def _cut_by_time(times: pd.Series, shares: Floats) -> Ints:
    moments, distinct = pd.factorize(times, sort=True)
    _require_enough(len(distinct), len(shares), "distinct time(s), once each group has its latest")
    before = np.cumsum(np.bincount(moments))[:-1] / len(moments)
    first = np.abs(before[:-1] - shares[0]).argmin()
    second = first + 1 + np.abs(before[first + 1 :] - shares[:2].sum()).argmin()
    return np.asarray(np.searchsorted([first, second], moments), dtype=np.int64)


def _require_enough(found: int, parts: int, what: str) -> None:
    if found < parts:
        raise TooFewGroupsError(
            f"There are only {found} {what}, too few to fill {parts} parts. Add more documents."
        )


def _warn_of_giant(groups: pd.Series, shares: Floats) -> None:
    largest = groups.value_counts().iloc[0]
    if largest > max(shares.max() * len(groups), 1):
        warnings.warn(
            f"One group holds {largest} of the {len(groups)} documents, so the parts cannot have the sizes "
            "asked for. Look at that group: a higher threshold or stock_words may break it up.",
            stacklevel=3,
        )
