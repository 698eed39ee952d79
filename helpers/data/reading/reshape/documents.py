"""What belongs to a document and not to a vote: its id, its text, its group and its part."""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np
import pandas as pd

from ...._common.wording import counted, listed, quoted
from ..contents import varies_within
from ..names import plain_id
from ..schema import Schema
from ..table import Positions, Table, distinct, each, filled, pick, strings
from ..vocabulary import comparable, is_blank

MAX_CHARACTERS = 1_000_000


def document_ids(table: Table, schema: Schema) -> pd.Series:
    """The document of each row."""
    if not schema.document:
        several = len(table.sources) > 1
        return strings(
            [table.where(row) if several else str(n) for row, n in enumerate(table.rows["number"])]
        )
    if schema.document == schema.text:
        first: dict[str, str] = {}
        return each(
            table.texts(*schema.text).str.strip(), lambda text: first.setdefault(comparable(text), text)
        )
    ids, notes = table.ids(*schema.document), list[str]()
    merged = one_spelling(ids, "document", notes)
    if notes and schema.text and varies_within(each(table.texts(*schema.text), comparable), merged):
        table.notes.append(
            "Some ids are spelt alike, as 1 and 1.0 are. Their texts differ, so they stay apart."
        )
        return ids
    table.notes += notes
    return merged


def one_spelling(ids: pd.Series, noun: str, notes: list[str]) -> pd.Series:
    """Merge ids that differ only by a program's doing, as 1 and 1.0 do. Any other id stays as typed."""
    values = pd.Series(ids.unique())
    unusual = {value: plain_id(value) for value in distinct(values[values.str.contains(r"\.0$|[^ -~]")])[1]}
    present = set(distinct(values)[1] if unusual else ())
    if not (merges := {value: plain for value, plain in unusual.items() if value != plain in present}):
        return ids
    value, plain = next(iter(merges.items()))
    notes.append(
        f"Merged two spellings of {counted(len(merges), noun)}, such as {quoted(plain)} and "
        f"{quoted(value) if value.isascii() else 'the same in another Unicode form'}."
    )
    return each(ids, lambda value: merges.get(value, value))


class Documents:
    """The rows of a table that hold a vote, gathered by document. Row i is about `ids[numbers[i]]`."""

    def __init__(self, table: Table, numbers: Positions, ids: pd.Series, rows: Positions) -> None:
        self._table, self._rows = table, rows
        self._codes, voted = pd.factorize(numbers[rows])
        self.ids = pick(ids, voted)
        self.of_row = np.full(len(table), -1)
        self.of_row[rows] = self._codes

    def texts(self, names: tuple[str, ...]) -> pd.Series:
        """Each document's text."""
        texts = self.single(self._table.texts(*names), "text")
        lengths = texts.str.len().to_numpy(np.int64)
        if lengths.max() > MAX_CHARACTERS:
            place = self._table.where(np.argmax(self.of_row == lengths.argmax()))
            raise ValueError(
                f"{place}: the text has {lengths.max():,} characters, over the limit of {MAX_CHARACTERS:,}. "
                "Shorten it, or check that its quotation mark is closed."
            )
        if blank := int((~filled(texts)).sum()):
            self._table.notes.append(f"The text is blank for {counted(blank, 'document')}.")
        return texts

    def groups(self, name: str) -> pd.Series:
        """Each document's group. One that has none is a group of its own."""
        cells = one_spelling(self._table.ids(name), "group", self._table.notes)
        marks = [cell for cell in distinct(cells)[1] if 0 < len(cell) < 6 and is_blank(cell)]
        groups = self.single(cells.mask(cells.isin(marks), ""), "group")
        if (alone := ~filled(groups)).any():
            blank = f"blank or {listed(sorted(marks))}" if marks else "blank"
            self._table.notes.append(
                f"The group is {blank} for {counted(int(alone.sum()), 'document')}; each stands alone."
            )
        return groups.mask(alone, "(no group) " + self.ids)

    def single(self, cells: pd.Series, role: str) -> pd.Series:
        """Each document's one value. Two different ones are an error."""
        values, clash = self.gather(cells, comparable)
        if not clash:
            return values
        both = [cells.iloc[row] for row in clash]
        # Long texts are shown from where they part.
        start = max(next(n for n, (one, other) in enumerate(zip_longest(*both)) if one != other) - 30, 0)
        this, that = (quoted("..." * bool(start) + value[start:]) for value in both)
        raise ValueError(
            f"{self._table.where(clash[0])}: document {quoted(self.ids.iloc[self.of_row[clash[0]]])} has the "
            f"{role} {this}, but {that} at {self._table.where(clash[1])}. Correct one, or name a column that "
            "tells documents apart with --document."
        )

    def gather(self, column: pd.Series, form: Callable[[str], str]) -> tuple[pd.Series, list[int]]:
        """Each document's first value that is not blank, and two rows that differ in `form`, if any do."""
        codes, values = pd.factorize(column.array)
        full = filled(pd.Series(values))[codes[self._rows]]
        rows, documents = self._rows[full], self._codes[full]
        first = np.full(len(self.ids), -1)
        first[documents[::-1]] = rows[::-1]
        differs = np.flatnonzero(codes[rows] != codes[first[documents]])
        pairs = np.column_stack([rows[differs], first[documents[differs]]])
        unseen = ~pd.Index(codes[pairs] @ [len(values), 1]).duplicated()
        clashes = (
            pair.tolist() for pair in pairs[unseen] if len({form(values[code]) for code in codes[pair]}) > 1
        )
        return pick(pd.Series(values), np.where(first < 0, -1, codes[first])), next(clashes, [])
