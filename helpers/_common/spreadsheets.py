"""Keeping a text from becoming a formula when a spreadsheet opens a CSV file, and getting it back."""

import re

# A spreadsheet that splits at semicolons or tabs loses track of the quotes, so a cell can start after one
# of those or a line break. Apostrophes that were already there count too: removing one gives the text back.
_FIRST = r"""(?!-\d+\Z)(?:[\s']*+[=+\-@]|'*+[\t\r])"""
_LATER = r"""'*+[ "]*+[=+\-@]"""
_BEFORE_FORMULA = re.compile(rf"\A(?={_FIRST})|(?<=[;\t\r\n])(?={_LATER})")
_APOSTROPHE = re.compile(rf"\A'(?={_FIRST})|(?<=[;\t\r\n])'(?={_LATER})")


def spreadsheet_cell(document: str) -> str:
    """Return an id or text as it is safe in a CSV file: with an apostrophe before what may be a formula."""
    return _BEFORE_FORMULA.sub("'", document)


def original_cell(cell: str) -> str:
    """Undo `spreadsheet_cell`."""
    return _APOSTROPHE.sub("", cell) if "'" in cell else cell
