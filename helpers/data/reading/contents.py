"""What a column holds, judged from a sample of its cells."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .schema import Schema
from .table import Cell, Keyed, Table, filled, flat
from .vocabulary import MISSING, as_number, canonical, choices_in, is_prose, obvious_positives

_SAMPLE = 1_000  # cells that are enough to tell what a column holds
_FEW = 20  # different values, beyond which a column is not taken for votes unless it is named


class Contents:
    """The columns of a table, by what they hold."""

    def __init__(self, table: Table, schema: Schema) -> None:
        self._table, self._schema = table, schema
        self._samples, self._labels = dict[str, list[Cell]](), dict[str, Counter[str]]()
        self._classes = frozenset(map(canonical, schema.classes))
        self._positive = frozenset(map(canonical, schema.positive))
        self._missing = (MISSING.keys() - self._classes) | set(map(canonical, schema.missing))

    def sample(self, name: str) -> list[Cell]:
        """Cells from all over a column, none of them empty."""
        if name not in self._samples:
            column = self._table.cells[name]
            if len(column) > _SAMPLE:
                rows = np.flatnonzero(column.astype(bool) if column.dtype == object else filled(column))
                column = column.take(rows[:: len(rows) // _SAMPLE + 1])
            self._samples[name] = list(filter(None, column.to_numpy(object).tolist()))
        return self._samples[name]

    def labels(self, name: str) -> Counter[str]:
        """The canonical labels in a sample, without marks for no vote."""
        if name not in self._labels:
            cells, counts = Counter(self.sample(name)), Counter[str]()
            if len(cells) > max(4 * _FEW, cells.total() / 2):  # ids, texts or measurements
                counts.update(map(flat, cells.elements()))
            else:
                for choices, count in zip(choices_in(cells, self._schema), cells.values(), strict=True):
                    for label in {canonical(choice[:100]) for choice in choices} - self._missing:
                        counts[label] += count
            self._labels[name] = counts
        return self._labels[name]

    def is_prose(self, name: str) -> bool:
        """Whether most cells read as sentences."""
        cells = self.sample(name)[:: len(self.sample(name)) // 40 + 1]
        return 2 * sum(is_prose(flat(cell, "")) for cell in cells) > len(cells)

    def is_object(self, name: str) -> bool:
        """Whether a column holds JSON objects."""
        return self._table.is_nested(name) and Keyed in map(type, self.sample(name))

    def vocabulary(self, name: str) -> frozenset[str]:
        """A column's usual labels, if they are the named classes, a clear pair, or hold a positive word."""
        return self._vocabulary(self.labels(name))

    def could_be_votes(self, name: str) -> bool:
        """Whether a column holds a few values that recur, among them any that the options name."""
        counts = self.labels(name)
        if self._classes:
            return _mostly(counts, self._classes)
        if not 0 < len(counts) <= _FEW or (self._positive and self._positive.isdisjoint(counts)):
            return False
        numbers = list(map(as_number, counts))
        shares = all(0 <= number <= 1 for number in numbers) and any(number % 1 for number in numbers)
        return (len(counts) < counts.total() or len(counts) <= 3) and not (shares or self.is_prose(name))

    def panels(self, names: list[str]) -> list[list[str]]:
        """The sets of columns that hold mostly the same labels: a typo must not hide an annotator."""
        unanimous = sum((self.labels(name) for name in names if len(self.labels(name)) == 1), Counter[str]())
        clear = self._groups(names, [self._vocabulary(unanimous), *map(self.vocabulary, names)])
        rest = [name for name in names if not any(name in one for one in clear) and self.could_be_votes(name)]
        unclear = self._groups(rest, (frozenset(self.labels(name)) for name in rest[:_FEW]))
        # Labels that do not speak for themselves make a rival only in as many columns.
        panels = [*clear, *(panel for panel in unclear if all(len(panel) >= len(one) for one in clear))]
        return [panel for panel in panels if any(map(self.could_be_votes, panel))] or panels

    def _groups(self, names: list[str], vocabularies: Iterable[frozenset[str]]) -> list[list[str]]:
        groups = {
            tuple(name for name in names if _mostly(self.labels(name), one)) for one in set(vocabularies)
        }
        widest = [group for group in groups if not any(set(group) < set(other) for other in groups)]
        return [list(group) for group in sorted(widest) if len(group) > 1]

    def _vocabulary(self, counts: Counter[str]) -> frozenset[str]:
        if self._classes:
            return self._classes if _mostly(counts, self._classes) else frozenset()
        common = frozenset(dict(counts.most_common(2)))
        if _mostly(counts, common) and obvious_positives(common) is not None:
            return common
        words = {label for label in self._positive if re.search(r"[^\W\d]", label)}
        return frozenset(counts if words & counts.keys() and len(counts) <= 10 else ())


def _mostly(counts: Counter[str], labels: frozenset[str]) -> bool:
    return 2 * sum(counts[label] for label in labels) > counts.total()


def has_repeats(column: pd.Series) -> bool:
    """Whether some cell is in a column twice. Its first rows often show that."""
    return not (column[:_SAMPLE].is_unique and column.is_unique)


def varies_within(column: pd.Series, groups: pd.Series, *, blanks: bool = False) -> bool:
    """Whether two rows of one group hold different values. A blank counts only if `blanks`."""
    if len(column) > _SAMPLE and varies_within(column[:_SAMPLE], groups[:_SAMPLE], blanks=blanks):
        return True
    codes, values = pd.factorize(column)
    if len(values) <= 200:
        codes = pd.factorize(np.array([canonical(value) for value in values], dtype=object))[0][codes]
    rows = slice(None) if blanks else filled(column)
    group = pd.factorize(groups)[0][rows]
    return len(pd.unique(group * len(values) + codes[rows])) > len(pd.unique(group))
