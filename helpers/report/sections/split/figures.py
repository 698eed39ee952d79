"""The report's section on the split: its parts, its leaks, and what a leak check does not look for."""

from typing import Any

import pandas as pd

from ....evaluation.split_checks import tying_columns, uneven_parts
from ....leakage.groups import longest_stock_phrase
from ....leakage.leaks import find_leaks
from ....leakage.splits import PARTS, Split, group_times
from ..._store.request import FolderSplit
from ..._study import Study
from .findings import name_in_file

_MAX_UNEVEN = 5


def split_section(study: Study, split: Split, repeated: pd.Series, by_time: bool) -> dict[str, Any]:
    """The size of each part, what earlier parts give away, and how the parts differ."""
    leaks = find_leaks(
        split.train,
        split.validation,
        split.test,
        time="time" if by_time else None,
        stock_words=longest_stock_phrase(study.documents, split.assignment),
        families=judged_families(study, split),
    )
    documents, parts = study.documents[["count", "hard"]], {}
    part = split.assignment["part"].reindex(documents.index)
    for name in PARTS:
        inside = part == name
        sizes = None if name == "test" else study.class_sizes(documents[inside])
        parts[name] = {
            "documents": inside.sum(),
            "groups": split.assignment["group"][inside].nunique(),
            "votes": documents["count"][inside].sum(),
            "majority_positive": sizes[1] if sizes and study.encoded.binary else None,
            "by_class": sizes,
            "repeated": repeated[inside].sum(),
        }
    traits = study.traits.drop(columns="time", errors="ignore") if by_time else study.traits
    return {
        "parts": parts,
        "largest_group": split.assignment["group"].value_counts().max(),
        "leaks": leaks.counts,
        "stock_phrases": len(leaks.stock_phrases),
        "by_time": by_time,
        "related": related_columns(study, part),
        "uneven": uneven_parts(traits, part)[:_MAX_UNEVEN],
    }


def related_columns(study: Study, part: pd.Series) -> list[dict[str, Any]]:
    """The metadata columns that tie held-out texts to training texts, clearest first."""
    if "text" not in study.documents:
        return []
    columns = study.traits.columns.intersection(study.documents.columns)
    metadata = study.documents[columns].mask(study.traits[columns] == "(blank)")
    return tying_columns(study.documents["text"], metadata, part)


def repeated_texts(study: Study, split: Split) -> pd.Series:
    """Which held-out documents have the text of a training document, or a near-duplicate of it."""
    train = split.assignment["part"].reindex(study.documents.index) == "train"
    families = judged_families(study, split)
    return families.isin(families[train]) & ~train


def judged_families(study: Study, split: Split) -> pd.Series:
    """The families of near-duplicates, divided where the split has their texts in different groups.

    A pair is judged once, when the later of its texts arrives. More texts move the n-grams' weights, and so
    would carry some old pairs over the threshold, but a stored split stands.
    """
    families, assignment = study.families, split.assignment.reindex(study.documents.index)
    groups = assignment["group"].mask(assignment["stock_phrase"])  # A stock phrase is in many groups.
    groups = groups.fillna(groups.groupby(families).transform("first")).fillna(-1)
    return families.groupby([families, groups]).ngroup()


def split_history(chosen: FolderSplit, assignment: pd.DataFrame, origin: dict[str, Any]) -> dict[str, Any]:
    """How the split was made, and what has become of it."""
    overlap = None
    if seen := origin.get("seen"):
        in_test = assignment["part"] == "test"
        trained, validated = (pd.Series(assignment.index.isin(seen[p]), assignment.index) for p in PARTS[:2])
        related = (trained | validated).groupby(assignment["group"]).transform("any")
        kinds = {
            "train": trained,
            "validation": validated & ~trained,
            "related": related & ~trained & ~validated,
        }
        overlap = {kind: int((found & in_test).sum()) for kind, found in kinds.items()}
    return {
        "seed": origin["seed"],
        "number": origin["number"],
        "published": origin.get("published"),
        "grouped_by": name_in_file(origin.get("grouped_by", "")) or None,
        "extensions": origin.get("extensions", 0),
        "left_out": chosen.left_out,
        "overlap": overlap,
        "later_than_held_out": later_than_held_out(chosen),
    }


def later_than_held_out(chosen: FolderSplit) -> int:
    """In an extended split by time, the documents whose group has a vote from a later part's time."""
    if (
        not (chosen.split and chosen.origin)
        or chosen.origin["seed"] is not None
        or "extensions" not in chosen.origin
    ):
        return 0
    part = chosen.split.assignment["part"]
    times = group_times(chosen.study.votes, chosen.split.assignment["group"], "time")
    return sum(
        int((times[part == name] > times[part.isin(PARTS[number + 1 :])].min()).sum())
        for number, name in enumerate(PARTS[:2])
    )
