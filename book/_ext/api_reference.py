"""A Sphinx extension that completes the API pages, which list the public names of each module.

Each name that `split_decisions` exports gets its example, the doctest in book/api/examples/NAME.txt.
"""

from pathlib import Path

from sphinx.application import Sphinx

import split_decisions

EXAMPLES = Path(__file__).parents[1] / "api/examples"


def add_path(app: Sphinx, what: str, name: str, member: object, options: object, lines: list[str]) -> None:
    if what == "module" and name.count(".") > 1:
        lines[:0] = [f"Import from `{name}`.", ""]


def add_example(app: Sphinx, what: str, name: str, member: object, options: object, lines: list[str]) -> None:
    example = EXAMPLES / f"{name.rpartition('.')[2]}.txt"
    if example.exists() and member is getattr(split_decisions, example.stem, None):
        app.env.note_dependency(str(example))
        lines += ["", ".. rubric:: Example", "", *example.read_text(encoding="utf-8").splitlines(), ""]


def list_functions(app: Sphinx, page: str, template: str, context: dict[str, object], tree: object) -> None:
    """The contents list of an API page shows each module's functions without a click."""
    if page.startswith("book/api/"):
        context["theme_show_toc_level"] = 2


def skip_member(app: Sphinx, what: str, name: str, *details: object) -> bool | None:
    """scikit-learn adds methods such as set_fit_request to every estimator. They are not ours to document."""
    return True if name.startswith("set_") and name.endswith("_request") else None


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-process-docstring", add_path)
    app.connect("autodoc-process-docstring", add_example, priority=600)  # After Napoleon's sections.
    app.connect("html-page-context", list_functions)
    app.connect("autodoc-skip-member", skip_member)
    return {"parallel_read_safe": True}
