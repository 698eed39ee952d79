"""What an interview is made of: what the candidate sees, what is hidden, and what is handed in."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

# For each fault that is there: the annotator who has it, or YES if it is a fault of the data.
Findings: TypeAlias = dict[str, str]
YES, NO = "yes", "no"
# The folder's format. In version 1 the starter notebook came with a split and a model.
VERSION = 2


@dataclass(frozen=True)
class Task:
    """All that the candidate can see.

    The goal is the F-score that weighs recall `beta` times precision. `asked` names the faults to look for.
    """

    votes: pd.DataFrame
    test: pd.DataFrame
    beta: float
    asked: tuple[str, ...]

    @property
    def metric(self) -> str:
        return f"F{self.beta:g}"

    @property
    def annotators(self) -> list[str]:
        return sorted(self.votes["annotator"].unique())


@dataclass(frozen=True)
class Interview:
    """A task with its answers: the planted faults, and the label of each test document in its order."""

    seed: int
    level: str
    task: Task
    faults: Findings
    labels: pd.Series
    version: int


@dataclass(frozen=True)
class Submission:
    """A solution. `split` has `document` and `part`, and `probabilities` is in the test file's order."""

    findings: Findings
    split: pd.DataFrame
    estimate: float
    threshold: float
    probabilities: pd.Series


def f_beta(labels: ArrayLike, flagged: ArrayLike, beta: float) -> float:
    """Unlike scikit-learn's, this is quick enough to call for every resample."""
    y, f = np.asarray(labels, dtype=float), np.asarray(flagged, dtype=float)
    hits = float(y @ f)
    return (1 + beta**2) * hits / float(beta**2 * y.sum() + f.sum()) if hits else 0.0
