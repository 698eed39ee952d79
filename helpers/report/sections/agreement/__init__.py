"""The report's section on agreement."""

from typing import Any, NotRequired, TypedDict, final

from ..shared import ClassName, Estimate


class Merge(TypedDict):
    """Two classes that people mix up, and what merging them would do for α."""

    first: ClassName
    second: ClassName
    coincidences: float
    share: float
    alpha_if_merged: float
    alpha: float


@final
class Agreement(TypedDict):
    """`reading` is the word for α's level, or None if the votes are too few for one."""

    alpha: Estimate
    alpha_by_level: dict[str, float]
    reading: str | None
    raw_agreement: float
    fleiss_kappa: float | None
    compared: int
    unanimous: int
    coincidences: list[list[float]]
    within_one_step: float | None
    mixed_up: list[dict[str, Any]]
    merge: Merge | None
    mean_cohen_kappa: float | None
    paired_annotators: int
    pairs: list[dict[str, Any]]
    thin_pairs: NotRequired[int]
    patterns: dict[str, int] | None
    patterns_of: NotRequired[list[str]]
