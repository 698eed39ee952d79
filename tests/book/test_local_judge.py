"""Chapter 21's optional cell is off in the stored run, so its figures are checked here."""

import re
from pathlib import Path

import pytest

from helpers.practice.chapters import has_tag, read_notebook

CHAPTER = Path(__file__).parents[2] / "solutions" / "21_model_judges.ipynb"


@pytest.mark.neural
@pytest.mark.needs("pandalm")
def test_the_small_model_gives_the_figures_in_the_prose(capsys):
    cells = read_notebook(CHAPTER).cells
    optional, prose = (cell.source for cell in cells if has_tag(cell, "local-judge"))
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    needed = [one for one in code if re.search(r"(?m)^(use_book_style\(|pairs =|longer =)", one)]
    names = {}
    exec("\n".join(needed).replace("use_book_style()", ""), names)
    capsys.readouterr()
    exec(optional.replace("RUN_MODEL = False", "RUN_MODEL = True"), names)
    printed, stated = (list(map(int, re.findall(r"(\d+)%", one))) for one in (capsys.readouterr().out, prose))
    assert len(stated) == 5
    # One close verdict may fall the other way on another processor.
    assert printed == pytest.approx(stated, abs=2)
