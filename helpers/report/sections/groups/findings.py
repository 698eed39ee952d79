"""The finding about groups of annotators."""

from collections.abc import Iterator

from .. import Report
from ..findings import Finding

_NOTABLE_GAP = 0.05  # Of a share, or of the length of a scale.


def differ(report: Report) -> Iterator[Finding]:
    """A difference between groups that shuffling the annotators rarely gives."""
    if not (section := report["annotator_groups"]) or "absent" in section or not section["differ"]:
        return
    widest = section["widest"]
    p_value = section["p_rates"] if section["differ"] == "rates" else section["p_documents"]
    row, rate = section["groups"][widest["group"]], widest["rate"]
    own, others = row["rates"][rate], row["others"][rate]
    if section["differ"] == "documents":
        evidence = (
            "Their rates are not clearly apart, but a group's members side together on the same documents."
        )
    elif report["ordered"]:
        evidence = (
            f"On the same documents, “{row['group']}” rates {own:.2f} on average and the rest {others:.2f}."
        )
    else:
        vote = "positive" if len(report["classes"]) == 2 else f"“{section['rates_of'][rate]}”"
        evidence = (
            f"On the same documents, “{row['group']}” votes {vote} {own:.1%} of the time and the rest "
            f"{others:.1%}."
        )
    yield Finding(
        "annotator_groups",
        "low" if section["differ"] == "rates" and abs(widest["gap"]) < _NOTABLE_GAP else "medium",
        f"The labels depend on the annotator's “{section['column']}”",
        f"{evidence} Shuffling the annotators between the groups gives p = {p_value:.2g}.",
        "A majority label then depends on who was asked. Mix the groups on every document, keep the vote "
        "shares, and ask whether they read the guideline differently or hold different views.",
        10,
    )
