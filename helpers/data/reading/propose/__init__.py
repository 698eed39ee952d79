"""The second step: from a table and the options given, to a whole schema, or a question with the candidates.

A role goes to the column that the caller named, else to the tool's, else to the one obvious candidate.
"""

import pandas as pd

from ...._common.wording import quoted
from ..contents import has_repeats
from ..names import is_remark, is_vague, key, usual, words
from ..questions import Question, Reading
from ..table import filled
from .layout import choose_layout
from .proposal import Proposal, readings_for


def choose_columns(proposal: Proposal) -> Question | None:
    """Fill in the columns of every role."""
    return (
        _as_the_tool_says(proposal)
        or proposal.take_one("text", usual("text", _free_for_text(proposal)), "by its name")
        or choose_layout(proposal)
        or choose_text(proposal)
        or _choose_document(proposal)
    )


def _as_the_tool_says(proposal: Proposal) -> Question | None:
    given, table = proposal.given, proposal.table
    for role, names in table.roles.items():
        if role in ("label", "annotator") and (given.annotators or given.votes or given.counts):
            continue
        if role == "label" and not (names or given.label):
            return proposal.ask(
                "no annotation holds a choice or a rating. Export a classification project.", []
            )
        answers = [name for name in names if not is_remark(name)] or names
        reason = f"where {table.tool or 'the file'} keeps it"
        if not (role == "annotator" and given.file_is_annotator) and (
            question := proposal.take_one(role, answers, reason)
        ):
            return question
    return None


def _free_for_text(proposal: Proposal) -> list[str]:
    own_id = proposal.schema.document  # A text may serve as its own id.
    return [*proposal.free(), *own_id * (len(own_id) == 1)]


def choose_text(proposal: Proposal) -> Question | None:
    """Find the text by its contents if no name gave it, or question a name that may mislead."""
    table, contents = proposal.table, proposal.contents
    # A list of sentences beside the votes is likely to be the raters' reasons, which give the label away.
    others = [name for name in _free_for_text(proposal) if not (is_remark(name) or table.is_nested(name))]
    if not proposal.schema.text:
        if len(prose := list(filter(contents.is_prose, others))) > 1:
            question = proposal.which("text", prose)
            together = Reading("If they make one text", {"text": ",".join(prose)})
            return question._replace(readings=[together, *question.readings])
        proposal.reasons["text"] = "none found (name it with --text, or bring it in with --join)"
        return proposal.take_one("text", prose, "the only column of prose", guess=True)
    text = proposal.schema.text[0]
    if proposal.reasons["text"] != "by its name" or key(text) == "text":
        return None

    # A name such as "comment", or a column that is mostly blank, may as well hold what an annotator wrote.
    share = filled(table.cells[text]).mean()

    def is_rival(name: str) -> bool:
        named = "text" in words(name) and not (usual("document", [name]) or contents.could_be_votes(name))
        likelier = is_vague("text", text) or filled(table.cells[name]).mean() > 2 * share
        return likelier and (named or (contents.is_prose(name) and table.text(name).nunique() > 1))

    rivals = list(filter(is_rival, others))
    return proposal.which("text", [*rivals, text]) if rivals else None


def _choose_document(proposal: Proposal) -> Question | None:
    if proposal.given.document:
        return None
    schema = proposal.schema
    ids = list(schema.document) or usual("document", proposal.free_for_votes())
    counters = [name for name in ids if _is_new_on_every_row(proposal, name)]
    if counters and counters == ids:
        name, text = ids[0], list(schema.text)
        vague = is_vague("document", name) and not schema.document
        recurring, texts = _recurring_texts(proposal)
        if 2 * recurring > texts:
            proposal.take(
                "document", text, f"the text, since {quoted(name)} only numbers the rows", guess=True
            )
            return None
        if vague and (not text or recurring > max(1, 0.02 * texts)):
            return proposal.ask(
                f"{quoted(name)} differs on every row, so it may number the votes and not the documents. "
                "Name the document's column with --document.",
                readings_for("document", [*(text or _crossing_people(proposal)), name]),
            )
    if ids:
        return proposal.take_one(
            "document", [name for name in ids if name not in counters] or ids, "by its name"
        )
    if schema.text:
        proposal.take("document", list(schema.text), "the text, since there is no id column")
    elif schema.layout in ("wide", "lists", "counts"):
        proposal.reasons["document"] = "the row number, since there is no id or text column"
    else:
        problem = "no document or text column was found. Name one with --document or --text."
        return proposal.ask(problem, readings_for("document", _crossing_people(proposal)))
    return None


def _crossing_people(proposal: Proposal) -> list[str]:
    """The columns that could be the documents, in a file with a row per vote."""
    table, who = proposal.table, proposal.schema.annotator
    people = table.text(who[0]) if who else pd.Series(table.rows["source"])
    return [name for name in proposal.free()[:100] if proposal.crosses(name, people)]


def _is_new_on_every_row(proposal: Proposal, name: str) -> bool:
    """Whether an id never repeats, in a file with a row per vote by several people."""
    table, ids, source = proposal.table, proposal.table.text(name), proposal.table.rows["source"]
    if proposal.schema.layout != "long" or has_repeats(ids[: source.searchsorted(source[0], "right")]):
        return False
    people = table.text(proposal.schema.annotator[0])
    # Batches that each hold several people may each number their rows from 1.
    rows = pd.DataFrame({"id": ids, "batch": source * (people.groupby(source).nunique().max() > 1)})
    return bool(people.nunique() > 1 and not rows.duplicated().any())


def _recurring_texts(proposal: Proposal) -> tuple[int, int]:
    """How many texts several people voted on, and how many there are."""
    table, schema = proposal.table, proposal.schema
    if not schema.text:
        return 0, 0
    voters = table.text(schema.annotator[0]).groupby(table.texts(*schema.text).str.strip()).nunique()
    return int((voters > 1).sum()), len(voters)
