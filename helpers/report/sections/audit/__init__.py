"""The report's section on the votes, copies and shortcuts."""

from typing import Any, TypedDict, final

from ..shared import ClassName

ClassRow = TypedDict("ClassRow", {"class": ClassName, "votes": int, "documents": int})


class Coverage(TypedDict):
    """What `audit_coverage` returns."""

    documents_by_votes: dict[str, int]
    single_vote: int
    ties: int
    occasional_annotators: int | None
    occasional_votes: int | None


@final
class Duplicates(TypedDict):
    """What `audit_duplicates` returns."""

    exact_copies: int
    near_copies: int
    families: int
    largest_family: int
    conflicting: int
    second_looks: int | None
    changed_votes: int | None


class Shortcut(TypedDict):
    """One of what `audit_shortcuts` returns."""

    column: str
    auroc: float
    found: bool
    rule: str | None
    rule_f1: float
    always_positive_f1: float
    values: list[dict[str, Any]]
    target: str
    share: float
