import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from helpers.practice.chapters import read_notebook

ROOT = Path(__file__).parents[3]
INSTALL = 'pip install torch "transformers>=5"'


def test_without_torch_the_error_gives_the_install_command():
    script = "import sys, helpers; sys.modules['torch'] = None; import helpers.models.neural"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "MissingExtraError: " in result.stderr
    assert "torch is not installed" in result.stderr
    assert INSTALL in result.stderr


def test_the_command_names_the_extras_packages_and_no_folder():
    """A folder made by `init` has no pyproject.toml to install from."""
    extra = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["neural"]
    named = [Requirement(word).name for word in shlex.split(INSTALL)[2:]]
    assert named == [Requirement(line).name for line in extra]


@pytest.mark.parametrize("chapter", ["14_pretrained_encoder", "17_pii_transformer"])
def test_the_chapters_give_that_command(chapter):
    assert f"`%{INSTALL}`" in read_notebook(ROOT / "solutions" / f"{chapter}.ipynb").cells[0].source
