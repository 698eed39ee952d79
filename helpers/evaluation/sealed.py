"""The sealed test set: a vote table that scores one frozen model, once.

It guards against accidents, not cheats: whoever holds the votes or can delete the record can get round it.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._common.arrays import as_finite, as_texts
from .._common.storage import digest
from .._common.wording import listed
from ..data.votes import validate_and_encode
from ..labels.targets import document_table, majority_shares, soft_targets, vote_counts
from ._inputs import as_share, in_class_order, refuse_threshold
from .intervals import Interval, score_intervals
from .record import FinalResult, SealedRecord

WITH_REPEATS = "_with_repeats"
"""Ends the name of a score that counts the documents which repeat a training text."""


class SealedTestSet:
    """Test votes behind a record on disk, which remembers every model that was scored on them.

    Args:
        votes: The test part of a split. The record is bound to its ids, texts and vote counts, and
            with more than two classes to their names and order.
        path: The record's file. Keep it for as long as the test set is in use.
        groups: A group id for each document, indexed by document, for the bootstrap. By default
            near-duplicates and documents that share a `group` go together.
        repeated: The ids of the documents that repeat a training text. Unless that is all of them, the
            scores leave them out, and each has a twin such as `f1_with_repeats` that counts them.
    """

    def __init__(
        self,
        votes: pd.DataFrame,
        path: str | Path,
        *,
        groups: pd.Series | None = None,
        repeated: Iterable[Any] = (),
    ) -> None:
        self._votes, self._encoded = validate_and_encode(votes)
        # A fixed order makes the bootstrap, and so the recorded interval, the same in any row order.
        documents = document_table(self._votes, encoded=self._encoded)
        self._documents = documents.sort_index(key=lambda ids: ids.map(str))
        self._groups = None if groups is None else groups.reindex(self._documents.index)
        if self._groups is not None and self._groups.isna().any():
            raise ValueError(f"groups has no id for document {self._groups.isna().idxmax()!r}. Give it one.")
        names, repeats = self._documents.index.map(str), [str(document) for document in repeated]
        if unknown := sorted(set(repeats) - set(names)):
            raise ValueError(f"repeated has {listed(unknown, limit=3)}. Pass ids of test documents only.")
        self._new = self._documents.index[~names.isin(repeats)]
        self._record = SealedRecord(dict(zip(self._documents.index, self._cases(), strict=True)), path)

    def __repr__(self) -> str:
        return f"<sealed test set of {len(self._documents)} documents>"

    def evaluate(
        self, model: Any, *, threshold: float | None = None, reuse: str | None = None
    ) -> FinalResult:
        """Score a frozen model: the standard scores with group-bootstrap intervals.

        A model and threshold that were scored before get their recorded result. Any other raises
        `AlreadyOpenedError`, unless `reuse` gives a reason, which every result from then on shows.

        Args:
            model: Its `predict_proba(texts)` gives shape (documents, K), or for two classes (documents,) too.
                With more classes the columns are those that its `classes_` names, and a class that is not
                among them gets probability 0. Without `classes_` they are the votes' classes, in order.
            threshold: The frozen threshold. Two classes need one, and more classes take none.
        """
        if "text" not in self._documents:
            raise ValueError("The test votes have no 'text' column. Add one, or use evaluate_predictions.")
        output = model.predict_proba(as_texts(self._documents["text"]))
        predictions = self._positive(output) if self._encoded.binary else self._by_class(output, model)
        return self.evaluate_predictions(predictions, threshold=threshold, reuse=reuse)

    def evaluate_predictions(
        self,
        probabilities: pd.Series | pd.DataFrame | Mapping[Any, float],
        *,
        threshold: float | None = None,
        reuse: str | None = None,
    ) -> FinalResult:
        """As `evaluate`, from each test document's probability, keyed by its id in any order.

        For more than two classes pass a DataFrame indexed by id, with a column named after each class.
        """
        settings: dict[str, float] = {}
        if self._encoded.binary:
            if threshold is None:
                raise ValueError("Two classes need a threshold. Pass the one chosen on validation, or 0.5.")
            settings["threshold"] = as_share(threshold, "threshold")
            predictions = _positive_predictions(probabilities)
        else:
            refuse_threshold(threshold)
            predictions = _class_predictions(probabilities, self._encoded.classes)

        def score() -> dict[str, Interval]:
            by_id = {str(d): p for d, p in predictions.items()}
            groups = _default_groups(self._votes) if self._groups is None else self._groups

            def among(ids: pd.Index) -> dict[str, Interval]:
                return score_intervals(
                    majority_shares(self._encoded).loc[ids],
                    np.array([by_id[str(document)] for document in ids]),
                    soft=soft_targets(self._encoded).loc[ids],
                    threshold=threshold,
                    groups=pd.factorize(groups.loc[ids])[0],
                )

            whole = among(self._documents.index)
            if len(self._new) in (0, len(self._documents)):
                return whole
            return among(self._new) | {name + WITH_REPEATS: one for name, one in whole.items()}

        return self._record.open(predictions, score, settings=settings, reuse=reuse)

    def _cases(self) -> list[list[Any]]:
        """What defines each test case. Stored records depend on this never changing."""
        if self._encoded.binary:
            cases = self._documents.reindex(columns=["text", "count", "positive"])
            return list(cases.to_numpy(dtype=object, na_value="").tolist())
        texts = self._documents.reindex(columns=["text"])["text"].to_numpy(dtype=object, na_value="")
        counts = vote_counts(self._encoded).loc[self._documents.index].to_numpy().tolist()
        task = digest({"classes": [str(c) for c in self._encoded.classes], "ordered": self._encoded.ordered})
        return [[text, row, task] for text, row in zip(texts, counts, strict=True)]

    def _positive(self, output: Any) -> pd.Series:
        array, count = np.asarray(output), len(self._documents)
        if array.shape not in ((count, 2), (count,)):
            raise ValueError(
                f"predict_proba gave shape {array.shape}. It must be ({count}, 2) or ({count},)."
            )
        positive = as_finite(array[:, 1] if array.ndim == 2 else array, "predict_proba(texts)")
        return pd.Series(positive, index=self._documents.index)

    def _by_class(self, output: Any, model: Any) -> pd.DataFrame:
        classes = self._encoded.classes.map(str)
        names = pd.Index(getattr(output, "columns", getattr(model, "classes_", classes))).map(str)
        if np.shape(output) != (shape := (len(self._documents), len(names))):
            raise ValueError(f"predict_proba gave shape {np.shape(output)}. It must be {shape}.")
        if not names.isin(classes).all():
            raise ValueError(
                f"The model's classes are {listed(names)}, but those of the votes are {listed(classes)}. "
                "Train it on the votes' own labels, or name its columns and use evaluate_predictions."
            )
        table = pd.DataFrame(np.asarray(output), index=self._documents.index, columns=names)
        return table.reindex(columns=classes, fill_value=0.0)


def _default_groups(votes: pd.DataFrame) -> pd.Series:
    from ..leakage.groups import document_groups  # It loads scikit-learn, which given groups have no need of.

    return document_groups(votes)["group"]


def _positive_predictions(probabilities: object) -> pd.Series:
    if not isinstance(probabilities, pd.Series | Mapping):
        raise ValueError("probabilities must be keyed by document id. Pass a Series or a dictionary.")
    shares = [as_share(p, f"The probability of document {d!r}") for d, p in probabilities.items()]
    return pd.Series(shares, index=[str(document) for document, _ in probabilities.items()])


def _class_predictions(probabilities: object, classes: pd.Index) -> pd.Series:
    if not isinstance(probabilities, pd.DataFrame):
        raise ValueError(
            f"These votes have {len(classes)} classes, so probabilities must be a DataFrame indexed by "
            f"document id, with the columns {listed(classes)}."
        )
    return pd.Series(list(in_class_order(probabilities, classes, "probabilities")), index=probabilities.index)
