"""The command that grades a folder of students' notebooks."""

from pathlib import Path
from typing import Annotated

import typer

from .._common.terminal import printable
from .._common.wording import counted


def grade(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Holds the notebooks, in any subfolders.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The table to write, a new file.")] = Path(
        "grades.csv"
    ),
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For each notebook.")] = 600,
) -> None:
    """Run students' notebooks and write a table of the exercises passed. This runs their code as you."""
    from ..practice.grading import Grade, grade_folder, write_grades

    pending = grade_folder(folder, time_limit=time_limit)
    if out.exists():
        raise ValueError(f"{out} exists, and may hold your own marks. Move it, or name another with --out.")
    grades: list[Grade] = []
    write_grades(grades, out)  # A file that cannot be written should fail now, and not after the first run.
    for result in pending:
        grades.append(result)
        write_grades(grades, out)
        line = f"{result.passed}/{len(result.exercises)}  {result.notebook}  {result.note}"
        typer.echo(printable(line.rstrip()))
    typer.echo(f"Graded {counted(len(grades), 'notebook')}. The table is in {out}.")
