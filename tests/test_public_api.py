"""Public is what the docs show: the reference lists just that, and what a release showed still imports.

released_imports.txt holds each import in a release's README, manual, notebooks, examples and interview
starter. A release adds its new lines, and none is taken out without an upgrade step in CHANGELOG.md.
"""

import ast
import re
from pathlib import Path

import pytest

import helpers
from helpers.practice.chapters import read_notebook

ROOT = Path(__file__).parents[1]
RELEASED = (ROOT / "tests/released_imports.txt").read_text(encoding="utf-8")
IMPORT = re.compile(r"from (?:helpers|split_decisions)\.?([\w.]*) import (\([^)]*\)|[\w, ]+)")
MODULE = re.compile(r"automodule:: split_decisions\.(\S+)(.*?)```", re.DOTALL)
NAMES = re.compile(r"(?::members:|py:data::)((?: +[\w, ]+\n)+)")
NEEDS_TORCH = [False, pytest.param(True, marks=pytest.mark.neural)]


def imports(text):
    """The (module, name) pairs that a text imports. The package itself is the module ""."""
    return {
        (module, name.split()[0])
        for module, names in IMPORT.findall(text)
        for name in names.strip("()").split(",")
        if name.strip()
    }


def read(*patterns):
    return [path.read_text(encoding="utf-8") for pattern in patterns for path in sorted(ROOT.glob(pattern))]


@pytest.fixture(scope="module")
def reference():
    return {
        (module, name)
        for module, listing in MODULE.findall("\n".join(read("book/api/*.md")))
        for name in re.findall(r"\w+", " ".join(NAMES.findall(listing)))
    }


@pytest.fixture(scope="module")
def docs():
    """Each page and chapter as Markdown, and the imports of earlier releases."""
    chapters = [
        "\n".join(f"```\n{one.source}\n```" if one.cell_type == "code" else one.source for one in cells)
        for cells in (read_notebook(path).cells for path in ROOT.glob("solutions/*.ipynb"))
    ]
    pages = read("README.md", "book/manual/*.md", "book/api/index.md", "helpers/practice/**/starter.md")
    return [*chapters, *pages, *(f"```\n{code}```" for code in [*read("book/api/examples/*"), RELEASED])]


@pytest.mark.parametrize("neural", NEEDS_TORCH)
def test_every_import_that_a_release_showed_still_works(neural):
    exec("\n".join(line for line in RELEASED.splitlines() if (".neural" in line) == neural), {})


@pytest.mark.parametrize("neural", NEEDS_TORCH)
def test_every_name_in_the_reference_imports_from_where_it_says(neural, reference):
    lines = [f"from helpers.{module} import {name}" for module, name in reference]
    exec("\n".join(line for line in lines if (".neural" in line) == neural), {})


def test_every_name_that_the_docs_import_is_in_the_reference(docs, reference):
    at_the_top = imports(read("helpers/_public.py")[0].replace("from .", "from helpers."))
    assert {name for _, name in at_the_top} == set(helpers.__all__)
    used, modules = set(at_the_top), {module for module, _ in reference}
    for text in docs:
        for module, name in imports(text):
            if f"{module}.{name}" in modules:  # As in `metrics.auroc(...)`.
                used |= {(f"{module}.{name}", member) for member in re.findall(rf"\b{name}\.(\w+)\(", text)}
            else:
                used.add((module, name))
        used |= {("", name) for name in re.findall(r"\bhelpers\.(\w+)\(", text)}
    assert used - reference - {("", name) for name in helpers.__all__} == set()


def test_every_name_in_the_reference_is_shown_or_is_a_result_or_an_error(docs, reference):
    code = [span for text in docs for _, span in re.findall(r"(?s)(`+)(.+?)\1", text)]
    shown = set(re.findall(r"\w+", " ".join(code)))
    listed = {name for _, name in reference}
    source = read("helpers/**/*.py")
    defined = [
        node for text in source for node in ast.parse(text).body if getattr(node, "name", "") in listed
    ]
    types = [
        one for node in defined for one in (node.bases if isinstance(node, ast.ClassDef) else [node.returns])
    ]
    returned_or_inherited = set(re.findall(r"\w+", " ".join(map(ast.unparse, types))))
    raised = set(re.findall(r"(?:raise |warn\(.*, )(\w+(?:Error|Warning))\b", "\n".join(source)))
    assert listed - shown - returned_or_inherited - raised == set()


@pytest.mark.slow
def test_the_built_reference_has_an_entry_for_each_name(reference):
    """autodoc leaves out, in silence, a listed name that has no docstring."""
    entries = re.findall(r'id="split_decisions\.([\w.]+)"', "".join(read("book/_build/html/book/api/*.html")))
    assert {f"{module}.{name}" for module, name in reference} - set(entries) == set()
