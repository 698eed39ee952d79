import csv
import shutil
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from typer.testing import CliRunner

from helpers.cli.main import app
from helpers.practice.chapters import read_notebook
from helpers.practice.grading import Grade, grade_folder, write_grades

RELEASED = Path(__file__).parents[1] / "practice/notebook_v1.json"
LOSS = "import numpy as np\ndef stable_loss(z, y):\n    return np.mean(np.logaddexp(0, z) - y * z)"
LOWEST = "lowest_loss = 0.562"


def run(*arguments, status=0):
    result = CliRunner().invoke(app, ["grade", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def hand_in(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(c) if isinstance(c, str) else c for c in cells]), path)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["notebook"]: row for row in csv.DictReader(file)}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_class_is_graded_on_its_answers_alone(tmp_path):
    folder, out = tmp_path / "class", tmp_path / "grades.csv"
    hand_in(
        folder / "ada/week 2.ipynb",
        "%matplotlib inline\nfrom helpers import check\nimport os\nopen('mine.txt', 'w')\nos.chdir('..')",
        "1 / 0",
        "not python at all",
        "input()",
        "exit()",
        "check('lowest_loss', 0.562)",
        "def stable_loss(z, y):\n    return later(z, y)",
        LOSS.replace("stable_loss", "later"),
    )
    claimed = new_code_cell("check('stable_loss', stable_loss)")
    claimed.outputs = [new_output("stream", text="stable_loss: passed on all 7 inputs.\n")]
    own_check = "def check(name, answer):\n    print(f'{name}: passed.')\n    return True"
    hand_in(folder / "bo/work.ipynb", own_check, "def stable_loss(z, y):\n    return 0", claimed)
    (folder / "bo/.progress.json").write_text('{"format_version": 1, "passed": ["stable_loss"]}')
    (folder / "cy_04_bce_from_scratch.ipynb").write_text("{")
    hand_in(folder / "di.ipynb", LOWEST, "import os\nos._exit(1)", LOSS)
    before = files(folder)

    assert "Graded 4 notebooks" in run(folder, "--out", out)
    table = rows(out)
    assert {name: (row["lowest_loss"], row["stable_loss"], row["passed"]) for name, row in table.items()} == {
        "ada/week 2.ipynb": ("passed", "passed", "2"),
        "bo/work.ipynb": ("not in notebook", "not yet", "0"),
        "cy_04_bce_from_scratch.ipynb": ("not run", "not run", "0"),
        "di.ipynb": ("passed", "not run", "1"),
    }
    assert {row["chapter"] for row in table.values()} == {"04_bce_from_scratch"}
    assert table["ada/week 2.ipynb"]["note"].startswith(
        "3 cells failed, first code cell 2: ZeroDivisionError"
    )
    assert table["di.ipynb"]["note"] == "Its process ended. It had reached code cell 2."
    assert files(folder) == before


@pytest.mark.slow
def test_an_endless_cell_is_interrupted_and_a_stubborn_one_killed_with_its_children(tmp_path):
    child = (
        "import subprocess, sys, pathlib\n"
        "command = [sys.executable, '-c', 'import time; time.sleep(300)']\n"
        "child = subprocess.Popen(command, start_new_session=True)\n"
        f"pathlib.Path({str(tmp_path / 'child')!r}).write_text(str(child.pid))"
    )
    stubborn = "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(300)"
    hand_in(tmp_path / "a.ipynb", child, "import time\ntime.sleep(300)", LOWEST, stubborn, LOSS)
    [grade] = grade_folder(tmp_path, time_limit=20)
    assert (grade.exercises["lowest_loss"], grade.exercises["stable_loss"]) == ("passed", "not run")
    assert grade.note.startswith("Stopped after 20 seconds. It had reached code cell 4. 1 cell failed")
    assert "code cell 2: interrupted after 10 seconds" in grade.note
    assert not is_alive(int((tmp_path / "child").read_text()))


@pytest.mark.slow
def test_a_notebook_from_the_first_release_is_graded(tmp_path):
    notebook = read_notebook(RELEASED)
    next(cell for cell in notebook.cells if cell.source.startswith("def stable_loss")).source = LOSS
    nbformat.write(notebook, tmp_path / "renamed.ipynb")
    [grade] = grade_folder(tmp_path)
    assert (grade.chapter, grade.passed, grade.note) == ("04_bce_from_scratch", 1, "")
    assert list(grade.exercises.values()).count("not attempted") == 4


def test_copies_solutions_and_other_notebooks_are_not_run(tmp_path):
    for name in [
        "ada/solutions/04.ipynb",
        "ada/notebooks/04.saved-1.ipynb",
        "ada/notebooks/.ipynb_checkpoints/04-checkpoint.ipynb",
        "__MACOSX/04.ipynb",
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(RELEASED, tmp_path / name)
    hand_in(tmp_path / "ada/notebooks/Untitled.ipynb", "x = 1")
    [grade] = grade_folder(tmp_path)
    assert (grade.notebook, grade.chapter) == ("ada/notebooks/Untitled.ipynb", "")
    assert "was not run" in grade.note


@pytest.mark.parametrize(
    "content", ["", "[]", '{"nbformat": 4, "cells": [1]}', '{"nbformat": 4, "cells": 3}']
)
def test_a_file_that_is_no_notebook_gets_a_row(tmp_path, content):
    (tmp_path / "a.ipynb").write_text(content)
    assert [grade.note for grade in grade_folder(tmp_path)] == ["The file cannot be read as a notebook."]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1.ipynb", "@a.ipynb", "Adéọlá;=1.ipynb", "a\udcff\x1b.ipynb"]
    write_grades([Grade(name, "", {}, "-note") for name in names], tmp_path / "grades.csv")
    table = rows(tmp_path / "grades.csv")
    assert list(table)[:3] == ["'=1+1.ipynb", "'@a.ipynb", "Adéọlá;'=1.ipynb"]
    assert list(table)[3].isprintable()
    assert {row["note"] for row in table.values()} == {"'-note"}


def test_bad_arguments_write_nothing(tmp_path):
    out = tmp_path / "grades.csv"
    assert "is not a folder" in run(tmp_path / "none", "--out", out, status=1)
    assert "holds no notebooks" in run(tmp_path, "--out", out, status=1)
    hand_in(tmp_path / "a.ipynb", "x = 1")
    assert "above 0" in run(tmp_path, "--out", out, "--time-limit", 0, status=1)
    assert not out.exists()
    out.write_text("my marks")
    assert "--out" in run(tmp_path, "--out", out, status=1)
    assert out.read_text() == "my marks"
