"""What advises a choice reads no test vote, and what compares people reads no tie-break."""

import numpy as np
import pandas as pd
import pytest

from helpers import simulate
from helpers.labels.export import choose_labels
from helpers.labels.tie_breakers import tie_breakers


def votes_of(seed, documents=300, **options):
    return simulate(documents, seed=seed, **options).votes.drop(columns=["text", "time"])


@pytest.mark.parametrize("classes", [None, ["a", "b", "c"]])
def test_changing_the_test_votes_changes_no_advice(report, tmp_path, classes):
    votes = votes_of(0, annotators=10, shortcut=1).assign(team=lambda table: table["annotator"] < "A5")
    votes.loc[(votes["annotator"] == "A1") & (votes.index % 3 == 0), "label"] = 1
    if classes:
        codes = votes["label"] * np.random.default_rng(0).integers(1, 3, len(votes))
        votes["label"] = pd.Categorical.from_codes(codes, classes)

    def advice():
        content = report(votes, by="team")
        people = [
            [row[key] for key in ("lean", "separation", "verdict")] for row in content["annotator_table"]
        ]
        findings = [one for one in content["findings"] if one["kind"] != "low_agreement"]
        return content["krippendorff_alpha"], [
            findings,
            people,
            content["shortcuts"],
            content["annotator_groups"],
        ]

    alpha, before = advice()
    assert {"shortcut", "confused_classes" if classes else "outlying_annotator"} <= {
        one["kind"] for one in before[0]
    }
    parts = pd.read_csv(tmp_path / "split.csv").set_index("document")["part"]
    in_test = votes["document"].map(parts) == "test"
    votes.loc[in_test, "label"] = classes[0] if classes else 0
    votes.loc[in_test & (votes["annotator"] == "A2"), "label"] = classes[2] if classes else 1
    changed_alpha, after = advice()
    assert after == before
    assert changed_alpha != alpha


def with_tie_breaker(seed):
    votes = votes_of(seed)
    pair = votes[votes["annotator"] != "A3"]
    tied = pair.groupby("document")["label"].nunique() > 1
    return pair, votes[(votes["annotator"] != "A3") | votes["document"].map(tied)], tied.sum()


@pytest.mark.parametrize("seed", range(4))
def test_someone_who_only_breaks_ties_is_no_annotator_to_compare(report, seed):
    pair, votes, ties = with_tie_breaker(seed)
    before, after = report(pair), report(votes)
    assert (after["reviewers"], after["answers"], after["coverage"]["ties"]) == (["A3"], ties, 0)
    assert (after["agreement"], after["annotator_table"]) == (before["agreement"], before["annotator_table"])
    assert len(choose_labels(votes).untied) == ties


def test_a_few_votes_or_a_common_batch_make_no_tie_breaker():
    rng, found = np.random.default_rng(0), 0
    for _ in range(100):
        crowd = np.repeat(range(300), 3), np.argsort(rng.random((300, 200)))[:, :3].ravel()
        batch = np.repeat(range(300, 320), 30), np.tile(range(200, 230), 20)
        documents, annotators = np.hstack([crowd, batch])
        labels = (rng.random(len(documents)) < rng.beta(1, 1, 320)[documents]).astype(int)
        found += len(
            tie_breakers(pd.DataFrame({"document": documents, "annotator": annotators, "label": labels}))
        )
    assert found == 0


def test_dawid_skene_follows_a_reviewer_both_ways():
    votes = votes_of(0)[["document", "annotator", "label"]]
    before = choose_labels(votes, method="dawid-skene").table.set_index("document")
    asked = before[(before["entropy"] > 0) & (before["label"] == (before["share_1"] > 0.5))]
    answers = pd.DataFrame({"label": 1 - asked["label"], "annotator": "R", "from_review": True}).reset_index()
    after = choose_labels(pd.concat([votes, answers]), method="dawid-skene").table.set_index("document")
    assert set(asked["label"]) == {0, 1}
    assert after.index[after["label"] != before["label"]].equals(asked.index)
    assert after["confidence"].drop(asked.index).equals(before["confidence"].drop(asked.index))
