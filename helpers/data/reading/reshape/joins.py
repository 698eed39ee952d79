"""Choosing rows, and adding a second file that describes the documents or the annotators."""

import numpy as np
import pandas as pd

from ...._common.wording import counted, listed, quoted
from ..names import bare, fold, key, plain_id, usual
from ..questions import AmbiguousFileError, Reading
from ..table import Table, distinct, each, filled, pick, satisfies
from ..vocabulary import canonical


def keep_where(table: Table, conditions: tuple[str, ...]) -> None:
    """Keep the rows that meet conditions such as "emotion=joy". Those on one column are alternatives."""
    wanted: dict[str, list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not equals:
            raise ValueError(f"--where is {quoted(condition)}. Give a column and a value, as in emotion=joy.")
        wanted.setdefault(table.find(name, "where"), []).append(value)
    for name, values in wanted.items():
        cells, size = each(table.text(name), canonical), len(table)
        for value in values:
            if not (cells == canonical(value)).any():
                held = listed(distinct(table.text(name))[1])
                raise ValueError(
                    f"{table.name}: no row has {quoted(value)} in {quoted(name)}. It holds {held}."
                )
        table.keep(satisfies(cells, set(map(canonical, values)).__contains__))
        kept = f"Kept {len(table):,} of {counted(size, 'row')}"
        table.notes.append(f"{kept}, where {quoted(name)} is {listed(values)}.")
        table.reserved |= {name} if len(values) == 1 else set()


def join_documents(
    table: Table, ids: tuple[str, ...], other: Table, wanted: tuple[str, ...]
) -> dict[str, pd.DataFrame]:
    """Add another table's columns, matched by document. Return their cells for the documents left over."""
    own, keys = table.ids(*ids), _key_columns(other, ids, "document")
    theirs, taken = each(other.ids(*keys), plain_id), set(map(fold, table.columns))
    spare = ~satisfies(theirs, set(map(plain_id, distinct(own)[1])).__contains__)
    left_over = {}
    for name, column in _look_up(own, other, keys, "document", table.notes).items():
        if not wanted or fold(name) in map(fold, wanted):
            title = name
            while fold(title) in taken:
                title += "_joined"
            table.cells[title] = column
            table.joined.add(title)
            left_over[title] = pd.DataFrame({"document": theirs, "value": other.text(name)})[spare]
    return left_over


def describe_annotators(people: pd.Series, name: str, other: Table, notes: list[str]) -> dict[str, pd.Series]:
    """The columns of the --annotator-info file for each vote."""
    found = _look_up(people, other, _key_columns(other, (name,), "annotator"), "annotator", notes)
    return {about_annotators(title): column.str.strip() for title, column in found.items()}


def about_annotators(name: str) -> str:
    """What a column that describes annotators is called in the vote table."""
    return "annotator_" + bare(name).removeprefix("annotator_")


def _key_columns(other: Table, names: tuple[str, ...], role: str) -> list[str]:
    """The columns with the votes' own names for the ids, else the one with a usual name, else the first."""
    other.require_single(other.columns)
    if len(names) > 1:
        return [other.find(name, role) for name in names]
    alike = [title for title in other.columns if key(title) == key(names[0])]
    return [*alike, *other.roles.get("document", []), *usual(role, other.columns), *other.columns][:1]


def _look_up(
    ids: pd.Series, other: Table, keys: list[str], role: str, notes: list[str]
) -> dict[str, pd.Series]:
    """The other table's columns with a cell for each id, blank where it has no such row."""
    spell = plain_id if role == "document" else lambda one: fold(plain_id(one))
    theirs, by = each(other.ids(*keys), spell), quoted(",".join(keys))
    codes, names = distinct(theirs)
    first = np.flatnonzero(~pd.Index(codes).duplicated())
    columns = {name: other.text(name) for name in other.columns if name not in (*keys, *other.reserved)}
    for name, column in columns.items() if len(first) < len(other) else ():
        if (differs := (column != pick(column, first[codes])).to_numpy(bool) & filled(theirs)).any():
            row = differs.argmax()
            raise ValueError(
                f"{other.where(row)}: {role} {quoted(theirs.iloc[row])} is there twice, with another "
                f"{quoted(name)} at {other.where(first[codes[row]])}. Keep one row."
            )
    row_of = {name: row for name, row in zip(names, first.tolist(), strict=True) if name}
    which, ours = distinct(ids)
    rows = np.array([row_of.get(spell(one), -1) for one in ours])
    absent = [one for one, row in zip(ours, rows, strict=True) if row < 0 and one]
    if role == "document" and keys[0] in absent and not usual(role, keys):
        header = ["id", *(f"column{number}" for number in range(2, len(other.columns) + 1))]
        raise AmbiguousFileError(
            f"{other.name} seems to have no header. Name its columns with --join-columns.",
            [Reading("If the ids come first", {"join_columns": header})],
        )
    if (rows < 0).all():
        raise ValueError(
            f"{other.name}: no {role} in {by} ({listed(names, limit=3)}) is among the votes' "
            f"({listed(ours, limit=3)}). Give the ids the same name in both files."
        )
    matched = set(rows.tolist()) - {-1}
    spare = [name for name, row in row_of.items() if row not in matched]
    notes += other.notes
    notes.append(
        f"Joined {other.name} by {by}: {counted(len(matched), role)} in both, {_some(absent)} only among "
        f"the votes, and {_some(spare)} only there."
    )
    return {name: pick(column, rows[which]) for name, column in columns.items()}


def _some(ids: list[str]) -> str:
    return f"{len(ids):,} ({listed(ids, limit=3)})" if ids else "none"
