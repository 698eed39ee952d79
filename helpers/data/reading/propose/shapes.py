"""Signs of the shapes that need an option: no header, lists of votes, counts, or a row per annotator."""

import math
import re
from collections import Counter
from itertools import combinations

import numpy as np

from ...._common.wording import listed, quoted
from ..names import family, fold, header_score, hints_at_gold, is_remark, is_vague, key, usual, words
from ..questions import Reading
from ..table import Keyed, flat
from ..vocabulary import as_number, canonical, is_pair, is_prose, obvious_positives, parse_list
from .proposal import Proposal


def other_shapes(proposal: Proposal, candidates: list[str]) -> list[Reading]:
    """The readings of a table in which the votes, among some candidates, have one of those shapes."""
    table, readings = proposal.table, []
    if _rows_are_people(proposal, candidates):
        readings = [
            Reading("If each row is an annotator, and each column a document", {"raters_in_rows": True})
        ]
    if names := names_if_headless(proposal):
        return [Reading("If the file has no header", {"columns": names}), *readings]
    nested = [name for name in table.columns if table.is_nested(name) and name not in table.joined]
    lists = [
        Reading(
            f"If a cell of {quoted(name)} holds a document's votes",
            {"votes": name, "label": None} | who_voted(proposal, name),
        )
        for name in dict.fromkeys([*candidates, *nested])
        if holds_votes(proposal, name)
    ]
    return [*lists[:6], *_count_readings(proposal, candidates), *readings]


def names_if_headless(proposal: Proposal) -> list[str]:
    """Names for the columns, if the header looks like one more row."""
    table, contents = proposal.table, proposal.contents
    header = [] if proposal.given.columns else [title.strip() for title in table.sources[0].header]
    known = [title for title in header[:100] if title in table.cells]
    alike = [
        one for one in known if one in contents.sample(one) or re.fullmatch(r"\[.*,.*\]|-?\d+\.\d+", one)
    ]
    if len(alike) <= header_score(header, proposal.given):
        return []
    names = [f"column{number}" for number in range(1, len(header) + 1)]
    prose = [header.index(title) for title in known if contents.is_prose(title)]
    if (header[0] in known and table.cells[header[0]].is_unique) or prose[:1] == [1]:
        names[0] = "id"
    if len(prose) == 1:
        names[prose[0]] = "text"
    return names


def holds_votes(proposal: Proposal, name: str, *, checkboxes: bool = False) -> bool:
    """Whether cells hold several votes. If they may be `checkboxes`, only a value twice in one shows it."""
    given = proposal.given
    named = set(map(fold, (*given.classes, *given.positive, *given.negative)))
    cells = [
        cell
        for cell in proposal.contents.sample(name)[:200]
        if not (named and isinstance(cell, str) and fold(cell) in named)
    ]
    typed = (cell for cell in cells if not isinstance(cell, str) or math.isnan(as_number(cell)))
    if is_remark(name) or not any(not isinstance(one, str) or re.search(r"[,;|]|^\[", one) for one in typed):
        return False
    parsed = [parse_list(cell) or () for cell in cells]
    keyed = Keyed in map(type, parsed)
    lists = [[fold(flat(item[1] if isinstance(one, Keyed) else item)) for item in one] for one in parsed]
    values = {value for items in lists for value in items} - {""}
    if not 0 < len(values) <= 20 or any(map(is_prose, values)) or (keyed and is_tally(proposal, name)):
        return False
    if keyed:  # People share their labels, as the fields of a record do not.
        pairs = {(item[0], item[1]) for one in parsed if isinstance(one, Keyed) for item in one}
        shared = sum(count for count in Counter(value for _, value in pairs).values() if count > 1)
        fields = (
            any(hints_at_gold(person) for person, _ in pairs)
            or len({type(one) for _, one in pairs if one}) > 1
        )
        return not fields and (2 * shared > len(pairs) or is_pair(set(map(canonical, values))))
    if any(len(set(items)) < len(items) for items in lists):
        return True
    return not checkboxes and max(map(len, lists)) > 1 and (is_pair(values) or all(map(str.isdigit, values)))


def is_tally(proposal: Proposal, name: str) -> bool:
    """Whether objects give each class's share or number of the votes, and so add up alike."""
    objects = [cell for cell in proposal.contents.sample(name) if isinstance(cell, Keyed)]
    numbers = [[as_number(flat(value) or "0") for _, value in one] for one in objects]
    sums = Counter(round(sum(row), 1) for row in numbers)
    steady = len(set(objects)) > 2 and max(sums.values()) >= 0.8 * len(objects)
    named = {"soft", "distribution", "counts", "shares", "probabilities"} & set(words(name))
    return bool(objects) and not any(map(math.isnan, sums)) and bool(steady or named)


def who_voted(proposal: Proposal, votes: str) -> dict[str, str]:
    """The option for a list of people that runs beside a list of votes, if there is one."""
    if any(isinstance(parse_list(cell), Keyed) for cell in proposal.contents.sample(votes)[:1]):
        return {}
    for name in proposal.table.columns:
        singular = "".join(word.removesuffix("s") for word in words(name.rpartition(".")[2]))
        if name != votes and usual("annotator", [singular]):
            return {"annotator": name}
    return {}


def _count_readings(proposal: Proposal, candidates: list[str]) -> list[Reading]:
    table, schema, contents = proposal.table, proposal.schema, proposal.contents
    # Against columns of plain yes and no, only sums that hold over several rows are evidence.
    guessed = [contents.labels(name) for name in (*schema.annotators, *schema.label)]
    plain = bool(guessed) and all(
        obvious_positives(one) is not None or not any(map(str.isdigit, one)) for one in guessed
    )
    if schema.ordered or schema.votes or len(candidates) > 200 or (plain and len(table) < 8):
        return []
    names = [name for name in candidates if not usual("document", [name]) and name not in schema.annotator]
    rows = table.cells.iloc[:: len(table) // 500 + 1]
    numbers = {name: np.array([as_number(flat(cell) or "0") for cell in rows[name]]) for name in names}
    whole = [name for name in names if ((numbers[name] >= 0) & (numbers[name] % 1 == 0)).all()][:30]
    if len(rows) < len(table):  # A rare flag is all zeros in a sample, and would seem one more class.
        whole = [name for name in whole if numbers[name].any()]
    counts = _adding_up({name: numbers[name] for name in whole})
    if not (counts or plain) and len(whole) > 1:
        # Classes compete for votes, where annotators' ratings would rise together.
        cells = np.array([numbers[name] for name in whole])
        named = set(map(fold, (*schema.positive, *schema.classes))) & set(map(fold, whole))
        competing = named or cells.sum(axis=0).var() < cells.var(axis=1).sum()
        counts = whole if competing and cells.min() == 0 and np.mean(cells > 1) >= 0.05 else []
    options = {"counts": counts, "annotator": next(iter(schema.annotator), None)}
    return (
        [Reading(f"If {listed(counts)} are classes, with their numbers of votes", options)] if counts else []
    )


def _adding_up(numbers: dict[str, np.ndarray]) -> list[str]:
    """Neighbouring columns that add up to the same, or to another column, in every row."""
    names = list(numbers)
    runs = [names[start : end + 1] for start, end in combinations(range(len(names)), 2)]
    for run in sorted(runs, key=len, reverse=True):
        cells = np.array([numbers[name] for name in run])
        sums, several, varying = cells.sum(axis=0), cells.max() > 1, np.ptp(cells, axis=1) > 0
        if varying.sum() < 2 or cells[~varying].any():  # A column that never changes may be the total.
            continue
        totalled = several and any((numbers[name] == sums).all() for name in names if name not in run)
        if totalled or (np.ptp(sums) == 0 and (several or len(sums) >= 8)):
            return run
    return []


def _rows_are_people(proposal: Proposal, candidates: list[str]) -> bool:
    table, schema, contents = proposal.table, proposal.schema, proposal.contents
    panel = list(schema.annotators) or max(contents.panels(candidates), key=len, default=[])
    if not panel or schema.votes:
        return False
    if 2 * sum(map(is_prose, panel)) > len(panel) or len(panel) >= max(10, 5 * len(table)):
        return True
    others = [name for name in table.columns if name not in panel]
    if (schema.text and not is_vague("text", schema.text[0])) or any(map(contents.is_prose, others)):
        return False

    def names_people(name: str) -> bool:
        numbered = all(len(family(flat(cell)) or "") > 1 for cell in contents.sample(name)[:20])
        named = usual("annotator", [name]) or re.match("name|email|participant|respondent", key(name))
        return bool(numbered or named) and table.cells[name].is_unique

    stems = {re.sub(r"[\W\d_]+$", "", fold(name)) for name in panel}
    of_documents = all(
        usual("document", [one]) or usual("text", [one]) or one in ("q", "question") for one in stems
    )
    return of_documents or len(panel) > max(3, len(table)) or any(map(names_people, others))
