"""Users' strings on the page, kept from changing the direction of the words around them."""

import re
from typing import Any

from markupsafe import Markup

from ..._common.terminal import printable

# The blocks of Unicode whose scripts run from right to left, and the mark that asks for that.
_LETTER = "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}(?:[ \u200c\u200d]*{_LETTER})*")


def isolate(value: object, longest: int | None = None) -> Markup:
    """A name or other short string of the user's, in a direction of its own and with controls spelled out."""
    text = str(value)
    if longest and len(text) > longest:
        text = text[: longest - 1] + "…"
    return Markup("<bdi>{}</bdi>").format(_spelled_out(text))


def isolate_runs(value: Any) -> Any:
    """Whatever a template prints. A sentence can quote names, so each right-to-left run is isolated."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return _RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", _spelled_out(value))


def _spelled_out(text: str) -> str:
    # A byte that was not UTF-8 becomes a question mark, as it does in report.json.
    return printable(" ".join(text.encode(errors="replace").decode().splitlines()))
