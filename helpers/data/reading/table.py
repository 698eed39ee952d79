"""A DataFrame of strings and lists that knows where each row came from, and the limits on its size."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..._common.wording import listed, quoted
from .names import bare, fold, key

Cell: TypeAlias = str | tuple[Any, ...]  # A list is a tuple, so that cells can be hashed.
Mask: TypeAlias = NDArray[np.bool_]
Positions: TypeAlias = NDArray[np.intp]

LIMITS = {"rows": 10_000_000, "votes": 10_000_000, "bytes": 2_000_000_000, "cells": 500_000_000}
_ROW = np.dtype([("source", np.int32), ("number", np.int64), ("status", np.int8)])
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


class Keyed(tuple[tuple[str, Cell], ...]):
    """A cell that holds an object, as its keys with their values."""


class Status(IntEnum):
    """What an annotation tool says of a row. From SKIPPED on, it is no vote."""

    UNKNOWN = 0
    SUBMITTED = 1
    ABSENT = 2  # nobody has looked, so a blank is no unticked box
    SKIPPED = 3
    CANCELLED = 4
    REJECTED = 5


class Source(NamedTuple):
    """A file, or a sheet of a workbook."""

    name: str
    owner: str  # the annotator, should it turn out to be one person's
    format: str
    unit: str = "row"  # what the user's editor numbers
    columns: frozenset[str] = frozenset()  # folded
    header: tuple[str, ...] = ()  # in CSV or a workbook, the row that was taken for it


@dataclass
class Table:
    """The cells of some files. A column has Arrow's strings, or objects if some cell is a list."""

    cells: pd.DataFrame
    sources: list[Source]
    rows: NDArray[np.void]  # each row's source, number there and status
    notes: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    reserved: set[str] = field(default_factory=set)  # columns that are used only when named
    doubled: set[str] = field(default_factory=set)  # names that a file gives to two columns
    joined: set[str] = field(default_factory=set)  # columns from a second file, which holds no votes
    tool: str = ""
    roles: dict[str, list[str]] = field(default_factory=dict)  # where the format keeps each role
    checkboxes: bool | None = None  # whether several answers could be chosen, if the tool says
    headings: dict[tuple[int, str], str] = field(default_factory=dict)  # a survey's question, by source

    @classmethod
    def of(cls, columns: dict[str, pd.Series], source: Source, numbers: Any, **more: Any) -> "Table":
        """The table of one source."""
        rows = np.zeros(len(numbers), _ROW)
        rows["number"] = numbers
        cells = frame_of(list(columns), [one.array for one in columns.values()], pd.RangeIndex(len(rows)))
        source = source._replace(columns=frozenset(map(fold, columns)))
        return cls(cells, [source], rows, **more)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def name(self) -> str:
        """The files, for a message."""
        return listed([source.name for source in self.sources], quote=False, limit=3)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self.cells.columns.tolist())

    def copy(self) -> "Table":
        """A table whose columns and notes can be changed without changing this one's."""
        parts = {
            name: getattr(self, name).copy() for name in ("rows", "notes", "guesses", "reserved", "roles")
        }
        return replace(self, cells=self.cells.copy(deep=False), joined=set(self.joined), **parts)

    def keep(self, rows: Mask | Positions) -> None:
        """Drop the other rows."""
        self.cells, self.rows = self.cells.iloc[rows].reset_index(drop=True), self.rows[rows]

    def where(self, row: int | np.integer[Any]) -> str:
        """A row as the user would look for it: "votes.csv, row 12"."""
        source = self.sources[self.rows["source"][row]]
        return f"{source.name}, {source.unit} {self.rows['number'][row]}"

    def is_nested(self, name: str) -> bool:
        """Whether a column holds lists or objects."""
        return bool(self.cells[name].dtype == object)

    def text(self, name: str, separator: str = ", ") -> pd.Series:
        """A column as strings, whatever it holds."""
        column = self.cells[name]
        return each(column, lambda cell: flat(cell, separator)) if self.is_nested(name) else column

    def ids(self, *names: str) -> pd.Series:
        """A column without the spaces around its cells; or several, as in "c7 | 2"."""
        first, *others = (self.text(name).str.strip() for name in names)
        if not others:
            return first
        return first.str.cat(others, sep=" | ").where(
            np.any([filled(one) for one in (first, *others)], 0), ""
        )

    def texts(self, *names: str) -> pd.Series:
        """A column of texts; or several, with an empty line between them."""
        columns = [self.text(name, "\n\n") for name in names]
        if len(columns) == 1:
            return columns[0]
        rows = zip(*(column.to_numpy(object) for column in columns), strict=True)
        return strings(["\n\n".join(filter(str.strip, row)) for row in rows])

    def has(self, name: str) -> Mask:
        """For each row, whether its file has a column. One that no file has was made for them all."""
        having = np.array([fold(name) in source.columns for source in self.sources])
        return np.take(having | ~having.any(), self.rows["source"])

    def matching(self, name: str) -> list[str]:
        """The columns that a name may mean, by the strictest comparison that finds any."""
        spellings: tuple[Callable[[str], str], ...] = (fold, bare, key)
        found = ([one for one in self.columns if spell(one) == spell(name) != ""] for spell in spellings)
        return [name] if name in self.cells else next(filter(None, found), [])

    def find(self, name: str, option: str) -> str:
        """The column that the caller means, however they spelt it."""
        matches = self.matching(name)
        # Label Studio's data may hold a key that is also the name of the question.
        matches = [one for one in matches if one in self.roles.get(option, [])] or matches
        if len(matches) != 1:
            raise ValueError(
                f"{self.name}: there is no column {quoted(name)}. The columns are "
                f"{listed(self.columns, limit=60)}. Give one of them to --{option}."
            )
        self.require_single(matches)
        return matches[0]

    def require_single(self, names: Iterable[str]) -> None:
        """Refuse a name that two columns have."""
        for name in names if self.doubled else ():
            if fold(name) in self.doubled:
                raise ValueError(f"{self.name}: two columns are named {quoted(name)}. Rename one.")


def stack(tables: Sequence[Table]) -> Table:
    """Tables one below the other, their columns matched by name."""
    if len(tables) == 1:
        return tables[0].copy()
    if len({table.tool for table in tables}) > 1:
        kinds = [f"{table.name} ({table.tool or 'plain table'})" for table in tables]
        raise ValueError(f"These files differ in kind: {listed(kinds, quote=False)}. Read them apart.")
    spelling: dict[str, str] = {}
    named = [[spelling.setdefault(fold(name), name) for name in table.columns] for table in tables]
    sizes = list(map(len, tables))
    check_limit(sum(sizes), "rows", tables[-1].name)
    check_limit(sum(sizes) * len(spelling), "cells", tables[-1].name)
    frames = [
        table.cells if names == table.columns else table.cells.set_axis(names, axis="columns")
        for table, names in zip(tables, named, strict=True)
    ]
    rows = np.concatenate([table.rows for table in tables], dtype=_ROW)
    rows["source"] = np.repeat(np.arange(len(tables)), sizes)
    roles: dict[str, list[str]] = {}
    for role, names in (pair for table in tables for pair in table.roles.items()):
        roles[role] = list(dict.fromkeys([*roles.get(role, []), *(spelling[fold(name)] for name in names)]))
    return Table(
        pd.concat(frames, ignore_index=True).fillna(""),
        [table.sources[0] for table in tables],
        rows,
        notes=[note for table in tables for note in table.notes],
        guesses=list(dict.fromkeys(guess for table in tables for guess in table.guesses)),
        reserved={spelling.get(fold(name), name) for table in tables for name in table.reserved},
        doubled={name for table in tables for name in table.doubled},
        tool=tables[0].tool,
        roles=roles,
    )


def check_limit(count: float, noun: str, name: str) -> None:
    """Refuse more rows, votes, bytes or cells than the reader holds."""
    if count > LIMITS[noun]:
        raise ValueError(f"{name}: more than the limit of {LIMITS[noun]:,} {noun}. Read a part of the data.")


def frame_of(names: Sequence[str], arrays: Iterable[Any], index: Any) -> pd.DataFrame:
    """Some arrays side by side. The names stay Python's strings: Arrow's are slow to look up."""
    frame = pd.DataFrame(dict(enumerate(arrays)), index, copy=False)
    frame.columns = pd.Index(names, dtype=object)
    return frame


def strings(values: Sequence[Cell]) -> pd.Series:
    """A column of strings."""
    return pd.Series(pd.arrays.ArrowStringArray(pa.array(values, pa.large_string())))


def column_of(cells: Sequence[Cell]) -> pd.Series:
    """A column of strings, or of objects if some cell is a list."""
    if set(map(type, cells)) <= {str}:
        return strings(cells)
    return pd.Series(np.fromiter(cells, dtype=object), dtype=object)


def distinct(column: pd.Series) -> tuple[Positions, list[Any]]:
    """The different cells in order of appearance, and before them which of those each row has."""
    codes, values = pd.factorize(column.to_numpy() if column.dtype == object else column.array)
    return codes, np.asarray(values, dtype=object).tolist()


def pick(column: pd.Series, rows: Positions) -> pd.Series:
    """Some cells of a column, and a blank for the row -1."""
    if len(rows) == len(column) and np.array_equal(rows, np.arange(len(rows))):
        return column.reset_index(drop=True)
    blank = {"allow_fill": True, "fill_value": ""} if rows.min(initial=0) < 0 else {}
    return pd.Series(column.array.take(rows, **blank), dtype=column.dtype)


def each(column: pd.Series, function: Callable[[Any], Cell]) -> pd.Series:
    """A function of every cell, worked out once for each different one."""
    codes, values = distinct(column)
    return pick(column_of(list(map(function, values))), codes)


def satisfies(column: pd.Series, test: Callable[[Any], object]) -> Mask:
    """For each cell, whether something is true of it."""
    codes, values = distinct(column)
    return np.fromiter(map(test, values), dtype=bool, count=len(values))[codes]


def filled(column: pd.Series) -> Mask:
    """For each cell, whether it holds more than spaces."""
    if column.dtype == object:
        return satisfies(column, lambda cell: cell.strip() if isinstance(cell, str) else cell)
    cells = pa.array(column, pa.large_string())
    return ~np.asarray(pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)))


def flat(cell: Cell, separator: str = ", ") -> str:
    """A cell as one string."""
    if isinstance(cell, Keyed):
        return separator.join(f"{name}: {flat(value)}" for name, value in cell)
    return cell if isinstance(cell, str) else separator.join(map(flat, cell))


def as_cell(value: object, *, clean: bool = False) -> str:
    """A typed value as text: nothing for a missing one, and a whole number without its decimal point.

    With `clean`, what no file can hold, such as half an emoji where a text was cut short, becomes a mark.
    """
    if isinstance(value, str):
        return _UNWRITABLE.sub("\ufffd", value) if clean else value
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return "" if value is None or value is pd.NA or value != value else str(value)
