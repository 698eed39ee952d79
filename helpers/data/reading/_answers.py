"""Finding filled-in review queues among the files, and taking the answers from them."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from ..review_sheet import ANSWER, KEY, REVIEWER
from ..spreadsheets import original_cell
from ..wording import quoted
from ._files import read_files
from ._names import key
from ._options import Options
from ._paths import WORKBOOKS, File
from ._table import Sheet, Table
from ._tools import recognised_table

_LARGEST_QUEUE = 100_000_000  # bytes
_ANY_KEY = re.compile(rb"r\d+-[0-9a-f]{14}")
_KEY_HEADER = re.compile(KEY.replace("_", ".?").encode(), re.IGNORECASE)
_START = 1_000_000  # bytes searched for the key's column


class Answer(NamedTuple):
    """One row of a queue, as it was typed."""

    where: str
    document: str
    key: str
    label: str
    reviewer: str


class Queue(NamedTuple):
    """A file or sheet of answers."""

    name: str
    tool: str
    answers: list[Answer]


def read_queues(file: File) -> list[Queue]:
    """The review queues in a file. The options that describe the file of votes do not apply to them."""
    if file.size > _LARGEST_QUEUE or not _mentions_key(data := file.read()):
        return []
    if file.path.suffix.lower() not in (*WORKBOOKS, ".parquet"):
        # A spreadsheet may save the texts in another encoding. They are not needed.
        data = data.decode(errors="replace").encode()
    header = Options(annotators=[ANSWER, REVIEWER, KEY])
    sheets = read_files([file._replace(read=lambda: data)], header)
    return [_queue(sheet, header) for sheet in sheets if key(KEY) in _columns(sheet)]


def is_queue(path: Path) -> bool:
    """Whether a file is a review queue, or a reviewer's copy of one."""
    return path.is_file() and path.stat().st_size <= _LARGEST_QUEUE and _mentions_key(path.read_bytes())


def _mentions_key(data: bytes) -> bool:
    """Whether the column is there with a key in it: a file of votes may have its own `review_key`."""
    starts = [data[:_START]]
    # What is damaged is left for the reader of votes to name.
    damage = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)
    with suppress(*damage), ZipFile(io.BytesIO(data)) as workbook:
        starts = [workbook.open(name).read(_START) for name in workbook.namelist()[:50]]
    return any(_KEY_HEADER.search(start) and _ANY_KEY.search(start) for start in starts)


def _columns(sheet: Sheet | Table) -> dict[str, str]:
    """Each column by its plain name, whatever a spreadsheet's user or a tool has made of that."""
    return {key(name): name for name in sheet.columns}


def _queue(sheet: Sheet, header: Options) -> Queue:
    table = Table([sheet]) if sheet.tool else recognised_table([sheet], header)
    return Queue(table.name, table.tool, list(_answers(table)))


def _answers(table: Table) -> Iterator[Answer]:
    columns = _columns(table)
    if table.tool:
        columns[REVIEWER] = table.roles["annotator"][0]
        if asked := [name for name in table.columns if name.startswith("answer.")]:
            columns[ANSWER] = f"answer.{ANSWER}" if len(asked) > 1 else asked[0]
    if twice := [name for name in table.doubled if key(name) in (ANSWER, REVIEWER)]:
        raise ValueError(f"{table.name}: two columns are named {quoted(twice[0])}. Give each person a file.")
    if columns.get(ANSWER) not in table.columns:
        if table.tool and not table.columns[columns[REVIEWER]].filled().any():
            return
        raise ValueError(
            f"{table.name} is a review queue with no column {ANSWER!r}. Give that name to the column of "
            "answers; or from Label Studio, export JSON."
        )

    def cell(name: str, row: int) -> str:
        return original_cell(table.columns[columns[name]][row]).strip() if name in columns else ""

    for row in range(len(table)):
        if cell(ANSWER, row) and not table.withdrawn[row]:
            yield Answer(table.where(row), *(cell(key(n), row) for n in ("document", KEY, ANSWER, REVIEWER)))
