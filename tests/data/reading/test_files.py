"""Files as people save them give the clean file's result, or a message with the row and the cure."""

import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helpers.data.reading import read_votes, read_votes_with_account
from helpers.data.reading.table import LIMITS
from helpers.data.votes import validate_votes

HEADER = ["id", "text", "annotator", "label"]
ROWS = [
    ["007", 'Oh, "great"; café', "ann", "1"],
    ["007", 'Oh, "great"; café', "ben", "0"],
    ["7", "NA", "ann", "0"],
    ["1e3", "null", "ben", "1"],
    ["x", "two\nlines\u2028more", "ann", "1"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = pd.DataFrame(
    [(id_, who, int(label), text) for id_, text, who, label in ROWS],
    columns=["document", "annotator", "label", "text"],
)


def delimited(rows=ROWS, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return out.getvalue()


SAVED = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "excel-hint.csv": "sep=;\n" + delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "bom-crlf.csv": "\ufeff" + delimited().replace("\n", "\r\n"),
    "all-quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "headers.csv": delimited(header=[" ID", "Text ", "ANNOTATOR", " Label "]),
    "decimals.csv": delimited([[*row[:3], f" {row[3]}.0 "] for row in ROWS]),
    "decimal-commas.csv": delimited([[*row[:3], f"{row[3]},0"] for row in ROWS], delimiter=";"),
    "empty-rows.csv": "\n" + delimited([[], ROWS[0], [""] * 4, *ROWS[1:], [" "]]),
    "title.csv": "Votes, round two\nExported on,2024-01-05\n\n" + delimited(),
    "trailing.csv": delimited([[*row, ""] for row in ROWS]),
    "joined.csv": delimited(ROWS[:2]) + delimited(ROWS[2:]),
    "index.csv": pd.DataFrame(RECORDS).to_csv(),
    "totals.csv": delimited([*ROWS, ["Total", "", "", "3"]]),
    "lines.jsonl": RECORDS,
    "list.json": RECORDS,
    "wrapped.json": {"version": 2, "votes": RECORDS},
    "booleans.jsonl": [{**record, "label": record["label"] == "1"} for record in RECORDS],
    "book.xlsx": {"Votes": [HEADER, *ROWS]},
    "titled.xlsx": {"Guide": [["How to vote"], ["Be fair"]], "Votes": [["Round 2"], [], HEADER, *ROWS]},
    "batches.xlsx": {"May": [HEADER, *ROWS[:2]], "June": [HEADER, *ROWS[2:]]},
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_clean_table(write, name):
    votes = read_votes(write(SAVED[name], name))
    pd.testing.assert_frame_equal(votes, CLEAN)
    pd.testing.assert_frame_equal(validate_votes(votes), votes)


def test_several_files_of_different_formats(write):
    first = write(delimited(ROWS[:2], header=[name.upper() for name in HEADER]))
    pd.testing.assert_frame_equal(read_votes([str(first), write(RECORDS[2:], "more.jsonl")]), CLEAN)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(st.text("a ,;|\"'\né#\\", max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives(write, texts, delimiter):
    texts = [f"{text}." for text in texts]
    rows = [[f"d{index}", text, "ann", "1"] for index, text in enumerate(texts)]
    assert list(read_votes(write(delimited(rows, delimiter=delimiter)))["text"]) == texts


def test_a_very_long_text_is_kept_whole(write):
    text = "word, \n" * 100_000
    assert read_votes(write(delimited([["1", text, "ann", "1"], *ROWS])))["text"][0] == text


@pytest.mark.parametrize("texts", [['"Sure" he said', "fine"], ['"opens here', 'closes here"']])
def test_quotation_marks_in_an_unquoted_tsv_belong_to_the_text(write, texts):
    lines = [f"{index}\t{text}\tann\t1\n" for index, text in enumerate(texts)]
    assert list(read_votes(write("id\ttext\tannotator\tlabel\n" + "".join(lines), "v.tsv"))["text"]) == texts


def test_short_rows_are_blank_votes_and_are_reported(write):
    votes, account = read_votes_with_account(write("id,A1,A2\nx,1,0\ny,1\n"))
    assert (len(votes), account.missing["blank"]) == (3, 1)
    assert "first row 3" in account.notes[0]


def test_workbook_numbers_are_read_as_shown(write):
    path = write({"Votes": [["id", "A1", "A2"], [7, 1.0, False], [12.0, 0, True]]}, "votes.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = "000"
    book.save(path)
    votes = read_votes(path)
    assert list(votes["document"]) == ["007", "007", "12", "12"]
    assert list(votes["label"]) == [1, 0, 0, 1]


def test_different_sheets_of_votes_need_a_choice(write):
    path = write({"Long": [HEADER, *ROWS], "Wide": [["id", "A1", "A2"], ["x", 1, 0]]}, "votes.xlsx")
    with pytest.raises(ValueError, match=r"'Long', 'Wide'.*--sheet"):
        read_votes(path)
    assert len(read_votes(path, sheet="wide")) == 2


def test_half_an_emoji_becomes_a_mark(write):
    records = [{"id": 1, "text": "a\ud83d", "source": "\0", "A1": 1, "A2": 0}]
    assert read_votes(write(records, "v.jsonl")).iloc[0, 3:].tolist() == ["a\ufffd", "\ufffd"]


def test_long_json_ids_lose_no_digits(write):
    path = write('{"id": 12345678901234567890.10, "annotator": 7, "label": 1}', "votes.jsonl")
    assert read_votes(path).iloc[0].tolist() == ["12345678901234567890.10", "7", 1]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_named_and_never_guessed(write, encoding):
    path = write(delimited(ROWS[:2]).encode(encoding))
    with pytest.raises(ValueError, match=r"votes\.csv is not utf-8 text.*--encoding cp1252"):
        read_votes(path)
    assert read_votes(path, encoding=encoding)["text"][0] == ROWS[0][1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.csv", "", "v.csv is empty"),
        ("v.csv", ",,\n,,\n", "v.csv is empty"),
        ("v.csv", "id,annotator,label\n", "v.csv is empty"),
        ("v.json", "[]", "v.json is empty"),
        ("v.xlsx", {"Sheet": []}, "v.xlsx is empty"),
        ("v.xlsx", "id,label", "v.xlsx is damaged"),
        ("v.zip", "id,label", "v.zip is damaged"),
        ("v.xls", "anything", "v.xls is not a readable workbook"),
        ("v.csv", delimited() + "\n9,so, it goes,ann,1\n", "row 8: 5 cells under a header of 4"),
        ("v.csv", 'id,text,annotator,label\n1,"open,ann,1\n2,b,ann,0\n', "row 2: a quotation mark"),
        ("v.csv", "id,annotator,label,Label\nx,ann,1,0\n", "two columns are named 'label'"),
        ("v.jsonl", [{"id": 1, "A1": 1, "A2": 0}, {"ID": 2, "A1": 1}], "two columns are named 'id'"),
        ("v.jsonl", '{"id": 1}\n\n{"id": 2\n{"id": 3}\n', "line 3: not valid JSON"),
        ("v.json", '[\n{"id": 1},\n{"id": }]', "line 3: not valid JSON"),
        ("v.json", "[[1, 2]]", "record 1: .* is not a JSON object"),
    ],
)
def test_faulty_files(write, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_votes(write(content, name))


def test_faulty_paths_and_options(write, tmp_path):
    path = write(delimited())
    for paths, options, message in [
        (tmp_path / "absent.csv", {}, "Cannot open .*absent.csv"),
        ([], {}, "No file"),
        ([path, path], {}, "given twice"),
        (path, {"encoding": "klingon"}, "--encoding 'klingon'"),
        (path, {"repeats": "mean"}, "error, first or last"),
        (path, {"annotators": "a,b", "label": "label"}, "one kind or the other"),
        ([path, write("id,text,label\n5,a,1\n", "b.csv")], {}, "b.csv has no column 'annotator'"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_votes(paths, **options)


def test_the_limits_are_well_above_real_use():
    assert LIMITS["votes"] >= 5_000_000
    assert LIMITS["bytes"] >= 200 * 5_000_000


def test_an_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 100)
    path = tmp_path / "huge.csv"
    path.write_bytes(b"\xff" * 101)  # reading it would give another error
    with pytest.raises(ValueError, match="more than the limit of 100 bytes"):
        read_votes(path)


def test_archives_are_measured_unzipped(write, tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 20_000)
    with zipfile.ZipFile(tmp_path / "votes.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ann.csv", "a" * 30_000)
    for path in (tmp_path / "votes.zip", write({"Votes": [HEADER, ["a" * 30_000]]}, "votes.xlsx")):
        assert path.stat().st_size < 20_000
        with pytest.raises(ValueError, match="more than the limit"):
            read_votes(path)


@pytest.mark.parametrize("content", [delimited(), "id,A1,A2,A3\nx,1,1,0\ny,0,0,0\n"])
def test_too_many_votes(write, monkeypatch, content):
    monkeypatch.setitem(LIMITS, "votes", 4)
    monkeypatch.setitem(LIMITS, "rows", 4)
    with pytest.raises(ValueError, match="more than the limit of 4"):
        read_votes(write(content))


@pytest.mark.parametrize("member", ["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
def test_a_workbook_damaged_inside(write, tmp_path, member):
    with (
        zipfile.ZipFile(write(SAVED["book.xlsx"], "good.xlsx")) as good,
        zipfile.ZipFile(tmp_path / "bad.xlsx", "w") as bad,
    ):
        for name in good.namelist():
            bad.writestr(name, good.read(name)[: -200 if name == member else None])
    with pytest.raises(ValueError, match=r"bad\.xlsx is not a readable workbook"):
        read_votes(tmp_path / "bad.xlsx")


@pytest.mark.parametrize("name", ["votes.ods", "votes.xls"])
def test_other_workbooks(name, triples):
    votes, account = read_votes_with_account(Path(__file__).parent / "exports" / name, time="when")
    assert triples(votes) == [("7", "A1", 1), ("7", "A2", 0), ("007", "A2", 1)]
    assert votes["text"].tolist() == ["Café", "Café", "NA"]
    assert votes["time"].astype(str).tolist()[1:] == ["2024-02-01 00:00:00", "2024-02-02 09:30:00"]
    assert "the header is row 4" in account.notes[0]


@pytest.mark.parametrize(("spacer", "line"), [("\n", 3000), ("\n\n", 5999)])
def test_json_lines_keep_their_numbers_in_a_long_file(write, spacer, line):
    records = [{"id": row, "text": "a" * 50, "annotator": "ann", "label": row % 2} for row in range(4000)]
    lines = [json.dumps(record) for record in records]
    assert len(read_votes(write(spacer.join(lines), "v.jsonl"))) == 4000
    for fault in (lines[2999][:-1], lines[2999].replace('"label": 1', '"label": 7')):
        with pytest.raises(ValueError, match=f"line {line}: "):
            read_votes(write(spacer.join([*lines[:2999], fault, *lines[3000:]]), "v.jsonl"))


def test_the_limit_on_a_text(write):
    with pytest.raises(ValueError, match="row 2: the text has 1,000,001 characters"):
        read_votes(write(delimited([["1", "a" * 1_000_001, "ann", "1"]])))


def test_a_text_counts_once_for_each_vote(write):
    with pytest.raises(ValueError, match="beside each vote: more than the limit"):
        read_votes(write(f"text,yes,no\n{'a' * 100_000},30000,0\n"), counts="yes,no")


def test_the_limits_on_columns(write, monkeypatch):
    names = [f"m{number}" for number in range(205)]
    votes, account = read_votes_with_account(
        write(delimited([["x", 1, 0, *"v" * 205]], ["id", "A1", "A2", *names]))
    )
    assert (list(votes)[3:], list(account.unused)) == (names[:200], names[200:])
    monkeypatch.setitem(LIMITS, "cells", 100)
    with pytest.raises(ValueError, match="more than the limit of 100 cells"):
        read_votes(write([{name: 1} for name in names[:20]], "v.jsonl"))
