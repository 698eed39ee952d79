"""Reviewers' answers stay with a report's folder, so that a queue has to be named only once."""

from pathlib import Path
from typing import Any

import pandas as pd

from .._common.wording import counted, listed
from ..data.reading import is_queue
from ..data.reading.account import Account
from ..data.reviews import add_answers, answers_in
from ..data.votes import encode_votes
from ._store.state import State, has_state, read_state

Answers = list[dict[str, Any]]


def with_kept_answers(
    votes: pd.DataFrame, account: Account | None, earlier: State | None, folder: Path
) -> tuple[pd.DataFrame, Answers]:
    """The votes with the answers that the folder keeps, and all the answers that it is to keep from now on.

    A reviewer's new answer on a document replaces their old one. One on a document that has gone waits.
    """
    given = answers_in(votes).astype({"document": str, "reviewer": str, "label": object})
    answers = given.assign(label=given["label"].map(_as_stored)).to_dict("records")
    if earlier is None:
        return votes, answers
    if earlier.kept_answers is None:
        _require_queues(earlier, given, folder)
    known = {(one["document"], one["reviewer"]) for one in answers}
    if not (
        kept := [one for one in earlier.kept_answers or [] if (one["document"], one["reviewer"]) not in known]
    ):
        return votes, answers
    classes = {_as_stored(one): one for one in encode_votes(votes).classes.tolist()}
    _require_same_task(kept, list(classes), account, earlier, folder)
    votes = votes.astype(dict.fromkeys(votes.columns.intersection(["document", "annotator"]), str))
    table = pd.DataFrame(kept).assign(label=[classes[one["label"]] for one in kept])
    return add_answers(votes, table[table["document"].isin(votes["document"])]), [*kept, *answers]


def _as_stored(label: Any) -> Any:
    return label if isinstance(label, int | float | str) else str(label)


def _require_queues(earlier: State, given: pd.DataFrame, folder: Path) -> None:
    """A folder from before version 4 knows which documents were answered, but not how."""
    reading = earlier.report["reading"] or {}
    if lost := set(reading.get("reviewed", [])) - set(given["document"]):
        raise ValueError(
            f"The report in {folder} counts answers on {counted(len(lost), 'document')} that these files "
            f"lack. Nothing was changed. Name {listed(reading['queues'])} once more, and the next report "
            "will keep them; or pass --forget-answers to `report`."
        )


def _require_same_task(
    kept: Answers, classes: list[Any], account: Account | None, earlier: State, folder: Path
) -> None:
    """Of two classes only 0 and 1 are stored, and --positive says what those mean."""
    same = (len(classes) == 2) == earlier.binary and all(one["label"] in classes for one in kept)
    if same and account and (then := earlier.report["reading"]):
        same = not (then["positive"].keys() & account.negative or then["negative"].keys() & account.positive)
    if not same:
        raise ValueError(
            f"{folder} keeps {counted(len(kept), 'answer')} to a question with other classes. Nothing was "
            "changed. Read the votes with the options that its report had, or pass --forget-answers to "
            "`report`."
        )


def folders_among(paths: list[Path]) -> tuple[list[Path], list[Path]]:
    """The reports' folders that are named, or hold a queue that is, and the paths that are no such folder."""
    paths = [path.expanduser() for path in paths]
    files = [path for path in paths if not has_state(path)]
    if not files:
        raise ValueError(f"{paths[0]} is a report's folder. Name the file of its votes too.")
    folders = [path for path in paths if has_state(path)]
    inside = [path for path in files if has_state(path.parent)]
    folders += [path.parent for path in inside if path.match("review*") or is_queue(path)]
    return list(dict.fromkeys(folder.resolve() for folder in folders)), files


def with_answers_of(folder: Path, votes: pd.DataFrame, account: Account) -> pd.DataFrame:
    """The votes with the answers that a folder keeps."""
    return with_kept_answers(votes, account, read_state(folder), folder)[0]
