"""The types of content that several sections have."""

from collections.abc import Mapping
from typing import Literal, TypedDict, TypeVar, final

Severity = Literal["high", "medium", "low"]
ClassName = int | float | str
_Section = TypeVar("_Section", bound=Mapping[str, object])


@final
class Absent(TypedDict):
    """What stands in place of a section that these votes cannot have: the reason."""

    absent: str


def present(section: _Section | Absent | None) -> _Section:
    """A section that the caller knows to be there."""
    assert section is not None
    assert "absent" not in section
    return section


class Estimate(TypedDict):
    """A figure, and the ends of its interval unless they are withheld."""

    estimate: float
    low: float | None
    high: float | None


Scores = dict[str, Estimate]


class StoredFinding(TypedDict):
    """A `Finding` as report.json holds it."""

    kind: str
    severity: Severity
    title: str
    evidence: str
    advice: str
    chapter: int
