"""Exercises for chapter 7, The final evaluation."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._common.arrays import Floats, Ints
from ..exercise import Case, Exercise, Question

_Ids = NDArray[Any]
_Predictions = dict[str, float]


def _selection_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"seen": np.array([[0.7, 0.9]]), "fresh": np.array([[0.8, 0.6]])}
    yield {"seen": np.array([[0.7, 0.9], [0.8, 0.5]]), "fresh": np.array([[0.8, 0.6], [0.7, 0.4]])}
    yield {"seen": np.array([[0.6], [0.7]]), "fresh": np.array([[0.8], [0.7]])}
    for shape in [(3, 3), (4, 2), (10, 6)]:
        untied = rng.permuted(np.tile(np.arange(60, 90), (shape[0], 1)), axis=1)[:, : shape[1]] / 100
        yield {"seen": untied, "fresh": rng.uniform(0.6, 0.9, shape).round(2)}


def _inflation(seen: Floats, fresh: Floats) -> float:
    return float(np.mean([row.max() - later[row.argmax()] for row, later in zip(seen, fresh, strict=True)]))


_winners_inflation = Exercise("winners_inflation", _inflation, _selection_cases)


@_winners_inflation.mistake(
    "You pick a second winner on the fresh scores. Follow the candidate that won on the seen ones."
)
def _two_winners(seen: Floats, fresh: Floats) -> float:
    return float(np.mean(seen.max(axis=1) - fresh.max(axis=1)))


@_winners_inflation.mistake(
    "You compare the winner with all the candidates. Use the winner's own fresh score."
)
def _against_everyone(seen: Floats, fresh: Floats) -> float:
    return float(seen.max(axis=1).mean() - fresh.mean())


@_winners_inflation.mistake("You average over all the candidates. Use only each row's winner.")
def _no_winner(seen: Floats, fresh: Floats) -> float:
    return float(np.mean(seen - fresh))


@_winners_inflation.mistake("You pick the candidate that falls furthest. The winner has the best seen score.")
def _largest_fall(seen: Floats, fresh: Floats) -> float:
    return float((seen - fresh).max(axis=1).mean())


@_winners_inflation.mistake("You pick one winner for all the repeats. Each row has a winner of its own.")
def _one_winner(seen: Floats, fresh: Floats) -> float:
    return _inflation(seen.mean(axis=0, keepdims=True), fresh.mean(axis=0, keepdims=True))


@_winners_inflation.mistake("You pick the best repeat for each candidate. Pick along each row: axis=1.")
def _wrong_axis(seen: Floats, fresh: Floats) -> float:
    return _inflation(seen.T, fresh.T)


@_winners_inflation.mistake(
    "fresh[:, winners] gives every row's winner in every row. Index the rows too, with np.arange."
)
def _unpaired_rows(seen: Floats, fresh: Floats) -> float:
    return float(np.mean(seen.max(axis=1) - fresh[:, seen.argmax(axis=1)]))


@_winners_inflation.mistake("Your sign is reversed. Inflation is the seen score minus the fresh one.")
def _deflation(seen: Floats, fresh: Floats) -> float:
    return -_inflation(seen, fresh)


def _group_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"groups": np.array([0, 0, 1]), "drawn": np.array([0, 0])}
    yield {"groups": np.array([1, 0, 1]), "drawn": np.array([1, 0])}
    yield {"groups": np.array([7, 3, 7, 9]), "drawn": np.array([9, 7, 9])}
    yield {"groups": np.array(["b", "a", "b"]), "drawn": np.array(["b", "b"])}
    for size in (8, 30):
        groups = rng.integers(0, size // 2, size)
        yield {"groups": groups, "drawn": rng.choice(np.unique(groups), len(np.unique(groups)))}


def _rows(groups: _Ids, drawn: _Ids) -> list[int]:
    return [row for wanted in drawn for row, group in enumerate(groups) if group == wanted]


def _in_order(rows: Iterable[ArrayLike], groups: _Ids, drawn: _Ids) -> dict[str, Any]:
    return {"rows, sorted": sorted(np.asarray(row).tolist() for row in rows)}


_rows_of_groups = Exercise("rows_of_groups", _rows, _group_cases, observe=_in_order)


@_rows_of_groups.mistake(
    "A group drawn twice appears only once, as it does with isin. Its rows must appear once for each draw."
)
def _membership(groups: _Ids, drawn: _Ids) -> Ints:
    return np.flatnonzero(np.isin(groups, drawn))


@_rows_of_groups.mistake(
    "You return a mask, which cannot hold a row twice. Return positions, once for each draw."
)
def _mask(groups: _Ids, drawn: _Ids) -> NDArray[np.bool_]:
    return np.isin(groups, drawn)


@_rows_of_groups.mistake(
    "You return a list for each group. Join them into one, with np.concatenate or extend."
)
def _nested(groups: _Ids, drawn: _Ids) -> list[Ints]:
    return [np.flatnonzero(groups == wanted) for wanted in drawn]


@_rows_of_groups.mistake("You take one row from each group. A drawn group brings all of its rows.")
def _first_rows(groups: _Ids, drawn: _Ids) -> list[int]:
    return [groups.tolist().index(wanted) for wanted in drawn]


@_rows_of_groups.mistake("You return the rows' group ids. Return their positions.")
def _ids_of_rows(groups: _Ids, drawn: _Ids) -> _Ids:
    return groups[_rows(groups, drawn)]


@_rows_of_groups.mistake(
    "You cut the resample to the original length, which splits a group. Let its size vary."
)
def _trimmed(groups: _Ids, drawn: _Ids) -> list[int]:
    return _rows(groups, drawn)[: len(groups)]


def _paired_cases(rng: np.random.Generator) -> Iterator[Case]:
    pairs = [np.array(rows) for rows in ([0, 0], [0, 1], [1, 1])]
    yield {"first": np.array([0.2, 0.9]), "second": np.array([0.3, 1.0]), "resamples": pairs}
    yield {"first": np.array([0.2, 0.9]), "second": np.array([0.6, 0.7]), "resamples": pairs}
    for size, count in [(4, 5), (10, 40), (30, 200)]:
        first = rng.exponential(0.5, size).round(2)
        resamples = [rng.integers(size, size=size + rng.integers(-1, 2)) for _ in range(count)]
        yield {"first": first, "second": (first + rng.random(size)).round(2) / 2, "resamples": resamples}


def _means(values: Floats, resamples: list[Ints]) -> Floats:
    return np.array([values[rows].mean() for rows in resamples])


def _paired(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return np.percentile(_means(first - second, resamples), [2.5, 97.5])


_loss_gap_interval = Exercise("loss_gap_interval", _paired, _paired_cases, returns=("low", "high"))


@_loss_gap_interval.mistake(
    "You make an interval for each model and subtract their ends. Subtract within each resample, then take "
    "the percentiles."
)
def _subtracted_ends(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return _paired(first, 0 * first, resamples) - _paired(second, 0 * second, resamples)


@_loss_gap_interval.mistake(
    "You set one model's worst case against the other's best, which forgets that they face the same "
    "documents. Subtract within each resample."
)
def _crossed_ends(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return _paired(first, 0 * first, resamples) - _paired(second, 0 * second, resamples)[::-1]


@_loss_gap_interval.mistake("The 5th and 95th percentiles make a 90% interval. Leave 2.5% in each tail.")
def _ninety(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return np.percentile(_means(first - second, resamples), [5, 95])


@_loss_gap_interval.mistake("np.percentile counts from 0 to 100. Pass 2.5 and 97.5, or use np.quantile.")
def _fractions(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return np.percentile(_means(first - second, resamples), [0.025, 0.975])


@_loss_gap_interval.mistake(
    "You take percentiles of the documents' gaps. Take them of the resamples' mean gaps."
)
def _of_documents(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return np.percentile(first - second, [2.5, 97.5])


@_loss_gap_interval.mistake("You subtract the wrong way round. The gap is first minus second.")
def _second_minus_first(first: Floats, second: Floats, resamples: list[Ints]) -> Floats:
    return _paired(second, first, resamples)


def _identity_cases(rng: np.random.Generator) -> Iterator[Case]:
    recorded = {"a": 0.2, "b": 0.9}
    for given in [
        {"a": 0.2, "b": 0.9},
        {"a": 0.2000001, "b": 0.9},
        {"b": 0.9, "a": 0.2},
        {"a": 0.3, "b": 0.8},
        {"a": 0.2, "b": 0.4},
        {"a": 0.7, "b": 0.9},
        {"a": 0.200008, "b": 0.9},
        {"a": 0.2},
        {"a": 0.2, "b": 0.9, "c": 0.5},
    ]:
        yield {"recorded": recorded, "given": given}
    yield {"recorded": {"a": 0.1234549}, "given": {"a": 0.1234551}}
    many = {f"d{i}": round(rng.random(), 3) for i in range(30)}
    yield {"recorded": many, "given": many | {"d7": many["d7"] + 0.0001}}


def _same(recorded: _Predictions, given: _Predictions) -> bool:
    return recorded.keys() == given.keys() and all(abs(recorded[d] - given[d]) <= 1e-5 for d in recorded)


_is_same_model = Exercise("is_same_model", _same, _identity_cases)


@_is_same_model.mistake(
    "You demand exact equality, so a refit's last digit makes a new model. Allow 0.00001."
)
def _exact(recorded: _Predictions, given: _Predictions) -> bool:
    return recorded == given


@_is_same_model.mistake(
    "You round and then compare, but two close numbers can round different ways. Compare their difference."
)
def _rounded(recorded: _Predictions, given: _Predictions) -> bool:
    return {d: round(p, 5) for d, p in recorded.items()} == {d: round(p, 5) for d, p in given.items()}


@_is_same_model.mistake(
    "You compare by position, so reordering the rows makes a new model. Compare by document."
)
def _by_position(recorded: _Predictions, given: _Predictions) -> bool:
    return len(recorded) == len(given) and _same(recorded, dict(zip(recorded, given.values(), strict=True)))


@_is_same_model.mistake(
    "You test the mean difference, in which one changed prediction can hide. Test each one."
)
def _on_average(recorded: _Predictions, given: _Predictions) -> bool:
    return recorded.keys() == given.keys() and sum(abs(recorded[d] - given[d]) for d in given) <= 1e-5 * len(
        given
    )


for _sign in (1, -1):

    @_is_same_model.mistake("You test a signed difference, so a large one in one direction passes. Use abs.")
    def _signed(recorded: _Predictions, given: _Predictions, sign: int = _sign) -> bool:
        return recorded.keys() == given.keys() and all(sign * (given[d] - recorded[d]) <= 1e-5 for d in given)


@_is_same_model.mistake(
    "Your tolerance is relative, as np.allclose's is by default. Pass atol=1e-5 and rtol=0, or use abs."
)
def _relative(recorded: _Predictions, given: _Predictions) -> bool:
    return recorded.keys() == given.keys() and all(np.isclose(recorded[d], given[d]) for d in given)


@_is_same_model.mistake("You overlook a document that is only in `given`. Check that the ids are the same.")
def _extra_ignored(recorded: _Predictions, given: _Predictions) -> bool:
    return _same(recorded, {d: p for d, p in given.items() if d in recorded})


@_is_same_model.mistake("You compare only the documents that both have. Check that the ids are the same.")
def _overlap_only(recorded: _Predictions, given: _Predictions) -> bool:
    return all(abs(recorded[d] - given[d]) <= 1e-5 for d in recorded.keys() & given.keys())


_second_looks = Question(
    "second_looks",
    expected={"b", "c", "e"},
    mistakes={
        "A threshold is part of what you froze. Moving it after seeing the test score is tuning on test.": {
            "c",
            "e",
        },
        "A bug fix is a good reason for a second look, but it is still a second look.": {"b", "e"},
        "Reading test errors and then changing the model lets the test set steer it.": {"b", "c"},
        "Running the same frozen model again tells you nothing new, so it costs nothing.": {
            "a",
            "b",
            "c",
            "e",
        },
        "Work on the validation part never touches the test set, however much of it you do.": {
            "b",
            "c",
            "d",
            "e",
        },
    },
)


def _peeking_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"gaps": np.array([[1.0, 1.2, -3, 1], [-1, -1.2, 3, -1], [1, -1, 1, -1]]), "looks": [2, 4]}
    yield {"gaps": np.array([[1.0, 2, 3, 2], [1, -1, 1, -1]]), "looks": [4]}
    for repeats, looks in [(60, [3, 6, 9]), (100, [5, 10, 20, 40]), (200, [4, 12, 20, 28, 36])]:
        yield {"gaps": rng.normal(size=(repeats, looks[-1])).round(2), "looks": looks}


def _standard_errors_from_zero(gaps: Floats, ddof: int = 1) -> Floats:
    return np.asarray(gaps.mean(axis=1) / gaps.std(axis=1, ddof=ddof) * np.sqrt(gaps.shape[1]))


def _at_each_look(gaps: Floats, looks: list[int], ddof: int = 1) -> Floats:
    return np.array([_standard_errors_from_zero(gaps[:, :size], ddof) for size in looks])


def _ever(gaps: Floats, looks: list[int]) -> float:
    return float((abs(_at_each_look(gaps, looks)) > 2).any(axis=0).mean())


_winners_declared = Exercise("winners_declared", _ever, _peeking_cases)


@_winners_declared.mistake(
    "You count only the last look. A team that saw a winner earlier would have stopped."
)
def _last_look(gaps: Floats, looks: list[int]) -> float:
    return _ever(gaps, looks[-1:])


@_winners_declared.mistake("You average over the looks. A team needs only one of them to declare a winner.")
def _mean_of_looks(gaps: Floats, looks: list[int]) -> float:
    return float((abs(_at_each_look(gaps, looks)) > 2).mean())


@_winners_declared.mistake("You count a team once for each look that shows a winner. It stops at the first.")
def _every_look(gaps: Floats, looks: list[int]) -> float:
    return _mean_of_looks(gaps, looks) * len(looks)


@_winners_declared.mistake("You count wins for one of the models only. Either may be declared the winner.")
def _one_sided(gaps: Floats, looks: list[int]) -> float:
    return float((_at_each_look(gaps, looks) > 2).any(axis=0).mean())


@_winners_declared.mistake("Your standard deviation divides by the number of documents. Pass ddof=1.")
def _uncorrected(gaps: Floats, looks: list[int]) -> float:
    return float((abs(_at_each_look(gaps, looks, ddof=0)) > 2).any(axis=0).mean())


@_winners_declared.mistake("Each look sees only its newest documents. It should see all of them so far.")
def _batch_by_batch(gaps: Floats, looks: list[int]) -> float:
    batches = np.split(gaps, looks[:-1], axis=1)
    return float(np.any([abs(_standard_errors_from_zero(batch)) > 2 for batch in batches], axis=0).mean())
