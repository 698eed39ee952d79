"""Potato 1 and 2, which give each label of each question a column of its own, filled where it was chosen."""

import re
from collections import defaultdict
from itertools import compress

from ...._common.wording import listed
from ..names import fold
from ..questions import as_flags
from ..schema import Schema
from ..table import Status, Table, column_of, distinct, filled, satisfies


def wrote(table: Table, names: dict[str, str]) -> bool:
    """Whether a table is Potato's."""
    return "instance_id" in names and bool({"user", "user_id"} & names.keys()) and bool(_questions(table))


def mark(table: Table, names: dict[str, str], schema: Schema) -> None:
    """Add a column for each question, with the labels that were chosen."""
    questions, person = _questions(table), names.get("user_id") or names["user"]
    for question, labels in questions.items():
        rows = zip(*(filled(table.cells[title]).tolist() for title in labels), strict=True)
        table.cells[question] = column_of([tuple(compress(labels.values(), row)) for row in rows])
        table.reserved |= {question, *labels}
    table.roles = {"document": [names["instance_id"]], "annotator": [person], "label": list(questions)}
    if "displayed_text" in names:
        table.roles["text"] = [names["displayed_text"]]
    table.rows["status"] = filled(table.cells[person]) * Status.SUBMITTED
    if origin := names.get("annotator_origin"):
        table.reserved |= {origin, f"{origin}_detail"}
        machine = satisfies(table.text(origin), lambda cell: fold(cell) not in ("", "human"))
        machine &= satisfies(table.text(person), lambda name: fold(name) not in map(fold, schema.judge))
        if models := distinct(table.ids(person)[machine])[1]:
            table.keep(~machine)
            table.guesses.append(
                f"Left out {listed(models)}, which Potato marks as no person. To compare a model with the "
                f"people, pass {as_flags({'judge': models})}."
            )


def _questions(table: Table) -> dict[str, dict[str, str]]:
    """For each question, the label of each of its columns."""
    questions: dict[str, dict[str, str]] = defaultdict(dict)
    for title in table.columns:
        if match := re.fullmatch(r"(?:labels\.)?(.+?)(:::|\.)(.+)", title):
            marks = set(map(fold, distinct(table.text(title))[1])) - {""}
            # Version 1 writes "true", or on a scale the step. Version 2 writes the label again, but 0 for 10.
            own = {"10", "0"} if match[3] == "10" else {fold(match[3])}
            if (marks and marks <= own) or (match[2] == ":::" and len(marks) <= 1):
                questions[match[1]][title] = match[3]
    return questions
