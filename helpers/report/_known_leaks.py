"""Asking before the one opening is spent on a split that the report found to leak."""

from ..data.terminal import shell_quote
from ..data.wording import counted, quoted
from ._finding import Report
from ._related import name_in_file


def refuse_known_leak(split: Report) -> None:
    """Raise ValueError if report.json's `split` leaks, or cuts across a column that ties texts together."""
    if leaked := sum(split["leaks"].values()):
        problem = f"an earlier part gives away {counted(leaked, 'held-out document')}"
        cure = "run `report` again and follow its finding, if it still makes one"
    elif related := split.get("related"):
        name = name_in_file(related[0]["column"])
        problem = f"it cuts across {quoted(name)}, which ties related texts together"
        cure = f"run `report` with --group {shell_quote(name)} and --new-split"
    else:
        return
    if split["published"]:
        cure = "report into another folder without --part"
    raise ValueError(
        f"This split leaks: {problem}. Its scores would be too high, so the test set was not opened. For a "
        f"sound score, {cure}. To open it as it is, pass --accept-leak."
    )
