"""`report --by` and `report --judge`. The votes are simulated, with no text so that no model is fitted."""

import gzip
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers.cli.main import app
from helpers.report.folder import open_test_set, write_report

TEAMS = ["north"] * 7 + ["south"] * 6 + ["zanzibar"]
TASKS = {"two": [0.8], "three": [-0.5, 0.5], "scale": [-1.2, -0.4, 0.4, 1.2]}


def labelled(felt, task):
    codes = np.digitize(felt, TASKS[task])
    if task == "two":
        return codes
    names = ["cat", "dog", "eel"] if task == "three" else range(1, 6)
    return pd.Categorical.from_codes(codes, names, ordered=task == "scale")


def simulated(task="two", people=3, shift=0.0, judge_noise=2.0, judge_lean=0.0, size=300, rest=0):
    """People's votes on the first `size` documents, a judge's on `rest` more too, and what all feel."""
    rng = np.random.default_rng(0)
    level = rng.normal(size=size + rest)
    documents, who = np.divmod(np.arange(size * people), people)
    felt = level[documents] + rng.normal(0, 0.3, len(who)) + shift * (who < 7)
    votes = pd.DataFrame(
        {"document": documents, "annotator": [f"p{i}" for i in who], "label": labelled(felt, task)}
    )
    said = labelled(level + judge_lean + rng.normal(0, judge_noise, len(level)), task)
    return votes, pd.DataFrame({"document": range(len(level)), "judge": "gpt", "label": said}), level


def run(command):
    result = CliRunner().invoke(app, shlex.split(command))
    assert result.exit_code == 0, result.output
    return result.output


def everything(folder):
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.*")}
    return {name: gzip.decompress(held) if name.endswith(".gz") else held for name, held in files.items()}


def kinds(report):
    return {finding["kind"] for finding in report["findings"]}


@pytest.mark.parametrize("task", TASKS)
def test_groups_are_compared(tmp_path, task):
    votes = simulated(task, people=14, shift=0.6, size=60)[0]
    report = write_report(votes.assign(team=TEAMS * 60), tmp_path, by="team")
    section = report["annotator_groups"]
    sizes = [(row["group"], row["annotators"]) for row in section["groups"]]
    assert (sizes, section["differ"]) == ([("north", 7), ("south and others", 7)], "rates")
    assert section["groups"][0]["rates"][-1] > section["groups"][0]["others"][-1]
    assert "annotator_groups" in kinds(report)
    assert "Within <b><bdi>north" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("where", ["votes", "a second file"])
def test_a_small_group_is_in_no_file(tmp_path, monkeypatch, where):
    monkeypatch.chdir(tmp_path)
    votes = simulated(people=14, size=60)[0]
    people = pd.DataFrame(
        {"annotator": votes["annotator"][:14], "Team": TEAMS, "home": [""] * 13 + ["zanzibar"]}
    )
    people.to_csv("people.csv", index=False)
    (votes.merge(people) if where == "votes" else votes).to_csv("votes.csv", index=False)
    output = run("report votes.csv --by team --out out" + " --annotator-info people.csv" * (where != "votes"))
    files = everything(tmp_path / "out")
    assert [name for name, held in files.items() if b"zanzibar" in held] == []
    report = json.loads(files["report.json"])
    assert "zanzibar" not in output
    assert not any("about" in row for row in report["annotator_table"])
    assert sum(row["annotators"] for row in report["annotator_groups"]["groups"]) == report["annotators"]
    assert "annotator_groups" not in kinds(report)


def test_too_few_people_are_not_compared(tmp_path):
    votes = simulated(size=30)[0].assign(team=["north", "north", "zanzibar"] * 30)
    assert "two groups of 5" in write_report(votes, tmp_path, by="team")["annotator_groups"]["absent"]
    assert not any(b"zanzibar" in held or b"north" in held for held in everything(tmp_path).values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "age"}, "no such column among 'source'"),
        ({"by": "source"}, "more than one value of 'source'"),
        ({"judges": "gpt"}, "judges must be a table"),
        (
            {"judges": pd.DataFrame({"document": [0], "judge": "gpt", "label": "a"})},
            "No verdict of the judge",
        ),
        ({"judges": pd.DataFrame({"document": 0, "judge": "gpt", "label": [0, 1]})}, "two rows for document"),
    ],
)
def test_refusals(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        write_report(simulated(size=30)[0].assign(source=["a"] * 45 + ["b"] * 45), tmp_path, **options)
    assert not (tmp_path / "report.json").exists()


@pytest.mark.parametrize("task", TASKS)
def test_a_judge_changes_nothing_but_its_own_section(tmp_path, task):
    votes, judge, _ = simulated(task, rest=50)
    alone = write_report(votes, tmp_path / "alone")
    report = write_report(votes, tmp_path / "judged", judges=judge)
    assert {key for key in report if report[key] != alone[key]} == {"judges", "findings"}
    assert kinds(report) - kinds(alone) == {"weak_judge"}
    before, after = everything(tmp_path / "alone"), everything(tmp_path / "judged")
    assert {name for name in after if after[name] != before[name]} == {
        "report.json",
        "report.html",
        "sealed/state.json.gz",
    }
    (section,) = report["judges"]
    assert (section["alt_test"]["passed"], section["judge_only"]["read"]) == (False, 50)
    assert section["agreement"]["judge"]["beyond_chance"] < section["agreement"]["people"]["beyond_chance"]
    assert b"model-labelled" in after["report.html"]


def test_a_good_judge_passes_and_stays_on_the_page(tmp_path):
    votes, judge, _ = simulated(judge_noise=0.1)
    report = write_report(votes, tmp_path, judges=judge)
    assert (report["judges"][0]["alt_test"]["passed"], report["judges"][0]["corrected"]) == (True, None)
    assert (report["shortcuts"], "weak_judge" in kinds(report)) == ([], False)
    test = pd.read_json(tmp_path / "parts/test.jsonl", lines=True, dtype=str)["document"]
    open_test_set(tmp_path, dict.fromkeys(test, 0.5))
    assert "Yes: it passes" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_judge_that_misses_a_rare_class_does_not_pass(tmp_path):
    votes, judge, level = simulated(judge_lean=-4)
    rare = votes.assign(label=votes["label"] * (level[votes["document"]] > 1.5))
    report = write_report(rare, tmp_path, judges=judge)
    test = report["judges"][0]["alt_test"]
    assert (test["winning_rate"], test["passed"], test["verdict"]) == (1, False, "no")
    assert "weak_judge" in kinds(report)
    assert "giving every document the same label" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("task", TASKS)
def test_a_judge_gains_nothing_by_being_unreadable_where_it_is_wrong(tmp_path, task):
    votes, judge, level = simulated(task, judge_noise=1.0, size=150)
    wrong = np.asarray(judge["label"] != labelled(level, task))
    honest = judge.astype({"label": object})
    evasive = honest.assign(judge="evasive", label=honest["label"].mask(wrong, "no comment"))
    first, second = write_report(votes, tmp_path, judges=pd.concat([honest, evasive]))["judges"]
    assert second["alt_test"]["advantage"] < first["alt_test"]["advantage"]
    assert second["agreement"]["judge"]["raw"] <= first["agreement"]["judge"]["raw"]
    assert second["agreement"]["judge"]["beyond_chance"] <= first["agreement"]["judge"]["beyond_chance"]


def test_a_review_moves_neither_agreement_nor_the_alt_test(tmp_path):
    votes, judge, _ = simulated(size=80)
    table = votes.assign(from_review=False)
    (before,) = write_report(table, tmp_path, judges=judge)["judges"]
    answers = judge.drop(columns="judge").assign(annotator="reviewer", from_review=True)
    (after,) = write_report(pd.concat([table, answers]), tmp_path, judges=judge)["judges"]
    assert after["alt_test"] == before["alt_test"]
    assert all(after["agreement"][key] == before["agreement"][key] for key in ("judge", "people"))


def test_the_section_does_not_depend_on_the_test_part(tmp_path):
    votes, judge, _ = simulated(rest=200)
    before = write_report(votes, tmp_path, judges=judge)
    sealed = pd.read_json(tmp_path / "parts/test.jsonl", lines=True)["document"]
    for table in (votes, judge):
        table.loc[table["document"].isin(sealed), "label"] = 1
    after = write_report(votes, tmp_path, judges=judge)
    assert after["positive_rate"] > before["positive_rate"]
    assert after["judges"] == before["judges"]


def test_the_corrected_rate_mends_a_lenient_judge_and_notices_a_chosen_sample(tmp_path):
    votes, judge, level = simulated(judge_noise=0.3, judge_lean=0.4, size=500, rest=4000)
    report = write_report(votes, tmp_path / "random", judges=judge)
    (rate,) = report["judges"][0]["corrected"]["rates"]
    assert rate["low"] < np.mean(level > 0.8) < rate["high"] < rate["judge_alone"]
    assert rate["high"] - rate["low"] < rate["people_alone"]["high"] - rate["people_alone"]["low"]
    chosen = write_report(votes[level[votes["document"]] > 0], tmp_path / "chosen", judges=judge)
    assert ("judge_sample" in kinds(report), "judge_sample" in kinds(chosen)) == (False, True)
    assert chosen["judges"][0]["corrected"]["rates"][0]["estimate"] is None
    pages = [(tmp_path / name / "report.html").read_text(encoding="utf-8") for name in ("random", "chosen")]
    assert ["<th>Corrected</th>" in page for page in pages] == [True, False]


def test_copies_in_a_group_do_not_narrow_the_interval(tmp_path):
    votes, judge, _ = simulated(size=100, rest=400)
    table, widths = votes.assign(group=votes["document"]), []
    for copies in (1, 4):
        rows, said = (
            pd.concat([one.assign(document=one["document"] + 1000 * copy) for copy in range(copies)])
            for one in (table, judge)
        )
        (rate,) = write_report(rows, tmp_path / str(copies), judges=said)["judges"][0]["corrected"]["rates"]
        widths.append(rate["high"] - rate["low"])
    assert widths[1] == pytest.approx(widths[0], rel=0.2)


def test_the_command_counts_every_verdict_of_two_judges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    votes, judge, _ = simulated(size=100, rest=40)
    wide = votes.pivot(index="document", columns="annotator", values="label").reindex(range(140))
    said = judge["label"].astype(object)
    wide.assign(big=said, small=said.mask(said.index % 10 == 0, "<b>oops").mask(said.index % 10 == 1)).to_csv(
        "v.csv"
    )
    options = "v.csv --annotators p0,p1,p2 --judge big --judge small"
    assert "no usable verdict" in run(f"report {options} --out out")
    report = json.loads((tmp_path / "out/report.json").read_text(encoding="utf-8"))
    small, test = report["judges"][1], report["split"]["parts"]["test"]["documents"]
    assert (report["documents"], report["annotators"], small["with_people"]["documents"]) == (
        100,
        3,
        100 - test,
    )
    assert small["judge_only"] == {"documents": 40, "read": 32, "unreadable": 4, "missing": 4}
    assert small["unreadable"] == {"<b>oops": 4 + small["with_people"]["unreadable"]}
    assert small["agreement"]["accuracy"] < small["agreement"]["accuracy_if_readable"]
    assert "<b>oops" not in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    run(f"labels {options} --out labels.csv")
    assert pd.read_csv("labels.csv")["votes"].tolist() == [3] * 100


@pytest.mark.parametrize("case", ["anonymous", "one vote", "few"])
def test_what_cannot_be_said_of_a_judge_is_explained(tmp_path, case):
    votes, judge, _ = simulated(
        people=1 if case == "one vote" else 3, size=12 if case == "few" else 80, rest=30
    )
    votes = votes.drop(columns=["annotator"] * (case == "anonymous"))
    (section,) = write_report(votes, tmp_path, judges=judge)["judges"]
    assert "absent" in (section if case == "few" else section["alt_test"])
    assert case == "few" or (section["agreement"]["people"] is None) == (case == "one vote")


def test_a_later_run_cannot_forget_the_judge(tmp_path):
    votes, judge, _ = simulated(size=40)
    as_annotator, as_column = (
        pd.concat([votes, judge.rename(columns={"judge": "annotator"})]),
        votes.assign(GPT=votes["document"].map(judge["label"])),
    )
    write_report(votes, tmp_path, judges=judge)
    # The folder remembers the judge through runs that lack its labels.
    for _ in range(3):
        for table in (as_annotator, as_column):
            with pytest.raises(ValueError, match="Pass --judge again"):
                write_report(table, tmp_path)
        assert write_report(votes, tmp_path)["former_judges"] == ["gpt"]
    assert write_report(votes, tmp_path, judges=judge.assign(judge="GPT"))["former_judges"] == []
