"""Seeds Hypothesis, marks the slow chapters, and skips whatever lacks its data or extra."""

import importlib.util
import json
import os
import tempfile

import pytest
from hypothesis import settings

from helpers.data.downloads import data_folder, missing_files

QUICK_CHAPTERS = "0[1-7]_*.ipynb"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_configure(config):
    # The chapters start with unopened test sets, and leave a learner's own records alone.
    seals = tempfile.TemporaryDirectory()
    config.add_cleanup(seals.cleanup)
    os.environ["SPLIT_DECISIONS_SEALS"] = seals.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    needs_by_chapter = {}
    for item in items:
        if item.path.suffix == ".ipynb":
            if not item.path.match(QUICK_CHAPTERS):
                item.add_marker(pytest.mark.slow)
            if item.path not in needs_by_chapter:
                metadata = json.loads(item.path.read_bytes())["metadata"]
                needs_by_chapter[item.path] = metadata.get("split_decisions", {}).get("needs", [])
            for need in needs_by_chapter[item.path]:
                item.add_marker(pytest.mark.neural if need == "neural" else pytest.mark.needs(need))
        if reason := why_it_cannot_run(item):
            item.add_marker(pytest.mark.skip(reason=reason))


def why_it_cannot_run(item):
    if item.get_closest_marker("neural") and not all(
        map(importlib.util.find_spec, ["torch", "transformers"])
    ):
        return 'needs the neural extra: pip install -e ".[neural]"'
    for marker in item.iter_markers("needs"):
        if missing := missing_files(marker.args[0]):
            return (
                f"needs {', '.join(missing)} in {data_folder()} or SPLIT_DECISIONS_DATA; tests never download"
            )
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under --no-skips: {report.longrepr}"
    return report
