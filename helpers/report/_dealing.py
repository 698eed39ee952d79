"""A folder's split: made once, kept or revised on every later run, and never replaced in silence."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..data.storage import digest
from ..data.terminal import shell_quote
from ..data.votes import REVIEW_COLUMNS, validate_votes
from ..data.wording import counted, quoted
from ..leakage.extension import extend_split
from ..leakage.published import published_parts
from ..leakage.splits import PARTS, Split, TooFewGroupsError, named_column, split_votes
from ..leakage.text import normalise_text
from ._content import FEWEST_TO_SPLIT
from ._ledger import Ledger, content, fingerprints
from ._related import column_called_group, name_in_file, related_columns
from ._revision import Revision
from ._state import State
from ._study import Study
from ._tables import written_texts

_Deal = dict[str, Any]
_Without = Callable[[tuple[str, ...]], Study]


@dataclass(frozen=True)
class Request:
    """What a run asks of the split. The flags are those of `write_report`.

    Attributes:
        seed: None for a split by time.
        published: Each document's part, if a column gives them.
        files: The names of the files that were read.
    """

    seed: int | None
    published: pd.Series | None
    files: Collection[str]
    new_split: bool
    extend: bool
    accept_changes: bool
    accept_leak: bool


@dataclass(frozen=True)
class Dealt:
    """The split of one run.

    Attributes:
        study: The votes on all the documents that are not left out.
        split: None if they are too few.
        deal: As in `State`.
        left_out: The `document` and `reason` of each that has no part.
    """

    study: Study
    split: Split | None
    deal: _Deal | None
    left_out: list[dict[str, str]] = field(default_factory=list)

    @property
    def left_out_ids(self) -> tuple[str, ...]:
        """The documents that have no part."""
        return _ids(self.left_out)

    @cached_property
    def ledger(self) -> Ledger | None:
        """What the folder has seen, this run included."""
        return Ledger.read(self.deal["ledger"]) if self.deal else None

    @property
    def edits(self) -> dict[str, list[str]]:
        """The fingerprints of the edited texts in train and validation. Empty if there are none."""
        if not (self.split and self.ledger):
            return {}
        part = self.split.assignment["part"]
        edited = part.index[part != "test"].intersection(self.ledger.revisions["edited"])
        return {"edited": self.ledger.present["text"][edited].tolist()} if len(edited) else {}


def without_published(
    votes: pd.DataFrame, part: str | Literal[False] | None
) -> tuple[pd.DataFrame, pd.Series | None]:
    """The votes without the column of a published split, if one is named, and each document's part."""
    if not (column := named_column(votes, "part", part)):
        return votes, None
    checked = votes.drop(columns=["annotator", "text", *REVIEW_COLUMNS], errors="ignore").assign(label=0)
    checked = validate_votes(checked, require=[column]).astype({"document": str})
    parts = np.array(PARTS)[published_parts(checked, column)]
    return votes.drop(columns=column), pd.Series(parts, checked["document"].unique())


def choose_split(
    study_without: _Without, request: Request, earlier: State | None, folder: Path, *, opened: bool
) -> Dealt:
    """The folder's split, with what was added, edited or removed, or a new one if that is asked for.

    `study_without` gives the votes on all but some documents.
    """
    if not (earlier and earlier.deal):
        return _new_split(study_without(()), request)
    stored = _StoredSplit(study_without, earlier, earlier.deal, folder, opened)
    may_replace = request.new_split and not opened
    obstacle = stored.obstacle(request)
    if not obstacle and (same := stored.unchanged(request)):
        return same
    if may_replace:
        return _replaced(study_without(()), request, stored)
    problem = f"{folder} already holds a split, and"
    if obstacle:
        another = (
            "Its test set has been opened, so the split stays. A new --out folder would give"
            if opened
            else "As a last resort, --new-split gives"
        )
        raise ValueError(
            f"{problem} {obstacle} Nothing was changed. {another} another split, whose test part holds "
            "documents that you may have seen or trained on."
        )
    if not request.extend and ((new := len(stored.revision.new)) or not stored.revision):
        change = f"these votes add {counted(new, 'document')} to it" if new else "some votes have other times"
        harm = "a new --out folder" if opened else "--new-split or a new --out folder"
        raise ValueError(
            f"{problem} {change}. Nothing was changed. Pass --extend, and every old document keeps its part. "
            f"Splitting again, with {harm}, would put documents that you trained on into the test part."
        )
    return stored.revised(request)


def columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    """A table indexed by document, as a list for each column."""
    return {str(name): values.tolist() for name, values in table.reset_index().items()}


class _StoredSplit:
    """A folder's split beside the votes of this run."""

    def __init__(self, without: _Without, earlier: State, deal: _Deal, folder: Path, opened: bool) -> None:
        self.deal, self.opened, self.left_out = deal, opened, earlier.report["split"]["left_out"]
        self.files = (earlier.report["reading"] or {}).get("files", {})
        self.assignment = pd.DataFrame(earlier.assignment).set_index("document")
        self.sealed = pd.DataFrame(earlier.test).set_index("document")[: None if opened else 0]
        self.written = cache(lambda: written_texts(folder))
        self.study_without = cache(lambda ids: self._with_sealed_texts(self._grouped(without(ids))))
        self.read = content(self._grouped(without(())).documents)
        self.versions = fingerprints(self.read)
        self.ledger = Ledger.read(deal["ledger"]) if "ledger" in deal else self._rebuilt_ledger()
        self.revision = Revision.between(self.ledger, self.versions, _ids(self.left_out))

    def obstacle(self, request: Request) -> str | None:
        """Why the split cannot take these votes, and the cure."""
        was, now = (
            _method(self.deal["seed"], "published" in self.deal),
            _method(request.seed, request.published is not None),
        )
        if was != now:
            return f"it was made {was}, not {now}. Pass the option that it was made with."
        if request.published is not None:
            for document, part in self.ledger.parts.items():
                if part not in self._published_as(request.published.get(document, part)):
                    return f"{quoted(document)} is in its {part} part, and these votes put it in another."
        if request.accept_changes:
            return None
        unnamed = [name for name in self.files if name not in request.files] if request.files else []
        return self.revision.doubt(self.ledger, _ids(self.left_out), unnamed)

    def unchanged(self, request: Request) -> Dealt | None:
        """The split as it is, if these votes have the same documents and, where that counts, times."""
        if self.revision:
            return None
        dealt = self._dealt(self.assignment, self.left_out, self.ledger, self.deal)
        same = request.seed is not None or (dealt.deal or {})["documents"] == self.deal["documents"]
        return dealt if same else None

    def revised(self, request: Request) -> Dealt:
        """The split without what was removed, and with the new and edited documents that find a part."""
        new, edited = self.revision.new, self.revision.edited
        assignment = self.assignment[self.assignment.index.isin(self.read.index)]
        left_out = [one for one in self.left_out if one["document"] not in edited]
        waiting = [one for one in new.append(edited) if one not in self.sealed.index and self._differs(one)]
        if waiting:
            whole, homes = self.study_without(()), self.ledger.parts.to_dict()
            only_in: dict[Hashable, Collection[str]] = {one: [homes[one]] for one in waiting if one in homes}
            if request.published is not None:
                only_in = {one: self._published_as(request.published[one]) for one in waiting} | only_in
            values = chain(self.written().values(), self.sealed.get("text", []), self.read.to_numpy().flat)
            former = self.ledger.former(self.versions.loc[assignment.index], values)
            extension = extend_split(
                (_with_column(whole, "group", self.read["group"]) if "group" in self.read else whole).votes,
                assignment,
                request.seed or 0,
                by_time=request.seed is None,
                opened=self.opened,
                stay_out=_ids(left_out),
                families=None if len(former) else whole.families,
                only_in=only_in,
                former=former,
            )
            assignment = extension.assignment
            left_out = [*left_out, *extension.left_out.reset_index().to_dict("records")]
        if empty := [part for part in PARTS if part not in assignment["part"].to_numpy()]:
            raise ValueError(f"These votes would leave the {empty[0]} part empty. Nothing was changed.")
        ledger = self.ledger.add(
            self.versions.loc[new.append(edited)], self.revision.removed, assignment["part"]
        )
        extensions = self.deal.get("extensions", 0) + bool(len(new) or not self.revision)
        return self._dealt(assignment, left_out, ledger, self.deal | {"extensions": extensions})

    def seen(self, study: Study) -> dict[str, list[str]]:
        """The documents that any split had in train, and in validation. A new id is known by its text."""
        seen, written, parts = {}, self.written(), self.ledger.parts
        renamed = study.documents.drop(parts.index, errors="ignore").get("text", pd.Series(dtype=str))
        for part in ("train", "validation"):
            ids = parts.index[parts == part]
            texts = {normalise_text(written[one]) for one in ids if one in written} - {""}
            again = renamed.index[renamed.map(normalise_text).isin(texts)]
            seen[part] = sorted({*self.deal.get("seen", {}).get(part, []), *ids, *again})
        return seen

    def _dealt(
        self, assignment: pd.DataFrame, left_out: list[dict[str, str]], ledger: Ledger, deal: _Deal
    ) -> Dealt:
        study = self.study_without(_ids(left_out))
        split = Split.from_assignment(study.votes, assignment.loc[study.documents.index])
        return Dealt(study, split, deal | _describe(study, deal["seed"], ledger), left_out)

    def _differs(self, document: str) -> bool:
        """Whether there is anything to judge: an edit of case or spacing changes no similarity."""
        if document not in self.assignment.index or (before := self.written().get(document)) is None:
            return True
        regrouped = self.versions.at[document, "group"] != self.ledger.present.at[document, "group"]
        return regrouped or normalise_text(before) != normalise_text(
            self.read.get("text", {}).get(document, "")
        )

    def _published_as(self, part: str) -> Collection[str]:
        """Where a document of a published part may be. Validation may have been cut from train."""
        return PARTS[:2] if part == "train" and "validation" not in self.deal["published"] else [part]

    def _grouped(self, study: Study) -> Study:
        column = self.deal.get("grouped_by")
        if "group" in study.documents or column not in study.documents:
            return study
        return _with_column(study, "group", study.documents[column])

    def _with_sealed_texts(self, study: Study) -> Study:
        """An opened test set keeps the texts that it was opened with."""
        if "text" not in self.sealed or "text" not in study.documents:
            return study
        texts = self.sealed["text"].reindex(study.documents.index).fillna(study.documents["text"])
        return study if (texts == study.documents["text"]).all() else _with_column(study, "text", texts)

    def _rebuilt_ledger(self) -> Ledger:
        """Before version 4 a folder had one digest of all its documents. Its parts still hold the texts."""
        old = self.assignment.index
        before = self.read.reindex(old.append(pd.Index(_ids(self.left_out), name=old.name)), fill_value="")
        # A split by time from before version 3 has no digest of its texts alone.
        stored = self.deal.get("texts" if self.deal["seed"] is None else "documents")
        if stored != digest(columns(before.loc[old])):
            written = pd.DataFrame({"text": self.written()}).reindex(before.index)
            same = "text" not in before or written["text"].fillna(before["text"]).eq(before["text"]).all()
            before = before.assign(text=written["text"].fillna(before.get("text", "")))
            if stored and same and old.isin(self.read.index).all():
                before = before.assign(group="unknown")  # Something differs, and it may be anywhere.
        return Ledger.start(fingerprints(before), self.assignment["part"])


def _ids(left_out: list[dict[str, str]]) -> tuple[str, ...]:
    return tuple(one["document"] for one in left_out)


def _method(seed: int | None, published: bool) -> str:
    return ("by time" if seed is None else f"with --seed {seed}") + " and --part" * published


def _describe(study: Study, seed: int | None, ledger: Ledger) -> _Deal:
    """What a split depends on, apart from the labels: correcting a vote must not move a document."""
    described = {"seed": seed, "ledger": columns(ledger.rows)}
    if seed is None:
        order = study.votes.groupby("document")["time"].max().rank(method="dense")
        described["documents"] = digest(columns(content(study.documents).assign(order=order)))
    return described


def _with_column(study: Study, name: str, values: pd.Series) -> Study:
    """The study with a value for each document under this name."""
    votes = study.votes.assign(**{name: values.array.take(study.encoded.document_codes)})
    return replace(study, votes=votes, documents=study.documents.assign(**{name: values}))


def _replaced(whole: Study, request: Request, stored: _StoredSplit) -> Dealt:
    dealt = _new_split(whole, request)
    if dealt.deal is None:
        raise ValueError("These votes are too few to replace the folder's split. Name a new --out folder.")
    history = {"number": stored.deal["number"] + 1, "seen": stored.seen(whole)}
    return replace(dealt, deal=dealt.deal | history)


def _new_split(study: Study, request: Request) -> Dealt:
    """A split that no column is known to leak through, unless it is published or the leak is accepted."""
    split, deal = _split(study, request), dict[str, Any](number=1)
    if split and not request.accept_leak:
        related = related_columns(study, split.assignment["part"])
        tying = [*column_called_group(study), *(one["column"] for one in related)]
        for column in tying if "group" not in study.documents else []:
            grouped = _with_column(study, "group", study.documents[column])
            if (other := _split(grouped, request)) and not related_columns(grouped, other.assignment["part"]):
                study, split, related, deal["grouped_by"] = grouped, other, [], column
                break
        if related and request.published is None:
            name, held = name_in_file(related[0]["column"]), related[0]["validation"] + related[0]["test"]
            raise ValueError(
                f"The column {quoted(name)} ties related texts together, and the split would cut across it: "
                f"{counted(held, 'held-out document')} would share a value with a training document. No "
                f"split was sealed. Pass --group {shell_quote(name)}, or a column that joins it to your "
                "present group. If the texts that your model will meet are related to your training texts "
                "in the same way, pass --accept-leak."
            )
    if split is None:
        return Dealt(study, None, None)
    if request.published is not None:
        deal["published"] = sorted(set(request.published))
    ledger = Ledger.start(fingerprints(study.documents), split.assignment["part"])
    return Dealt(study, split, deal | _describe(study, request.seed, ledger))


def _split(study: Study, request: Request) -> Split | None:
    if len(study.documents) < FEWEST_TO_SPLIT:
        return None
    votes = study.votes
    if request.published is not None:
        votes = votes.assign(part=votes["document"].map(request.published))
    try:
        return split_votes(
            votes,
            request.seed or 0,
            time=request.seed is None and "time",
            part=request.published is not None and "part",
            families=study.families,
        )
    except TooFewGroupsError:
        return None
