"""Values, lists and counts as they appear in messages."""

from collections.abc import Iterable


def quoted(value: object) -> str:
    """A value in quotes, on one line, cut short if it is long."""
    text = str(value)
    return repr(text if len(text) <= 50 else text[:47] + "...")


def listed(values: Iterable[object], *, quote: bool = True, limit: int = 12) -> str:
    """The first few values, and how many more there are."""
    every = list(values)
    shown = ", ".join(quoted(value) if quote else str(value) for value in every[:limit])
    return shown if len(every) <= limit else f"{shown} and {len(every) - limit:,} more"


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 vote", "1,308 votes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
