"""The cases that the plain intervals fail, in few trials. tests/benchmarks/coverage.py runs them in full."""

import runpy
from pathlib import Path

import pytest

measure = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "coverage.py"))["measure"]


@pytest.mark.parametrize(
    ("kind", "case", "figures", "trials"),
    [
        ("scores", "13 positives, strong model", ["recall", "auroc", "recall difference"], 40),
        ("alpha", "2% positives on 300 texts, noisy votes", ["α"], 150),
        ("ppi", "20 groups of 10 alike", ["mean"], 150),
        ("ppi", "5% positives, 100 labels", ["mean"], 150),
        ("ppi", "Vote shares of a 2% class, 100 texts", ["mean"], 150),
    ],
)
def test_intervals_cover_where_the_plain_ones_do_not(kind, case, figures, trials):
    found = measure(kind, case, trials).loc[figures]
    assert (found["covers"] >= 0.92).all()
    assert (found["control"] < 0.92).all()
    assert (found["withheld"] < 0.3).all()
