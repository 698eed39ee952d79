"""--judge and --by: what the reader takes out before it reads the votes."""

import json

import pandas as pd
import pytest

from helpers.data.reading import AmbiguousFileError, read_votes, read_votes_and_verdicts

PEOPLE = [("a", "ann", 1), ("a", "bob", 1), ("b", "ann", 0), ("b", "bob", 1), ("c", "ann", 0)]
LONG = "id,annotator,label\na,ann,yes\na,bob,yes\nb,ann,no\nb,bob,yes\nc,ann,no\n"
RECORDS = [
    {"id": "a", "votes": {"ann": "yes", "bob": "yes", "gpt": "Yes."}},
    {"id": "b", "votes": {"ann": "no", "bob": "yes", "gpt": "I cannot say"}},
    {"id": "c", "votes": {"ann": "no", "gpt": ""}},
    {"id": "d", "votes": {"gpt": "**no**"}},
]
WIDE = "id,ann,bob,gpt\na,yes,yes,Yes.\nb,no,yes,I cannot say\nc,no,,\nd,,,**no**\n"
SHAPES = {
    "an annotator": ({"v.csv": LONG + "a,GPT,Yes.\nb,GPT,I cannot say\nc,GPT,\nd,GPT,**no**\n"}, {}),
    "a column beside a row per vote": (
        {
            "v.csv": "id,annotator,label,gpt\na,ann,yes,\na,bob,yes,Yes.\nb,ann,no,I cannot say\n"
            "b,bob,yes,I cannot say\nc,ann,no,NA\nd,,,**no**\n"
        },
        {},
    ),
    "a column beside the people's": ({"v.csv": WIDE}, {}),
    "one of --annotators": ({"v.csv": WIDE}, {"annotators": "ann,gpt,bob"}),
    "a second file": (
        {"v.csv": LONG, "j.csv": "id,gpt\nd,**no**\na,Yes.\nb,I cannot say\n"},
        {"join": "j.csv"},
    ),
    "a key": ({"v.json": json.dumps(RECORDS)}, {"votes": "votes"}),
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, **options):
        files = {"v.csv": files} if isinstance(files, str) else files
        for name, content in files.items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        return read_votes_and_verdicts(next(iter(files)), **options)

    return read


@pytest.mark.parametrize(("files", "options"), SHAPES.values(), ids=SHAPES)
def test_a_judge_is_set_aside_in_every_shape(read, files, options):
    votes, account, verdicts = read(files, judge="gpt", **options)
    assert list(votes.itertuples(index=False, name=None)) == PEOPLE
    assert (account.votes, account.annotators, account.metadata) == (5, 2, [])
    assert verdicts.astype(object).to_numpy(na_value=-1).tolist() == [
        ["a", "gpt", 1, -1],
        ["b", "gpt", -1, "I cannot say"],
        ["c", "gpt", -1, -1],
        ["d", "gpt", 0, -1],
    ]
    assert "2 model-labelled documents (1 that no person labelled) and 1 unreadable" in account.notes[-1]
    pd.testing.assert_frame_equal(read_votes(next(iter(files)), judge=["gpt"], **options), votes)


def test_an_unreadable_verdict_is_neither_a_class_nor_negative(read):
    rows = "id,annotator,label\na,ann,cat\nb,ann,dog\nc,ann,bird\na,gpt,garbage\nb,gpt,Dog\n"
    votes, _, verdicts = read(rows, judge="gpt", classes="all")
    assert verdicts["label"].dtype == votes["label"].dtype
    assert verdicts["label"].cat.codes.tolist() == [-1, 2]
    assert read(rows, judge="gpt", positive="cat")[2]["label"].fillna(-1).tolist() == [-1, 0]


def test_a_reply_that_says_nothing_is_unreadable_and_an_empty_cell_is_missing(read):
    replies = ["N/A", "...", "**", "-", "", "NA", "null"]
    rows = "".join(f"{row},ann,yes\n{row},gpt,{reply}\n" for row, reply in enumerate([*replies, "no"]))
    verdicts = read("id,annotator,label\nx,ann,no\n" + rows, judge="gpt")[2]
    assert verdicts["unreadable"].dropna().tolist() == replies[:4]


def test_two_verdicts_on_a_document_need_a_rule(read):
    rows = LONG + "a,gpt,yes\na,gpt,oops\na,gpt,no\n"
    with pytest.raises(ValueError, match="different verdicts on document 'a'"):
        read(rows, judge="gpt")
    kept = [read(rows, judge="gpt", repeats=rule)[2]["label"].item() for rule in ("first", "last")]
    assert kept == [1, 0]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (LONG, {"judge": "gtp"}, r"neither a column \('id', .*nor an annotator \('ann', 'bob'\)"),
        (LONG, {"judge": "label", "label": "label"}, "--judge and --label both name"),
        (LONG, {"judge": ["ann", "bob"]}, "only the judge's labels"),
        (LONG + "a,gpt,0.93\n", {"judge": "gpt"}, r"no verdict of the judge 'gpt' \('0.93'\)"),
        (WIDE, {"judge": "gpt", "annotators": "gpt"}, "names no person"),
        (WIDE, {"judge": ["gpt", "GPT"]}, "a column twice"),
    ],
)
def test_refusals(read, rows, options, message):
    with pytest.raises(ValueError, match=message):
        read(rows, **options)


def test_a_column_that_describes_annotators_is_kept_only_if_named(read):
    rows = "id,annotator,label,Team\na,ann,yes,red\na,bob,yes,blue\nb,ann,no,red\nb,bob,yes,blue\n"
    assert "annotator_team" not in read(rows)[0]
    votes, account, verdicts = read(rows, by="team")
    assert votes["annotator_team"].tolist() == ["red", "blue", "red", "blue"]
    assert (account.annotator_metadata, account.unused, verdicts) == (["annotator_team"], {}, None)


def test_a_question_about_the_file_does_not_offer_the_judge(read):
    with pytest.raises(AmbiguousFileError) as question:
        read("id,ann,bob,gpt\na,1,2,oops\nb,3,3,3\nc,2,1,2\n", judge="gpt", annotators="ann,bob")
    assert "oops" not in str(question.value)
