"""The library answers to `split_decisions` and to `helpers`, and loads nothing heavy until it is used."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import helpers
import split_decisions

ROOT = Path(__file__).parents[1]
HEAVY = ["matplotlib", "nbformat", "numpy", "pandas", "pyarrow", "scipy", "sklearn", "torch"]


def python(*arguments, folder):
    path = os.pathsep.join([str(folder), str(ROOT)])
    run = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


@pytest.mark.parametrize("names", [("helpers", "split_decisions"), ("split_decisions", "helpers")])
def test_both_names_give_the_same_modules_whichever_comes_first(names, tmp_path):
    program = "import {}._common.wording as a, {}._common.wording as b; print(a is b, a.__spec__.name)"
    assert python("-c", program.format(*names), folder=tmp_path) == "True split_decisions._common.wording"


def test_every_exported_name_is_one_object_and_is_offered_for_completion():
    from helpers.evaluation.record import AlreadyOpenedError as old
    from split_decisions.evaluation.record import AlreadyOpenedError as new

    assert helpers is split_decisions
    assert old is new
    assert all(callable(getattr(helpers, name)) for name in helpers.__all__)
    assert set(helpers.__all__) <= set(dir(helpers))


def test_a_submodule_is_reached_from_a_bare_import(tmp_path):
    program = "import helpers; print(helpers.labels.agreement.fleiss_kappa is helpers.fleiss_kappa)"
    assert python("-c", program, folder=tmp_path) == "True"


def test_what_does_not_exist_is_still_an_error():
    with pytest.raises(ImportError, match="no_such"):
        from helpers import no_such  # noqa: F401
    with pytest.raises(ModuleNotFoundError, match=r"helpers\.data\.no_such"):
        import helpers.data.no_such  # noqa: F401


def test_a_users_pickle_that_names_helpers_still_loads():
    from split_decisions.models.baseline import TextBaseline

    assert pickle.loads(b"chelpers.models.baseline\nTextBaseline\n.") is TextBaseline


def test_the_library_and_its_command_work_beside_a_users_helpers_py(tmp_path):
    (tmp_path / "helpers.py").write_text("MINE = 7\n")
    program = (
        "import split_decisions as sd, split_decisions.report.folder, helpers;"
        "print(len(sd.load_sample()) > 0, helpers.MINE)"
    )
    assert python("-c", program, folder=tmp_path) == "True 7"
    assert "report" in python("-m", "split_decisions.cli", "--help", folder=tmp_path)


def test_the_command_runs_as_a_module_of_helpers(tmp_path):
    assert "report" in python("-m", "helpers.cli", "--help", folder=tmp_path)


def test_the_import_and_the_command_load_no_heavy_library(tmp_path):
    program = (
        f"import sys, helpers, split_decisions.cli.main; print([m for m in {HEAVY} if m in sys.modules])"
    )
    assert python("-c", program, folder=tmp_path) == "[]"


def test_a_name_at_the_top_loads_only_what_its_own_module_does(tmp_path):
    program = (
        "import sys, helpers.practice.checker; loaded = set(sys.modules); from helpers import check;"
        "print(set(sys.modules) - loaded, 'sklearn' in loaded)"
    )
    assert python("-c", program, folder=tmp_path) == "set() False"
