"""The questions as a text file that Anki 2.1.54 or later imports."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

from ..._common.storage import write_atomically
from .questions import BankQuestion

_SIGNATURE = "#tags:split-decisions\n"
# The columns have no names: Anki would match them to the note's fields, whose names it translates.
_HEADERS = (
    f"{_SIGNATURE}#separator:Tab\n#html:true\n#notetype:Basic\n"
    "#tags column:3\n#guid column:4\n#deck column:5\n"
)
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def write_anki(questions: Iterable[BankQuestion], path: Path) -> None:
    """Write a note per question. Importing a later export updates the notes and keeps their schedule.

    An earlier export at `path` is replaced, even if it was cut off. Any other file there raises `ValueError`.
    """
    if path.exists() and not _SIGNATURE.encode().startswith(path.read_bytes()[: len(_SIGNATURE)]):
        raise ValueError(f"{path} exists and is not an earlier export. Name another file.")
    notes = io.StringIO()
    writer = csv.writer(notes, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(_note, questions))
    write_atomically(path, (_HEADERS + notes.getvalue()).encode())


def _note(question: BankQuestion) -> list[str]:
    back = [question.back, f"**Follow-up.** {question.follow_up}", question.follow_up_answer]
    if question.long_answer:
        back.append(f"**At length.** {question.long_answer}")
    back.append(f"Read {'; '.join(map(str, question.sections))}.")
    return [
        _html(question.front),
        _html("\n\n".join(back)),
        f"topic::{question.topic} difficulty::{question.difficulty} kind::{question.kind}",
        f"split-decisions:{question.id}",
        "Split Decisions",
    ]


def _html(markdown: str) -> str:
    html = _MARKDOWN.render(markdown).strip().replace("<table>", '<table cellpadding="6">')
    # Anki centres a card's text, which would ruin the indentation of code.
    return f'<div style="text-align: left">{html}</div>'
