"""Dates and times in a form that sorts, with no guess at which number is the day."""

import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...._common.wording import quoted
from ..table import distinct

_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b(.*)")
_YEAR_FIRST = re.compile(r"\d{4}[/.-](0?[1-9]|1[0-2])[/.-]\d\d?(?!\d).*|\d{4}-\d\d|\d{8}T.*")
_MONTH_NAME = re.compile(r"(?=.*\b\d{4}\b).*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*", re.I)
_NAMED_OFFSET = re.compile(r" ?\(?(?:GMT|UTC?) ?([+-]) ?(\d\d??)(?::?(\d\d))?(?!\d)\)?(?: \(.*\))?", re.I)
_CURE = "Write it year first, as in 2024-02-01 or 2024-02-01 13:30."


def parse_times(cells: pd.Series, where: Callable[[int], str]) -> NDArray[Any]:
    """Dates as UTC times. Plain numbers, such as years or rounds, stay numbers."""
    codes, values = distinct(cells)

    def refuse(code: int | np.intp, problem: str) -> ValueError:
        place = where(int(np.argmax(codes == code)))
        return ValueError(f"{place}: the time {quoted(values[int(code)])} {problem}. {_CURE}")

    numbers = np.asarray(pd.to_numeric(values, errors="coerce"), dtype=float)
    if np.isfinite(numbers).all():
        return _from_numbers(numbers)[codes]
    texts = pd.Series([_spelt_out(value) for value in _year_first(values, refuse)])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        times = pd.to_datetime(texts, format="mixed", utc=True, errors="coerce").dt.as_unit("us")
    if times.isna().any():
        raise refuse(np.argmax(times.isna()), "is not a full date")
    return np.asarray(times.dt.tz_localize(None))[codes]


def _from_numbers(numbers: NDArray[np.float64]) -> NDArray[Any]:
    """Seconds or milliseconds since 1970 are dates, if they all fall between 1990 and 2096."""
    for per_second in (1, 1000):
        seconds = numbers / per_second
        if ((seconds > 6.4e8) & (seconds < 4e9)).all():
            return np.round(seconds * 1e6).astype(np.int64).astype("datetime64[us]")
    return numbers


def _year_first(values: Sequence[str], refuse: Callable[[int, str], ValueError]) -> list[str]:
    """Rewrite dates such as 25/02/2024, provided that the column settles the order of day and month."""
    matches = {code: match for code, value in enumerate(values) if (match := _YEAR_LAST.fullmatch(value))}
    day_first = [code for code, match in matches.items() if int(match[1]) > 12]
    month_first = [code for code, match in matches.items() if int(match[2]) > 12]
    if day_first and month_first:
        raise refuse(month_first[0], f"has its month first, unlike {quoted(values[day_first[0]])}")
    texts = list(values)
    for code, match in matches.items():
        if not (day_first or month_first) and int(match[1]) != int(match[2]):
            raise refuse(code, "could have its day or its month first")
        day, month = (match[1], match[2]) if day_first else (match[2], match[1])
        texts[code] = f"{match[3]}-{month:0>2}-{day:0>2}{match[4]}"
    return texts


def _spelt_out(text: str) -> str:
    """A date that can be read only one way, or "". MTurk's Pacific times get their offsets."""
    # People mean by GMT+1 an hour ahead, and the parser, after POSIX, an hour behind.
    text = _NAMED_OFFSET.sub(
        lambda zone: f" {zone[1]}{zone[2]:0>2}:{zone[3] or '00'}", text.replace("−", "-")
    )
    if _YEAR_FIRST.fullmatch(text):
        return text
    return text.replace(" PST ", " -0800 ").replace(" PDT ", " -0700 ") if _MONTH_NAME.fullmatch(text) else ""
