"""Read votes from spreadsheets, JSON files and the exports of annotation tools."""

from ._answers import is_queue
from ._plain import read_plain_table
from ._votes import read_votes, read_votes_and_verdicts, read_votes_with_account
from .questions import AmbiguousFileError

__all__ = [
    "AmbiguousFileError",
    "is_queue",
    "read_plain_table",
    "read_votes",
    "read_votes_and_verdicts",
    "read_votes_with_account",
]
