"""The other columns: which describe documents, and which would give the votes away."""

from collections import Counter

import numpy as np
import pandas as pd

from ...votes import REVIEW_COLUMNS
from ..coding import Coding
from ..names import bare, fold, hints_at_gold, is_gold, key
from ..schema import Schema
from ..table import Positions, Table, distinct, filled
from ..vocabulary import MISSING, as_number, canonical, obvious_positives
from .documents import Documents

MAX_METADATA = 200
# The vote table's own columns, and those that `document_table` and a split add.
_TAKEN = {"document", "annotator", "label", "text", "group", "time", "part", *REVIEW_COLUMNS}
_TAKEN |= {"count", "positive", "soft", "hard", "disagreement"}
_SAMPLE = 2_000  # documents


def choose_metadata(
    table: Table, schema: Schema, documents: Documents, coding: Coding, rows: Positions, labels: Positions
) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """The columns that describe documents, under safe names, and why each other was left out.

    `rows` and `labels` give each vote's row and class.
    """
    step, document = len(documents.ids) // _SAMPLE + 1, documents.of_row[rows]
    counts, sampled = np.zeros((len(documents.ids[::step]), len(coding.classes))), document % step == 0
    np.add.at(counts, (document[sampled] // step, labels[sampled]), 1)
    used = Counter(schema.named)
    used.subtract(schema.document if len(schema.document) > 1 else ())  # An id's parts describe it.
    parents = {name.rpartition(".")[0] for name in table.columns} & table.reserved  # objects that were spread
    kept: dict[str, pd.Series] = {}
    unused = {}
    for name in (name for name in table.columns if not used[name] and name not in parents):
        if fold(name.removesuffix(" (again)")) in table.doubled:
            unused[name] = "two columns have this name"
        elif name in table.reserved:
            unused[name] = "bookkeeping"
        elif len(kept) == MAX_METADATA:
            unused[name] = f"beyond the limit of {MAX_METADATA} columns of metadata"
        elif (gathered := documents.gather(table.ids(name), lambda cell: canonical(cell).rstrip(".")))[1]:
            unused[name] = "differs between the votes on a document"
        elif not filled(values := gathered[0]).any():
            unused[name] = "empty"
        elif _holds_labels(name, values, coding):
            unused[name] = "holds labels, so it is no metadata"
        elif _sums_up(values[::step], coding, counts):
            unused[name] = "sums up the votes, so it is no metadata"
        else:
            title = fold(name) if bare(name) in kept else bare(name)
            while title in _TAKEN or title in kept:
                title += "_in_file"
            kept[title] = values
    return kept, unused


def _holds_labels(name: str, values: pd.Series, coding: Coding) -> bool:
    """Whether a column's name or words show it to be a gold label."""
    if values.nunique() > 50:
        return False
    held = set(map(canonical, distinct(values)[1])) - MISSING.keys()
    known = held <= coding.positions.keys()
    if is_gold(name):
        return known or obvious_positives(held) is not None or key(name) != "target"
    if hints_at_gold(name) and not held.isdisjoint(coding.positions):
        return True
    # Any flag can hold 0 and 1, or yes and no, so only the task's own words count.
    return known and obvious_positives(held | {"0", "1"}) is None and any(map(str.islower, held))


def _sums_up(values: pd.Series, coding: Coding, counts: np.ndarray) -> bool:
    """Whether a column is the documents' majority, their mean, or their votes for one class."""
    totals = counts.sum(axis=1)
    if len(counts) < 20 or (counts.max(axis=1) < totals).sum() < 3:
        return False
    decided = 2 * counts.max(axis=1) > totals
    majority = counts.argmax(axis=1)[decided]
    if len(set(majority)) > 1 and (coding.positions_of(values)[decided] == majority).all():
        return True
    codes, cells = distinct(values)
    numbers = np.array([as_number(cell or "0") for cell in cells])[codes]
    if np.isnan(numbers).any() or len(np.unique(numbers)) < 3:
        return False
    shares = counts / totals[:, None]
    summaries = [shares @ np.arange(counts.shape[1]), *shares.T, *counts.T]
    return any(np.ptp(summary) > 0 and np.corrcoef(numbers, summary)[0, 1] > 0.97 for summary in summaries)
