"""A folder's split as documents come, go and are edited, and the leaks that it must not seal."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers import find_leaks
from helpers.cli.main import app
from helpers.leakage.duplicates import near_duplicate_pairs
from helpers.report import _content
from helpers.report.folder import open_test_set, write_report

HERE = Path(__file__).parent
PARTS = ("train", "validation", "test")


@pytest.fixture(autouse=True)
def _quick(monkeypatch, request):
    if "baseline" not in request.node.name:
        monkeypatch.setattr(_content, "baselines_section", lambda *given: ({"absent": "Not fitted."}, None))


def gibberish(seed, words=8):
    return " ".join(map("".join, np.random.default_rng(seed).choice(list("abcdefghijklmnop"), (words, 6))))


def batch(start, stop, **columns):
    numbers = range(start, stop)
    table = {"document": [f"d{n:03}" for n in numbers], "text": list(map(gibberish, numbers))}
    return pd.DataFrame(table | columns).assign(annotator="x", label=np.array(numbers) % 2)


OLD = batch(0, 60)


def parts(folder):
    return pd.read_csv(folder / "split.csv", dtype=str).set_index("document")["part"]


def first_of(folder, part):
    return parts(folder).eq(part).idxmax()


def text_of(document):
    return gibberish(int(document[1:]))


def edited(votes, document, text):
    return votes.assign(text=votes["text"].mask(votes["document"] == document, text))


def without(votes, *documents):
    return votes[~votes["document"].isin(documents)]


def files(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"}


def kinds(report):
    return {one["kind"] for one in report["findings"]}


def guesses(folder):
    lines = (folder / "parts/test.jsonl").read_bytes().splitlines()
    return {json.loads(line)["document"]: 0.4 for line in lines}


def run(command):
    return CliRunner().invoke(app, command.split()).output


def test_three_batches_never_make_a_clean_split_leak(tmp_path):
    # Twenty pairs share a stem and differ in an ending. Once the endings are common they weigh little.
    stems = [f"{gibberish(500 + n // 2, 7)} {gibberish(900 + n, 3)}" for n in range(40)]
    votes = pd.concat([OLD, batch(60, 100).assign(text=stems)])
    assert near_duplicate_pairs(votes["text"]).empty
    write_report(votes, tmp_path)
    first = parts(tmp_path)
    for start in (100, 300):
        endings = [f"{gibberish(n, 12)} {gibberish(900 + n % 40, 3)}" for n in range(start, start + 200)]
        copies = votes[start // 20 :][:5].copy()
        copies["document"] += f"-{start}"
        votes = pd.concat(
            [votes, batch(start, start + 200).assign(text=endings), copies.assign(text=copies["text"] + "!")]
        )
        report = write_report(votes, tmp_path, extend=True)
        assert not any(report["split"]["leaks"].values())
        assert parts(tmp_path)[copies["document"]].tolist() == first[copies["document"].str[:4]].tolist()
    part = votes["document"].map(parts(tmp_path))
    assert find_leaks(*(votes[part == name] for name in PARTS)).near_duplicate  # Old pairs have drifted.
    assert parts(tmp_path)[first.index].equals(first)
    assert not {"leak", "repeated_texts", "left_out"} & kinds(write_report(votes, tmp_path))
    assert open_test_set(tmp_path, guesses(tmp_path)).opening == 1


def test_a_removal_and_an_edit_are_taken_and_listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OLD.to_csv("votes.csv", index=False)
    run("report votes.csv --out out")
    before = parts(folder := tmp_path / "out")
    edited(without(OLD, "d003"), "d004", text_of("d004").replace(" ", "  ", 1)).to_csv(
        "votes.csv", index=False
    )
    output = run("report votes.csv --out out")
    assert "1 document removed since the split was made: 'd003'" in output
    assert "1 document edited since the split was made: 'd004'" in output
    assert parts(folder).equals(before.drop("d003"))
    assert "1 document removed</b>" in (folder / "report.html").read_text(encoding="utf-8")
    assert not any(text_of("d003").encode() in content for content in files(folder).values())
    kept = files(folder)
    run("report votes.csv --out out")
    assert files(folder) == kept


def test_an_edit_that_copies_another_part_is_left_out_until_it_is_undone(tmp_path):
    write_report(OLD, tmp_path)
    before, train, test = parts(tmp_path), first_of(tmp_path, "train"), first_of(tmp_path, "test")
    for _ in range(2):
        split = write_report(edited(OLD, train, text_of(test) + "!"), tmp_path)["split"]
        assert ([one["document"] for one in split["left_out"]], split["edited"]) == ([train], [train])
        assert parts(tmp_path).equals(before.drop(train))
        assert not any(split["leaks"].values())
    split = write_report(OLD, tmp_path)["split"]
    assert (split["left_out"], split["edited"]) == ([], [])
    assert parts(tmp_path).equals(before)


def test_what_was_removed_comes_back_to_its_part_under_any_id(tmp_path):
    write_report(OLD, tmp_path)
    before = parts(tmp_path)
    gone = before[before == "test"].index[:6]
    write_report(without(OLD, *gone), tmp_path)
    renamed = OLD.replace({"document": {one: f"new {one}" for one in gone[3:]}})
    report = write_report(pd.concat([renamed, batch(60, 62)]), tmp_path, extend=True)
    assert set(parts(tmp_path)[[*gone[:3], *(f"new {one}" for one in gone[3:])]]) == {"test"}
    assert sorted(report["split"]["removed"]) == gone[3:].tolist()


def test_where_the_text_is_the_id_an_edited_text_stays_in_its_part(tmp_path):
    write_report(OLD.assign(document=OLD["text"]), tmp_path)
    chosen = parts(tmp_path).loc[lambda part: part == "validation"].index[:5]
    texts = OLD["text"].mask(OLD["text"].isin(chosen), OLD["text"] + " ok")
    write_report(OLD.assign(document=texts, text=texts), tmp_path, extend=True)
    assert set(parts(tmp_path)[chosen + " ok"]) == {"validation"}


def test_a_returning_document_is_left_out_if_its_copy_has_gone_to_another_part(tmp_path):
    write_report(OLD, tmp_path)
    train = first_of(tmp_path, "train")
    write_report(rest := without(OLD, train), tmp_path)
    write_report(rest := edited(rest, first_of(tmp_path, "test"), text_of(train) + "!"), tmp_path)
    split = write_report(pd.concat([rest, OLD[OLD["document"] == train]]), tmp_path, extend=True)["split"]
    assert [one["document"] for one in split["left_out"]] == [train]
    assert not any(split["leaks"].values())


def test_an_opened_test_set_keeps_removed_and_edited_documents_for_any_baseline(tmp_path):
    write_report(OLD, tmp_path)
    result, sealed = open_test_set(tmp_path), (tmp_path / "parts/test.jsonl").read_bytes()
    gone, changed = list(guesses(tmp_path))[:2]
    votes = edited(without(OLD, gone), changed, text_of(first_of(tmp_path, "train")))
    split = write_report(votes, tmp_path)["split"]
    assert (split["removed"], split["edited"], split["parts"]["test"]["documents"]) == ([gone], [changed], 12)
    assert not any(split["leaks"].values())
    assert open_test_set(tmp_path).scores == result.scores

    votes = pd.concat(
        [votes, batch(60, 70), batch(70, 72).assign(text=[text_of(gone) + "!", text_of(changed)])]
    )
    split = write_report(votes, tmp_path, extend=True)["split"]
    assert [one["document"] for one in split["left_out"]] == ["d070", "d071"]
    assert (tmp_path / "parts/test.jsonl").read_bytes() == sealed
    assert open_test_set(tmp_path, reuse="more votes").opening == 2
    back = pd.concat([votes, OLD[OLD["document"] == gone]])
    assert write_report(back, tmp_path, extend=True)["split"]["removed"] == []


def test_a_baseline_fitted_to_an_edited_text_is_another_model(tmp_path):
    write_report(OLD, tmp_path)
    open_test_set(tmp_path)
    report = write_report(edited(OLD, first_of(tmp_path, "train"), "redacted"), tmp_path)
    assert "earlier baseline" in report["final"][0]["model"]


def test_a_forgotten_file_or_option_is_caught_and_can_be_meant(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (start, stop) in {"a": (0, 94), "b": (94, 100), "c": (100, 102), "d": (102, 104)}.items():
        batch(start, stop).assign(other=lambda v: v["text"].str[::-1]).to_csv(f"{name}.csv", index=False)
    run("report a.csv b.csv --out out")
    assert "the last run also read b.csv" in run("report a.csv --out out")
    run("report a.csv b.csv c.csv --out out --extend")
    before = files(tmp_path)
    assert "lack 2 of its 102" in run("report a.csv b.csv d.csv --out out --extend")
    assert "102 documents had another" in run("report a.csv b.csv c.csv --out out --text other")
    assert files(tmp_path) == before
    assert "2 documents removed" in run("report a.csv b.csv d.csv --out out --extend --accept-changes")
    assert "2 documents removed" in run("report a.csv b.csv d.csv --out out")


def test_a_folder_of_version_3_takes_a_removal_and_an_edit(tmp_path):
    folder = shutil.copytree(HERE / "folder_v3", tmp_path / "out")
    votes = pd.read_csv(HERE / "folder_v1/synthetic_votes.csv", dtype={"document": str})
    with pytest.raises(ValueError, match="other texts or groups"):
        write_report(votes.assign(group=votes["document"].str[-1]), folder)
    split = write_report(without(votes, gone := votes["document"][0]), folder)["split"]
    assert (split["removed"], split["edited"]) == ([gone], [])
    assert open_test_set(folder, guesses(folder), reuse="a check").opening == 2


def siblings(name):
    """Three texts share each stem: too little for copies, and enough to leak."""
    texts = [f"{gibberish(500 + n // 3, 6)} {gibberish(n, 6)}" for n in range(180)]
    return batch(0, 180, **{name: np.arange(180) // 3}).assign(text=texts)


def test_a_column_that_ties_texts_together_is_used_in_later_batches_too(tmp_path):
    votes = siblings("review")
    assert write_report(votes[votes.index % 9 > 0], tmp_path)["split"]["grouped_by"] == "review"
    for these in (votes, votes.rename(columns={"review": "group"})):
        assert "related_texts" not in kinds(write_report(these, tmp_path, extend=True))
        assert parts(tmp_path).groupby(np.arange(180) // 3).nunique().max() == 1


@pytest.mark.parametrize(("values", "used"), [(30, True), (2, False)])
def test_a_column_called_group_is_used_unless_it_is_a_few_kinds(tmp_path, monkeypatch, values, used):
    monkeypatch.chdir(tmp_path)
    batch(0, 60, group=np.arange(60) % values).to_csv("votes.csv", index=False)
    assert ("each value of 'group' in one part" in run("report votes.csv --out out")) == used
    assert (parts(tmp_path / "out").groupby(np.arange(60) % values).nunique().max() == 1) == used


def test_beside_another_group_it_asks_and_so_does_final(tmp_path):
    votes = siblings("review").assign(group=np.arange(180) % 90)
    with pytest.raises(ValueError, match=r"Pass --group review.*--accept-leak"):
        write_report(votes, tmp_path)
    assert not files(tmp_path)
    assert "related_texts" in kinds(write_report(votes, tmp_path, accept_leak=True))
    write_report(votes, tmp_path)
    with pytest.raises(ValueError, match=r"not opened.*--group review and --new-split"):
        open_test_set(tmp_path, guesses(tmp_path))
    assert open_test_set(tmp_path, guesses(tmp_path), accept_leak=True).opening == 1
    assert open_test_set(tmp_path, guesses(tmp_path)).replayed


def test_a_published_split_is_kept_checked_and_extended(tmp_path):
    votes = batch(0, 60, official=["test"] * 20 + ["train"] * 40)
    votes = edited(votes, "d000", text_of("d059"))
    report = write_report(votes, tmp_path, part="official")
    assert parts(tmp_path).value_counts().to_dict() == {"train": 30, "test": 20, "validation": 10}
    assert set(parts(tmp_path)[:20]) == {"test"}
    assert (report["split"]["leaks"]["same_text"], report["split"]["uneven"]) == (1, [])
    with pytest.raises(ValueError, match=r"gives away 1 held-out.*without --part"):
        open_test_set(tmp_path, guesses(tmp_path))
    with pytest.raises(ValueError, match="made with --seed 0 and --part, not"):
        write_report(votes, tmp_path)
    with pytest.raises(ValueError, match="'d000' is in its test part"):
        write_report(votes.assign(official=votes["official"][::-1].tolist()), tmp_path, part="official")

    more = edited(batch(60, 80, official=["test"] * 10 + ["train"] * 10), "d079", text_of("d001"))
    split = write_report(pd.concat([votes, more]), tmp_path, part="official", extend=True)["split"]
    assert (parts(tmp_path)[60:] == "test").tolist() == [True] * 10 + [False] * 9
    assert ([one["document"] for one in split["left_out"]], split["leaks"]["same_text"]) == (["d079"], 1)


def panel(start, stop, errors, prevalence=0.3):
    rng = np.random.default_rng(start)
    labels = (rng.random((stop - start, 1)) < prevalence) ^ (rng.random((stop - start, 3)) < errors)
    table = pd.DataFrame(labels * 1, range(start, stop), list("ABC")).rename_axis("document")
    return table.reset_index().melt("document", var_name="annotator", value_name="label")


def test_a_batch_of_coin_flips_is_a_finding_until_it_is_taken_out(tmp_path):
    sound, flips, rare = panel(0, 300, 0.05), panel(300, 400, 0.5), panel(400, 600, 0.05, prevalence=0.01)
    write_report(sound, tmp_path)
    assert "weak_batch" in kinds(write_report(pd.concat([sound, flips]), tmp_path, extend=True))
    report = write_report(pd.concat([sound, flips, rare]), tmp_path, extend=True)
    (weak,) = report["split"]["weak_batches"]
    assert ("weak_batch" in kinds(report), abs(weak["alpha"][0]) < 0.15) == (True, True)
    assert "weak_batch" not in kinds(write_report(pd.concat([sound, rare]), tmp_path, accept_changes=True))
