"""Findings about validation, and about the baseline on it."""

from collections.abc import Iterator

from ...._common.wording import counted, listed
from ...page.wording import on_new_texts
from .. import Report
from ..findings import Finding
from ..support import FEW_HELD_OUT, FEW_OF_A_CLASS
from .verdicts import evidence, standings


def small_validation(report: Report) -> Iterator[Finding]:
    if "absent" in report["split"]:
        return
    part, binary = report["split"]["parts"]["validation"], len(report["classes"]) == 2
    sizes = part["by_class"] or []
    names = ["negative", "positive"] if binary else [f"“{name}”" for name in report["classes"]]
    # A class that is rare in all the documents has a finding of its own.
    few = [
        f"{size:,} {'is' if size == 1 else 'are'} {name}"
        for name, size, row in zip(names, sizes, report["class_table"], strict=True)
        if size < FEW_HELD_OUT and row["documents"] >= FEW_OF_A_CLASS
    ]
    if few:
        yield Finding(
            "thin_validation",
            "medium" if sorted(sizes)[-2] < FEW_HELD_OUT else "low",
            "Validation has too few examples to choose by",
            f"Of its {counted(part['documents'], 'document')}, {listed(few, quote=False, limit=6)}. With "
            f"under {FEW_HELD_OUT} of a class, one document moves that class's scores by five points or "
            "more, and the test part is no larger.",
            "Label more documents before you compare models, and before you open the test set.",
            6,
        )


def baseline(report: Report) -> Iterator[Finding]:
    if "absent" in (baselines := report["baselines"]):
        return
    comparison = on_new_texts(baselines["comparison"])
    if standings(comparison, "constant").get("cross_entropy") in ("worse", "unclear"):
        constant = "positive rate" if len(report["classes"]) == 2 else "class shares"
        yield Finding(
            "weak_baseline",
            "medium",
            "The baseline is not clearly better than ignoring the text",
            f"Its cross-entropy on validation is {comparison['scores']['cross_entropy']['estimate']:.3f}. "
            f"Always predicting the training part's {constant} gets "
            f"{baselines['base_rate_cross_entropy']:.3f}.",
            "Check that the right column was read as the text. The task may need context or more documents.",
            6,
        )
    elif (against := standings(comparison, "rule")) and "better" not in against.values():
        yield Finding(
            "rule_matches_baseline",
            "medium",
            "The baseline is not clearly better than a rule that reads no text",
            evidence(comparison, "rule"),
            "The model may have learned only what that column gives away. Judge it within each value.",
            6,
        )
