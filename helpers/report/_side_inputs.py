"""What `--by` and `--judge` add to the votes. It is kept apart, so that only their own sections see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .._common.wording import listed, quoted
from ..data.votes import REVIEW_COLUMNS, VOTE_COLUMNS, encode_votes
from ..leakage.splits import Split
from ._study import Study
from .sections import Report
from .sections.groups.figures import groups_section
from .sections.judges.figures import judge_section

_NEEDED = (*VOTE_COLUMNS, *REVIEW_COLUMNS, "text", "group", "time")


@dataclass(frozen=True)
class SideInputs:
    """Each annotator's group, and each judge's verdicts.

    Attributes:
        groups: Indexed by annotator, and named after its column.
        verdicts: By judge, a table indexed by document: the `code` of the class, or -1 for none, and what the
            judge said where that is `unreadable`.
        former_judges: The judges of the folder's earlier reports that this one lacks.
    """

    groups: pd.Series | None
    verdicts: dict[str, pd.DataFrame]
    former_judges: Sequence[str] = ()

    def following(self, earlier: Report, votes: pd.DataFrame) -> "SideInputs":
        """Remember an earlier report's judges, and stop if their labels are among the people's `votes`."""
        judges = [*earlier["former_judges"], *(one["name"] for one in earlier["judges"])]
        named = set(map(_spelling, self.verdicts))
        former = [name for name in judges if _spelling(name) not in named]
        people = votes["annotator"].unique() if former and "annotator" in votes else []
        for role, names in {"an annotator": people, "a column": votes.columns}.items():
            present = set(map(_spelling, names))
            if forgotten := [name for name in former if _spelling(name) in present]:
                raise ValueError(
                    f"This folder knows {listed(forgotten)} as a judge, and these votes have it as {role}. "
                    "Nothing was changed. Pass --judge again, or leave its labels out of the files."
                )
        return replace(self, former_judges=former)

    def without(self, documents: Sequence[str]) -> "SideInputs":
        """The same with no verdict on some documents, which would otherwise count as the judge's alone."""
        kept = {name: one.drop(index=list(documents), errors="ignore") for name, one in self.verdicts.items()}
        return replace(self, verdicts=kept)

    def sections(self, study: Study, visible: Study, split: Split | None, by_time: bool) -> dict[str, Any]:
        """report.json's keys on groups and judges. `visible` holds the planned votes outside test."""
        return {
            "annotator_groups": None if self.groups is None else groups_section(visible, self.groups),
            "judges": [
                {"name": name, **judge_section(study, split, verdicts, by_time)}
                for name, verdicts in self.verdicts.items()
            ],
            "former_judges": list(self.former_judges),
        }


def separate_side_inputs(
    votes: pd.DataFrame, by: str | None, judges: pd.DataFrame | None
) -> tuple[pd.DataFrame, SideInputs]:
    """The votes without the column `by` or any other fact about a person, and the side inputs."""
    verdicts, groups = {} if judges is None else _by_judge(votes, judges), None
    if by is not None:
        votes, groups = _without_groups(votes, by)
    return votes, SideInputs(groups, verdicts)


def _spelling(name: object) -> str:
    return "".join(filter(str.isalnum, str(name).casefold())).removeprefix("annotator")


def _by_judge(votes: pd.DataFrame, verdicts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    if not (isinstance(verdicts, pd.DataFrame) and {"document", "judge", "label"} <= set(verdicts)):
        raise ValueError(
            "judges must be a table with the columns 'document', 'judge' and 'label'. For a judge among the "
            "annotators or columns, `read_votes_and_verdicts(votes, judge=...)` returns one."
        )
    classes, said = encode_votes(votes).classes.tolist(), verdicts["label"].astype(object)
    position = {one: code for code, one in enumerate(classes)}
    codes = np.array([position.get(one, -1) for one in said], dtype=np.int64)
    strays = said.map(str).where(said.notna(), verdicts.get("unreadable")).where(codes < 0)
    table = pd.DataFrame(
        {
            "document": verdicts["document"].astype(str).to_numpy(),
            "code": codes,
            "unreadable": strays.to_numpy(),
        }
    )
    found = {}
    for judge, theirs in table.groupby(verdicts["judge"].astype(str).to_numpy(), sort=False):
        if not theirs["code"].ge(0).any():
            raise ValueError(f"No verdict of the judge {quoted(judge)} is among the classes {classes}.")
        if (again := theirs["document"][theirs["document"].duplicated()]).size:
            raise ValueError(f"The judge {quoted(judge)} has two rows for document {quoted(again.iloc[0])}.")
        found[str(judge)] = theirs.set_index("document").sort_index()
    return found


def _without_groups(votes: pd.DataFrame, by: str) -> tuple[pd.DataFrame, pd.Series]:
    encode_votes(votes).require_annotators("--by")
    others = [name for name in votes if name not in _NEEDED]
    matches = [name for name in others if _spelling(name) == _spelling(by)]
    if not matches:
        raise ValueError(
            f"--by is {quoted(by)}, and there is no such column among {listed(others) or 'the votes'}. Name "
            "one that describes the annotators, in the file of votes or in --annotator-info."
        )
    column = max(matches, key=lambda name: str(name).startswith("annotator"))
    groups = votes[["annotator", column]].drop_duplicates()
    # Any other fact about a person, such as an age beside an age band, could give their group away.
    personal = (votes[others].groupby(votes["annotator"].to_numpy()).nunique() <= 1).all()
    return (
        votes.drop(columns=[column, *personal.index[personal]]),
        pd.Series(groups[column].to_numpy(), groups["annotator"].astype(str).to_numpy(), name=by),
    )
