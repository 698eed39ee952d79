"""doccano, which exports a file for each user and names it after them."""

import numpy as np

from ..names import is_vague, usual
from ..schema import Schema
from ..table import Status, Table, each, filled


def wrote(table: Table, names: dict[str, str]) -> bool:
    """Whether a table has an id, a text and a label but no annotator, in a form that doccano gives them."""
    if not {"id", "text", "label"} <= names.keys():
        return False
    signs = ".zip/" in table.sources[0].name or table.is_nested(names["label"])
    commented = "Comments" in table.cells
    if people := usual("annotator", names):  # An uploaded `username` is the text's author.
        once_each = not table.cells[[names["id"]]].assign(source=table.rows["source"]).duplicated().any()
        return commented and signs and once_each and is_vague("annotator", people[0])
    return commented or signs


def mark(table: Table, names: dict[str, str], schema: Schema) -> None:
    """Say what its columns mean."""
    label, source = names["label"], table.rows["source"]
    table.reserved |= {names.get("comments", "Comments")}
    if not table.is_nested(label):
        table.cells[label] = each(
            table.cells[label], lambda cell: tuple(cell.split("#")) if "#" in cell else cell
        )
    # There is a file for every member, also one who never annotated.
    idle = np.bincount(source, filled(table.cells[label])) == 0
    table.rows["status"][idle[source]] = Status.ABSENT
