"""Files of texts without votes, read a piece at a time."""

import json
from pathlib import Path

import pandas as pd
import pytest

from helpers._common.tables import write_table
from helpers.data.reading import AmbiguousFileError, texts
from helpers.data.reading.texts import TextFile

TEXTS = ['He said "no", twice', "a; b | c; d", "=1+1", "two\nlines", "NA", "Ẹ kú àárọ̀", "Total"]
IDS = ["007", "-x", "3", "4", "5", "6", "7"]
TABLE = pd.DataFrame({"document": IDS, "text": TEXTS})


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch, tmp_path):
    monkeypatch.setattr(texts, "_ROWS", 2)
    monkeypatch.setattr("helpers.data.reading.load._PARQUET_ROWS", 2)
    monkeypatch.chdir(tmp_path)


def read(name, content=None, likely=None, **options):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [pair for piece in TextFile(name, likely, **options) for pair in piece.items()]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_ids_and_texts_come_back_as_they_were_written(ending):
    write_table(TABLE, f"new.{ending}")
    file = TextFile(f"new.{ending}")
    pieces = [(piece, file.done) for piece in file]
    assert list(pd.concat([piece for piece, _ in pieces]).items()) == list(zip(IDS, TEXTS, strict=True))
    assert len(pieces) == 4
    assert pieces[-1][1] == 1


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_spreadsheets_dialects_are_read(separator):
    table = TABLE.set_axis(["Tweet ID", "Tweet"], axis="columns")
    content = "New texts\r\n" + table.to_csv(index=False, sep=separator, lineterminator="\r\n") + "\r\n"
    assert read("new.csv", content.encode("utf-16"), encoding="utf-16") == list(zip(IDS, TEXTS, strict=True))


@pytest.mark.parametrize("header", ["text", "Kommentar"])
def test_a_single_column_is_not_split_and_its_texts_are_their_ids(header):
    content = pd.DataFrame({header: TEXTS}).to_csv(index=False) + "left, unquoted\n"
    assert read("new.csv", content) == [(text, text) for text in [*TEXTS, "left, unquoted"]]


@pytest.mark.parametrize("header", ["", "text\n"])
def test_a_txt_file_has_a_text_on_each_line(header):
    lines = ['"Well, text, no', "id, review", "a\tb"]
    assert read("new.txt", header + "\n\n".join(lines)) == [(line, line) for line in lines]


def test_a_txt_file_with_a_header_is_a_table():
    assert read("new.txt", 'id\ttext\n1\t"so\n2\tso"\n') == [("1", '"so'), ("2", 'so"')]


def test_a_txt_file_with_tabs_is_a_table_whatever_its_header():
    content = "Nr\tBeitrag\n1\tThis is the first text\n2\tAnd this is the second\n"
    assert [text for _, text in read("new.txt", content)] == [
        "This is the first text",
        "And this is the second",
    ]


@pytest.mark.parametrize("row", ["This one is already a text\n", "1,This one is already a text\n"])
def test_a_missing_header_is_a_question_and_loses_no_text(row):
    content = row + "".join(row.replace("1", n).replace("one", n) for n in "234")
    with pytest.raises(AmbiguousFileError, match="no header") as asked:
        read("new.csv", content)
    assert len(read("new.csv", **asked.value.readings[0].options)) == 4


def test_nested_records_and_an_array_of_tasks_are_read():
    tasks = [{"id": n, "data": {"text": text}} for n, text in enumerate(TEXTS)]
    expected = [(str(n), text) for n, text in enumerate(TEXTS)]
    pd.DataFrame(tasks).assign(embedding=[[0.5]] * 7).to_parquet("new.parquet")
    assert read("new.json", json.dumps(tasks)) == read("new.parquet") == expected
    assert read("new.jsonl", "\n".join(map(json.dumps, tasks))) == expected
    assert read("new.json", json.dumps([task | {"annotations": []} for task in tasks])) == expected


def test_the_columns_of_the_votes_are_preferred_unless_others_are_named():
    content, likely = (
        "key,text,prompt,reply\n1,other,Why?,Because.\n",
        {"text": "prompt,reply", "document": "key"},
    )
    assert read("new.csv", content, likely) == [("1", "Why?\n\nBecause.")]
    assert read("new.csv", content, likely, text="reply") == [("1", "Because.")]
    assert read("new.csv", "document,text\n1,so\n", {"text": "document"}) == [("1", "so")]


def test_a_blank_text_keeps_its_row_and_is_noted(tmp_path):
    (tmp_path / "new.jsonl").write_text('{"id": 1, "text": "so"}\n{"id": 2}\n{"id": 3}\n')
    file = TextFile("new.jsonl")
    assert pd.concat(file).tolist() == ["so", "", ""]
    assert file.notes[-1] == "The text is blank in 2 rows."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("new.csv", "", "is empty"),
        ("new.csv", "id,text\n", "is empty"),
        ("new.csv", "id,score\n1,2\n", "no column of texts"),
        ("new.csv", "id,text\n1,a\n2,b\n3,c\n,d\n", "row 5: 'id' is blank"),
        ("new.csv", "id,text\n1,a\n2,b\n3,c\n4,d,e\n", "row 5: 3 cells"),
        ("new.csv", b"id,text\n" + b"1,a\n" * 3000 + b"2,caf\xe9\n", "new.csv is not utf-8 text.*--encoding"),
        ("new.txt", "a\nb".encode("utf-16"), "new.txt is not utf-8 text"),
        ("new.jsonl", '{"text": "a"}\n' * 4 + '{"text": \n', "line 5: not valid JSON"),
        ("new.parquet", "PAR1", "not a readable Parquet"),
        ("absent.csv", None, "Cannot open"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_place(name, content, message):
    with pytest.raises(ValueError, match=message):
        read(name, content)


def test_a_column_of_ids_alone_is_not_taken_for_texts():
    with pytest.raises(ValueError, match="no column of texts"):
        read("ids.csv", "document\n1\n2\n3\n", {"text": "text", "document": "document"})
