"""Trying each candidate that a question offers on the loaded table, so that what is printed works."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from .questions import AmbiguousFileError, Question, Reading, as_flags

_MAX_TRIALS, _MAX_QUESTIONS = 60, 5


def with_working_readings(question: Question, read: Callable[[dict[str, Any]], object]) -> ValueError:
    """The error for a question: its readings that work, each with the further options that it needs.

    `read` gives a result or a further question, for some more keywords.
    """
    trials, faults = iter(range(_MAX_TRIALS)), list[str]()

    def completed(reading: Reading, depth: int) -> Iterator[Reading]:
        if next(trials, None) is None:
            return
        try:
            outcome = read(reading.options)
        except ValueError as error:
            outcome = Question(str(error))
        if not isinstance(outcome, Question):
            yield reading
        elif not outcome.readings or depth == _MAX_QUESTIONS:
            tried = f"{reading.meaning} ({as_flags(reading.options)})"
            faults.append(f"{tried}, there is another problem. {outcome.problem}")
        else:
            for one in outcome.readings:
                meaning = f"{reading.meaning}; {one.meaning[0].lower()}{one.meaning[1:]}"
                yield from completed(Reading(meaning, reading.options | one.options), depth + 1)

    # Two of each, so that numbers are always offered both as a scale and as classes.
    each = 2 if len(question.readings) > 1 else 6
    working: dict[str, Reading] = {}
    for reading in (found for one in question.readings for found in islice(completed(one, 1), each)):
        working.setdefault(as_flags(dict(sorted(reading.options.items()))), reading)
    if faults and not working:
        return ValueError(f"{question.problem}\n{faults[0]}")
    return AmbiguousFileError(question.problem, working.values())
