import runpy
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "interview_fairness.py"


@pytest.mark.slow
def test_the_marking_is_fair_over_20_interviews():
    interviews, faults = runpy.run_path(str(BENCHMARK))["measure"](5)
    counts = faults.groupby("trouble")[["planted", "caught", "absent", "imagined"]].sum()
    assert (counts["planted"] >= 3).all()
    assert (counts["planted"] - counts["caught"]).sum() <= 1
    assert counts["imagined"].sum() <= 2

    assert (interviews["careful"] > interviews["careless"] + 20).all()
    assert (interviews["starter"] <= 5).all()
    assert (interviews["random"] <= interviews["careless"]).all()
    assert interviews["careless leaky"].all()
    assert not interviews["careful leaky"].any()
    for _, level in interviews.groupby("level"):
        means = level.mean(numeric_only=True)
        assert means["careful F"] > means["careless F"]
        assert means["careful AUROC"] > means["careless AUROC"]
        assert means["careful error"] < means["careless error"]

    assert (interviews["careless, every box"] == interviews["careless"]).all()
    assert (interviews["careful, every box"] <= 60).all()
