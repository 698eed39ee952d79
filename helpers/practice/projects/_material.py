"""A project's documents: those that a learner may use, a reserve that the goal is judged on, and the test."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline

from ..._common.arrays import Floats, as_distributions, as_probabilities, require_same_length
from ..._common.storage import digest
from ..._common.wording import listed
from ...evaluation.intervals import Interval, bootstrap
from ...labels.targets import document_table, hard_targets, soft_targets
from ...leakage.duplicates import near_duplicate_groups
from ...leakage.groups import document_groups
from ._briefs import Brief
from ._study import Predict, Study

# Out of 100. Learners' records hold a fingerprint of the test part, so these never change.
_TEST_BELOW, _RESERVE_BELOW = 18, 30
_PLAINLY_A_COPY = 0.85


class Material:
    """The votes of one brief, dealt by a hash of each group so that no release or machine deals them anew."""

    def __init__(self, brief: Brief) -> None:
        self.brief, votes = brief, brief.load().astype({"document": str})
        documents = document_table(votes)
        self.texts, self.binary = documents["text"], "soft" in documents
        self.targets = documents["hard"] if self.binary else soft_targets(votes)
        # Only for the records' fingerprint, which was first taken when a tie counted as positive.
        self.sealed_targets = hard_targets(votes, ties="last") if self.binary else self.targets
        owners = documents.get("group", documents.index.to_series())
        lot = owners.map(lambda owner: int(digest(str(owner)), 16) % 100)
        self.test, self.reserve = (
            lot.index[lot < _TEST_BELOW],
            lot.index[lot.between(_TEST_BELOW, _RESERVE_BELOW - 1)],
        )
        families = pd.Series(near_duplicate_groups(self.texts), documents.index)
        self.open = lot.index[lot.groupby(families).transform("min") >= _RESERVE_BELOW]
        self.votes = votes[votes["document"].isin(self.open)].reset_index(drop=True)
        # Stricter than `split_votes`, so that a pair on the border is not held against a sound split.
        self.families = pd.Series(near_duplicate_groups(self.texts, _PLAINLY_A_COPY), documents.index)
        self.owners = owners
        self.groups = document_groups(votes, families=families)["group"]
        self._rival = lru_cache(maxsize=1)(self._fit_rival)

    def probabilities(self, predict: Predict, ids: Iterable[Any]) -> Floats:
        """Return a model's checked predictions for these documents."""
        texts = self.texts.loc[list(ids)].tolist()
        output = predict(texts)
        if isinstance(output, pd.DataFrame):
            output = self._by_name(output)
        if self.binary:
            output = np.asarray(output)
            output = as_probabilities(output[:, 1] if output.shape[1:] == (2,) else output, "predict(texts)")
        elif (output := as_distributions(output, "predict(texts)")).shape[1] != self.targets.shape[1]:
            raise ValueError(f"predict(texts) needs a column for each of {self.targets.columns.tolist()}.")
        require_same_length(texts=texts, predictions=output)
        return np.asarray(output)

    def score(self, ids: Iterable[Any], probabilities: Floats, threshold: float | None) -> float:
        return self.brief.score(*self._scored(ids, probabilities, threshold))

    def interval(self, ids: Iterable[Any], probabilities: Floats, threshold: float | None) -> Interval:
        return self._bootstrap(self.brief.score, ids, *self._scored(ids, probabilities, threshold))

    def gain(self, study: Study, ids: Iterable[Any], probabilities: Floats) -> Interval:
        """Return by how much the study beats the constant, on the same resamples."""
        targets, predictions = self._scored(ids, probabilities, study.threshold)

        def gain(targets: Floats, predictions: Floats, constant: Floats) -> float:
            return self.brief.sign * (
                self.brief.score(targets, predictions) - self.brief.score(targets, constant)
            )

        return self._bootstrap(gain, ids, targets, predictions, self.constant(study.train, len(targets)))

    def skill(self, study: Study, ids: Iterable[Any]) -> list[Interval]:
        """Return the squared error that `predict` saves over two rivals that have seen only the train part.

        Each cancels some luck of the draw. A model fitted on validation stands out most beside the constant,
        and features chosen on it beside a plain text model.
        """
        ids = list(ids)
        targets = self.targets.loc[ids].to_numpy(dtype=float)
        errors = (targets - self.probabilities(study.predict, ids)) ** 2
        rivals = (
            self.targets.loc[list(study.train)].to_numpy(dtype=float).mean(axis=0),
            self._rival(tuple(study.train)).predict(self.texts.loc[ids]),
        )
        saved = (((targets - rival) ** 2 - errors).reshape(len(ids), -1).sum(axis=1) for rival in rivals)
        return [self._bootstrap(np.mean, ids, one) for one in saved]

    def constant(self, train: Iterable[Any], size: int) -> Floats:
        """Return the one prediction that is best on the training documents, `size` times."""
        targets = self.targets.loc[list(train)].to_numpy(dtype=float)
        if not self.binary:
            return np.tile(targets.mean(axis=0), (size, 1))
        flag = max(
            (0, 1), key=lambda c: self.brief.sign * self.brief.score(targets, np.full(len(targets), c))
        )
        return np.full(size, float(flag))

    def _fit_rival(self, train: tuple[str, ...]) -> Pipeline:
        rival = make_pipeline(TfidfVectorizer(sublinear_tf=True), Ridge())
        return rival.fit(self.texts.loc[list(train)], self.targets.loc[list(train)].to_numpy(dtype=float))

    def _by_name(self, table: pd.DataFrame) -> pd.DataFrame:
        """Put columns that are named after the classes in the classes' order."""
        given = table.columns.map(str)
        classes = pd.Index([0, 1] if self.binary else self.targets.columns).map(str)
        if sorted(given) == sorted(classes):
            return table.iloc[:, given.get_indexer(classes)]
        if self.binary or table.columns.equals(pd.RangeIndex(len(given))):
            return table
        raise ValueError(f"Its columns are {listed(given)}. Name them after the classes, {listed(classes)}.")

    def _bootstrap(self, statistic: Callable[..., float], ids: Iterable[Any], *arrays: Floats) -> Interval:
        return bootstrap(statistic, *arrays, groups=self.groups.loc[list(ids)].to_numpy(), resamples=400)

    def _scored(
        self, ids: Iterable[Any], probabilities: Floats, threshold: float | None
    ) -> tuple[Floats, Floats]:
        predictions = probabilities
        if self.binary and threshold is not None:
            predictions = (probabilities >= threshold).astype(float)
        return self.targets.loc[list(ids)].to_numpy(dtype=float), predictions
