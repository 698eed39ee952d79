"""The other columns: which describe documents, and which would give the votes away."""

import numpy as np

from ..votes import REVIEW_COLUMNS
from ._cells import SEVERAL, Column, Positions
from ._documents import Documents
from ._labels import Labels
from ._names import VERDICT, bare, fold, hints_at_verdict, key
from ._table import Table
from ._vocabulary import as_number, canonical, is_missing, obvious_positives

MOST_METADATA = 200
# The vote table's own columns, and those that `document_table` and a split add.
_RESERVED = {"document", "annotator", "label", "text", "group", "time"}
_RESERVED |= {"count", "positive", "soft", "hard", "disagreement", "part", *REVIEW_COLUMNS}
_SAMPLE = 2_000  # documents


def choose_metadata(
    table: Table, names: list[str], documents: Documents, labels: Labels, votes: tuple[Positions, Positions]
) -> tuple[dict[str, Column], dict[str, str]]:
    """The columns that describe documents, under safe names, and why each other was left out.

    `votes` holds each vote's document and class.
    """
    step, size = len(documents.ids) // _SAMPLE + 1, len(labels.classes)
    document, label = (part[votes[0] % step == 0] for part in votes)
    counts = np.bincount(
        document // step * size + label, minlength=len(documents.ids.codes[::step]) * size
    ).reshape(-1, size)
    kept: dict[str, Column] = {}
    unused = {}
    for name in names:
        if name in table.bookkeeping:
            unused[name] = "bookkeeping"
        elif name in table.doubled:
            unused[name] = "two columns have this name"
        elif len(kept) == MOST_METADATA:
            unused[name] = f"beyond the limit of {MOST_METADATA} columns of metadata"
        elif (gathered := documents.gather(table.columns[name], _loosely))[1]:
            unused[name] = "differs between the votes on a document"
        elif not (values := gathered[0].compact()).filled().any():
            unused[name] = "empty"
        elif _holds_labels(name, values, labels):
            unused[name] = "holds labels, so it is no metadata"
        elif _sums_up(values.take(slice(None, None, step)), labels, counts):
            unused[name] = "sums up the votes, so it is no metadata"
        else:
            title = fold(name) if bare(name) in kept else bare(name)
            while title in _RESERVED or title in kept:
                title += "_in_file"
            kept[title] = values.map(lambda value: value.strip().replace(SEVERAL, ", "))
    return kept, unused


def _loosely(value: str) -> str:
    return canonical(value).rstrip(".")


def _holds_labels(name: str, values: Column, labels: Labels) -> bool:
    """Whether a column's name or words show it to be a verdict on the votes."""
    if len(values.values) > 50:
        return False
    held = {label for label in map(canonical, values.values) if not is_missing(label)}
    known = held <= labels.meanings.keys()
    if VERDICT.fullmatch(key(name)):
        return known or obvious_positives(held) is not None or key(name) != "target"
    if hints_at_verdict(name) and not held.isdisjoint(labels.meanings):
        return True
    # Any flag can hold 0 and 1, or yes and no, so only the task's own words count.
    generic = obvious_positives(held | {"0", "1"}) is not None or not any(map(str.islower, held))
    return known and not generic


def _sums_up(values: Column, labels: Labels, counts: np.ndarray) -> bool:
    """Whether a column is the documents' majority, their mean, or their votes for one class."""
    totals = counts.sum(axis=1)
    disputed = counts.max(axis=1) < totals
    if len(counts) < 20 or disputed.sum() < 3:
        return False
    decided = 2 * counts.max(axis=1) > totals
    majority = counts.argmax(axis=1)[decided]
    if len(set(majority)) > 1 and (labels.classes_of(values)[decided] == majority).all():
        return True
    values = values.compact()
    numbers = np.array([as_number(cell or "0") for cell in values.values])[values.codes]
    if np.isnan(numbers).any() or len(np.unique(numbers)) < 3:
        return False
    shares = counts / totals[:, None]
    summaries = [shares @ np.arange(counts.shape[1]), *shares.T, *counts.T]
    return any(np.ptp(summary) > 0 and np.corrcoef(numbers, summary)[0, 1] > 0.97 for summary in summaries)
