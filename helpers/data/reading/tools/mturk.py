"""Mechanical Turk's batch results."""

import json
from typing import Any

import pandas as pd

from ..flatten import flatten
from ..names import fold, key
from ..schema import Schema
from ..table import Status, Table, filled, satisfies


def wrote(table: Table, names: dict[str, str]) -> bool:
    """Whether a table is a batch."""
    return {"hitid", "workerid"} <= names.keys() and any(name.startswith("answer.") for name in names)


def mark(table: Table, names: dict[str, str], schema: Schema) -> None:
    """Say what its columns mean."""
    if column := names.get("answer.taskanswers"):  # A form of crowd elements puts its answers in one cell.
        forms = [_form(cell, table, row) for row, cell in enumerate(table.text(column))]
        unpacked = flatten(pd.DataFrame({"Answer": forms}), table.sources[0], schema)
        new = unpacked.cells.drop(columns=[one for one in unpacked.reserved if unpacked.is_nested(one)])
        table.cells = pd.concat(
            [table.cells.drop(columns=[column, *new], errors="ignore"), new], axis="columns"
        )
    inputs, answers = (
        [one for one in table.columns if fold(one).startswith(kind)] for kind in ("input.", "answer.")
    )
    table.roles = {"document": [names["hitid"]], "annotator": [names["workerid"]], "label": answers}
    if len(inputs) == 1 and not key(inputs[0]).endswith(("id", "url")):
        table.roles["text"] = inputs
    table.reserved = set(table.columns) - set(inputs)
    if "assignmentstatus" in names:
        rejected = satisfies(table.text(names["assignmentstatus"]), lambda cell: fold(cell) == "rejected")
        table.rows["status"][rejected] = Status.REJECTED
    if "reject" in names:  # A requester who reviews a batch offline rejects work by writing a reason there.
        table.rows["status"][filled(table.cells[names["reject"]])] = Status.REJECTED


def _form(cell: str, table: Table, row: int) -> Any:
    try:
        return json.loads(cell or "[{}]")[0]
    except (ValueError, LookupError, TypeError):
        problem = "Answer.taskAnswers is not as MTurk writes it. Download the batch again."
        raise ValueError(f"{table.where(row)}: {problem}") from None
