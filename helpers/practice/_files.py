"""Replacing a learner's file without losing what it held."""

import itertools
from pathlib import Path

from .._common.storage import write_atomically


def unused_path(path: Path, word: str) -> Path:
    """Return the first of `name.word-1.ext`, `name.word-2.ext`, ... that is not taken."""
    names = (path.with_stem(f"{path.stem}.{word}-{number}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


def replace_keeping_copy(path: Path, content: bytes) -> Path:
    """Replace a file, and return the path of a copy of the old one. A failure changes nothing."""
    copy = unused_path(path, "saved")
    write_atomically(copy, path.read_bytes())
    try:
        write_atomically(path, content)
    except OSError:
        copy.unlink()
        raise
    return copy


def repair(path: Path, content: bytes) -> None:
    """Replace a file that was cut off. A copy is kept unless it held only the beginning of `content`."""
    if content.startswith(path.read_bytes()):
        write_atomically(path, content)
    else:
        replace_keeping_copy(path, content)
