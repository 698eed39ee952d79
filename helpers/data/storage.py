"""What every stored format shares: writing a file in one step, its version, and fingerprints."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that a crash or a full disk leaves the old one or the new one, never a part.

    Two writers of one file need a lock around this.
    """
    with atomic_file(path, ".tmp") as file:  # The next writer clears away what a killed one left.
        file.write(content)


@contextmanager
def atomic_file(path: Path, suffix: str | None = None) -> Iterator[BinaryIO]:
    """Open a draft to write piece by piece. It takes the file's place if the block ends without an error.

    Without a `suffix` the draft has a name of its own, so that two writers never mix their work.
    """
    target = path.resolve()  # A link stays a link.
    draft = target.with_name(target.name + (suffix or f".{secrets.token_hex(4)}.tmp"))
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft)):  # The block was reading another file.
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def require_version(path: Path, found: object, latest: int, error: type[ValueError] = ValueError) -> None:
    """Raise `error` unless the file's format has a version from 1 to `latest`."""
    if type(found) is not int or found < 1:
        raise error(f"{path} is damaged: its format's version is {found!r}. It has not been changed.")
    if found > latest:
        raise error(
            f"{path} is a version {found} record, and this release reads up to version {latest}. "
            "It has not been changed. Upgrade split-decisions to open it."
        )


def digest(value: object) -> str:
    """Return the SHA-256 of a value's canonical JSON. Stored records depend on it never changing."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
