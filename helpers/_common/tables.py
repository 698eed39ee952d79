"""Writing a table for people or programs: CSV, xlsx, JSON Lines or Parquet, by the file's ending."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from .spreadsheets import spreadsheet_cell
from .storage import atomic_file
from .wording import listed, quoted

_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767
# XML cannot hold most control characters. A workbook spells them _x001B_, so that spelling is escaped too.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_table(table: pd.DataFrame | Iterable[pd.DataFrame], path: str | Path) -> None:
    """Write a table's columns, without its index. A failure leaves the earlier file as it was.

    No text becomes a formula: a workbook's cells are typed as text, and in a CSV file such a text gets an
    apostrophe before it, which the reader takes off again if the first column is `document`.

    Args:
        table: A DataFrame, or at least one chunk of it, each with the same columns. One chunk at a time is
            held in memory.
        path: Ends in .csv, .xlsx, .jsonl or .parquet. Its folder is made if need be.
    """
    path = Path(path).expanduser()
    write = table_writer(path.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        write([table] if isinstance(table, pd.DataFrame) else table, file)


def table_bytes(table: pd.DataFrame, name: str) -> bytes:
    """Return what `write_table` would put in a file of this name."""
    file = io.BytesIO()
    table_writer(name)([table], file)
    return file.getvalue()


def table_writer(name: str) -> Callable[[Iterable[pd.DataFrame], BinaryIO], None]:
    """Return the function that writes a file of this name, or raise ValueError."""
    writers = {".csv": _csv, ".xlsx": _xlsx, ".jsonl": _json_lines, ".parquet": _parquet}
    if (ending := Path(name).suffix.lower()) not in writers:
        raise ValueError(f"The format of {name} is unknown. End its name with one of {listed(writers)}.")
    return writers[ending]


def _header(chunk: pd.DataFrame) -> list[str]:
    return [str(name) for name in chunk.columns]


def _rows(chunk: pd.DataFrame) -> list[list[Any]]:
    """Python's own values, with None for a missing one."""
    return list(chunk.astype(object).where(chunk.notna(), None).to_numpy().tolist())


def _csv(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    for number, chunk in enumerate(chunks):
        text = io.StringIO()
        # Quoting keeps a text whole in a spreadsheet that also splits at semicolons.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row]
            for row in ([] if number else [_header(chunk)]) + _rows(chunk)
        )
        # Without the byte-order mark, Excel does not take the file for UTF-8.
        file.write(text.getvalue().encode("utf-8" if number else "utf-8-sig", errors="replace"))


def _json_lines(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    for chunk in chunks:
        header = _header(chunk)
        for row in _rows(chunk):
            file.write(json.dumps(dict(zip(header, row, strict=True)), default=str).encode() + b"\n")


def _parquet(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(one.rename(columns=str), preserve_index=False) for one in chunks)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))


def _xlsx(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def as_text(text: str) -> Any:
        spelt = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if len(spelt) > _CELL_LENGTH:
            raise ValueError(
                f"The text {quoted(text)} is longer than the {_CELL_LENGTH:,} characters that a workbook's "
                "cell holds. Write a .csv file instead."
            )
        cell = WriteOnlyCell(sheet, spelt)
        cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", True
        return cell

    book, written = Workbook(write_only=True), 0
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    try:
        for number, chunk in enumerate(chunks):
            if (written := written + len(chunk)) >= _SHEET_ROWS:
                raise ValueError(f"A sheet holds {_SHEET_ROWS:,} rows at most. Write a .csv file instead.")
            for row in ([] if number else [_header(chunk)]) + _rows(chunk):
                sheet.append([as_text(cell) if isinstance(cell, str) and cell else cell for cell in row])
    finally:
        book.save(file)  # Only saving removes openpyxl's own temporary file.
