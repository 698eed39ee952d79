"""The commands that set and mark a mock interview."""

import random
from pathlib import Path
from typing import Annotated

import typer

from .._common.terminal import shell_quote


def interview(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    seed: Annotated[int | None, typer.Option(metavar="N", help="Chooses the data. By default, any.")] = None,
    level: Annotated[
        str,
        typer.Option(
            metavar="easy|medium|hard|judge", help="How hard it is. In judge, one annotator is a model."
        ),
    ] = "medium",
) -> None:
    """Set a mock interview: a brief, votes, test texts and a starter notebook."""
    from ..practice.interview import set_interview

    seed = random.randrange(1_000_000) if seed is None else seed
    set_interview(folder, seed=seed, level=level)
    typer.echo(
        f"Set an interview in {folder}: {level}, seed {seed}.\n"
        f"Read the brief:    {folder / 'brief.md'}\n"
        f"Do the work:       split-decisions lab {shell_quote(folder / 'starter.ipynb')}\n"
        f"Get your debrief:  split-decisions debrief {shell_quote(folder)}"
    )


def debrief(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The interview's folder.")] = Path(),
    reuse: Annotated[
        str | None, typer.Option(metavar="REASON", help="Mark a changed submission as a second look.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="If your files are not UTF-8.")] = None,
) -> None:
    """Mark a mock interview, once, and say what you caught, missed and imagined."""
    from ..practice.interview import debrief as mark

    typer.echo(mark(folder, reuse=reuse, encoding=encoding), nl=False)
