"""An interview on disk. Reading it back needs neither the simulator nor any random stream.

Each answer is stored as a salted digest, and recovered by trying its few possible values. That keeps it from
a passing eye, and from nobody who sets out to cheat.

`originals.zip` holds `votes.csv` and `test.csv` as they were set. `interview.json`, the manifest, holds:

- `format` and `version`. Versions 1 and 2 differ only in their starter notebook.
- `seed`, `level`, and the `beta` of the metric.
- `originals`: the SHA-256 of `originals.zip`.
- `salt`: a string that differs from one interview to the next.
- `troubles` and `labels`: for each fault that the brief asks about, and for each test id, the first 16 hex
  digits of the SHA-256 of `salt:name:answer`.
- `checksum`: the SHA-256 of the other keys, as JSON with sorted keys.
"""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from ..._common.storage import JsonFormat
from ._interview import NO, VERSION, YES, Interview, Task
from ._rules import FAULTS

MANIFEST, _ORIGINALS = "interview.json", "originals.zip"
_VOTES, _TEST = "votes.csv", "test.csv"


def _damaged(path: Path, why: str = "") -> ValueError:
    return ValueError(
        f"{path} is missing or has been changed. Restore it from a backup, or set the same seed and level "
        f"(they are in brief.md) in a new folder with the same release, and copy {path.name} from there."
    )


_FORMAT = JsonFormat("split-decisions mock interview", VERSION, _damaged)


def stored_files(interview: Interview) -> dict[str, bytes]:
    """Return the data files and the manifest by name. Each fault asked about has a digest."""
    tables = {_VOTES: _csv(interview.task.votes), _TEST: _csv(interview.task.test)}
    originals = _zipped(tables)
    salt = _sha256(tables[_VOTES])[:32]
    manifest = {
        **_FORMAT.header(),
        "seed": interview.seed,
        "level": interview.level,
        "beta": interview.task.beta,
        "originals": _sha256(originals),
        "salt": salt,
        "troubles": {
            name: _digest(salt, name, interview.faults.get(name, NO)) for name in interview.task.asked
        },
        "labels": {name: _digest(salt, name, str(label)) for name, label in interview.labels.items()},
    }
    manifest["checksum"] = _checksum(manifest)
    return {**tables, _ORIGINALS: originals, MANIFEST: _FORMAT.encode(manifest)}


def find_interview(start: Path) -> Path:
    """Return the interview's folder that `start` is inside, or else `start` itself."""
    above = start.resolve().parents if start.is_dir() and not (start / MANIFEST).exists() else ()
    return next((folder for folder in above if (folder / MANIFEST).is_file()), start)


def read_task(folder: Path) -> Task:
    """Return the data as it was set, whatever has happened to votes.csv and test.csv since."""
    return _task(folder, _manifest(folder))


def read_interview(folder: Path) -> Interview:
    """Return the task and its answers."""
    manifest = _manifest(folder)
    task = _task(folder, manifest)

    def recover(digests: dict[str, str], values: list[str]) -> dict[str, str]:
        return {
            name: {_digest(manifest["salt"], name, value): value for value in values}[digest]
            for name, digest in digests.items()
        }

    answers = recover(manifest["troubles"], [NO, YES, *task.annotators])
    labels = pd.Series(recover(manifest["labels"], ["0", "1"])).astype(int).loc[task.test["document"]]
    faults = {name: answer for name, answer in answers.items() if answer != NO}
    return Interview(manifest["seed"], manifest["level"], task, faults, labels, manifest["version"])


def _manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ValueError(
            f"{folder.resolve()} has no {MANIFEST}. Name a folder that `split-decisions interview` wrote."
        )
    manifest = _FORMAT.read(path)
    if manifest.pop("checksum", None) != _checksum(manifest):
        raise _damaged(path)
    return manifest


def _task(folder: Path, manifest: dict[str, Any]) -> Task:
    path = folder / _ORIGINALS
    if not path.is_file() or _sha256(path.read_bytes()) != manifest["originals"]:
        raise _damaged(path)
    with zipfile.ZipFile(path) as originals:
        votes, test = (
            pd.read_csv(io.BytesIO(originals.read(name)), keep_default_na=False, parse_dates=["time"])
            for name in (_VOTES, _TEST)
        )
    return Task(votes, test, manifest["beta"], tuple(name for name in FAULTS if name in manifest["troubles"]))


def _csv(table: pd.DataFrame) -> bytes:
    # The byte-order mark tells a spreadsheet that the file is UTF-8.
    return str(table.to_csv(index=False, lineterminator="\n")).encode("utf-8-sig")


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # A ZipInfo carries no clock time, so one seed gives the same bytes every time.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _checksum(manifest: dict[str, Any]) -> str:
    return _sha256(json.dumps(manifest, sort_keys=True).encode())


def _digest(salt: str, name: str, value: str) -> str:
    return _sha256(f"{salt}:{name}:{value}".encode())[:16]
