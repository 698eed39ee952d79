"""Reading a split that a data set's makers published, from a column of the vote table."""

import numpy as np
import pandas as pd

from .._common.arrays import Ints
from .._common.wording import listed

PARTS = ("train", "validation", "test")

_NAMES = {
    **dict.fromkeys(["train", "training"], 0),
    **dict.fromkeys(["validation", "valid", "val", "dev", "development"], 1),
    **dict.fromkeys(["test", "testing"], 2),
}


def published_parts(votes: pd.DataFrame, column: str) -> Ints:
    """Return each document's position in `PARTS`, with the documents in order of first appearance."""
    names = votes[column].astype(object).where(votes[column].notna(), "")
    parts = names.map({name: _NAMES.get(str(name).strip().lower()) for name in names.unique()})
    if (unknown := parts.isna()).any():
        raise ValueError(
            f"The column {column!r} holds {listed(names[unknown].unique().tolist(), limit=3)}, as for "
            f"document {votes['document'][unknown].iloc[0]}. A part is 'train', 'validation' (or 'dev') or "
            "'test': rename those values, or drop their rows."
        )
    span = parts.groupby(votes["document"], sort=False, observed=True).agg(["min", "max"])
    if (torn := span["min"] < span["max"]).any():
        raise ValueError(
            f"Document {torn.idxmax()} has more than one {column!r}. If the ids start again in each part, "
            "make them distinct. If its votes were split one by one, that split leaks: do not keep it."
        )
    for position in (0, 2):
        if position not in span["min"].to_numpy():
            raise ValueError(
                f"The column {column!r} has no {PARTS[position]!r} part, so it is no whole split."
            )
    return np.array(span["min"], dtype=np.int64)
