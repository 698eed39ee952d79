"""What a real kernel shows when a chapter lacks its data or its extra."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

OFFLINE = """
import sys, pooch, helpers

def fetch(*arguments, **options):
    raise ConnectionError

class WithoutTorch:
    def find_spec(name, path, target=None):
        if name == "torch":
            raise ModuleNotFoundError(name=name)

pooch.Pooch.fetch = fetch
sys.meta_path.insert(0, WithoutTorch)
"""
NEEDS = {
    "helpers.load_yorsarc()": "SPLIT_DECISIONS_DATA",
    "helpers.load_convabuse()": "SPLIT_DECISIONS_DATA",
    "import helpers.models.neural": "pip install torch",
}


@pytest.mark.slow
def test_the_instruction_is_shown_with_no_traceback(tmp_path, monkeypatch):
    monkeypatch.setenv("SPLIT_DECISIONS_DATA", str(tmp_path))
    notebook = new_notebook(cells=[new_code_cell(source) for source in [OFFLINE, *NEEDS]])
    NotebookClient(notebook, allow_errors=True, startup_timeout=300).execute()
    for cell in notebook.cells[1:]:
        [output] = cell.outputs
        [shown] = output.traceback
        assert NEEDS[cell.source] in shown
        assert "Traceback" not in shown
