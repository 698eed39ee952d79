"""The labels that a file holds, and the class that each stands for."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._common.wording import counted, listed, quoted
from .questions import Question, Reading
from .schema import Schema
from .table import Positions, distinct
from .vocabulary import YES_OR_NO, canonical, choices_in


@dataclass(frozen=True)
class Tally:
    """The canonical labels in a column of votes."""

    codes: Positions  # for each vote, which of the different cells it is
    choices: list[list[str]]  # for each different cell, its labels
    counts: Counter[str]
    spelling: dict[str, str]  # the commonest, for each label
    where: Callable[[int], str]  # the file and row of a vote

    @classmethod
    def of(cls, votes: pd.Series, schema: Schema, where: Callable[[int], str]) -> "Tally":
        """Count some votes."""
        codes, cells = distinct(votes)
        choices, counts, spelling, commonest = [], Counter[str](), {}, Counter[str]()
        for typed, size in zip(choices_in(cells, schema), np.bincount(codes).tolist(), strict=True):
            labels = {canonical(choice): choice.strip() for choice in typed}
            choices.append(list(labels))
            for label in labels:
                counts[label] += size
                if size > commonest[label]:
                    spelling[label], commonest[label] = labels[label], size
        return cls(codes, choices, counts, spelling, where)

    @property
    def checkboxes(self) -> bool:
        """Whether some vote chooses several labels."""
        return any(len(labels) > 1 for labels in self.choices)

    def without(self, labels: Collection[str]) -> "Tally":
        """The same, not counting some labels."""
        return replace(self, counts=Counter({one: n for one, n in self.counts.items() if one not in labels}))

    def is_rare(self, label: str) -> bool:
        """Whether a label has so few votes that it may be a slip."""
        return self.counts[label] <= max(1, 0.02 * self.counts.total())

    def place(self, label: str) -> str:
        """Where a label is first seen."""
        return self.where(int(np.array([label in labels for labels in self.choices])[self.codes].argmax()))

    def found(self, limit: int = 12) -> str:
        """The commonest labels, with their votes."""
        found = [f"{quoted(self.spelling[label])} ({count:,})" for label, count in self.counts.most_common()]
        return listed(found, quote=False, limit=limit)

    def stray(self, label: str, doubt: str, readings: list[Reading]) -> Question:
        """The question about a label that may be a slip."""
        found = f"{quoted(self.spelling[label])} ({counted(self.counts[label], 'vote')})"
        return Question(f"{self.place(label)}: {found} {doubt}. If it is a slip, correct it.", readings)


@dataclass(frozen=True)
class Coding:
    """What each canonical label stands for."""

    positions: dict[str, int]  # in `classes`
    missing: dict[str, str]  # for each label that is no vote, of what kind
    classes: list[Any] = field(default_factory=lambda: [0, 1])
    ordered: bool = False
    guesses: list[str] = field(default_factory=list)

    def column(self, positions: Positions) -> Any:
        """The vote table's `label`."""
        if len(self.classes) == 2:
            return positions.astype(np.int64)
        return pd.Categorical.from_codes(positions, pd.Index(self.classes), ordered=self.ordered)

    def positions_of(self, cells: pd.Series) -> np.ndarray:
        """The class that each of some other cells stands for, or NaN. With two, any yes or no will do."""
        yes_or_no = YES_OR_NO if len(self.classes) == 2 else {}
        if any(yes_or_no.get(label, side) != side for label, side in self.positions.items()):
            yes_or_no = {label: 1 - side for label, side in yes_or_no.items()}  # as with --positive no
        codes, values = distinct(cells)
        meanings = yes_or_no | self.positions
        return np.array([meanings.get(canonical(cell[:100]), np.nan) for cell in values], dtype=float)[codes]
