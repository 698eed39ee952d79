"""Qualtrics: a row per respondent, under three rows of headings with the questions in the second."""

import numpy as np

from ..names import fold
from ..schema import Schema
from ..table import Status, Table, satisfies

_IMPORT_ID = '{"ImportId"'


def wrote(table: Table, names: dict[str, str]) -> bool:
    """Whether a table's third row of headings is there."""
    return len(table) > 2 and str(table.cells.iloc[1, 0]).startswith(_IMPORT_ID)


def mark(table: Table, names: dict[str, str], schema: Schema) -> None:
    """Take the questions from the further headings, and drop those."""
    third = np.flatnonzero(satisfies(table.text(table.columns[0]), lambda cell: cell.startswith(_IMPORT_ID)))
    table.headings = {
        (int(table.rows["source"][row]), name): str(table.cells[name].iloc[row - 1])
        for row in third
        for name, cell in table.cells.iloc[row].items()
        if '"QID' in cell and "_TEXT" not in cell
    }
    table.keep(np.delete(np.arange(len(table)), [*third, *third - 1]))
    table.reserved |= set(table.columns) - {name for _, name in table.headings}
    if "responseid" in names:
        table.roles = {"annotator": [names["responseid"]]}
    if channel := names.get("distributionchannel"):
        previews = satisfies(table.text(channel), lambda cell: fold(cell) == "preview")
        table.rows["status"][previews] = Status.CANCELLED
