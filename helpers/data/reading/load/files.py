"""From paths to open files: folders and zips are listed, and text is decoded."""

import codecs
import csv
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from ...._common.wording import listed, quoted
from ..table import check_limit

JSON_LINES = (".jsonl", ".ndjson")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
BINARY = (".parquet", *WORKBOOKS)
_READABLE = (".csv", ".tsv", ".json", *JSON_LINES, *BINARY)


class File(NamedTuple):
    """A file on disk or in a zip."""

    path: PurePath
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    owner: str = ""
    encoding: str = ""  # if one was named for this file alone
    alone: bool = True

    @property
    def ending(self) -> str:
        """What says the format. Label Studio's cloud storage names each JSON file by a number alone."""
        return ".json" if self.path.name.isdigit() else self.path.suffix.lower()


def find_files(paths: list[Path], encodings: tuple[str, ...] = ()) -> list[File]:
    """The files of data at some paths. Of `encodings`, those such as "week2.csv=cp1252" are for one file."""
    if not paths:
        raise ValueError("No file was given. Name at least one file of votes.")
    # A shell's * also gives what macOS adds to an archive.
    paths = [path for path in paths if path.name not in ("__MACOSX", ".DS_Store")] or paths
    found: dict[PurePath, File] = {}
    for path in paths:
        with _opening(str(path)):
            for file in _files(path):
                if found.setdefault(file.path, file) is not file:
                    raise ValueError(f"{file.name} was given twice. Name each file once.")
    # Files of one name, such as ann/votes.csv and ben/votes.csv, are known by their folders.
    namesakes = len({file.name for file in found.values()}) < len(found)
    by_folder = len({path.stem for path in found}) == 1 < len({path.parent for path in found})
    own = dict(one.rsplit("=", 1) for one in encodings if "=" in one)
    return [
        file._replace(
            name=f"{path.parent.name}/{path.name}" if namesakes else file.name,
            owner=path.parent.stem if by_folder else path.stem,
            encoding=next((own[name] for name in own if _is_named(path, name)), ""),
            alone=len(found) == 1,
        )
        for path, file in found.items()
    ]


def check_encodings(paths: list[PurePath], encodings: tuple[str, ...]) -> None:
    """Refuse an encoding for a file that is not read."""
    for name in (one.rpartition("=")[0] for one in encodings if "=" in one):
        if not any(_is_named(path, name) for path in paths):
            files = listed(path.name for path in paths)
            raise ValueError(f"--encoding names {quoted(name)}, but the files are {files}.")


def _is_named(path: PurePath, name: str) -> bool:
    parts = PurePath(name).parts
    return path.parts[-len(parts) :] == parts or path == Path(name).expanduser().resolve()


def _files(path: Path) -> list[File]:
    if path.is_dir():
        names = _data([PurePath(entry.name) for entry in sorted(path.iterdir()) if entry.is_file()])
        found = [_on_disk(path / name) for name in names]
    elif path.suffix.lower() == ".zip":
        archive, folder = ZipFile(path), path.resolve()
        members = {PurePath(one.filename): one for one in archive.infolist() if not one.is_dir()}
        found = [
            File(folder / name, f"{path.name}/{one.filename}", one.file_size, partial(archive.open, one))
            for name in _data(sorted(members, key=str))
            for one in [members[name]]
        ]
    else:
        found = [_on_disk(path)]
    if not found:
        raise ValueError(f"{path} holds no CSV, TSV, JSON, Parquet or workbook. Name the files of votes.")
    return found


def _on_disk(path: Path) -> File:
    return File(path.resolve(), path.name, path.stat().st_size, lambda: path.open("rb"))


def _data(paths: list[PurePath]) -> list[PurePath]:
    """The files to read among a folder's."""
    shown = [
        path for path in paths if not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    ]
    readable = [path for path in shown if path.suffix.lower() in _READABLE]
    return readable or [path for path in shown if path.name.isdigit()]


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"Cannot open {name}: {error.strerror or error}. Check the path.") from None
    except (BadZipFile, EOFError, NotImplementedError, zlib.error):
        raise ValueError(f"{name} is damaged, locked or not what its name says. Save it again.") from None


@contextmanager
def opened(file: File, encodings: tuple[str, ...]) -> Iterator[io.TextIOWrapper]:
    """A file's text, and in its `buffer` its bytes. A failure to open or decode it gets its message here."""
    encoding = file.encoding or next((one for one in encodings if "=" not in one), "utf-8")
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        "".encode(encoding)  # "hex" and the like are codecs, but not of text
    except LookupError:
        raise ValueError(f"--encoding {quoted(encoding)} is unknown. Try utf-8, cp1252 or utf-16.") from None
    longest = csv.field_size_limit(2**31 - 1)  # The csv module's own limit is shorter than some texts.
    try:
        with _opening(file.name), io.TextIOWrapper(file.open(), "utf-8-sig" if is_utf8 else encoding) as text:
            yield text
    except UnicodeError:
        option = "--encoding " if file.alone else f"--encoding {file.name}="
        raise ValueError(
            f"{file.name} is not {encoding} text. Save it as UTF-8, or name its encoding, as in "
            f"{option}cp1252 or {option}utf-16."
        ) from None
    except RuntimeError as error:  # zipfile's word for a password, and Python's for endless nesting
        raise ValueError(f"{file.name} cannot be read ({error}). Unzip it, or export it again.") from None
    finally:
        csv.field_size_limit(longest)


def check_unzipped(book: IO[bytes], name: str) -> None:
    """Refuse a workbook that would unzip to more than the limit."""
    with ZipFile(book) as archive:
        check_limit(sum(member.file_size for member in archive.infolist()), "bytes", f"{name}, unzipped")
