"""The report's section on the final evaluation."""

from typing import Any, TypedDict

from ..baselines import Comparison


class Opening(TypedDict):
    """One use of the test set, as the record has it, with the model's name and its controls."""

    model: str
    scores: dict[str, Any]
    settings: dict[str, Any]
    opening: int
    opened_at: str
    reuses: list[Any]
    comparison: Comparison | None
    verdicts: list[str]
