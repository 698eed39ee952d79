"""What is set aside before the votes are read: models' labels, and a column that groups the annotators."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..wording import counted, listed, quoted
from ._ballots import Ballots
from ._cells import Column
from ._labels import Labels
from ._names import bare, fold, key
from ._options import Options
from ._table import Table
from ._vocabulary import canonical

# What programs write for an empty cell. Anything else, such as "N/A" or "...", is the model's own reply.
_NOT_ASKED = {"", "NA", "<NA>", "#N/A", "nan", "NaN", "null", "NULL"}


@dataclass(frozen=True)
class _Answers:
    """What one judge said, and about which document."""

    documents: Column
    cells: Column


class Aside:
    """The columns and votes that `--judge` and `--by` name, taken out so that they sway no other choice."""

    def __init__(self, table: Table, options: Options) -> None:
        self._table, self._options = table, options
        self._answers: dict[str, _Answers] = {}
        named = {judge: self._column_named(judge, "--judge") for judge in options.judge}
        self._columns = {judge: name for judge, name in named.items() if name}
        self._by = self._column_named(options.by, "--by") if options.by else None
        taken = [*self._columns.values(), *filter(None, [self._by])]
        if len(set(taken)) < len(taken):
            raise ValueError(f"--judge and --by name a column twice among {listed(taken)}. Name each once.")
        self._cells = {name: table.columns.pop(name) for name in taken}
        table.roles = {
            role: left
            for role, names in table.roles.items()
            if (left := [n for n in names if n not in taken])
        }
        people = [
            name for name in options.annotators if fold(name) not in map(fold, [*taken, *self._columns])
        ]
        if options.annotators and not people:
            raise ValueError("--annotators names no person, only what --judge or --by sets aside. Add one.")
        self.options = replace(options, annotators=people)

    def without_judges(self, ballots: Ballots, ids: Column) -> Ballots:
        """The people's ballots. The judges' are kept for `verdicts`."""
        for judge in self._options.judge:
            if name := self._columns.get(judge):
                pieces = [(ids, self._cells[name]), *filter(None, [self._table.only_joined.get(name)])]
                self._answers[judge] = _Answers(*map(Column.stack, zip(*pieces, strict=True)))
            else:
                theirs = self._ballots_by(judge, ballots)
                self._answers[judge] = _Answers(ids.take(ballots.rows[theirs]), ballots.values.take(theirs))
                ballots = ballots.take(~theirs)
        if self._answers and not len(ballots.rows):
            raise ValueError(f"{self._table.name} has only the judge's labels. Add some votes by people.")
        return ballots

    def verdicts(self, labels: Labels, voted: Column, notes: list[str]) -> pd.DataFrame | None:
        """A row for each judge and document, as `read_votes_and_verdicts` gives. `voted` has people's."""
        tables = [self._verdicts_of(judge, labels) for judge in self._answers]
        for judge, table in zip(self._answers, tables, strict=True):
            read = table["label"].notna()
            alone = int((read & ~table["document"].isin(voted.values)).sum())
            notes.append(
                f"Kept out of the votes: the judge {quoted(judge)}, with "
                f"{counted(int(read.sum()), 'model-labelled document')} ({alone:,} that no person labelled) "
                f"and {counted(int(table['unreadable'].notna().sum()), 'unreadable verdict')}."
            )
        return pd.concat(tables, ignore_index=True) if tables else None

    def about_annotators(self, votes: Ballots) -> dict[str, Column]:
        """The --by column for each vote, named as one of --annotator-info is."""
        if self._by is None:
            return {}
        cells = self._cells[self._by].take(votes.rows).map(str.strip)
        return {"annotator_" + bare(self._by).removeprefix("annotator_"): cells}

    def _column_named(self, name: str, option: str) -> str | None:
        columns = self._table.columns
        found = [one for one in columns if one == name] or [
            one for one in columns if key(one) == key(name) and key(name)
        ]
        if len(found) > 1 or self._table.doubled.intersection(found):
            raise ValueError(f"{self._table.name}: two columns are named {quoted(name)}. Rename one.")
        for role, given in self._options.named.items():
            if found and key(found[0]) in map(key, [given, *given.split(",")]):
                raise ValueError(f"{option} and --{role} both name {quoted(found[0])}. Name another column.")
        return found[0] if found else None

    def _ballots_by(self, judge: str, ballots: Ballots) -> np.ndarray:
        people = ballots.annotators.compact() if ballots.annotators else Column.constant("", 0)
        if not (theirs := people.test(lambda one: fold(one) == fold(judge))).any():
            raise ValueError(
                f"{self._table.name}: --judge {quoted(judge)} is neither a column "
                f"({listed(self._table.columns, limit=20)}) nor an annotator "
                f"({listed(filter(None, people.values)) or 'none is named'})."
            )
        return theirs

    def _verdicts_of(self, judge: str, labels: Labels) -> pd.DataFrame:
        answers, options = self._answers[judge], self._options
        # A model often adds a full stop, quotation marks or Markdown's stars to its answer.
        cells = answers.cells.map(lambda cell: cell.strip("*`\"' \t\r\n").rstrip(".").strip("*`\"'"))
        named = dict.fromkeys(map(canonical, options.negative), 0)
        named |= dict.fromkeys(map(canonical, options.positive), 1)
        codes = replace(labels, meanings=named | labels.meanings).classes_of(cells)
        unreadable = np.isnan(codes) & ~answers.cells.test(lambda cell: cell.strip() in _NOT_ASKED)
        table = pd.DataFrame(
            {
                "document": answers.documents.to_pandas(),
                "code": codes,
                "unreadable": pd.Series(answers.cells.to_pandas()).str.strip().where(unreadable),
            }
        )[answers.documents.filled()]
        if table["code"].isna().all():
            raise ValueError(
                f"{self._table.name}: no verdict of the judge {quoted(judge)} "
                f"({listed(table['unreadable'].dropna().unique(), limit=4) or 'all are blank'}) is among "
                f"the people's labels ({listed(labels.meanings)}). Write its verdicts as they write theirs."
            )
        table = self._one_each(judge, table)
        label = table["code"]
        if len(labels.classes) > 2:
            known = table["code"].fillna(-1).astype(int)
            label = pd.Categorical.from_codes(known, pd.Index(labels.classes), ordered=labels.ordered)
        return table.assign(judge=judge, label=label)[["document", "judge", "label", "unreadable"]]

    def _one_each(self, judge: str, table: pd.DataFrame) -> pd.DataFrame:
        """A row a document: with its verdict, else with an unreadable answer, else blank."""
        read = table.dropna(subset="code")
        if self._options.repeats == "error":
            differing = read.drop_duplicates(["document", "code"])["document"]
            if (again := differing.duplicated()).any():
                raise ValueError(
                    f"{self._table.name}: the judge {quoted(judge)} has different verdicts on document "
                    f"{quoted(differing[again].iloc[0])}. Keep one, or pass --repeats first or last."
                )
        ordered = [read[::-1] if self._options.repeats == "last" else read, table.dropna(subset="unreadable")]
        return pd.concat([*ordered, table]).drop_duplicates("document").sort_index()
