"""Exercises for chapter 17, A transformer for tokens."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..._common.arrays import Floats, Ints
from ..exercise import Case, Exercise

_Spans = list[tuple[int, int]]
_Edges = tuple[list[int], list[int]]


def _window_cases(rng: np.random.Generator) -> Iterator[Case]:
    for length, size, overlap in [
        (3, 4, 1),
        (7, 4, 1),
        (8, 4, 1),
        (8, 4, 0),
        (4, 4, 3),
        (1, 5, 2),
        (300, 126, 32),
    ]:
        yield {"length": length, "size": size, "overlap": overlap}
    yield {"length": int(rng.integers(20, 40)), "size": 9, "overlap": 2}


def _windows(length: int, size: int, overlap: int) -> _Spans:
    return [
        (start, min(start + size, length)) for start in range(0, max(length - overlap, 1), size - overlap)
    ]


_window_bounds = Exercise("window_bounds", _windows, _window_cases)


@_window_bounds.mistake("You keep only full windows, so the end of the essay is never read.")
def _full_only(length: int, size: int, overlap: int) -> _Spans:
    return [(start, end) for start, end in _windows(length, size, overlap) if end - start == size]


@_window_bounds.mistake("You go on after a window has reached the end. Those windows hold nothing new.")
def _runs_on(length: int, size: int, overlap: int) -> _Spans:
    return [(start, min(start + size, length)) for start in range(0, length, size - overlap)]


@_window_bounds.mistake("Your last window ends beyond the essay. Stop it at the length.")
def _overhangs(length: int, size: int, overlap: int) -> _Spans:
    return [(start, start + size) for start, _ in _windows(length, size, overlap)]


@_window_bounds.mistake("You step forward by the overlap. The step is the size minus the overlap.")
def _steps_by_overlap(length: int, size: int, overlap: int) -> _Spans:
    return _windows(length, size, size - overlap)


@_window_bounds.mistake("You give no window to an essay that is no longer than the overlap. It needs one.")
def _none_when_short(length: int, size: int, overlap: int) -> _Spans:
    return _windows(length, size, overlap) if length > overlap else []


def _backward_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"upstream": np.array([6.0]), "index": np.array([0, 0, 0])}
    yield {"upstream": np.array([1.0, 4.0]), "index": np.array([0, 1, 1])}
    yield {"upstream": np.array([2.0, 9.0, 3.0]), "index": np.array([2, 0, 2])}
    for groups, size in [(3, 7), (5, 12), (4, 30)]:
        yield {"upstream": rng.normal(size=groups).round(1), "index": rng.integers(0, groups, size)}


def _backward(upstream: Floats, index: Ints) -> Floats:
    return np.array([upstream[group] / np.sum(index == group) for group in index])


_scatter_mean_gradient = Exercise("scatter_mean_gradient", _backward, _backward_cases)


@_scatter_mean_gradient.mistake(
    "That is the gradient of a sum. In a mean, the members share it between them."
)
def _of_a_sum(upstream: Floats, index: Ints) -> Floats:
    return upstream[index]


@_scatter_mean_gradient.mistake(
    "You divide by the number of all values. Divide by the size of each one's group."
)
def _over_everything(upstream: Floats, index: Ints) -> Floats:
    return upstream[index] / len(index)


@_scatter_mean_gradient.mistake("You assume that the index is sorted. Look up each value's own group.")
def _assumed_sorted(upstream: Floats, index: Ints) -> Floats:
    return _backward(upstream, np.sort(index))


def _edge_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"tags": ["B-ID_NUM", "I-ID_NUM", "O"]}
    yield {"tags": ["O", "B-EMAIL"]}
    yield {"tags": ["B-EMAIL", "B-EMAIL", "O"]}
    pieces = [["O"], ["B-EMAIL"], ["B-ID_NUM", "I-ID_NUM"], ["B-PHONE_NUM", "I-PHONE_NUM", "I-PHONE_NUM"]]
    for size in (2, 4, 8):
        yield {"tags": [tag for piece in [*rng.integers(0, 4, size), 1, 2] for tag in pieces[piece]]}


def _edges(tags: list[str]) -> _Edges:
    ends = [int(tag != "O" and not after.startswith("I-")) for tag, after in pairwise([*tags, "O"])]
    return [int(tag.startswith("B-")) for tag in tags], ends


_edge_targets = Exercise("edge_targets", _edges, _edge_cases, returns=("starts", "ends"))


@_edge_targets.mistake("You end a span only before an O. It also ends when the next token begins another.")
def _only_before_outside(tags: list[str]) -> _Edges:
    return _edges(tags)[0], [int(tag != "O" and after == "O") for tag, after in pairwise([*tags, "O"])]


@_edge_targets.mistake("You miss a span that ends on the essay's last token.")
def _last_forgotten(tags: list[str]) -> _Edges:
    starts, ends = _edges(tags)
    return starts, [*ends[:-1], 0]


@_edge_targets.mistake("You end spans only on I- tags. A span of one token starts and ends on its B-.")
def _only_on_inside(tags: list[str]) -> _Edges:
    starts, ends = _edges(tags)
    return starts, [end * (1 - start) for start, end in zip(starts, ends, strict=True)]


def _match_cases(rng: np.random.Generator) -> Iterator[Case]:
    for text, value in [
        ("I am Ann.", "Ann"),
        ("Ann is Ann", "Ann"),
        ("Annual plans by JoAnn", "Ann"),
        ("ann met Ann", "Ann"),
        ("Call (212) 555-0147 now", "(212) 555-0147"),
        ("212-555-0147, not 212.555.0147", "212.555.0147"),
        ("ID 40961, or 4096, yes 4096", "4096"),
        ("José met Jos", "Jos"),
        ("See essay_Ann.pdf", "Ann"),
    ]:
        yield {"text": text, "value": value}


def _matches(pattern: str, text: str, flags: int = 0) -> _Spans:
    return [match.span() for match in re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text, flags)]


def _exact(text: str, value: str) -> _Spans:
    return _matches(re.escape(value), text)


_exact_spans = Exercise("exact_spans", _exact, _match_cases)


@_exact_spans.mistake("You find only the first occurrence. The others would be taught as O.")
def _first_only(text: str, value: str) -> _Spans:
    return _exact(text, value)[:1]


@_exact_spans.mistake("You match inside longer words and numbers. Check the character on each side.")
def _inside_words(text: str, value: str) -> _Spans:
    return [match.span() for match in re.finditer(re.escape(value), text)]


@_exact_spans.mistake("You use the value as a pattern, where dots and brackets are special. Use re.escape.")
def _unescaped(text: str, value: str) -> _Spans:
    return _matches(value, text)


@_exact_spans.mistake(
    r"\b needs a letter or digit on one side, so it fails before a bracket. Use a lookbehind."
)
def _word_boundaries(text: str, value: str) -> _Spans:
    return [match.span() for match in re.finditer(rf"\b{re.escape(value)}\b", text)]


@_exact_spans.mistake("You ignore case. The match must be exact.")
def _any_case(text: str, value: str) -> _Spans:
    return _matches(re.escape(value), text, re.IGNORECASE)


@_exact_spans.mistake("You count only A to Z as letters. An accented letter continues a word too.")
def _ascii_only(text: str, value: str) -> _Spans:
    return _matches(re.escape(value), text, re.ASCII)


@_exact_spans.mistake(r"\w also matches an underscore, which is no letter or digit. Use [^\W_].")
def _underscore_as_letter(text: str, value: str) -> _Spans:
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text)]


@_exact_spans.mistake("You miss a match at the very start. There, text[start - 1] is the last character.")
def _wraps_round(text: str, value: str) -> _Spans:
    return [(start, end) for start, end in _exact(text, value) if not text[start - 1].isalnum()]
