"""What a report says: its findings, its absent parts, and what it must not show."""

import json
import re

import pandas as pd
import pytest

from helpers import document_table, krippendorff_alpha, simulate
from helpers.data.simulate import Annotator
from helpers.models.baseline import fit_soft_and_hard
from helpers.report.folder import open_test_set
from helpers.report.sections.baselines import figures as baselines


def page(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def untexted(documents=400, **options):
    return simulate(documents, **{"shortcut": 0} | options).votes.drop(columns="text")


def kinds(content):
    return [finding["kind"] for finding in content["findings"]]


def test_a_full_report(report, tmp_path):
    votes = simulate(150).votes
    content = report(votes, figures=True)
    assert [content[key] for key in ("format_version", "documents", "annotators", "votes")] == [
        1,
        150,
        3,
        450,
    ]
    assert content["positive_rate"] == pytest.approx(votes["label"].mean())
    assert content["krippendorff_alpha"] == pytest.approx(krippendorff_alpha(votes))
    assert list(content["baselines"]["models"]) == ["soft", "hard"]
    assert not any(content["split"]["leaks"].values())
    assert all(0.5 < row["sensitivity"] <= 1 for row in content["annotator_table"])
    assert (
        page(tmp_path).count('src="data:image/svg+xml') == 3
    )  # Validation is too small for a calibration curve.
    assert not re.search(r'(?:src|href)="(?!data:|#)|<script|url\(', page(tmp_path))

    parts = pd.read_csv(
        tmp_path / "split.csv",
    ).set_index("document")["part"]
    hidden = document_table(votes).loc[parts.index[parts == "test"], "text"]
    assert content["disputed"]
    assert content["final"] == []
    assert content["split"]["parts"]["test"]["majority_positive"] is None
    assert not [text for text in hidden if text in json.dumps(content, ensure_ascii=False)]
    assert list(pd.read_json(tmp_path / "parts/test.jsonl", lines=True)) == ["document", "text"]


def test_test_labels_do_not_reach_the_baseline(report, tmp_path):
    votes = simulate(80, annotators=1).votes
    before = report(votes)
    assert list(before["baselines"]["models"]) == ["soft"]
    assert "two votes" in before["agreement"]["absent"]
    assert before["krippendorff_alpha"] is None
    assert "thin_coverage" in kinds(before)
    sealed = pd.read_json(tmp_path / "parts/test.jsonl", lines=True)["document"]
    flipped = votes.assign(label=votes["label"] ^ votes["document"].isin(sealed))
    assert not flipped.equals(votes)
    assert report(flipped)["baselines"] == before["baselines"]


@pytest.mark.parametrize(("spoiled", "better"), [("soft", "hard"), ("hard", "soft")])
def test_the_better_baseline_is_the_one_frozen_and_scored(report, tmp_path, monkeypatch, spoiled, better):
    def fit(train, validation):
        models = fit_soft_and_hard(train, validation)
        models[spoiled].coef_ *= -1
        return models

    monkeypatch.setattr(baselines, "fit_soft_and_hard", fit)
    content = report(simulate(200).votes)
    assert content["baselines"]["frozen"] == better
    assert content["baselines"]["comparison"]["scores"] == content["baselines"]["models"][better]["scores"]
    assert open_test_set(tmp_path).scores["auroc"].estimate > 0.6


def test_sound_votes_raise_no_finding(report):
    assert kinds(report(untexted(annotators=[Annotator(noise=0.3)] * 3))) == []


@pytest.mark.parametrize(
    ("options", "kind", "chapter"),
    [
        ({"shortcut": 1, "annotators": [Annotator(noise=0.3)] * 3}, "shortcut", 1),
        ({"annotators": [Annotator(noise=2)] * 3}, "low_agreement", 5),
        ({"annotators": [Annotator(noise=0.3, coverage=0.4)] * 3}, "thin_coverage", 1),
        (
            {"annotators": [Annotator()] * 5 + [Annotator(flipped=True, coverage=0.4)]},
            "outlying_annotator",
            10,
        ),
    ],
)
def test_a_planted_fault_is_the_first_finding(report, options, kind, chapter):
    findings = report(untexted(**options))["findings"]
    assert (findings[0]["kind"], findings[0]["chapter"]) == (kind, chapter)
    ranks = [("high", "medium", "low").index(finding["severity"]) for finding in findings]
    assert ranks == sorted(ranks)


def test_no_text(report, tmp_path):
    content = report(untexted(60).assign(text=" "))
    assert "no text" in content["baselines"]["absent"]
    assert "no text" in content["duplicates"]["absent"]
    with pytest.raises(ValueError, match=r"has no baseline.*--predictions"):
        open_test_set(tmp_path)


def test_one_class(report, tmp_path):
    content = report(simulate(60).votes.assign(label=0))
    assert content["findings"][0]["title"] == "No document is positive"
    assert content["krippendorff_alpha"] is None
    assert "0 positive" in content["baselines"]["absent"]
    assert content["baselines"]["absent"] in page(tmp_path)


@pytest.mark.parametrize("rows", [1, 2, 12])
def test_too_small_to_split(report, tmp_path, rows):
    content = report(simulate(20).votes.head(rows), figures=rows == 1)
    assert content["votes"] == rows
    assert "at least 20 documents" in page(tmp_path)
    assert not (tmp_path / "split.csv").exists()
    with pytest.raises(ValueError, match="has no test set"):
        open_test_set(tmp_path)


def test_nothing_but_copies(report):
    content = report(simulate(200).votes.assign(text="the same words"))
    assert "absent" in content["split"]
    assert content["duplicates"]["exact_copies"] == 199
    assert "duplicates" in kinds(content)


def test_a_crowd_is_listed_in_part_and_paired_in_part(report, tmp_path):
    content = report(untexted(600, annotators=300, votes_per_document=3))
    assert len(content["annotator_table"]) == content["annotators"] > 250
    assert content["agreement"]["paired_annotators"] == 8
    assert "These are 25 of" in page(tmp_path)


def test_a_capped_baseline_says_so(report, tmp_path, monkeypatch):
    monkeypatch.setitem(baselines._CAPS, "train", (40, 10**6))
    assert report(simulate(100, annotators=1).votes)["baselines"]["trained_on"] == 40
    assert "used a random 40 of" in page(tmp_path)


def test_a_split_by_time_puts_the_latest_in_the_test_part(report, tmp_path):
    votes = untexted(60)
    assert report(votes, by_time=True)["split"]["seed"] is None
    parts = pd.read_csv(
        tmp_path / "split.csv",
    ).set_index("document")["part"]
    times = votes.groupby("document")["time"].max().groupby(parts)
    assert (
        times.max()["train"] <= times.min()["validation"] <= times.max()["validation"] <= times.min()["test"]
    )


def test_users_words_stay_text(report, tmp_path):
    markup = "<u onclick='x'>$a_$ {{ 7*7 }}</u>"
    votes = simulate(150, shortcut=1).votes
    for column in ("document", "annotator", "text", "source"):
        votes[column] = markup + votes[column].astype(str)
    report(votes.rename(columns={"source": markup}), title=markup)
    open_test_set(tmp_path)
    open_test_set(tmp_path, threshold=0.9, reuse=markup)
    assert "<u " not in page(tmp_path)
    assert page(tmp_path).count("&lt;u onclick=&#39;x&#39;&gt;$a_$ {{ 7*7 }}") > 20


def test_one_long_text_costs_the_baseline_no_other_document(report, tmp_path, monkeypatch):
    monkeypatch.setitem(baselines._CAPS, "train", (1000, 30_000))
    votes = simulate(100, annotators=1).votes
    document = votes["document"][0]
    votes.loc[votes["document"] == document, "text"] = "on and on " * 10_000
    content = report(votes)
    parts = pd.read_csv(tmp_path / "split.csv").set_index("document")["part"]
    assert parts[document] == "train"
    assert content["baselines"]["trained_on"] == (parts == "train").sum()
    assert "That cuts 1 text short" in page(tmp_path)
