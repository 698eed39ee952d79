"""A row per annotator, as a form or a survey saves its answers: which columns are documents."""

from collections import Counter
from dataclasses import replace

from ...._common.wording import listed
from ..names import usual
from ..questions import Question
from ..schema import Schema, as_names
from ..table import Table
from .proposal import Proposal, is_pattern


def propose_form(table: Table, given: Schema) -> Schema | Question:
    """The schema with `annotator` as the column of people, if there is one, and `document` as the rest."""
    table.require_single(table.columns)
    proposal = Proposal(
        table,
        Schema(annotator=given.annotator, time=given.time, classes=given.classes, positive=given.positive),
    )
    free = proposal.free()
    people = table.roles.get("annotator") or usual("annotator", free) or usual("document", free)
    if question := proposal.take_one("annotator", people, ""):
        return question
    names = as_names(given.document[0]) if len(given.document) == 1 else given.document
    documents = [
        column
        for name in names
        for column in (
            proposal.matching(name, "document")
            if is_pattern(name) and not table.matching(name)
            else [table.find(name, "document")]
        )
    ] or _sharing_labels(proposal)
    if not documents:
        return proposal.ask('no columns of votes were found. Name them, as in --document "Q*".', [])
    before = table.columns[: table.columns.index(documents[0])]
    unique = [name for name in proposal.unclaimed() if name in before and table.cells[name].is_unique]
    worded = [name for name in unique if any(map(str.isalpha, table.text(name).iloc[0]))]
    proposal.take_one("annotator", worded[-1:] or unique[:1], "", guess=True)
    table.guesses += proposal.guesses.values()
    if not names and (left := [name for name in proposal.free() if name not in set(documents)]):
        table.guesses.append(
            f"No document is read from {listed(left, limit=len(left))}. To choose the documents' columns, "
            "pass --document."
        )
    return replace(given, annotator=proposal.schema.annotator, document=tuple(documents))


def _sharing_labels(proposal: Proposal) -> list[str]:
    """The columns whose labels are clear or mostly occur in another, as a name, age or time does not."""
    contents, columns = proposal.contents, proposal.free()
    holders = Counter(label for name in columns for label in contents.labels(name))

    def shares(name: str) -> bool:
        labels = contents.labels(name)
        common = sum(count for label, count in labels.items() if holders[label] > 1)
        return bool(contents.vocabulary(name)) or (2 * common > labels.total() and len(labels) <= 101)

    if not (shared := dict.fromkeys(filter(shares, columns))):
        return []
    # A document between the others is one even if its only label is nobody else's, or nobody voted on it.
    between = columns[columns.index(next(iter(shared))) : columns.index(next(reversed(shared))) + 1]
    return [
        one
        for one in between
        if one in shared or (len(contents.labels(one)) <= 1 and not contents.is_prose(one))
    ]
