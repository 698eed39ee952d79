"""Rows of cells, from CSV or a workbook: which is the header, and what stands below it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...wording import counted, listed, quoted
from ..names import fold, header_score
from ..questions import AmbiguousFileError, Reading
from ..schema import Schema
from ..table import Source, Table, check_limit, distinct
from ..vocabulary import as_number

Row = list[str]
Chunks = Callable[[Iterator[Any]], Iterable[Iterable[Any]]]  # cuts rows or records into chunks

HEAD = 50  # rows searched for the header
DELIMITERS = {",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "CSV with bars"}
_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum):?[\d\s.,%]*", re.IGNORECASE)


@dataclass
class Sheet:
    """A file or sheet as it is parsed: chunks of its rows, indexed by their numbers."""

    source: Source
    frames: Iterable[pd.DataFrame] = ()
    notes: list[str] = field(default_factory=list)
    size: int | None = None  # its rows, if that is known before they are read
    escaped: bool = False  # whether `write_table` wrote it, with apostrophes before formulas


def delimited(text: IO[str], source: Source, schema: Schema, chunks: Chunks) -> Sheet:
    """A CSV or TSV file."""
    head = list(islice(text, HEAD))
    if not any(map(str.strip, head)):
        return Sheet(source)
    quoting: Any = csv.QUOTE_NONE if schema.no_quoting else csv.QUOTE_MINIMAL

    def header_and_fit(delimiter: str) -> tuple[Row, tuple[int, ...]]:
        rows = list(csv.reader(head, delimiter=delimiter, quoting=quoting))
        header = rows[find_header(rows, schema)]
        named = len(header) == len(schema.columns) or header_score(header, schema)
        even = sum(len(row) == len(header) for row in rows)
        return header, (named, even, delimiter == "\t", len(header)) if len(header) > 1 else ()

    # csv.Sniffer is misled by a title, and by texts that hold separators. The header's names are not.
    trials = {
        one: header_and_fit(one) for one in schema.delimiter or DELIMITERS if one in "".join(head) + ","
    }
    delimiter = max(trials, key=lambda one: trials[one][1], default=schema.delimiter)
    lines: Iterable[str] = chain(head, text)
    if delimiter == "\t" and not schema.no_quoting:
        quoting = csv.QUOTE_MINIMAL if _is_quoted(lines) else csv.QUOTE_NONE
        text.seek(0)
        lines = text
    spaced = delimiter in trials and all(cell.startswith(" ") for cell in trials[delimiter][0][1:])
    rows = parse_csv(lines, source.name, delimiter=delimiter, quoting=quoting, skipinitialspace=spaced)
    return grid(rows, source._replace(format=DELIMITERS.get(delimiter, "CSV")), schema, chunks)


def _is_quoted(lines: Iterable[str]) -> bool:
    """Whether a TSV file quotes its cells. Many programs leave the quotation marks to the texts."""
    try:
        rows = csv.reader(lines, delimiter="\t", strict=True)
        # A cell that holds whole rows was opened by one text's quotation mark and closed by another's.
        return not any(
            "\n" in cell and cell.count("\t") >= max(len(row) - 1, 1) for row in rows for cell in row
        )
    except csv.Error:
        return False


def parse_csv(lines: Iterable[str], name: str, **dialect: Any) -> Iterator[Row]:
    """The rows of some lines. A quotation mark that is left open is a question."""
    number = 0
    try:
        for number, row in enumerate(csv.reader(lines, strict=True, **dialect), 1):  # noqa: B007
            yield row
    except csv.Error:
        raise AmbiguousFileError(
            f"{name}, row {number + 1}: a quotation mark is not closed where its cell ends. "
            'Put the whole cell in quotation marks and double those inside it ("").',
            [Reading("If every quotation mark belongs to its text", {"no_quoting": True})],
        ) from None


def find_header(head: list[Row], schema: Schema) -> int:
    """The first row with the most column names in it, or else the first that is about full."""
    scores = [header_score(row, schema) for row in head]
    if max(scores) > 1:
        return scores.index(max(scores))
    widths = [sum(bool(cell.strip()) for cell in row) for row in head]
    full = next(index for index, width in enumerate(widths) if width >= 0.7 * max(widths))
    return next((index for index in range(full) if scores[index] and widths[index] > 1), full)


def grid(
    rows: Iterator[Row], source: Source, schema: Schema, chunks: Chunks, *, ragged: bool = False
) -> Sheet:
    """The table in some rows. In a workbook they are `ragged`: a cell beside it is no sign of a fault."""
    sheet, head = Sheet(source), list(islice(rows, HEAD))
    if not any(map(any, head)):
        return sheet
    top, widest = find_header(head, schema), max(map(len, head))
    header = head[top]
    if not set(map(fold, schema.columns)) <= set(map(fold, header)):
        top, header = -1, list(schema.columns)
        if widest < len(header) or all(any(row[len(header) :]) for row in head if any(row)):
            raise ValueError(
                f"{source.name} has {counted(widest, 'column')}, and {len(header)} names were given for "
                f"them: {listed(header)}. Give one name for each."
            )
    elif any(map(any, head[:top])):
        sheet.notes.append(
            f"{source.name}: the header is row {top + 1}; what stands above it was passed over."
        )
    header = header + [""] * (widest - len(header)) * ragged
    sheet.source = source._replace(header=tuple(header))

    def frames() -> Iterator[pd.DataFrame]:
        first = top + 2
        for chunk in chunks(chain(head[top + 1 :], rows)):
            frame, first = _frame(iter(chunk), header, first, sheet, ragged)
            yield frame

    sheet.frames = frames()
    return sheet


def _frame(
    rows: Iterator[Row], header: Row, first: int, sheet: Sheet, ragged: bool
) -> tuple[pd.DataFrame, int]:
    """The rows that hold data, from the one numbered `first`; and the number of the row after them."""
    name, start, short = sheet.source.name, first, list[int]()
    batches, filler = [], list[int]()
    while batch := list(islice(rows, 500)):  # Arrow packs each batch, which spares memory.
        if set(map(len, batch)) != {len(header)}:
            short += [] if ragged else _short_rows(batch, len(header), first, name)
            batch = [row[: len(header)] + [""] * (len(header) - len(row)) for row in batch]
        columns = list(zip(*batch, strict=True))
        # Files that were joined end to end repeat their header.
        if header[0] in columns[0] or not all(map(str.strip, columns[0])):
            filler += [
                n for n, row in enumerate(batch, first) if row == header or not any(map(str.strip, row))
            ]
        batches.append([pa.array(cells, pa.large_string()) for cells in columns])
        check_limit((first := first + len(batch)) - start, "rows", name)
    if short and header[-1] != "Reject":  # MTurk leaves its last two columns off every row.
        sheet.notes.append(
            f"{name}: {counted(len(short), 'row')} had too few cells, first row {short[0]}; "
            "the rest were taken as blank."
        )
    arrays = (pd.arrays.ArrowStringArray(pa.chunked_array(one)) for one in zip(*batches, strict=True))
    frame = pd.DataFrame(dict(enumerate(arrays)), pd.RangeIndex(start, first), copy=False)
    frame.columns = pd.Index(header if batches else [], dtype=object)
    return frame.drop(index=filler) if filler else frame, first


def _short_rows(rows: list[Row], width: int, first: int, name: str) -> list[int]:
    """The numbers of the rows with too few cells. One with too many is an error."""
    for number, row in enumerate(rows, first):
        if extra := [cell for cell in row[width:] if cell.strip()]:
            raise ValueError(
                f"{name}, row {number}: {len(row)} cells under a header of {width}, with {quoted(extra[0])} "
                "left over. Put quotation marks around any text that holds the separator."
            )
    return [number for number, row in enumerate(rows, first) if len(row) < width and any(map(str.strip, row))]


def drop_totals(table: Table) -> None:
    """Pass over a last row that calls itself a total, or holds a word and sums that no other row reaches."""
    last = {name: cell for name, column in table.cells.items() if (cell := column.array[-1].strip())}
    cells = list(last.values())
    if not _TOTALS.fullmatch(" ".join(cells)):
        numbers = np.array([as_number(cell) for cell in cells[1:]])
        if len(table) < 3 or len(numbers) < 2 or np.isnan(numbers).any() or re.search(r"\d| .* ", cells[0]):
            return
        columns = (distinct(table.cells[name].iloc[:-1]) for name in list(last)[1:])
        above = np.nan_to_num([np.array(list(map(as_number, values)))[codes] for codes, values in columns])
        sums, highest = above.sum(axis=1), above.max(axis=1)
        if not (sums.any() and np.allclose(sums, numbers)):
            return
        if not (sums > highest).any() or (len(table) < 5 and highest.max() > 1):
            table.guesses.append(
                f"{table.where(-1)} ({quoted(cells[0])}) is read as a document, though its numbers are the "
                "sums of those above. If it holds totals, delete it."
            )
            return
    table.notes.append(f"{table.name}: row {table.rows['number'][-1]} holds totals, and was passed over.")
    table.keep(np.arange(len(table) - 1))
