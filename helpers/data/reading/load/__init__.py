"""The first step: from a file, by its ending, or from a DataFrame, to a table of strings and lists."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import cast

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ...._common.spreadsheets import original_cell
from ..flatten import flatten
from ..names import usual
from ..schema import Schema
from ..table import Source, Table, check_limit, each, stack
from ..tools import unnested
from .delimited import csv_file
from .files import JSON_LINES, WORKBOOKS, File, opened
from .records import KEY, json_file, json_lines
from .rows import Chunks, Sheet, drop_totals
from .workbooks import workbook

_UNREADABLE = (".numbers", ".gz", ".pdf", ".docx")
_PARQUET_ROWS = 2_000
# How `write_table` starts a file of documents. In anyone else's, an apostrophe belongs to the text.
_WRITTEN_HERE = '"document",'.encode("utf-8-sig")


def load(file: File, schema: Schema) -> list[Table]:
    """A table for each sheet of a file. A file with no rows gives an empty one."""
    check_limit(file.size, "bytes", file.name)
    tables = []
    with opened(file, schema.encoding) as text:
        for sheet in parse(text, file, schema, lambda rows: [rows]):
            frames = list(sheet.frames) or [pd.DataFrame()]
            tables.append(table := as_table(frames[0], sheet, schema))
            if sheet.source.header and len(table):
                drop_totals(table)
    return tables or [Table.of({}, Source(file.name, file.owner, ""), [])]


def load_frame(frame: pd.DataFrame, schema: Schema, number: int = 0) -> Table:
    """A DataFrame's table. An index with a name is a column, and messages count the rows from 0."""
    name = f"DataFrame {number}" if number else "the DataFrame"
    named = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = (frame.reset_index(named) if named else frame).reset_index(drop=True)
    return as_table(frame, Sheet(Source(name, name, "pandas")), schema)


def combine(tables: list[Table]) -> Table:
    """The tables that have rows, as one."""
    if not (full := [table for table in tables if len(table) and table.columns]):
        raise ValueError(f"{tables[0].name} is empty: it has no rows of data. Save or export it again.")
    whole = stack(full)
    whole.notes += [f"{table.name} has no rows." for table in tables if not len(table)]
    return whole


def parse(
    text: io.TextIOWrapper,
    file: File,
    schema: Schema,
    chunks: Chunks,
    lines: Callable[..., Sheet] = csv_file,
) -> list[Sheet]:
    """The sheets of an open file. Where the format allows, rows are parsed as each chunk is asked for."""
    ending, source = file.ending, Source(file.name, file.owner, file.ending[1:].replace("xlsm", "xlsx"))
    if ending in _UNREADABLE:
        raise ValueError(f"{file.name}: {ending} files are not read. Save it as CSV, xlsx or JSON Lines.")
    if ending in WORKBOOKS:
        return workbook(io.BytesIO(text.buffer.read()), source, schema, chunks) if file.size else []
    if ending == ".parquet":
        return [_parquet(text, source._replace(format="Parquet"), chunks)] if file.size else []
    if ending == ".json":
        return [json_file(text, source, schema)]
    if ending in JSON_LINES:
        return [json_lines(text, source, schema, chunks)]
    ours = cast(io.BufferedReader, text.buffer).peek(len(_WRITTEN_HERE)).startswith(_WRITTEN_HERE)
    return [replace(lines(text, source, schema, chunks), escaped=ours)]


def as_table(frame: pd.DataFrame, sheet: Sheet, schema: Schema) -> Table:
    """A chunk of a sheet as a table."""
    table = unnested(frame, sheet.source, schema) or flatten(frame, sheet.source, schema)
    table.notes[:0], sheet.notes[:] = sheet.notes, []
    # A review queue is known by its columns, since the spreadsheet that it was answered in saved it anew.
    if sheet.escaped or (sheet.source.header and {"document", "votes", "reason"} <= set(table.columns)):
        table.cells = table.cells.apply(each, args=[original_cell]).rename(columns=original_cell)
    if KEY in table.cells and sheet.source.format == "JSON":
        table.reserved.add(KEY)
        # pandas writes its row numbers as keys.
        others = usual("document", table.columns) or usual("annotator", table.columns)
        if not (others and table.text(KEY).str.isdigit().all()):
            table.roles.setdefault("document", [KEY])
    return table


def _parquet(text: io.TextIOWrapper, source: Source, chunks: Chunks) -> Sheet:
    def frames() -> Iterator[pd.DataFrame]:
        try:
            file, first = pq.ParquetFile(text.buffer, buffer_size=2**20, pre_buffer=False), 1
            sheet.size = file.metadata.num_rows
            for chunk in chunks(file.iter_batches(_PARQUET_ROWS, use_threads=False)):
                table = pa.Table.from_batches(_within_limits(chunk, source.name), file.schema_arrow)
                frame = table.to_pandas(
                    types_mapper=_ARROW_TYPES.get, ignore_metadata=True, maps_as_pydicts="lossy"
                )
                yield frame.set_axis(pd.RangeIndex(first, first := first + len(frame)))
        except (pa.ArrowException, OSError) as error:
            raise ValueError(f"{source.name} is not a readable Parquet file. Export it again.") from error

    sheet = Sheet(source, frames())
    return sheet


def _within_limits(batches: Iterable[pa.RecordBatch], name: str) -> Iterator[pa.RecordBatch]:
    rows = size = 0
    for batch in batches:
        check_limit(rows := rows + len(batch), "rows", name)
        check_limit(size := size + batch.nbytes, "bytes", f"{name}, unpacked")
        yield batch


# Strings stay in Arrow, and a long id keeps its digits beside a blank.
_ARROW_TYPES = dict.fromkeys([pa.string(), pa.large_string()], pd.StringDtype("pyarrow")) | {
    pa.int64(): pd.Int64Dtype(),
    pa.uint64(): pd.UInt64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}
