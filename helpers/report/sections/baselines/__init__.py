"""The report's section on the baselines and their controls."""

from typing import Any, NotRequired, TypedDict, final

from ..shared import Estimate, Scores

Comparison = dict[str, Any]
"""A model's scores beside its controls', as `compare` returns them."""


class Model(TypedDict):
    """One baseline on validation."""

    threshold: float | None
    scores: Scores
    calibration: list[dict[str, Any]]


@final
class Baselines(TypedDict):
    """`frozen` names the one of the `models` that is stored, and that the keys after it describe."""

    trained_on: int
    validated_on: int
    tuned_on: int
    longest_text: int
    texts_cut: int
    models: dict[str, Model]
    comparison: Comparison
    control: Scores | None
    frozen: str
    threshold: float | None
    soft_minus_hard: Estimate | None
    base_rate_cross_entropy: float
    frozen_minus_base_rate: Estimate
    error_rate: float
    always_positive_f1: NotRequired[float]
    precision_recall: NotRequired[list[dict[str, float]]]
    by_class: NotRequired[list[dict[str, Any]]]
    slices: list[dict[str, Any]]
    top_words: list[dict[str, Any]]


class ModelFile(TypedDict):
    """The stored model. `set_aside` names the archived files of earlier ones, by opening."""

    file: str
    sha256: str
    is_frozen: bool
    refit_differs: bool
    set_aside: dict[str, str]
