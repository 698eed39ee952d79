"""A check of columns that were taken for annotators: do they behave like a panel, and is it whole?"""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ...._common.wording import listed, quoted
from ..names import bare, family, hints_at_gold, is_gold, usual, words
from ..questions import Question, as_flags
from ..table import flat
from ..vocabulary import YES_OR_NO, canonical, is_numeric, obvious_positives
from .proposal import Proposal, panel_reading

_ROWS, _COLUMNS = 2_000, 100  # A panel is checked on this many rows, if it has no more than these columns.


def is_no_annotator(name: str) -> bool:
    """Whether a name rules an annotator out: a gold label's, an id's, or a flag's such as "is_reply"."""
    return bool(is_gold(name) or re.match(r"(is|has)[\W_]", bare(name)) or usual("document", [name]))


def check_panel(proposal: Proposal) -> Question | None:
    """Ask if a column taken for an annotator seems none, or one that was left out seems to be one."""
    panel, guessed = list(proposal.schema.annotators), "annotators" in proposal.guesses
    if len(panel) > _COLUMNS:
        return None
    outside = [] if proposal.given.annotators else proposal.free_for_votes()[:_COLUMNS]
    votes, scores = _as_numbers(
        proposal, panel, [one for one in outside if not (is_no_annotator(one) or hints_at_gold(one))]
    )
    numbered = proposal.reasons["annotators"] == "by their names"
    strangers = [name for name in panel if guessed and _is_stranger(name, scores, panel)]
    core = [name for name in panel if name not in strangers]
    summaries = [] if numbered else _summaries(votes[core])
    core = [name for name in core if name not in summaries]
    outside = [
        name for name in votes if name not in panel and not _is_majority(name, votes[[*core, name]], 0.05)
    ]
    agreeing = [name for name in outside if _agreement(scores[name], scores[core])[1] > 2]
    if numbered:  # as "Rater 3 (expert)" is beside "Rater 1" and "Rater 2"
        stem, taken = family(panel[0]), set(map(_numbered_start, panel))
        absent = [
            one for one in outside if family(start := _numbered_start(one)) == stem and start not in taken
        ]
    else:
        unlike = [name for name in outside if _is_stranger(name, scores, core) or _is_odd(name, core)]
        absent = [name for name in outside if name in agreeing or name not in unlike]

    doubts = {
        "may sum up the votes, as their majority would": summaries,
        "does not agree with the others, and may describe the documents": strangers,
        "may be one more annotator": absent,
    }
    if problems := [f"{listed(names)} {why}" for why, names in doubts.items() if names]:
        likely = [name for name in proposal.table.columns if name in (*core, *absent)]
        readings = [panel_reading(names) for names in (likely, panel) if names]
        return proposal.ask(f"who are the annotators? {'; '.join(problems)}.", readings)
    for name in (name for name in agreeing if not _numbered_start(name)):
        proposal.guesses[f"without {name}"] = (
            f"{quoted(name)} agrees with the annotators, but is not read as one. "
            f"If it is one, pass {as_flags({'annotators': [*panel, name]})}."
        )
    return None


def _numbered_start(name: str) -> str:
    return next(filter(family, ("".join(words(name)[:length]) for length in (1, 2))), "")


def _as_numbers(
    proposal: Proposal, panel: list[str], outside: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A number for each label, and a score to correlate, in the panel and the columns with like labels."""
    contents = proposal.contents
    labels = [label for label, _ in sum(map(contents.labels, panel), Counter[str]()).most_common()]
    positive = obvious_positives(labels) or set(map(canonical, proposal.given.positive))
    ordered = True
    if positive and (len(labels) <= 2 or set(labels) <= YES_OR_NO.keys()):
        number: dict[str, float] = {**YES_OR_NO, **{label: label in positive for label in labels}}
    else:
        ordered = is_numeric(labels)
        number = {label: float(label) if ordered else rank for rank, label in enumerate(labels)}

    def is_alike(held: Counter[str]) -> bool:
        return 2 * sum(held[label] for label in held.keys() & number.keys()) > held.total()

    names = [*panel, *(name for name in outside if is_alike(contents.labels(name)))]
    cells = proposal.table.cells[names].iloc[:: len(proposal.table) // _ROWS + 1].to_numpy(object)
    known = {cell: number.get(canonical(flat(cell)), np.nan) for cell in set(cells.flat)}
    votes = pd.DataFrame([[known[cell] for cell in row] for row in cells], columns=names, dtype=float)
    # Classes with no order can be correlated only as "the commonest, or not".
    return votes, votes if ordered else votes.clip(upper=1)


def _summaries(votes: pd.DataFrame) -> list[str]:
    """The column that sums up the others. Less evidence will do for one at an end, or with an odd name."""
    names = list(votes)
    ends, few = names[-1:] + names[:1], len(names) <= 3
    odd = [name for name in ends if _is_odd(name, names, strictly=True)]
    suspects = [(odd, 0.4 if few else 1), (ends * (not few), 0.45), (names, 0.03)]
    found = ([name] for some, chance in suspects for name in some if _is_majority(name, votes, chance))
    return list(filter(hints_at_gold, names)) or next(found, [])


def _is_majority(name: str, votes: pd.DataFrame, chance: float) -> bool:
    """Whether a column never goes against the others' majority, as a voter would by less than `chance`."""
    voted = votes[votes[name].notna() & (votes.count(axis="columns") > 2)]
    own, others = voted[name].to_numpy(), voted.drop(columns=name).to_numpy()
    voters, backers = np.isfinite(others).sum(axis=1), (others == own[:, None]).sum(axis=1)
    for label in np.unique(others[np.isfinite(others)]):
        if ((own != label) & (2 * (others == label).sum(axis=1) > voters)).any():
            return False
    return bool(np.prod((backers + 1) / (voters + 1)) < chance)


def _is_stranger(name: str, scores: pd.DataFrame, panel: list[str]) -> bool:
    """Whether a column shows no agreement with a panel, though its members do or the column's name is odd."""
    others = scores[[other for other in panel if other != name][:20]]
    present = others.notna().to_numpy(float)
    within = np.nan_to_num(others.corr().to_numpy()) * (1 - np.eye(others.shape[1]))
    strengths = within * np.sqrt(present.T @ present)
    best = within.flat[strengths.argmax()] if strengths.max(initial=0) > 3 else 0
    correlation, strength, size = _agreement(scores[name], others)
    apart = correlation < best / 3 and (best - correlation) * np.sqrt(size) > 3
    return bool((best and apart) or (strength < 2.5 and _is_odd(name, panel)))


def _agreement(column: pd.Series, others: pd.DataFrame) -> tuple[float, float, int]:
    """A column's correlation with the others' mean, the same in standard errors, and the rows behind it."""
    both = pd.DataFrame({"own": column, "mean": others.mean(axis="columns")}).dropna()
    correlation = float(np.nan_to_num(both.corr().iloc[0, 1]))
    return correlation, correlation * len(both) ** 0.5, len(both)


def _is_odd(name: str, panel: list[str], *, strictly: bool = False) -> bool:
    """Whether a name is written unlike most of a panel's: in its first capital, or `strictly` in any way."""

    def style(one: str) -> tuple[bool, ...]:
        return (one[0].isupper(), one.isupper(), len(words(one)) > 1)[: 3 if strictly else 1]

    styles = Counter(style(one) for one in panel if one != name)
    return max(styles.values(), default=0) > max(1, styles[style(name)])
