"""The command that forecasts what a budget of votes would buy."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .._common.terminal import printable
from .reading import reads_votes


@reads_votes
def plan(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="A pilot: some documents with several votes each.")
    ],
    budget: Annotated[int, typer.Option(metavar="N", help="How many new votes you can pay for.")],
    *,
    reading: dict[str, Any],
) -> None:
    """Forecast from a pilot what 1, 3, 5 or more votes a document would buy."""
    from ..data.reading import read_votes_with_account
    from ..labels.budget import plan_budget
    from ..report.answers import refuse_folders

    refuse_folders(files)
    votes, account = read_votes_with_account(files, **reading)
    typer.echo("\n".join(map(printable, account.describe())))
    typer.echo(f"\n{plan_budget(votes, budget)}")
