"""The record of which exercises a learner has passed: a small JSON file beside their notebooks."""

from pathlib import Path

from .._common.storage import JsonFormat, write_atomically
from .places import find_workspace, in_solutions, kernel_folder

_FILE_NAME = ".progress.json"


def _damaged(path: Path, why: str = "") -> ValueError:
    return ValueError(f"{path} is damaged. Move it away, and rerun your checks to rebuild it.")


_FORMAT = JsonFormat(None, 1, _damaged, version_key="format_version")


def progress_folder() -> Path | None:
    """Return where the running code's passes are recorded, if they are a learner's."""
    started = kernel_folder()
    if started and (workspace := find_workspace(started)):
        return None if in_solutions(started) else workspace / "notebooks"
    return Path.cwd() if Path.cwd().name == "notebooks" else started


def has_progress(folder: Path) -> bool:
    """Say whether a pass has been recorded in a folder."""
    return (folder / _FILE_NAME).exists()


def passed_exercises(notebooks: Path) -> set[str]:
    """Return the names of the exercises passed in a notebooks folder."""
    path = notebooks / _FILE_NAME
    if not path.exists():
        return set()
    passed = _FORMAT.read(path).get("passed", [])
    if not isinstance(passed, list) or not all(isinstance(name, str) for name in passed):
        raise _damaged(path)
    return set(passed)


def record_pass(notebooks: Path, name: str) -> None:
    """Add an exercise to a notebooks folder's record."""
    from filelock import FileLock  # Listing the passes does without it.

    path = notebooks / _FILE_NAME
    notebooks.mkdir(exist_ok=True)
    with FileLock(f"{path}.lock"):
        content = _FORMAT.encode({"passed": sorted(passed_exercises(notebooks) | {name})})
        write_atomically(path, content.rstrip(), locked=True)
