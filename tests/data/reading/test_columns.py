"""Layouts, the choice of columns, and what belongs to a document."""

import dataclasses
import json
from collections import Counter

import pandas as pd
import pytest

from helpers.data.downloads import fetch_files
from helpers.data.reading import read_votes, read_votes_with_account
from helpers.labels.agreement import krippendorff_alpha


@pytest.mark.parametrize(
    "names", [("A1", "A2"), ("Rater 1", "Rater 2"), ("annotator_a", "annotator_b"), ("Ann", "Ben")]
)
def test_obvious_annotator_columns(write, triples, names):
    path = write(f"id,text,{','.join(names)},majority,is_reply\nx,One,1,0,1,0\ny,Two,,0,0,1\n")
    votes, account = read_votes_with_account(path)
    assert triples(votes) == [("x", names[0], 1), ("x", names[1], 0), ("y", names[1], 0)]
    assert (account.layout, account.missing["blank"], account.metadata) == ("wide", 1, ["is_reply"])


def test_a_typo_does_not_hide_an_annotator(write):
    with pytest.raises(ValueError, match="row 4, column 'Cy': 'yse'"):
        read_votes(write("id,Ann,Ben,Cy\nx,yes,no,no\ny,no,no,no\nz,yes,yes,yse\n"))


@pytest.mark.parametrize("annotators", ["Ann, Ben", ["Ann", "Ben"]])
def test_named_annotators_on_a_scale(write, triples, annotators):
    votes = read_votes(write("Satz,ANN,ben \nGut,5,2\n"), text="satz", annotators=annotators, positive=5)
    assert triples(votes) == [("Gut", "Ann", 1), ("Gut", "Ben", 0)]


@pytest.mark.parametrize("names", [("ann.csv", "ben.csv"), ("ann/votes.csv", "ben/votes.csv")])
def test_a_file_per_annotator(write, triples, names):
    paths = [write(f"id,text,label\n1,One,{label}\n", name) for name, label in zip(names, "10", strict=True)]
    assert triples(read_votes(paths)) == [("1", "ann", 1), ("1", "ben", 0)]


def test_an_id_that_numbers_the_votes_is_not_the_document(write):
    votes, account = read_votes_with_account(write("id,text,rater,label\n1,One,ann,1\n2,One ,ben,0\n"))
    assert list(votes["document"]) == ["One", "One"]
    assert "'id' only numbers the rows" in account.reasons["document"]


def test_the_text_can_be_named_as_the_document(write):
    votes = read_votes(write("id,text,rater,label\n1,One,ann,1\n1,Two,ben,0\n"), document="text")
    assert list(votes["document"]) == list(votes["text"]) == ["One", "Two"]


def test_text_is_optional(write):
    assert list(read_votes(write("item,worker,toxic\nx,ann,1\nx,ben,0\n"))) == [
        "document",
        "annotator",
        "label",
    ]


def test_metadata_describes_documents_and_takes_no_reserved_name(write):
    path = write("id,rater,vote,Source,seconds,count,group\nx,ann,1,News,3,5,g\nx,ben,0,news,8,,g\n")
    votes, account = read_votes_with_account(path)
    assert votes.iloc[1, 3:].to_dict() == {"source": "News", "count_in_file": "5", "group_in_file": "g"}
    assert list(account.unused) == ["seconds"]


def test_groups(write):
    votes = read_votes(write("id,chat,A1,A2\nx,01,1,\ny,01,0,\nv,,1,\nw,,1,\n"), group="chat")
    assert list(votes["group"][:2]) == ["01", "01"]
    assert votes["group"].nunique() == 3


REPEATED = "id,rater,label\nx,ann,1\nx,ben,1\nx,ann,0\nx,ann,\n"


@pytest.mark.parametrize(("rule", "label"), [("first", 1), ("last", 0)])
def test_repeats(write, triples, rule, label):
    votes, account = read_votes_with_account(write(REPEATED), repeats=rule)
    assert sorted(triples(votes)) == [("x", "ann", label), ("x", "ben", 1)]
    assert account.repeats_dropped == 1


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (REPEATED, {}, "row 4: 'ann' votes again on document 'x', first at votes.csv, row 2.*--repeats"),
        ("id,text,rater,label\nx,One,ann,1\n\nx,Two,ben,0\n", {}, "row 4: .*'Two', but 'One' at .* row 2"),
        ("id,chat,rater,label\nx,a,ann,1\nx,b,ben,0\n", {"group": "chat"}, "row 3: .* has the group 'b'"),
        ("id,rater,label\nx,ann,1\nx,,0\n", {}, "row 3: a vote has no annotator"),
        ("id,A1,A2\nx,1,1\n,0,1\n", {}, "row 3: a vote has no document"),
        ("id,rater,label\n1,ann,1\n2,ben,0\n", {}, "'id' differs on every row.*--document"),
        ("id,rater,label,answer\nx,ann,1,0\n", {}, "'label', 'answer'. Name one with --label"),
        ("id,rater,spam,toxic\nx,ann,1,0\n", {}, "'spam', 'toxic'. Name one with --label"),
        ("id,tweet,post,A1,A2\nx,a,b,1,0\n", {}, "'tweet', 'post'. Name one with --text"),
        ("id,A1,A2,R1,R2\nx,1,0,1,1\n", {}, "'A1', 'A2' or 'R1', 'R2'. Pass --annotators"),
        ("id,who,label\nx,ann,1\n", {}, "(?s)no annotator column.*--annotator.*who: 'ann'"),
        ("id,A1,A2\nx,1,0\n", {"annotators": "A1,A3"}, "no column 'A3'.*'A1', 'A2'"),
        ("id,A1,A2\nx,1,0\n", {"annotators": "A1,a1"}, "'A1' was given two roles"),
    ],
)
def test_ambiguous_or_conflicting_files(write, content, options, message):
    with pytest.raises(ValueError, match=message):
        read_votes(write(content), **options)


@pytest.fixture
def times(write):
    def times(*values):
        rows = "".join(f'd{index},ann,1,"{value}"\n' for index, value in enumerate(values))
        return list(read_votes(write("id,rater,label,when\n" + rows), time="when")["time"])

    return times


@pytest.mark.parametrize(
    "values",
    [
        ("2024-02-01", "2024-02-25 00:00"),
        ("2024-02-01T01:00:00+01:00", "2024-02-25T00:00:00.000Z"),
        ("01/02/2024", "25/02/2024"),
        ("2/1/2024", "2/25/2024 12:00 AM"),
        ("2024/02/01", "25.02.2024"),
        ("1 February 2024", "Sat Feb 24 16:00:00 PST 2024"),
        ("1706745600", "1708819200"),
        ("1706745600000", "1708819200000"),
    ],
)
def test_times(times, values):
    assert times(*values) == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-02-25")]


def test_rounds_sort_as_numbers(times):
    assert times("9", "10") == [9, 10]


@pytest.mark.parametrize(
    "values",
    [
        ("01/01/2024", "01/02/2024"),
        ("25/02/2024", "02/25/2024"),
        *(("2024-01-01", bad) for bad in ("01/02/24", "2024-02-31", "2024-13-01", "today", "March", "")),
    ],
)
def test_doubtful_times_are_not_guessed(times, values):
    with pytest.raises(ValueError, match=r"row 3: .*time"):
        times(*values)


def test_the_account_is_plain_data(write):
    account = read_votes_with_account(write("id,Ann,Ben\nx,1,2\ny,3,2\nz,3,1\n"), scale="1..3")[1]
    assert json.loads(json.dumps(dataclasses.asdict(account))) == dataclasses.asdict(account)


@pytest.mark.needs("yorsarc")
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_yorsarc(suffix, tmp_path):
    (path,) = fetch_files("yorsarc")
    if suffix == "xlsx":
        pd.read_csv(path).to_excel(path := tmp_path / "votes.xlsx", index=False)
    votes = read_votes(path, text="statement", document="S/N", annotators="A1,A2,A3", positive="sarcastic")
    patterns = Counter(votes["label"].astype(str).groupby(votes["document"]).sum())
    assert patterns == {"000": 231, "111": 132, "110": 44, "010": 23, "100": 3, "001": 2, "011": 1}
    assert krippendorff_alpha(votes) == pytest.approx(0.7662, abs=5e-5)
    assert list(votes) == ["document", "annotator", "label", "text", "source", "text_origin"]
    pd.testing.assert_frame_equal(read_votes(path), votes)
