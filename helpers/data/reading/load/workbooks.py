"""Workbooks: which sheets hold the votes, and their cells as they are shown."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ...._common.wording import listed, quoted
from ..names import family, fold, header_score, usual
from ..questions import AmbiguousFileError, Reading
from ..schema import Schema
from ..table import Source, as_cell
from .files import check_unzipped
from .rows import HEAD, Chunks, Row, Sheet, as_block, find_header, grid

_SPELT = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")  # How a workbook holds what XML cannot.
_Page = tuple[str, bool, Iterator[Row]]  # its title, whether it is visible, and its rows


def workbook(book: io.BytesIO, source: Source, schema: Schema, chunks: Chunks) -> list[Sheet]:
    """The sheets of a workbook that hold votes."""
    name = source.name
    if source.format != "xls":
        check_unzipped(book, name)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and drop-down lists
            every = list(_xlsx(book) if source.format == "xlsx" else _calamine(book))
            pages = {
                title: list(rows)
                for title, visible, rows in every
                if (fold(title) == fold(schema.sheet) if schema.sheet else visible)
            }
    except Exception as error:  # Damage surfaces as an error of zipfile, zlib, the XML parser or the library.
        raise ValueError(f"{name} is not a readable workbook. Save it as CSV, or again as .xlsx.") from error
    titles = [title for title, _, _ in every]
    if schema.sheet and not pages:
        raise ValueError(
            f"{name} has no sheet {quoted(schema.sheet)}. Pass --sheet with one of {listed(titles)}."
        )
    headers = {
        title: frozenset(map(fold, rows[find_header(rows[:HEAD], schema)])) - {""}
        for title, rows in pages.items()
        if any(map(any, rows[:HEAD]))
    }
    chosen = [title for title in headers if _heads_votes(headers[title], schema)] or list(headers)
    if len({headers[title] for title in chosen}) > 1:
        raise AmbiguousFileError(
            f"{name} has several different sheets: {listed(titles)}. Name one with --sheet.",
            [Reading(f"For the sheet {quoted(title)}", {"sheet": title}) for title in chosen],
        )
    sheets = []
    for title in chosen:
        own = Source(f"{name}[{title}]", title, source.format) if len(chosen) > 1 else source
        width = max(map(len, pages[title][:HEAD]))  # Further down, a cell beside the table is a remark.
        rows = [row[:width] + [""] * (width - len(row)) for row in pages[title]]
        sheets.append(grid(rows[:HEAD], iter([as_block(rows)]), own, schema, chunks, ragged=True))
        sheets[-1].size = len(pages[title])
    if sheets and (others := [title for title in titles if title not in chosen]):
        sheets[0].notes.append(f"{name}: read sheet {listed(chosen)} and not {listed(others)} (see --sheet).")
    return sheets


def _heads_votes(header: frozenset[str], schema: Schema) -> bool:
    if schema.vote_columns:
        return any(fold(name) in header for name in schema.vote_columns)
    return header_score(header, schema) > 1 and bool(usual("label", header) or any(map(family, header)))


def _xlsx(book: io.BytesIO) -> Iterator[_Page]:
    """Read by openpyxl, which alone knows that a cell shows 7 as 007."""
    import openpyxl

    def shown(cell: Any) -> str:
        text = _SPELT.sub(lambda found: chr(int(found[1], 16)).strip("\r\0"), as_cell(cell.value))
        whole = type(cell.value) in (int, float) and cell.value % 1 == 0
        return text.zfill(len(cell.number_format)) if whole and set(cell.number_format) == {"0"} else text

    for page in openpyxl.load_workbook(book, read_only=True, data_only=True).worksheets:
        page.reset_dimensions()  # Some programs record the wrong size.
        yield page.title, page.sheet_state == "visible", (list(map(shown, row)) for row in page.iter_rows())


def _calamine(book: io.BytesIO) -> Iterator[_Page]:
    import python_calamine as calamine

    book.seek(0)
    pages = calamine.CalamineWorkbook.from_filelike(book)
    for page in pages.sheets_metadata:
        if page.typ == calamine.SheetTypeEnum.WorkSheet:
            rows = pages.get_sheet_by_name(page.name).to_python(skip_empty_area=False)
            visible = page.visible == calamine.SheetVisibleEnum.Visible
            yield page.name, visible, (list(map(as_cell, row)) for row in rows)
