"""Texts that have no votes yet, read a chunk at a time so that a file's size does not decide the memory."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pandas as pd

from ..._common.wording import counted, listed, quoted
from .load import as_table, parse
from .load.delimited import csv_file
from .load.files import check_encodings, find_files, opened
from .load.rows import HEAD, Block, Chunks, Sheet, as_block, grid
from .names import fold, header_score, usual
from .propose import choose_text
from .propose.proposal import Proposal, readings_for
from .propose.shapes import names_if_headless
from .questions import AmbiguousFileError, Question, Reading
from .schema import Schema, parse_options
from .table import Source, Table, filled, strings
from .vocabulary import is_prose

TEXT_OPTIONS = ("text", "document", "encoding", "sheet", "records", "columns", "no_quoting", "delimiter")
_ROWS, _CHARACTERS = 10_000, 2_000_000  # A chunk ends at whichever comes first.
_MAX_NOTES = 10
_NO_DELIMITER = "\x1f"  # for a single column: a control character that nobody types


class TextFile:
    """A file of texts. Iterating gives Series of texts, indexed by document, with an entry for every row.

    Text files and Parquet are streamed. A workbook or a .json file is held whole.

    Args:
        path: In any format that `read_votes` reads, or a .txt file with a text on each line.
        likely: For "text" and "document", the column to take if the file has it and none was named.
        **options: Those keywords of `read_votes` that are in `TEXT_OPTIONS`.

    Attributes:
        done: The share of the file that has been read.
        notes: Which columns were read, and anything else worth knowing, once the file has been read.
    """

    def __init__(self, path: str | Path, likely: Mapping[str, str] | None = None, **options: Any) -> None:
        if unknown := options.keys() - set(TEXT_OPTIONS):
            raise ValueError(
                f"{min(unknown)} is not an option for texts. They are {', '.join(TEXT_OPTIONS)}."
            )
        self._path, self._likely, self._schema = Path(path).expanduser(), likely or {}, parse_options(options)
        self.done, self.notes = 0.0, list[str]()

    def __iter__(self) -> Iterator[pd.Series]:
        chosen, blank = None, 0
        for table in self._tables():
            chosen = chosen or self._choose(table)
            for name in chosen.named if table.sources[0].unit != "row" else ():  # Records may lack a key.
                if not table.matching(name):
                    table.cells[name] = strings([""] * len(table))
            schema = Proposal(table, chosen).schema
            texts = table.texts(*schema.text)
            ids = texts.str.strip() if schema.document == schema.text else table.ids(*schema.document)
            if schema.document != schema.text and not (named := filled(ids)).all():
                raise ValueError(
                    f"{table.where(named.argmin())}: {quoted(','.join(schema.document))} is blank. Fill in "
                    "the id, or name another column with --document."
                )
            self.notes += table.notes[: max(0, _MAX_NOTES - len(self.notes))]
            blank += int((~filled(texts)).sum())
            yield pd.Series(
                texts.to_numpy(object), pd.Index(ids.astype(str), name="document"), object, "text"
            )
        if not chosen:
            raise ValueError(f"{self._path.name} is empty: it has no rows of data. Save or export it again.")
        if blank:
            self.notes.append(f"The text is blank in {counted(blank, 'row')}.")

    def _tables(self) -> Iterator[Table]:
        schema = self._schema
        files = find_files([self._path], schema.encoding)
        check_encodings([file.path for file in files], schema.encoding)
        for number, file in enumerate(files):
            with opened(file, schema.encoding) as text:
                for sheet in parse(text, file, schema, _chunks, _table_or_lines):
                    for frame in _slices(sheet.frames):
                        share = (
                            frame.index[-1] / sheet.size
                            if sheet.size
                            else cast(IO[bytes], text.buffer).tell() / max(file.size, 1)
                        )
                        self.done = (number + share) / len(files)
                        # An embedding, as Parquet gives it, would take longer than the texts.
                        wanted = [
                            not (isinstance(cell, np.ndarray) and cell.dtype.kind == "f")
                            for cell in frame.iloc[0]
                        ]
                        yield as_table(frame.loc[:, wanted], sheet, schema)

    def _choose(self, table: Table) -> Schema:
        """Settle the two columns on the first chunk."""
        proposal, present = Proposal(table, self._schema), set(map(fold, table.columns))
        for role, name in self._likely.items():
            there = fold(name) in present or {fold(part) for part in name.split(",")} <= present
            if there and not getattr(proposal.schema, role) and not {"document", "text"} <= present:
                proposal.take(role, proposal.find(name, role), "as in the votes")
        ids = table.roles.get("document")
        question = _find_text(proposal) or proposal.take_one(
            "document",
            ids or usual("document", proposal.free()),
            "where the file keeps it" if ids else "by its name",
        )
        if question:
            raise AmbiguousFileError(question.problem, question.readings)
        if not proposal.schema.document:
            proposal.take("document", list(proposal.schema.text), "the text, since there is no id column")
        for role in ("text", "document"):
            name = ",".join(getattr(proposal.schema, role))
            self.notes.append(f"{role.capitalize()}: {quoted(name)} ({proposal.reasons[role]}).")
        return proposal.schema


def _slices(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for frame in (frame for frame in frames if not frame.empty):
        yield from (frame.iloc[start : start + _ROWS] for start in range(0, len(frame), _ROWS))


def _find_text(proposal: Proposal) -> Question | None:
    table, candidates = proposal.table, [*proposal.free(), *proposal.schema.document]
    question = proposal.take_one("text", usual("text", candidates), "by its name")
    if question or proposal.schema.text:
        return question
    if len(table.columns) == 1 and any(map(str.isalpha, "".join(table.text(table.columns[0])))):
        proposal.take_one("text", candidates, "the only column")
    if question := choose_text(proposal):
        return question
    if not proposal.schema.text:
        problem = (
            f"no column of texts was found among {listed(table.columns, limit=60)}. Name one with --text."
        )
        return proposal.ask(problem, readings_for("text", candidates))
    text, header = proposal.schema.text[0], table.sources[0].header
    if header and not proposal.given.columns and ((names := names_if_headless(proposal)) or is_prose(text)):
        names = names or ["text" if one.strip() == text else f"column{n}" for n, one in enumerate(header, 1)]
        return Question(
            f"{table.name} seems to have no header: its column of texts starts with {quoted(text)}.",
            [
                Reading("If that is a text too", {"columns": names}),
                Reading("If that is the column's name", {"text": text}),
            ],
        )
    return None


def _table_or_lines(text: IO[str], source: Source, schema: Schema, chunks: Chunks) -> Sheet:
    """A text file, which may have a single column. Then nothing in it separates cells."""
    head = list(islice(filter(str.strip, text), HEAD))
    text.seek(0)
    if not head:
        return Sheet(source)
    # A column's name does not follow a space, as a word in a sentence does.
    names = [header_score(re.split(r"[,;\t|](?! )", line.strip()), schema) for line in head]
    if schema.columns or schema.delimiter:
        single = len(schema.columns) == 1
    elif source.format == "txt":
        headed = re.search(r"[,;\t|]", head[0]) and (names[0] or schema.named)
        single = not (headed or all("\t" in line.strip("\n") for line in head[:2]))
    else:
        single = max(names) < 2 and not re.search(r"[,;\t|]", re.sub(r'"[^"]*"', "", head[0]))
    if not single:
        return csv_file(text, source, schema, chunks)
    if source.format != "txt":
        return csv_file(text, source, replace(schema, delimiter=_NO_DELIMITER), chunks)
    rows = [[line.rstrip("\n")] for line in islice(text, HEAD)]
    text.seek(0)
    return grid(rows, _lines(text), source, replace(schema, columns=("text",)), chunks)


def _lines(text: IO[str]) -> Iterator[Block]:
    first = 1
    while lines := text.readlines(_CHARACTERS):
        yield as_block([[line.rstrip("\n")] for line in lines], first)
        first += len(lines)


def _chunks(items: Iterator[Any]) -> Iterable[list[Any]]:
    """Lists of numbered records; or blocks of rows and Parquet's batches, one at a time."""
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        size += len(str(item)) if isinstance(item, tuple) else _CHARACTERS
        if len(chunk) == _ROWS or size >= _CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
