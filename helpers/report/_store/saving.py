"""Writing a folder's state, its report.json and its report.html together."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from ..page.privacy import anonymised, key_file, with_pseudonyms
from ..page.render import render_page
from ..sections import PublishedReport
from ..sections.final.findings import with_final
from .atomic import replace_files
from .state import STATE, State, read_openings
from .tables import old_draft


def save(
    folder: Path, state: State, tables: Mapping[str, str | bytes], check: Callable[[], None] = lambda: None
) -> PublishedReport:
    """Replace those three and the `tables`, all or none, and return the content of report.json."""
    state = replace(state, pseudonyms=with_pseudonyms(state.pseudonyms, state.report))
    report = anonymised(with_final(state, read_openings(folder, state)), state.pseudonyms)
    pages = {
        "report.json": json.dumps(report, indent=1, ensure_ascii=False, allow_nan=False) + "\n",
        "report.html": render_page(report),
    }
    # A file's name, which a page shows, can hold bytes that are not UTF-8.
    contents = {
        name: one.encode(errors="replace") if isinstance(one, str) else one
        for name, one in {**tables, **key_file(state.pseudonyms), **pages}.items()
    }
    replace_files(folder, {STATE: state.encode(), **contents}, check)
    for name in tables:
        old_draft(folder, name).unlink(missing_ok=True)
    return report
