"""Everything that a report says, as the plain data of report.json."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ..data.reading.account import Account
from ..data.reviews import answers_in
from ..data.wording import listed
from ..labels.alpha import alpha_level
from ..leakage.splits import Split
from ._agreement import agreement_section
from ._annotators import annotators_section
from ._baselines import Frozen, baselines_section
from ._controls import Controls, Predictions
from ._findings import find
from ._parts import repeated_texts, split_section
from ._plain import plain
from ._set_aside import SetAside
from ._study import Study
from ._thin import FEWEST_BEHIND_A_RATE
from .audit import audit_coverage, audit_duplicates, audit_shortcuts

FEWEST_TO_SPLIT = 20

_MOST_DISPUTED = 10
_MOST_VALUES = 12
_LONGEST_TEXT = 600
_NO_SPLIT = (
    f"A split needs at least {FEWEST_TO_SPLIT} documents, in three or more groups that share no text or "
    "conversation (and, to split by time, end at different times). These votes do not have that."
)


@dataclass(frozen=True)
class Content:
    """What one run found.

    Attributes:
        report: The content of report.json, without the final evaluation.
        frozen: The frozen baseline, if there is one.
        controls: What the controls predict for the test part, if there is one.
    """

    report: dict[str, Any]
    frozen: Frozen | None
    controls: Predictions | None


def report_content(
    study: Study,
    split: Split | None,
    *,
    by_time: bool,
    aside: SetAside,
    account: Account | None,
    title: str | None,
    progress: Callable[[str], None],
) -> Content:
    """Measure everything that the report shows."""
    votes, encoded, documents = study.votes, study.encoded, study.documents
    progress("Measuring agreement")
    reading = account and {**asdict(account), "summary": account.describe()}
    # Whatever advises a choice reads no test vote, and whatever compares people reads no review.
    visible = (
        study if split is None else study.on((split.assignment["part"] != "test")[documents.index].to_numpy())
    )
    planned, planned_and_visible = study.planned, visible.planned
    agreement = agreement_section(planned, planned_and_visible)
    annotators = annotators_section(planned, planned_and_visible)

    progress("Auditing duplicates and metadata")
    groups = study.families if split is None else split.assignment["group"]
    duplicates: dict[str, Any] = {"absent": "The votes have no text to compare."}
    if "text" in votes:
        duplicates = asdict(audit_duplicates(planned.votes, families=study.families, documents=documents))
    two_labels = sorted(study.class_sizes(visible.documents))[-2] >= FEWEST_BEHIND_A_RATE
    shortcuts = [
        vars(one) | {"values": one.values.head(_MOST_VALUES).sort_index().rename_axis("value").reset_index()}
        for one in (
            audit_shortcuts(visible.votes, groups=groups, documents=visible.documents) if two_labels else []
        )
    ]

    parts: dict[str, Any] = {"absent": _NO_SPLIT}
    baselines, frozen = {"absent": "There is no split to train and validate on."}, None
    test_controls = None
    if split is not None:
        progress("Checking the split for leaks")
        part, repeated = split.assignment["part"].reindex(documents.index), repeated_texts(study, split)
        parts = split_section(study, split, repeated, by_time)
        controls = Controls.fit(study, part, repeated)
        baselines, frozen = baselines_section(study, split, controls, progress)
        test_controls = plain(controls.on(documents.index[part == "test"]))

    shares = study.soft if encoded.binary else study.soft.max(axis="columns")
    by_class = {
        "class": study.classes,
        "votes": encoded.counts.sum(axis=0),
        "documents": study.class_sizes(documents),
    }
    report = plain(
        {
            "format": "split-decisions report",
            "format_version": 1,
            "title": title or (listed(account.files, quote=False, limit=3) if account else "Your votes"),
            "documents": len(documents),
            "annotators": None if encoded.anonymous else len(annotators),
            "votes": len(votes),
            "answers": encoded.from_review.sum(),
            "reviewers": [] if encoded.anonymous else sorted(set(answers_in(votes)["reviewer"])),
            "ties": "draw",
            "classes": study.classes,
            "ordered": encoded.ordered,
            "positive_rate": planned.encoded.labels.mean() if encoded.binary else None,
            "krippendorff_alpha": agreement["alpha"]["estimate"] if "alpha" in agreement else None,
            "alpha_level": alpha_level(encoded),
            "majority_positive": documents["hard"].sum() if encoded.binary else None,
            "findings": [],
            "reading": reading,
            "coverage": asdict(audit_coverage(encoded)),
            "class_table": pd.DataFrame(by_class),
            "vote_shares": shares.value_counts().sort_index().rename_axis("share").reset_index(),
            "duplicates": duplicates,
            "shortcuts": shortcuts,
            "agreement": agreement,
            "annotator_table": annotators,
            **aside.sections(study, planned_and_visible, split, by_time),
            "disputed": _disputed(study, visible.documents),
            "split": parts,
            "baselines": baselines,
        }
    )
    return Content(report | {"findings": find(report)}, frozen, test_controls)


def _disputed(study: Study, documents: pd.DataFrame) -> pd.DataFrame:
    """The closest votes first, or on a scale the farthest apart, and of equals those with the most votes."""
    disputed = documents.loc[documents["disagreement"] > 0].filter(["disagreement", "count", "text"])
    if study.encoded.ordered:
        shares, positions = study.soft.loc[disputed.index], study.encoded.positions
        disputed["disagreement"] = (shares @ positions**2 - (shares @ positions) ** 2).round(9)
    ranked = disputed.sort_values(["disagreement", "count"], ascending=False, kind="stable")
    if "text" not in ranked:
        return study.tallies.loc[ranked.index[:_MOST_DISPUTED]].assign(text=None).reset_index()
    top = ranked["text"].drop_duplicates().head(_MOST_DISPUTED)
    texts = [text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…" for text in top]
    return study.tallies.loc[top.index].assign(text=texts).reset_index()
