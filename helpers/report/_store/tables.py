"""The tables that leave a report's folder."""

import csv
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...data.spreadsheets import spreadsheet_cell
from ...data.tables import table_bytes
from .state import STATE

if TYPE_CHECKING:
    from .._study import Study

_PART_FILES = {part: f"parts/{part}.jsonl" for part in ("train", "validation", "test")}
TABLES = ("split.csv", *_PART_FILES.values())
LEFT_OUT = "left_out.csv"


def split_tables(study: "Study", assignment: pd.DataFrame, test: dict[str, list[Any]]) -> dict[str, str]:
    """The split for a spreadsheet, and each part for a program. The test part has no labels."""
    sheet = assignment[["part", "group"]].rename(index=spreadsheet_cell)
    contents = [sheet.to_csv(quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")]
    table = study.documents.filter(["text"]).assign(group=assignment["group"]).join(study.tallies)
    if study.encoded.binary:
        table = table.assign(soft=study.soft, hard=study.documents["hard"])
    else:
        names = [str(name) for name in study.classes]
        table = table.assign(
            counts=[dict(zip(names, row, strict=True)) for row in table["counts"]],
            soft=study.soft.set_axis(names, axis="columns").to_dict("records"),
            hard=[study.classes[code] for code in study.documents["hard"].cat.codes],
        )
    parts = [table[assignment["part"][table.index] == part].reset_index() for part in ("train", "validation")]
    parts.append(pd.DataFrame(test).filter(["document", "text"]))
    contents += [rows.to_json(orient="records", lines=True) for rows in parts]
    return dict(zip(TABLES, contents, strict=True))


def left_out_table(folder: Path, left_out: list[dict[str, str]]) -> dict[str, bytes]:
    """The list of the documents that have no part, if there are any or an earlier run listed some."""
    table, path = pd.DataFrame(left_out, columns=["document", "reason"]), folder / LEFT_OUT
    ours = path.exists() and path.read_bytes().startswith(table_bytes(table[:0], LEFT_OUT))
    if left_out and path.exists() and not ours:
        raise ValueError(f"{path} is not as this command writes it. Nothing was changed. Move it elsewhere.")
    return {LEFT_OUT: table_bytes(table, LEFT_OUT)} if left_out or ours else {}


def written_texts(folder: Path) -> dict[str, str]:
    """Each document's text at the last run, as far as the parts still hold them."""
    paths = [folder / name for name in _PART_FILES.values() if (folder / name).exists()]
    return {one: str(row["text"]) for path in paths for one, row in _rows(path) if "text" in row}


def stale_table(folder: Path, assignment: dict[str, list[Any]]) -> str | None:
    """The name of a table that is not of this split. Version 0.1 moved its files into place one by one."""
    if not old_draft(folder, STATE).exists():  # The state went first, so a draft of it means that none did.
        for name in TABLES:
            if old_draft(folder, name).exists():
                return name
    parts = dict(zip(assignment["document"], assignment["part"], strict=True))
    for part, name in _PART_FILES.items():
        if (folder / name).exists() and any(parts.get(one) != part for one, _ in _rows(folder / name)):
            return name
    return None


def old_draft(folder: Path, name: str) -> Path:
    """Where version 0.1 kept a file that it had not yet moved into place."""
    return folder / "sealed" / f"{Path(name).name}.draft"


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for line in path.read_bytes().splitlines():
        with suppress(KeyError, TypeError, ValueError):  # Lines of the user's own are their affair.
            row = json.loads(line)
            yield str(row["document"]), row
