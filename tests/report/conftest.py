import json
import re

import pytest

from helpers.report.folder import write_report
from helpers.report.page import render
from helpers.report.page.plots import figure_address


@pytest.fixture(autouse=True, scope="module")
def without_plots():
    """Plots take most of a small report's time, so a test that looks at them asks for `plots`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(render, "figure_address", lambda draw, content: "data:,")
        yield


@pytest.fixture
def plots(monkeypatch):
    monkeypatch.setattr(render, "figure_address", figure_address)


@pytest.fixture
def report(tmp_path, request):
    def write(votes, *, figures=False, **options):
        if figures:
            request.getfixturevalue("plots")
        content = write_report(votes, tmp_path, **options)
        stored = (tmp_path / "report.json").read_text(encoding="utf-8")
        assert json.loads(stored, parse_constant=pytest.fail) == content
        assert not re.search(r"\b(nan|None)\b", (tmp_path / "report.html").read_text(encoding="utf-8"))
        return content

    return write
