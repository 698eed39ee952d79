"""Where a model fails: its errors on slices of the documents."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._common.arrays import Ints
from ..labels.small_samples import wilson
from . import _scoring
from ._inputs import Rows, as_level, group_codes, labelled, require_aligned, soft_or_hard

_MISSING = "(missing)"
_COUNTS = ("false_positives", "false_negatives", "errors")


def _by_document(rows: Rows, soft: ArrayLike | None, threshold: float | None) -> pd.DataFrame:
    """Each document's part in each column of the result."""
    predicted = _scoring.predicted_classes(rows, threshold)
    wrong = 1 - rows.targets[np.arange(len(predicted)), predicted]
    losses = _scoring.log_losses(soft_or_hard(rows, soft), rows.probabilities)
    if rows.binary:
        columns = {
            "positive_rate": rows.targets[:, 1],
            "mean_probability": rows.probabilities[:, 1],
            "cross_entropy": losses,
            "false_positives": wrong * predicted,
            "false_negatives": wrong * (1 - predicted),
        }
    else:
        distances = {"mean_absolute_error": _scoring.absolute_errors(rows)} if rows.ordered else {}
        columns = {"cross_entropy": losses, "errors": wrong, **distances}
    return pd.DataFrame({**columns, "error_rate": wrong})


def _score_by(rows: pd.DataFrame, groups: Ints, values: pd.Series, level: float) -> pd.DataFrame:
    codes, names = pd.factorize(values, sort=True, use_na_sentinel=False)
    table = rows.groupby(codes).agg({name: "sum" if name in _COUNTS else "mean" for name in rows.columns})
    table.insert(0, "documents", np.bincount(codes))
    # Kish's effective size: as many independent documents as the slice is worth if a group errs as one.
    squared_sizes = rows.groupby([codes, groups]).size().pow(2).groupby(level=0).sum()
    table["low"], table["high"] = wilson(table["error_rate"], table["documents"] ** 2 / squared_sizes, level)
    return table.set_axis([_MISSING if pd.isna(name) else str(name) for name in names])


def slice_scores(
    labels: ArrayLike,
    probabilities: ArrayLike,
    slices: pd.DataFrame,
    *,
    soft: ArrayLike | None = None,
    threshold: float | None = None,
    groups: ArrayLike | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """A row for each value of each column of `slices`, indexed by (`by`, `slice`) as text.

    `slices` has a row per document and a column per way of cutting them, such as source or length band.
    The result has `documents`, `cross_entropy` (against `soft` if given), and `error_rate` with its interval
    `low` and `high`. Two classes add `positive_rate`, `mean_probability`, and `false_positives` and
    `false_negatives` at `threshold` (0.5 by default). More add `errors`, and a scale `mean_absolute_error`.

    The error rate exists even where a slice has one class. Its interval is Wilson's, widened for `groups`:
    a bootstrap would give a small slice with no errors an interval of no width.
    """
    require_aligned(labels=labels, probabilities=probabilities, soft=soft, slices=slices, groups=groups)
    rows = _by_document(labelled(labels, probabilities), soft, threshold)
    slices = pd.DataFrame(slices)
    if len(slices) != len(rows) or slices.columns.empty:
        raise ValueError(f"slices has shape {slices.shape}. Pass {len(rows)} rows and at least one column.")
    codes = group_codes(groups, len(rows))
    tables = {str(by): _score_by(rows, codes, values, as_level(level)) for by, values in slices.items()}
    table = pd.concat(tables, names=["by", "slice"])
    # Only a tied label makes a part of an error.
    return table.astype({name: np.int64 for name in _COUNTS if name in table and not (rows[name] % 1).any()})
