"""What a finding is, and how serious."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import cast, get_args

from . import Report
from .shared import Severity, StoredFinding


@dataclass(frozen=True)
class Finding:
    """One thing that the owner of the votes should know, with the chapter that explains it."""

    kind: str
    severity: Severity
    title: str
    evidence: str
    advice: str
    chapter: int


def graded(size: float, medium: float, high: float) -> Severity:
    """The severity of a fault of this size, given the sizes at which it becomes medium and high."""
    return "high" if size >= high else "medium" if size >= medium else "low"


def outside_test(report: Report) -> str:
    return " outside the test part" * ("parts" in report["split"])


def ranked(new: Iterable[Finding], earlier: Iterable[StoredFinding] = ()) -> list[StoredFinding]:
    """The most serious first, and equals in the order given."""
    findings = [*(cast(StoredFinding, asdict(one)) for one in new), *earlier]
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding["severity"]))
