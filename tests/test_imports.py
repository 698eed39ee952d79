"""What the package imports: only its parts' public names, and only libraries that it declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
HELPERS = ROOT / "helpers"


def trespasses(source, path):
    """The private things imported from outside the folder that holds them. `path` is from the project."""
    home = path.parent.parts
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = [*home[: len(home) - node.level + 1]] if node.level else []
            module = node.module.split(".") if node.module else []
            names = [[*start, *module, alias.name] for alias in node.names]
        else:
            continue
        for name in names:
            private = [n for n, part in enumerate(name) if part.startswith("_") and not part.endswith("__")]
            if name[0] == "helpers" and private:
                owner = tuple(name[: private[0]])
                if not HELPERS.parent.joinpath(*owner).is_dir():
                    owner = owner[:-1]
                if home[: len(owner)] != owner:
                    yield ".".join(name)


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("from helpers.data.reading._files import read_table", True),
        ("from helpers.data import _corpus", True),
        ("import helpers.data._corpus", True),
        ("def later():\n    from ..data.votes import _encode", True),
        ("from helpers.data.votes import encode_votes", False),
        ("from helpers.report._state import State", False),
        ("from ._state import State", False),
    ],
)
def test_the_check_sees_each_form_of_import(source, found):
    assert any(trespasses(source, Path("helpers/report/folder.py"))) == found


def test_no_package_imports_anothers_private_modules_or_names():
    found = [
        f"{path.relative_to(HELPERS)} imports {name}"
        for path in sorted(HELPERS.rglob("*.py"))
        for name in trespasses(path.read_text(encoding="utf-8"), path.relative_to(HELPERS.parent))
    ]
    assert found == []


def test_the_library_imports_itself_relatively_so_that_no_file_of_a_users_can_stand_in():
    by_name = re.compile(r"^\s*(?:from|import) (?:helpers|split_decisions)\b", re.MULTILINE)
    assert [path.name for path in HELPERS.rglob("*.py") if by_name.search(path.read_text("utf-8"))] == []


def imported(nodes):
    """The top-level modules that some statements import by name."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_package_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = [*project["dependencies"], *extras["lab"], *extras["render"], *extras["neural"]]
    declared = {Requirement(line).name for line in lines}
    trees = [ast.parse(path.read_bytes()) for path in HELPERS.rglob("*.py")]
    used = {name for tree in trees for name in imported(ast.walk(tree))}
    makers = packages_distributions()
    needed = {canonicalize_name(makers.get(name, [name])[0]) for name in used - sys.stdlib_module_names}
    assert needed - declared == set()


def test_the_declared_torch_can_say_whether_an_accelerator_is_available():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    (torch,) = (one for one in map(Requirement, extras["neural"]) if one.name == "torch")
    assert "2.6.0" not in torch.specifier  # Its current_accelerator has no check_available.


def test_no_module_or_test_stops_at_an_import_that_windows_lacks():
    paths = [*HELPERS.rglob("*.py"), *ROOT.glob("tests/**/test_*.py"), *ROOT.glob("tests/**/conftest.py")]
    unix = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}
    assert [path.name for path in paths if unix & set(imported(ast.parse(path.read_bytes()).body))] == []
