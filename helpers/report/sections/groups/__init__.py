"""The report's section on groups of annotators."""

from typing import Any, Literal, TypedDict, final

from ..shared import ClassName


class Group(TypedDict):
    """A group's `rates` beside the `others'`, on the same documents."""

    group: str
    annotators: int
    documents: int
    rates: list[float | None]
    others: list[float | None]


class Widest(TypedDict):
    """The widest gap, and the positions of its group and its rate."""

    group: int
    rate: int
    gap: float


@final
class Groups(TypedDict):
    """`differ` names the test that tells the groups apart, if one does."""

    column: str
    fewest: int
    groups: list[Group]
    rates_of: list[ClassName]
    widest: Widest
    agreement: list[dict[str, Any]]
    p_rates: float
    p_documents: float
    differ: Literal["rates", "documents"] | None
    pooled: str | None
    left_out: int


@final
class NoGroups(TypedDict):
    """Groups that could not be compared."""

    column: str
    fewest: int
    absent: str
