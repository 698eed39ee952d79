"""What a report concludes: controls beside its scores, and no figure that the votes cannot carry."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, log_loss

from helpers import document_table, load_cebab, simulate
from helpers.data.reading import read_votes_with_account
from helpers.report.folder import open_test_set


def shown(folder):
    """The words of the page."""
    body = (folder / "report.html").read_text(encoding="utf-8").partition("<body")[2]
    return " ".join(html.unescape(re.sub(r"<.*?>", "", body, flags=re.DOTALL)).split())


def findings(content):
    return {finding["kind"]: finding for finding in content["findings"]}


def parts(folder):
    return pd.read_csv(folder / "split.csv").set_index("document")["part"]


def final(folder, predictions=None):
    open_test_set(folder, predictions)
    return json.loads((folder / "report.json").read_bytes())


def panel(labels, **columns):
    """Synthetic votes, with a row of `labels` for each document and NaN for no vote."""
    table = pd.DataFrame(labels).rename_axis(index="document", columns="annotator").stack().dropna()
    votes = table.astype(int).reset_index(name="label")
    return votes.assign(**{name: np.asarray(one)[votes["document"]] for name, one in columns.items()})


def gibberish(rng, words):
    return " ".join("".join(rng.choice(list("abcdefghijklmnop"), 6)) for _ in range(words))


def test_the_page_opens_with_the_task_the_trust_and_the_score(report, tmp_path):
    votes = simulate(200).votes
    (tmp_path / "in").mkdir()
    votes.assign(label=votes["label"].map({0: "sincere", 1: "sarcastic"})).to_csv(
        tmp_path / "in/v.csv", index=False
    )
    read, account = read_votes_with_account(tmp_path / "in/v.csv", positive="sarcastic")
    alpha = report(read, account=account)["krippendorff_alpha"]
    opening = shown(tmp_path).partition("Findings")[0]
    assert "3 annotators labelled 200 documents as “sarcastic” (called positive here) or “sincere”" in opening
    assert f"α is {alpha:.3f}" in opening
    assert "still sealed" in opening
    score = final(tmp_path)["final"][0]["scores"]["f1"]["estimate"]
    assert f"The final F1 of the frozen baseline is {score:.3f}" in shown(tmp_path).partition("Findings")[0]


def test_the_final_score_stands_beside_controls_that_saw_no_test_label(report, tmp_path):
    votes = simulate(400, shortcut=0.9).votes
    report(votes)
    documents, part = document_table(votes), parts(tmp_path)
    train, test = (documents.loc[part.index[part == name]] for name in ("train", "test"))
    held = part.index[part != "train"].astype(str)
    guesses = pd.Series(np.random.default_rng(0).random(len(held)), held)
    content = final(tmp_path, guesses)
    comparison = content["final"][0]["comparison"]

    cast = votes[votes["document"].isin(test.index)]
    constant = comparison["constant"]["scores"]
    assert constant["cross_entropy"]["estimate"] == pytest.approx(
        log_loss(cast["label"], np.full(len(cast), train["soft"].mean()))
    )
    assert constant["f1"]["estimate"] == pytest.approx(f1_score(test["hard"], np.ones(len(test))))
    assert comparison["rule"]["column"] == "source"
    assert comparison["annotator"]["documents"] == len(test)
    assert "The model is worse than one annotator." in shown(tmp_path)
    assert "is worse than the constant" in findings(content)["weak_final"]["title"]


def test_reversed_predictions_are_remarked_on(report, tmp_path):
    votes = simulate(200).votes
    report(votes.drop(columns="text"))
    soft = document_table(votes)["soft"][parts(tmp_path) == "test"]
    content = final(tmp_path, (0.95 - 0.9 * soft).rename(str))
    assert content["findings"][0]["kind"] == "reversed_predictions"


def test_a_few_second_votes_give_no_agreement(report, tmp_path):
    labels = np.full((400, 2), np.nan)
    labels[:, 0] = np.arange(400) % 2
    labels[:4, 1] = labels[:4, 0]
    content = report(panel(labels))
    assert "Only 4 of the 400" in content["agreement"]["absent"]
    assert [(row["sensitivity"], row["bias"]) for row in content["annotator_table"]] == [(None, None)] * 2
    assert "1.000" not in shown(tmp_path)


def test_a_pair_needs_overlap_for_a_kappa(report):
    labels = np.tile(np.arange(100.0)[:, None] % 2, 3)
    labels[1:, 2] = np.nan
    agreement = report(panel(labels))["agreement"]
    assert [(pair["first"], pair["second"]) for pair in agreement["pairs"]] == [("0", "1")]
    assert agreement["thin_pairs"] == 2


def test_with_one_vote_a_document_a_generous_annotator_is_noticed(report):
    rng, labels = np.random.default_rng(0), np.full((400, 4), np.nan)
    for annotator, rate in enumerate([0.3, 0.3, 0.3, 0.74]):
        labels[annotator::4, annotator] = rng.random(100) < rate
    content = report(panel(labels))
    assert findings(content)["outlying_annotator"]["title"].startswith("An outlying annotator: 3 ")
    assert {row["bias"] for row in content["annotator_table"]} == {None}


@pytest.mark.parametrize("steps", [2, 3, 5])
def test_a_noisy_annotator_with_no_lean_is_noticed(report, steps):
    rng = np.random.default_rng(0)
    labels = np.where(
        rng.random((500, 4)) < [0.05, 0.05, 0.05, 0.45],
        rng.integers(steps, size=(500, 4)),
        rng.integers(steps, size=(500, 1)),
    )
    votes = panel(labels)
    if steps > 2:
        votes["label"] = pd.Categorical(votes["label"], ordered=steps == 5)
    content = report(votes)
    *people, noisy = content["annotator_table"]
    assert {row["verdict"] for row in people} == {"nothing unusual"}
    assert noisy["agreements"] == pytest.approx({"own": 0.95 * 0.55, "others": 0.95**2}, abs=0.08)
    assert "--judge" in findings(content)["outlying_annotator"]["advice"]


def test_losing_the_tie_breaks_is_not_agreeing_less(report):
    labels = np.tile(np.arange(600.0)[:, None] % 2, 3)
    labels[:30, 1], labels[30:, 2] = 1 - labels[:30, 1], np.nan
    assert "outlying_annotator" not in findings(report(panel(labels)))


def test_few_positives_in_validation_are_a_finding(report):
    content = report(panel(np.tile(np.arange(400)[:, None] < 40, 3)))
    assert "8 are positive" in findings(content)["thin_validation"]["evidence"]


def test_alpha_has_one_name_on_a_page(report, tmp_path):
    labels = np.tile(np.arange(200)[:, None] % 2, 2)
    labels[:35, 1] ^= 1
    content = report(panel(labels))
    assert round(content["krippendorff_alpha"], 2) == 0.65
    assert set(re.findall(r"[Aa]greement is (\w+)", shown(tmp_path))) - {"how"} == {"low"}


def test_a_column_that_ties_edits_together_names_the_option(report):
    rng = np.random.default_rng(0)
    stems = [gibberish(rng, 6) for _ in range(60)]
    texts = [f"{stems[n // 3]} {gibberish(rng, 6)}" for n in range(180)]
    votes = panel(
        np.arange(180)[:, None] % 2, text=texts, review=np.arange(180) // 3, desk=np.arange(180) % 60
    )
    content = report(votes, accept_leak=True)
    assert [one["column"] for one in content["split"]["related"]] == ["review"]
    assert "--group review" in findings(content)["related_texts"]["advice"]
    assert "related_texts" not in findings(report(votes.rename(columns={"review": "group"}), new_split=True))


@pytest.mark.slow
@pytest.mark.needs("cebab")
def test_cebabs_edited_siblings_are_found(report):
    content = report(load_cebab().drop(columns="part").rename(columns={"group": "original"}))
    assert (content["split"]["grouped_by"], content["split"]["related"]) == ("original", [])


def test_stock_phrases_are_a_finding_and_are_scored_apart(report, tmp_path):
    rng, number = np.random.default_rng(0), np.arange(600)
    stock = number % 3 == 0
    texts = [["hello", "go away"][n % 2] if stock[n] else gibberish(rng, 8) for n in number]
    assert "repeated_texts" in findings(report(panel(number[:, None] % 2, text=texts, group=number // 3)))
    comparison = final(tmp_path)["final"][0]["comparison"]
    repeated, new = comparison["repeated_texts"], comparison["new_texts"]
    assert repeated["documents"] == stock[parts(tmp_path).sort_index() == "test"].sum()
    assert repeated["scores"]["auroc"]["estimate"] == 1
    assert new["scores"]["auroc"]["low"] < 0.5 < new["scores"]["auroc"]["high"]


def test_parts_with_another_mix_are_a_finding(report):
    number = np.arange(400)
    votes = panel(number[:, None] % 2, bot=np.where(number < 300, "old", "new"), time=number)
    assert findings(report(votes, by_time=True))["uneven_parts"]["title"] == "The parts differ in “bot”"
