"""From the report's figures to findings in plain words, the most serious first."""

from dataclasses import asdict
from typing import Any, get_args

from .._finding import Report, Severity
from . import groups, judges, labels, leakage, scores

# Of equally serious findings, those that undermine the labels or the split come first.
_CHECKS = (
    labels.classes,
    leakage.large_group,
    leakage.related,
    leakage.repeated,
    labels.agreement,
    labels.mixed_up,
    labels.annotators,
    groups.differ,
    judges.judges,
    leakage.shortcut,
    leakage.duplicates,
    leakage.uneven,
    labels.coverage,
    scores.thin_validation,
    scores.baseline,
)


def find(report: Report) -> list[dict[str, Any]]:
    """Every finding, by severity."""
    return ranked([asdict(finding) for check in _CHECKS for finding in check(report)])


def ranked(findings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The most serious first, and equals in the order given."""
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding["severity"]))
