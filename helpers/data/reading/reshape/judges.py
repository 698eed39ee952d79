"""Models' labels, which are taken out before the votes are read so that they sway no other choice."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...._common.wording import counted, listed, quoted
from ..coding import Coding
from ..names import fold, key
from ..schema import ROLES, Schema
from ..table import Table, distinct, each, filled, flat, satisfies
from ..vocabulary import canonical

# What programs write for an empty cell. Anything else, such as "N/A" or "...", is the model's own reply.
_NOT_ASKED = {"", "NA", "<NA>", "#N/A", "nan", "NaN", "null", "NULL"}


def take_columns(table: Table, schema: Schema) -> tuple[dict[str, pd.Series], Schema]:
    """Remove the columns that --judge and --by name. Return them by those names, and what is left to read."""
    found = {}
    for option, name in [*(("judge", judge) for judge in schema.judge), ("by", schema.by)]:
        if name and table.matching(name):
            found[name] = column = table.find(name, option)
            for role in (role for role in ROLES if role not in ("annotators", "counts")):
                if key(column) in [
                    key(part) for one in getattr(schema, role) for part in (one, *one.split(","))
                ]:
                    raise ValueError(
                        f"--{option} and --{role} both name {quoted(column)}. Name another column."
                    )
    if len(set(found.values())) < len(found) or schema.by in schema.judge:
        raise ValueError(f"--judge and --by name a column twice among {listed(found)}. Name each once.")
    people = tuple(
        name for name in schema.annotators if fold(name) not in map(fold, [*found, *found.values()])
    )
    if schema.annotators and not people:
        raise ValueError("--annotators names no person, only what --judge or --by takes out. Add one.")
    columns = {name: table.text(column).rename(column) for name, column in found.items()}
    table.cells = table.cells.drop(columns=list(found.values()))
    roles = {role: [name for name in names if name in table.cells] for role, names in table.roles.items()}
    table.roles = {role: names for role, names in roles.items() if names or not table.roles[role]}
    return columns, replace(schema, annotators=people)


def take_votes(table: Table, votes: pd.DataFrame, judge: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The raw votes of the others, and those of a judge who is among the annotators."""
    people = votes.get("annotator", votes["document"][:0])
    if not (theirs := satisfies(people, lambda name: fold(name) == fold(judge))).any():
        raise ValueError(
            f"{table.name}: --judge {quoted(judge)} is neither a column ({listed(table.columns, limit=20)}) "
            f"nor an annotator ({listed(filter(None, distinct(people)[1])) or 'none is named'})."
        )
    if theirs.all():
        raise ValueError(f"{table.name} has only the judge's labels. Add some votes by people.")
    return votes[~theirs], votes[theirs]


def verdicts_of(
    table: Table, judge: str, said: pd.DataFrame, coding: Coding, schema: Schema, voted: pd.Series
) -> pd.DataFrame:
    """A row for each document, from the `document` and `value` of what a judge said. `voted` has people's."""
    said = said[filled(said["document"])]
    answers = each(said["value"], lambda cell: flat(cell).strip())
    # A model often adds a full stop, quotation marks or Markdown's stars to its answer.
    cells = each(answers, lambda cell: cell.strip("*`\"' \t\r\n").rstrip(".").strip("*`\"'"))
    named = {
        canonical(one): side
        for side, labels in enumerate([schema.negative, schema.positive])
        for one in labels
    }
    codes = replace(coding, positions=named | coding.positions).positions_of(cells)
    unreadable = answers.astype(str).where(np.isnan(codes) & ~satisfies(answers, _NOT_ASKED.__contains__))
    rows = pd.DataFrame(
        {"document": said["document"].astype(str).array, "code": codes, "unreadable": unreadable}
    )
    if (read := rows.dropna(subset="code")).empty:
        raise ValueError(
            f"{table.name}: no verdict of the judge {quoted(judge)} "
            f"({listed(unreadable.dropna().unique(), limit=4) or 'all are blank'}) is among the people's "
            f"labels ({listed(coding.positions)}). Write its verdicts as they write theirs."
        )
    differing = read.drop_duplicates(["document", "code"])["document"]
    if schema.repeats == "error" and (again := differing.duplicated()).any():
        raise ValueError(
            f"{table.name}: the judge {quoted(judge)} has different verdicts on document "
            f"{quoted(differing[again].iloc[0])}. Keep one, or pass --repeats first or last."
        )
    # Each document keeps its verdict, else an unreadable answer, else a blank.
    preferred = [read[::-1] if schema.repeats == "last" else read, rows.dropna(subset="unreadable"), rows]
    rows = pd.concat(preferred).drop_duplicates("document").sort_index()
    labelled = rows["document"][rows["code"].notna()]
    table.notes.append(
        f"Kept out of the votes: the judge {quoted(judge)}, with "
        f"{counted(len(labelled), 'model-labelled document')} "
        f"({(~labelled.astype(object).isin(voted.to_numpy(object))).sum():,} that no person labelled) and "
        f"{counted(rows['unreadable'].count(), 'unreadable verdict')}."
    )
    label = rows["code"] if len(coding.classes) == 2 else coding.column(rows["code"].fillna(-1).to_numpy(int))
    return rows.assign(judge=judge, label=label)[["document", "judge", "label", "unreadable"]]
