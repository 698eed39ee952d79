"""What each project asks for: its votes, its score and the value to beat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._common.arrays import Floats
from ...data.public import load_cebab, load_dices, load_vader
from ...data.votes import binarise
from ...evaluation import metrics

_PRICE_OF_A_MISS = 4


@dataclass(frozen=True)
class Brief:
    """A project's terms.

    Attributes:
        score: Of targets and predictions. For two classes those are majority labels and 0/1 decisions, and
            for more they are vote shares and probabilities.
        sign: 1 if a higher score is better, and −1 if a lower one is.
        goal: The score to beat on the reserve. tests/benchmarks/project_leaks.py derives it.
        own_model: Whether `fit_baseline` is ruled out.
    """

    load: Callable[[], pd.DataFrame]
    metric: str
    score: Callable[[Floats, Floats], float]
    sign: int
    goal: float
    own_model: bool = False


def _f1(labels: Floats, flags: Floats) -> float:
    return float(2 * (labels @ flags) / max(labels.sum() + flags.sum(), 1))


def _cost(labels: Floats, flags: Floats) -> float:
    return float(np.mean(_PRICE_OF_A_MISS * labels * (1 - flags) + (1 - labels) * flags))


def _complaints() -> pd.DataFrame:
    return binarise(load_vader("amazon"), positive=range(-4, 0))


def _poor_service() -> pd.DataFrame:
    votes = binarise(load_cebab("service"), positive=["Negative"])
    return votes[["document", "annotator", "label", "text", "group"]]


BRIEFS = {
    1: Brief(_complaints, "F1", _f1, 1, 0.71),
    2: Brief(_poor_service, "cost", _cost, -1, 0.35),
    3: Brief(lambda: load_vader("tweets"), "RPS", metrics.ranked_probability_score, -1, 0.28, own_model=True),
    4: Brief(lambda: load_dices(990), "cross-entropy", metrics.cross_entropy, -1, 0.769),
}
