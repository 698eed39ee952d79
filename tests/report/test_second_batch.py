"""A report's folder when more votes come: --extend, --new-split and what changed."""

import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers.cli.main import app
from helpers.report.folder import open_test_set, write_report

HERE = Path(__file__).parent
VOTES = pd.read_csv(HERE / "folder_v1/synthetic_votes.csv", dtype={"document": str})
IDS = VOTES["document"].unique()
PLAIN = VOTES[["document", "annotator", "label"]].assign(group=VOTES["document"])
FIRST = PLAIN[PLAIN["document"].isin(IDS[:35])]


def state(folder):
    return json.loads(gzip.decompress((folder / "sealed/state.json.gz").read_bytes()))


def parts(folder):
    assignment = state(folder)["assignment"]
    return pd.Series(assignment["part"], assignment["document"])


def files(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"}


def page(folder):
    return " ".join((folder / "report.html").read_text(encoding="utf-8").split())


def finding(report, kind):
    return next((one for one in report["findings"] if one["kind"] == kind), None)


def open_with_a_constant(folder):
    return open_test_set(folder, dict.fromkeys(state(folder)["test"]["document"], 0.3))


def test_the_command_takes_a_second_file_and_says_what_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FIRST.to_csv("one.csv", index=False)
    second = PLAIN.drop(FIRST.index).assign(annotator=lambda votes: "<new> " + votes["annotator"])
    second.to_csv("two.csv", index=False)

    def run(arguments):
        return CliRunner().invoke(app, f"report {arguments} --out out".split()).output

    assert "holds no report to extend" in run("one.csv --extend")
    assert not Path("out").exists()
    assert "final" not in run("one.csv")
    before, old = files(tmp_path), parts(tmp_path / "out")
    assert f"add {len(IDS) - 35} documents to it. Nothing was changed. Pass --extend" in run(
        "one.csv two.csv"
    )
    assert "name the earlier files as well as the new one" in run("two.csv --extend")
    assert "made with --seed 0, not with --seed 1" in run("one.csv two.csv --extend --seed 1")
    assert "Drop one" in run("one.csv two.csv --extend --new-split")
    assert files(tmp_path) == before

    assert f"+{len(second)} votes, +{len(IDS) - 35} documents" in run("one.csv two.csv --extend")
    now, changes = parts(tmp_path / "out"), json.loads(Path("out/report.json").read_bytes())["changes"]
    assert (len(now), now[old.index].tolist()) == (len(IDS), old.tolist())
    assert changes["votes"] == [len(FIRST), len(PLAIN)]
    assert {row["annotator"] for row in changes["annotator_table"]} >= set(second["annotator"])
    assert "What changed since the last run" in page(tmp_path / "out")
    assert "<new>" not in page(tmp_path / "out")
    before = files(tmp_path)
    for again in ("two.csv one.csv", "one.csv two.csv --extend", "one.csv two.csv"):
        assert "Error" not in run(again)
    assert files(tmp_path) == before


@pytest.mark.parametrize("version", ["folder_v1", "folder_v2"])
def test_an_opened_test_set_of_an_earlier_version_stays_exactly_as_it_was(tmp_path, version):
    shutil.copytree(HERE / version / "sealed", tmp_path / "sealed")
    before, old, record = state(tmp_path), parts(tmp_path), (tmp_path / "sealed/record.json").read_bytes()
    votes = pd.read_csv(HERE / version / "synthetic_votes.csv", dtype={"document": str})
    test, train = (votes[votes["document"].map(old) == part].head(1) for part in ("test", "train"))
    added = [
        test.assign(document="=relative"),
        train.assign(document="copy"),
        train.assign(document="fresh", text="Zebras quietly jog by."),
        pd.concat([test, train]).assign(annotator="late"),
    ]
    votes = pd.concat([votes, *added], ignore_index=True).filter(votes.columns)
    if len(classes := before["report"].get("classes", [0, 1])) > 2:
        votes["label"] = pd.Categorical(votes["label"], classes, ordered=before["report"]["ordered"])

    with pytest.raises(ValueError, match="Pass --extend"):
        write_report(votes, tmp_path, new_split=True)
    report = write_report(votes, tmp_path, extend=True)
    assert report["split"]["left_out"] == [
        {"document": "=relative", "reason": "related to the opened test set"}
    ]
    assert (report["split"]["votes_after_opening"], sum(report["split"]["leaks"].values())) == (1, 0)
    assert pd.read_csv(tmp_path / "left_out.csv")["document"].tolist() == ["'=relative"]
    assert "=relative" in finding(report, "left_out")["evidence"]
    assert "Related to the opened test set" in page(tmp_path)
    assert "earlier baseline" in report["final"][0]["model"]
    assert (parts(tmp_path)["copy"], parts(tmp_path)["fresh"] != "test") == ("train", True)

    write_report(votes, tmp_path)
    assert parts(tmp_path).drop(["copy", "fresh"]).to_dict() == old.to_dict()
    assert state(tmp_path)["test"] == before["test"]
    assert (tmp_path / "sealed/record.json").read_bytes() == record
    frozen = pd.DataFrame(before["baseline"]["probabilities"], before["test"]["document"])
    frozen = frozen[0] if len(classes) == 2 else frozen.set_axis(classes, axis="columns")
    assert open_test_set(tmp_path, frozen, threshold=before["baseline"]["threshold"]).replayed


def test_a_bridge_stays_out_on_later_runs_until_the_split_is_replaced(tmp_path):
    texts = FIRST["document"].map(lambda name: chr(0x4E00 + list(IDS).index(name)) * 9)
    old = FIRST.assign(text=texts)
    write_report(old, tmp_path)
    test, train = (old[old["document"].map(parts(tmp_path)) == part].head(1) for part in ("test", "train"))
    votes = pd.concat([old, test.assign(document="bridge", text=train["text"].item())])
    (tmp_path / "left_out.csv").write_text("mine")
    with pytest.raises(ValueError, match="Move it elsewhere"):
        write_report(votes, tmp_path, extend=True)
    (tmp_path / "left_out.csv").unlink()
    listed = [{"document": "bridge", "reason": "would bridge two parts"}]
    more = pd.concat([votes, train.assign(document="later", text="other", group="other")])
    for these, extend in [(votes, True), (votes, False), (old, False), (more, True)]:
        assert write_report(these, tmp_path, extend=extend)["split"]["left_out"] == listed
        assert not any(b"bridge" in path.read_bytes() for path in (tmp_path / "parts").iterdir())
    assert write_report(more.replace({"text": {"other": "another"}}), tmp_path)["split"]["edited"] == [
        "later"
    ]
    assert write_report(more, tmp_path, seed=1, new_split=True)["split"]["left_out"] == []
    assert "bridge" in parts(tmp_path)
    assert pd.read_csv(tmp_path / "left_out.csv").empty


def test_later_votes_on_an_opened_test_set_need_an_extension_and_change_no_score(tmp_path):
    write_report(FIRST, tmp_path)
    open_with_a_constant(tmp_path)
    vote = FIRST[FIRST["document"].map(parts(tmp_path)) == "test"].head(1)
    more = pd.concat([FIRST, vote.assign(annotator="late")])
    with pytest.raises(ValueError, match=r"was opened.*Pass --extend"):
        write_report(more, tmp_path)
    with pytest.raises(ValueError, match="altered or gone"):
        write_report(FIRST.assign(label=1 - FIRST["label"]), tmp_path, extend=True)
    assert write_report(more, tmp_path, extend=True)["votes"] == len(more)
    assert "1 later vote on its documents" in page(tmp_path)
    corrected = more.assign(label=more["label"].mask(more.index == vote.index[0], 1 - vote["label"].item()))
    assert write_report(corrected, tmp_path, extend=True)["split"]["votes_after_opening"] == 2
    with pytest.raises(ValueError, match="some are gone"):
        write_report(FIRST.drop(vote.index), tmp_path, extend=True)
    assert open_with_a_constant(tmp_path).replayed


def test_a_split_by_time_says_when_it_is_no_longer_in_order(tmp_path):
    timed = PLAIN.assign(time=pd.factorize(PLAIN["document"])[0])
    write_report(timed.loc[FIRST.index], tmp_path, by_time=True)
    report = write_report(timed, tmp_path, by_time=True, extend=True)
    assert set(parts(tmp_path)[IDS[35:]]) == {"test"}
    assert (report["split"]["leaks"]["out_of_order"], finding(report, "out_of_order")) == (0, None)
    late = pd.concat([timed, timed.head(1).assign(annotator="late", time=999)])
    with pytest.raises(ValueError, match=r"other times.*--extend"):
        write_report(late, tmp_path, by_time=True)
    report = write_report(late, tmp_path, by_time=True, extend=True)
    assert parts(tmp_path)[IDS[0]] == "train"
    assert "hold 1 document whose" in finding(report, "out_of_order")["evidence"]
    assert finding(report, "leak") is None


def test_a_new_split_makes_a_lasting_finding_of_what_was_trained_on(tmp_path):
    write_report(FIRST, tmp_path)
    trained = set()
    for seed in (1, 2):
        trained |= set(parts(tmp_path).loc[lambda part: part == "train"].index)
        write_report(PLAIN, tmp_path, seed=seed, new_split=True)
    overlap = len(trained.intersection(state(tmp_path)["test"]["document"]))
    found = finding(write_report(PLAIN, tmp_path, seed=2), "split_overlap")
    assert overlap > 0
    assert (found["severity"], f"{overlap} were in train" in found["evidence"]) == ("high", True)


def test_a_batch_of_guesses_shows_in_its_own_alpha(tmp_path):
    def unnamed(documents, labels):
        ratings = pd.Categorical(labels, [1, 2, 3], ordered=True)
        return pd.DataFrame({"document": documents, "label": ratings})

    agreed = unnamed([*range(90)] * 2, [1, 2, 3] * 60)
    assert write_report(agreed, tmp_path)["changes"] is None
    guessed = unnamed([*range(90, 117)] * 2, [1, 2, 3] * 9 + [1, 1, 1, 2, 2, 2, 3, 3, 3] * 3)
    changes = write_report(pd.concat([agreed, guessed]), tmp_path, extend=True)["changes"]
    assert changes["krippendorff_alpha"] == pytest.approx([1, 90 / 117], abs=0.01)
    assert changes["alpha_of_new"] == pytest.approx(1 / 54)
    assert changes["raw_agreement_of_new"] == pytest.approx(1 / 3)
