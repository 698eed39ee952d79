"""A project as a learner holds it."""

from functools import cache
from pathlib import Path

import pandas as pd

from ..._common.arrays import as_count
from ...evaluation.intervals import Interval
from ...evaluation.record import AlreadyOpenedError, FinalResult, SealedRecord, read_results
from ..seals import seal_folder
from ._briefs import BRIEFS
from ._material import Material
from ._review import method_faults, shortfall
from ._study import Study


class Project:
    """One project's votes, its review and its sealed test. Get one from `load_project`."""

    def __init__(self, number: int, material: Material) -> None:
        self._number, self._material = number, material

    @property
    def votes(self) -> pd.DataFrame:
        """All the votes that you may use. Split them into train and validation as you see fit."""
        return self._material.votes.copy()

    @property
    def result(self) -> FinalResult | None:
        """The result to report, which is the first in the record, or None while the test is sealed."""
        return next(iter(read_results(_record(self._number))), None)

    def __repr__(self) -> str:
        material = self._material
        return (
            f"Project {self._number}: {len(material.votes):,} votes on {len(material.open):,} documents. "
            f"{len(material.reserve):,} more are in reserve for the goal, and {len(material.test):,} are "
            "sealed."
        )

    def review(self, study: Study) -> list[str]:
        """Return the study's errors of method, or if it has none, whether it falls short of the goal."""
        return method_faults(self._material, study) or shortfall(self._material, study)

    def open_test(self, study: Study, *, reuse: str | None = None) -> FinalResult:
        """Score a study on the sealed test, once, beside the best constant prediction.

        A study with an error of method is refused, and costs nothing. One that misses the goal is scored.
        The same study gets its result again, and any other needs a reason in `reuse`.
        """
        material = self._material
        if faults := method_faults(material, study):
            raise ValueError(f"The test set was not opened. Fix this first. {faults[0]}{self._recorded()}")
        test, metric = material.test, material.brief.metric
        probabilities = material.probabilities(study.final, test)

        def score() -> dict[str, Interval]:
            constant = material.constant(study.train, len(test))
            return {
                metric: material.interval(test, probabilities, study.threshold),
                "the constant": material.interval(test, constant, 0.5),
                "better by": material.gain(study, test, probabilities),
            }

        cases = zip(material.texts[test], material.sealed_targets.loc[test].to_numpy().tolist(), strict=True)
        record = SealedRecord(dict(zip(test, cases, strict=True)), _record(self._number))
        settings = {"threshold": study.threshold} if material.binary else {}
        predictions = dict(zip(test, probabilities, strict=True))
        try:
            return record.open(predictions, score, settings=settings, reuse=reuse)
        except AlreadyOpenedError as refusal:
            raise AlreadyOpenedError(f"{refusal}{self._recorded()}") from None

    def _recorded(self) -> str:
        result = self.result
        return "" if result is None else f"\n\nThe recorded result, which project.result returns:\n{result}"


@cache
def load_project(number: int) -> Project:
    """Return a project, fetching its public data if need be."""
    return Project(number, Material(BRIEFS[as_count(number, "The project's number", most=len(BRIEFS))]))


def review_result(number: int, result: object) -> list[str]:
    """Return what is wrong with a reported final result."""
    recorded = read_results(_record(number))
    if not isinstance(result, FinalResult) or result.scores not in [one.scores for one in recorded]:
        return ["This is not a result from this project's record. Hand in what project.open_test returns."]
    if result.opening > 1:
        return [
            "This comes from a second look, which the first could have influenced. You may mention it, but "
            "the result to report is the first. It is project.result."
        ]
    return []


def _record(number: int) -> Path:
    return seal_folder(f"project_{number}") / "test.json"
