"""What every stored format shares: writing a file in one step, its version, and fingerprints."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO


def write_atomically(path: Path, content: bytes, *, locked: bool = False) -> None:
    """Write a file so that a crash or a full disk leaves the old one or the new one, never a part."""
    with atomic_file(path, locked=locked) as file:
        file.write(content)


@contextmanager
def atomic_file(path: Path, *, locked: bool = False) -> Iterator[BinaryIO]:
    """Open a draft to write piece by piece. It takes the file's place if the block ends without an error.

    Each draft has a name of its own, so that two writers never mix their work. A caller who has `locked`
    the others out reuses one name, which clears away the draft of a run that was killed.
    """
    target = path.resolve()  # A link stays a link.
    draft = target.with_name(target.name + (".tmp" if locked else f".{secrets.token_hex(4)}.tmp"))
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


def target_name(draft: Path) -> str:
    """Return the name of the file that a draft was to become. Any other file keeps its own."""
    return re.sub(r"(\.[0-9a-f]{8})?\.tmp$", "", draft.name)


@dataclass(frozen=True)
class JsonFormat:
    """A stored format: a JSON object that opens with the format's name and version.

    Attributes:
        name: What the key `format` holds. A format with no name is known by its `version_key`.
        version: The latest one, which is the one written.
        damaged: Given a file that is not of this format and the reason, returns the error to raise.
        version_key: The key that holds the version.
        error: What is raised for a version that this release cannot read.
    """

    name: str | None
    version: int
    damaged: Callable[[Path, str], ValueError]
    version_key: str = "version"
    error: type[ValueError] = ValueError

    def read(self, path: Path) -> dict[str, Any]:
        """Return the whole object in a file, once its name and version have been checked."""
        try:
            stored = json.loads(path.read_bytes())
        except ValueError as error:
            raise self.damaged(path, "it is not valid JSON") from error
        if not isinstance(stored, dict) or not (
            stored.get("format") == self.name if self.name else self.version_key in stored
        ):
            raise self.damaged(path, "it does not name the format")
        require_version(path, stored.get(self.version_key), self.version, self.error)
        return stored

    def header(self) -> dict[str, Any]:
        """Return the keys that come before the content."""
        return ({"format": self.name} if self.name else {}) | {self.version_key: self.version}

    def encode(self, content: Mapping[str, Any]) -> bytes:
        """Return the bytes of a file that holds `content`."""
        return json.dumps({**self.header(), **content}, indent=1, allow_nan=False).encode() + b"\n"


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
