"""A project's page sets its exercises first, and shows nothing of the worked solution until asked."""

import re
import runpy
from pathlib import Path

import pytest

from helpers.practice.chapters import has_tag, read_notebook

ROOT = Path(__file__).parents[2]
fold = runpy.run_path(str(ROOT / "book/_ext/fold_answers.py"))["fold"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("solutions/project_*.ipynb")), ids=lambda path: path.stem)
def test_the_worked_solution_is_whole_in_one_fold_after_the_exercises(path):
    project = read_notebook(path)
    worked = [cell.id for cell in project.cells if has_tag(cell, "worked")]
    cells = fold(project).cells
    start = max(i for i, cell in enumerate(cells) if cell.source.startswith('<details class="solution">'))
    assert cells[start - 1].source == "## A worked solution"
    assert [cell.id for cell in cells[start:] if has_tag(cell, "worked")] == worked
    assert [cell for cell in cells[start:] if cell.source == "</details>"] == [cells[-1]]
    assert not [
        cell for cell in cells[start:] if cell.cell_type == "markdown" and re.search("(?m)^#", cell.source)
    ]
    assert sum("_study = ..." in cell.source or "_result = ..." in cell.source for cell in cells[:start]) == 2
