"""Whether a command may write its table where it was told to."""

from collections.abc import Iterable
from pathlib import Path

from .._common.tables import table_writer
from .reading import is_queue


def check_output(path: str | Path, inputs: Iterable[str | Path | None] = ()) -> Path:
    """Return the path if a table can be written there without replacing an input. Call it before the work.

    An input that is a folder stands for the files in it, and None is passed over. A review queue may hold
    someone's answers, so it is never replaced.
    """
    path = Path(path).expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Name a file, such as {path / 'table.csv'}.")
    if path.exists():
        for one in (Path(one).expanduser() for one in inputs if one is not None):
            if one.exists() and any(map(one.samefile, [path, *path.resolve().parents])):
                raise ValueError(f"{path} is one of the inputs. Nothing was changed. Name another file.")
        if is_queue(path):
            raise ValueError(
                f"{path} is a review queue, and may hold answers. Nothing was changed. Name another file."
            )
    table_writer(path.name)
    return path
