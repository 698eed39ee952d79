"""Micro F5 over exact matches of document, token and tag, with O left out.

Every function takes the essays and a predicted class for each of their tokens, laid end to end.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._common.arrays import Ints, undefined
from ..evaluation.intervals import Interval, bootstrap
from ..evaluation.record import FinalResult, SealedRecord
from .competition import to_record
from .essays import Essay, one_class_per_token, split_by_essay, token_table
from .tags import TYPES, to_tags

# Each score is hits / (hits + a·false alarms + b·misses), for these a and b.
_COSTS = {"precision": (1, 0), "recall": (0, 1), "f5": (1 / 26, 25 / 26)}


def match_counts(essays: Sequence[Essay], classes: ArrayLike) -> Ints:
    """Hits, false alarms and misses, shape (essays, 3). A wrong tag on PII is a false alarm and a miss."""
    predicted = one_class_per_token(essays, classes)
    truth = np.concatenate([essay.classes for essay in essays])
    begins = np.concatenate([essay.begins for essay in essays])
    owner = np.repeat(np.arange(len(essays)), [len(essay.tokens) for essay in essays])
    flagged = np.flatnonzero(predicted)
    continues = (flagged > 0) & (predicted[flagged - 1] == predicted[flagged])
    continues &= owner[flagged - 1] == owner[flagged]
    right = flagged[(predicted[flagged] == truth[flagged]) & (continues != begins[flagged])]
    hits, alarms, actual = (
        np.bincount(owner[at], minlength=len(essays)) for at in (right, flagged, truth > 0)
    )
    return np.column_stack([hits, alarms - hits, actual - hits])


def _score(name: str, counts: Ints) -> float:
    hits, false_alarms, misses = counts.sum(axis=0)
    total = hits + np.dot(_COSTS[name], [false_alarms, misses])
    reason = "no token is flagged" if name == "precision" else "no token is PII"
    return float(hits / total) if total else undefined(name, reason)


def micro_f5(counts: Ints) -> float:
    """F5 from rows of `match_counts`: 26·hits / (26·hits + 25·misses + false alarms)."""
    return _score("f5", counts)


def f5_gain(counts: Ints, rival: Ints) -> Interval:
    """One model's F5 minus another's, from their `match_counts`, with both on the same resampled essays."""
    return bootstrap(lambda ours, theirs: micro_f5(ours) - micro_f5(theirs), counts, rival)


def token_scores(essays: Sequence[Essay], classes: ArrayLike) -> dict[str, float]:
    """Micro `precision`, `recall` and `f5`."""
    counts = match_counts(essays, classes)
    return {name: _score(name, counts) for name in _COSTS}


def _compared(essays: Sequence[Essay], classes: ArrayLike) -> pd.DataFrame:
    match_counts(essays, classes)  # Refuses unlabelled essays.
    predicted = [tag for part in split_by_essay(essays, classes) for tag in to_tags(part)]
    return token_table(essays).assign(predicted=predicted)


def token_errors(essays: Sequence[Essay], classes: ArrayLike) -> pd.DataFrame:
    """The rows of `token_table` whose `predicted` tag is wrong."""
    return _compared(essays, classes).query("tag != predicted")


def recall_by_type(essays: Sequence[Essay], classes: ArrayLike) -> pd.DataFrame:
    """For each type: how many `tokens` have it, how many were `found` with the exact tag, and `recall`."""
    table = _compared(essays, classes)
    found = (table["tag"] == table["predicted"]).groupby(table["tag"].str[2:].to_numpy())
    counts = found.agg(tokens="size", found="sum").reindex(TYPES, fill_value=0)
    return counts.assign(recall=counts["found"] / counts["tokens"])


class SealedEssays:
    """Test essays that are scored once, in a `evaluation.record.SealedRecord` kept at `path`."""

    def __init__(self, essays: Sequence[Essay], path: str | Path) -> None:
        self._essays = list(essays)
        cases = {essay.document: to_record(essay) for essay in essays}
        if len(cases) < len(essays):
            raise ValueError("Two test essays have the same document id. Give each its own.")
        self._record = SealedRecord(cases, path)

    def evaluate(self, model: Any, *, reuse: str | None = None) -> FinalResult:
        """Score `model.predict(essays)`, with 95% intervals from resampling whole essays.

        The model is shown no labels. Other predictions than the first raise `AlreadyOpenedError`, unless
        `reuse` gives a reason.
        """
        essays = self._essays
        classes = self._predict(model)

        def score() -> dict[str, Interval]:
            counts = match_counts(essays, classes)
            return {name: bootstrap(partial(_score, name), counts) for name in _COSTS}

        predictions = dict(zip((e.document for e in essays), split_by_essay(essays, classes), strict=True))
        return self._record.open(predictions, score, reuse=reuse)

    def compare(
        self,
        models: Mapping[str, Any],
        *,
        report: str | None = None,
        pairs: Sequence[tuple[str, str]] | None = None,
        reuse: str | None = None,
    ) -> FinalResult:
        """Score several named models in one opening: the F5 of each, and its paired gain over the first.

        Decide beforehand which one you will report. Picking the winner afterwards is tuning on the test part.

        Args:
            report: That model's name. It goes on the record, and its precision and recall are given too.
            pairs: The differences to give in place of those from the first model, as (model, its rival).
        """
        if len(models) < 2:
            raise ValueError(f"The models are {list(models)}. Compare at least two, or use evaluate.")
        first, *others = models
        differences = [(name, first) for name in others] if pairs is None else pairs
        reported = [] if report is None else [report]
        if unknown := [name for name in chain(reported, *differences) if name not in models]:
            raise ValueError(f"There is no model {unknown[0]!r}. The models are {list(models)}.")
        essays = self._essays
        classes = {name: self._predict(model) for name, model in models.items()}

        def score() -> dict[str, Interval]:
            counts = {name: match_counts(essays, predicted) for name, predicted in classes.items()}
            scores = {name: bootstrap(micro_f5, counts[name]) for name in counts}
            scores |= {f"{a} minus {b}": f5_gain(counts[a], counts[b]) for a, b in differences}
            for name, kind in product(reported, ("precision", "recall")):
                scores[f"{kind} of {name}"] = bootstrap(partial(_score, kind), counts[name])
            return scores

        by_essay = zip(*(split_by_essay(essays, predicted) for predicted in classes.values()), strict=True)
        predictions = {e.document: np.concatenate(parts) for e, parts in zip(essays, by_essay, strict=True)}
        plan = {"models": list(models), "report": report, "pairs": pairs}
        settings = {name: value for name, value in plan.items() if value is not None}
        return self._record.open(predictions, score, settings=settings, reuse=reuse)

    def _predict(self, model: Any) -> Any:
        return model.predict([Essay(e.document, e.tokens, e.trailing_whitespace) for e in self._essays])
