"""Users' strings in a terminal, where a control character is an order and not text."""

import io
import re
import shlex
import sys
from typing import TextIO

# Control characters but the tab, marks that reverse a line's direction, and bytes that were not UTF-8.
_UNSAFE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    r"""Return the text on one line, with each control character spelled out, such as `\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def shell_quote(argument: object) -> str:
    """Return a value or a path as one argument of a printed command, for this system's shell."""
    text = str(argument)
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:/\\+-]+", text):
        return text
    # cmd.exe knows only double quotes. Inside them a quote is doubled, as are the backslashes before one.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'


class PrintableStream(io.TextIOBase):
    """A stream that passes each line on through `printable`."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        # A rich Console writes straight to this, so the quiz keeps its bold type. It shows only our words.
        self.rich_proxied_file = stream

    def write(self, text: str) -> int:
        """Write the text, spelling out what is unsafe or what the stream's encoding lacks."""
        encoding = self._stream.encoding or "utf-8"
        safe = "\n".join(map(printable, text.split("\n")))
        self._stream.write(safe.encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def flush(self) -> None:
        """Flush the stream underneath."""
        self._stream.flush()

    def close(self) -> None:
        """Do nothing: the stream underneath belongs to someone else."""

    def isatty(self) -> bool:
        """Whether the stream underneath is a terminal."""
        return self._stream.isatty()
