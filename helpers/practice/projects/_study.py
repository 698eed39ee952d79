"""What a learner hands in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

Predict: TypeAlias = Callable[[list[str]], Any]


@dataclass(frozen=True, kw_only=True, repr=False)
class Study:
    """A frozen model, the documents behind it, and what you claim for it.

    Attributes:
        train: Every document whose text or votes the model learned from: their ids, or a table with a
            `document` column or index.
        validation: Those on which you made your choices and your estimate, in the same form.
        predict: Takes a list of texts, and returns their probabilities: shape (N, K) in the order of the
            classes, or for two classes (N,) too. A DataFrame is read by its columns' names. A model's
            `predict_proba` will do.
        estimate: The model's score on the validation documents.
        baseline: The score there of the best rule you found that reads no text.
        threshold: For two classes, a text is flagged when its probability is at least this.
        refit: Like `predict`, from the same recipe fitted again on train and validation together. If there is
            one, the goal and the test judge it.
    """

    train: Iterable[Any] | pd.DataFrame
    validation: Iterable[Any] | pd.DataFrame
    predict: Predict
    estimate: float
    baseline: float | None = None
    threshold: float | None = None
    refit: Predict | None = None

    def __post_init__(self) -> None:
        for part in ("train", "validation"):
            ids = getattr(self, part)
            if isinstance(ids, pd.DataFrame):
                ids = ids.get("document", ids.index)
            object.__setattr__(self, part, tuple(dict.fromkeys(map(str, ids))))

    @property
    def final(self) -> Predict:
        """The model that would be put to use."""
        return self.predict if self.refit is None else self.refit

    def __repr__(self) -> str:
        return f"<study that claims {self.estimate} on validation>"
