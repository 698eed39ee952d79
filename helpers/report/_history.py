"""What earlier runs mean for this one: what has changed, and what has become of the split."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from typing import Any

import pandas as pd

from ..data.wording import counted, listed
from ..labels.agreement import krippendorff_alpha, raw_agreement
from ..leakage.splits import PARTS, group_times
from ._batches import batch_findings, weak_batches
from ._dealt import Dealt
from ._finding import Finding, Report, graded
from ._findings import ranked
from ._findings.leakage import leaks
from ._outliers import HABITS
from ._plain import plain
from ._related import name_in_file
from ._state import State
from ._study import Study
from ._thin import FEWEST_SHARED, can_judge_agreement


def add_history(
    report: Report, dealt: Dealt, earlier: State | None, test: dict[str, list[Any]], later: int
) -> Report:
    """The report with all that only its folder knows.

    `test` is the part that `final` scores, and `later` counts the votes that came after it was opened.
    """
    if dealt.split and dealt.deal and dealt.ledger:
        assignment = dealt.split.assignment
        split = report["split"] | _split_history(dealt, assignment, dealt.deal) | dealt.ledger.revisions
        visible = dealt.ledger.first["batch"][assignment.index[assignment["part"] != "test"]]
        split["weak_batches"] = plain(weak_batches(dealt.study.encoded, visible))
        split["votes_after_opening"] = later
        split["parts"]["test"] |= {"documents": len(test["count"]), "votes": sum(test["count"])}
        if split["later_than_held_out"]:
            del split["leaks"]["out_of_order"]  # It was not checked.
        found = chain(
            leaks(split),
            _findings(split, report["documents"]),
            batch_findings(split["weak_batches"], len(visible)),
        )
        report = report | {"split": split, "findings": ranked([*map(asdict, found), *report["findings"]])}
    return report | {"changes": earlier and _changes(earlier, report, dealt.study.planned)}


def _split_history(dealt: Dealt, assignment: pd.DataFrame, deal: dict[str, Any]) -> dict[str, Any]:
    overlap = None
    if seen := deal.get("seen"):
        in_test = assignment["part"] == "test"
        trained, validated = (pd.Series(assignment.index.isin(seen[p]), assignment.index) for p in PARTS[:2])
        related = (trained | validated).groupby(assignment["group"]).transform("any")
        kinds = {
            "train": trained,
            "validation": validated & ~trained,
            "related": related & ~trained & ~validated,
        }
        overlap = {kind: int((found & in_test).sum()) for kind, found in kinds.items()}
    return {
        "seed": deal["seed"],
        "number": deal["number"],
        "published": deal.get("published"),
        "grouped_by": name_in_file(deal.get("grouped_by", "")) or None,
        "extensions": deal.get("extensions", 0),
        "left_out": dealt.left_out,
        "overlap": overlap,
        "later_than_held_out": later_than_held_out(dealt),
    }


def later_than_held_out(dealt: Dealt) -> int:
    """In an extended split by time, the documents whose group has a vote from a later part's time."""
    if not (dealt.split and dealt.deal) or dealt.deal["seed"] is not None or "extensions" not in dealt.deal:
        return 0
    part = dealt.split.assignment["part"]
    times = group_times(dealt.study.votes, dealt.split.assignment["group"], "time")
    return sum(
        int((times[part == name] > times[part.isin(PARTS[number + 1 :])].min()).sum())
        for number, name in enumerate(PARTS[:2])
    )


def _changes(earlier: State, report: Report, study: Study) -> dict[str, Any] | None:
    """report.json's `changes`. A run on the same votes keeps the comparison that the last one made."""
    old = earlier.report
    if _votes_cast(old) == _votes_cast(report):
        return old["changes"] and dict(old["changes"])
    was, now = ({row["annotator"]: row for row in one["annotator_table"]} for one in (old, report))
    people = [
        {
            "annotator": name,
            "votes": [one.get(name, {}).get("votes", 0) for one in (was, now)],
            "habit": [HABITS.get(one.get(name, {}).get("verdict", "")) for one in (was, now)],
        }
        for name in sorted({*was, *now})
    ]
    kinds = [{finding["kind"] for finding in one["findings"]} for one in (old, report)]
    new = study.documents.index.difference(earlier.assignment["document"]) if earlier.deal else []
    return {
        **{key: [old[key], report[key]] for key in ("documents", "votes", "annotators", "positive_rate")},
        "krippendorff_alpha": [old["krippendorff_alpha"], report["krippendorff_alpha"]],
        "same_classes": all(old[key] == report[key] for key in ("classes", "ordered")),
        "new_documents": len(new),
        **_agreement_of_new(study, new),
        "parts": {name: [_size(one, name) for one in (old, report)] for name in PARTS},
        "annotator_table": [row for row in people if any(row[k][0] != row[k][1] for k in ("votes", "habit"))],
        "new_findings": [one["title"] for one in report["findings"] if one["kind"] not in kinds[0]],
        "gone_findings": [one["title"] for one in old["findings"] if one["kind"] not in kinds[1]],
    }


def _votes_cast(report: Report) -> list[Any]:
    """Enough of a report to tell one set of votes from another, in the keys that every version has."""
    alpha = report["krippendorff_alpha"]
    people = {row["annotator"]: row["votes"] for row in report["annotator_table"]}
    totals = [
        report[key] for key in ("documents", "votes", "classes", "ordered", "positive_rate", "vote_shares")
    ]
    return [*totals, people, alpha and round(alpha, 9)]


def _size(report: Report, part: str) -> int:
    return int(report["split"]["parts"][part]["documents"]) if "parts" in report["split"] else 0


def _agreement_of_new(study: Study, documents: Any) -> dict[str, float | None]:
    """Agreement on some of the documents alone. In the figure for all, the old ones hide a bad batch."""
    compared = study.documents.index.isin(documents) & (study.documents["count"] > 1).to_numpy()
    votes, size = study.votes[compared[study.encoded.document_codes]], int(compared.sum())
    judged = can_judge_agreement(size, study.encoded.counts[compared].sum(axis=0).tolist())
    return {
        "alpha_of_new": float(krippendorff_alpha(votes)) if judged else None,
        "raw_agreement_of_new": raw_agreement(votes) if size >= FEWEST_SHARED else None,
    }


def _findings(split: dict[str, Any], documents: int) -> Iterator[Finding]:
    """What replacing or extending the split has cost."""
    if (overlap := split["overlap"]) and (total := sum(overlap.values())):
        yield Finding(
            "split_overlap",
            "high",
            "The new test part holds documents from an earlier split",
            f"Of its {counted(split['parts']['test']['documents'], 'document')}, {overlap['train']:,} were "
            f"in train before and {overlap['validation']:,} in validation, and {overlap['related']:,} more "
            f"share a group with such a document. Anything trained or chosen then has met these {total:,}, "
            "and the leak check cannot see that.",
            "Score only a model trained afresh on this split's parts, and expect even its score to be kind "
            "if earlier results guided your choices. Next time, add documents with --extend.",
            2,
        )
    if left_out := split["left_out"]:
        yield Finding(
            "left_out",
            graded(len(left_out) / (len(left_out) + documents), 0.05, 0.25),
            f"{counted(len(left_out), 'document')} {'is' if len(left_out) == 1 else 'are'} left out",
            "In any part, such a document would give away a held-out one or change the opened test set: "
            f"{listed((one['document'] for one in left_out), limit=3)}. No figure here counts their votes.",
            "Keep them out of your own training data too. left_out.csv lists them.",
            2,
        )
    if later := split["later_than_held_out"]:
        yield Finding(
            "out_of_order",
            "medium",
            "The parts are no longer in order of time",
            f"Since the split was made, train and validation have come to hold "
            f"{counted(later, 'document')} whose group has a vote from after the start of a later part. A "
            "model trained now knows some of the future that it is tested on.",
            "For a test of the future alone, split by time again: with --new-split before `final`, and in a "
            "new folder after it.",
            2,
        )
