"""`split-decisions labels`, and the function behind it."""

import shlex

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from helpers.cli.main import app
from helpers.data.reading import read_plain_table
from helpers.labels.export import choose_labels

WIDE = "id,text,ann,ben,cy\n007,=1+1,yes,yes,no\nb,two,no,yes,yes\nc,three,no,no,no\nd,four,,,yes\n"
READ = "votes.csv --annotators ann,ben,cy --positive yes"


@pytest.fixture(autouse=True)
def votes_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "votes.csv").write_text(WIDE)
    return tmp_path / "votes.csv"


def run(arguments):
    return CliRunner().invoke(app, ["labels", *shlex.split(arguments)])


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl", "a.parquet"])
def test_a_row_for_each_document_in_every_format(name):
    result = run(f"{READ} --without cy --out {name}")
    assert "without 'cy' changed 1 of 3 labels" in result.output
    assert "The label is blank for 1 tie" in result.output
    assert "blank for 1 document" in result.output
    table = read_plain_table(name)
    assert list(table) == ["document", "text", "votes", "share_0", "share_1", "label", "tied", "entropy"]
    assert table[["document", "text", "votes", "label"]].to_numpy().tolist() == [
        ["007", "=1+1", "2", "1"],
        ["b", "two", "2", ""],
        ["c", "three", "2", "0"],
        ["d", "four", "0", ""],
    ]
    assert table[["share_1", "entropy"]][:3].astype(float).to_numpy().tolist() == [[1, 0], [0.5, 1], [0, 0]]


def test_it_counts_the_labels_that_the_choice_changed():
    assert "changed 1 of 3 labels" in run(f"{READ} --without cy --without ben --out a.csv").output
    assert "Every label is the majority" in run(f"{READ} --out a.csv").output


@pytest.mark.parametrize(("rule", "label"), [("blank", None), ("positive", 1), ("negative", 0)])
def test_a_tie_is_marked_whatever_its_label(rule, label):
    run(f"{READ} --without cy --ties {rule} --out a.parquet")
    table = pd.read_parquet("a.parquet").astype(object)
    assert table["tied"].tolist() == [False, True, False, False]
    assert table["label"].where(table["label"].notna(), None).tolist() == [1, label, 0, None]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{READ} --out ./votes.csv", "is one of the inputs"),
        (f"{READ} --annotator-info people.csv --out people.csv", "is one of the inputs"),
        (f"{READ} --out a.txt", "End its name with"),
        (f"{READ} --without Cy --out people.csv", "No annotator is called 'Cy'. They are 'ann'"),
        (f"{READ} --without ann --without ben --without cy --out a.csv", "no vote is left"),
        (f"{READ} --without ann --method dawid-skene --out a.csv", "needs 3 annotators"),
        ("votes.csv --votes cy --positive yes --without ann --out a.csv", "needs to know who voted"),
        ("votes.csv --votes cy --positive yes --method dawid-skene --out a.csv", "needs to know who voted"),
    ],
)
def test_a_refusal_changes_no_file(tmp_path, votes_file, arguments, message):
    (tmp_path / "people.csv").write_text("annotator,team\nann,x\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(arguments)
    assert (result.exit_code, message in result.output) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_question_about_the_file_repeats_the_whole_command(votes_file):
    votes_file.write_text("id,text,label\na,one,1\nb,two,0\n")
    output = run("votes.csv --method dawid-skene --without a --without b --out a.csv").output
    assert "labels votes.csv --votes label --out a.csv --method dawid-skene --without a --without b" in output


@pytest.mark.parametrize("classes", [[0, 1], ["label", "text", "votes"]])
def test_dawid_skene_outvotes_people_who_guess(classes):
    rng = np.random.default_rng(0)
    truth = rng.integers(len(classes), size=300)
    codes = np.concatenate([truth, truth, *rng.integers(len(classes), size=(3, 300))])
    votes = pd.DataFrame({"document": np.tile(range(300), 5), "annotator": np.repeat(range(5), 300)})
    votes["label"] = pd.Categorical.from_codes(codes, classes)
    wrong = np.flatnonzero(
        choose_labels(votes).table["label"].astype(object) != np.array(classes)[truth]
    ).tolist()
    assert len(wrong) > 10
    for result in (choose_labels(votes, method="dawid-skene"), choose_labels(votes, without=[2, "3", 4])):
        assert result.table["label"].tolist() == [classes[code] for code in truth]
        assert result.changed == wrong


def test_a_scale_with_no_names_takes_the_median():
    ratings = pd.Categorical([1, 1, 3, 4, 5], categories=range(1, 6), ordered=True)
    [row] = choose_labels(pd.DataFrame({"document": "a", "label": ratings})).table.to_dict("records")
    assert (row["label"], row["votes"], row["share_1"], row["share_2"]) == (3, 5, 0.4, 0)
    assert row["entropy"] == pytest.approx(-0.4 * np.log2(0.4) - 0.6 * np.log2(0.2))
