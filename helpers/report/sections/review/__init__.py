"""The report's section on disputed documents and the review queue."""

from typing import NotRequired, TypedDict


class Review(TypedDict):
    """The queue that was written, and the earlier ones that were `read` or are still `unread`."""

    documents: int
    with_a_reason: int
    modelled: int
    reasons: dict[str, int]
    file: str
    sha256: dict[str, str]
    read: NotRequired[dict[str, str]]
    unread: list[str]
