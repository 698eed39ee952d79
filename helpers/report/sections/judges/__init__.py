"""The report's section on models as annotators."""

from typing import Any, NotRequired, TypedDict


class Judge(TypedDict):
    """It has either the reason why the comparison is `absent`, or the four keys after that."""

    name: str
    labels: str
    with_people: dict[str, int]
    judge_only: dict[str, int]
    unreadable: dict[str, int]
    absent: NotRequired[str]
    agreement: NotRequired[dict[str, Any]]
    alt_test: NotRequired[dict[str, Any]]
    errors: NotRequired[dict[str, Any]]
    corrected: NotRequired[dict[str, Any] | None]
