import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from helpers._common.spreadsheets import original_cell, spreadsheet_cell
from helpers._common.tables import table_bytes, write_table
from helpers.data.outputs import check_output
from helpers.data.reading import read_plain_table, read_votes

ENDINGS = [".csv", ".xlsx", ".jsonl", ".parquet"]
TEXTS = ["=1+1", "@you hi", "'=quoted", "-2", "+a;=b", "007", "bell\a", "a_x000D_b", 'é "ọ"\nشكرا', "#N/A"]


def table():
    return pd.DataFrame({"document": [f"{text}|" for text in TEXTS], "text": TEXTS, "label": [0, 1] * 5})


@pytest.mark.parametrize("ending", ENDINGS)
def test_ids_and_texts_read_back_as_they_were_from_chunks(tmp_path, ending):
    path = tmp_path / "new" / f"out{ending}"
    write_table(iter([table()[:3], table()[3:]]), path)
    votes = read_votes(path, votes="label")
    assert votes[["document", "text", "label"]].to_dict("list") == table().to_dict("list")


def test_no_cell_of_a_spreadsheet_is_a_formula(tmp_path):
    data = table().rename(columns={"label": "=class"}).assign(number=-0.5, missing=None)
    rows = list(csv.reader(table_bytes(data, "a.csv").decode("utf-8-sig").splitlines(keepends=True)))
    assert {cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))} == {"-2", "-0.5"}
    write_table(data, tmp_path / "a.csv")
    assert "=class" in read_plain_table(tmp_path / "a.csv", expect=["document"])
    write_table(data, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for cell in [*sheet["A"], *sheet["B"], *sheet[1]]} == {"s"}
    assert sheet["D2"].value == -0.5


@given(st.text("a=@;'\" \t\r\n"))
@example("fine;=1+1;ok")
@example("fine\n=1+1;ok")
@example("\n=1")
def test_no_delimiter_makes_a_formula_of_part_of_a_text(text):
    written = table_bytes(pd.DataFrame({"document": ["d"], "text": [text]}), "a.csv").decode("utf-8-sig")
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(written, newline=""), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if cell.lstrip(" ").startswith(("=", "@"))]
    assert original_cell(spreadsheet_cell(text)) == text


def test_two_writers_of_one_file_never_mix_their_rows(tmp_path):
    def slowly():
        yield table()
        write_table(table().assign(label=7), tmp_path / "out.csv")
        yield table()

    write_table(slowly(), tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["label"].tolist() == [0, 1] * 10
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_apostrophes_stay_in_other_files_but_not_in_a_queue_saved_again(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("document,text,label\na,'@you',1\nb,no,0\n")
    assert read_votes(path, votes="label")["text"][0] == "'@you'"
    path.write_text("document;text;votes;reason\n'=a;'@you;x;y\n")
    assert read_plain_table(path, expect=["document"]).iloc[0].tolist()[:2] == ["=a", "@you"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_failure_half_way_leaves_the_earlier_file(tmp_path, ending):
    def chunks():
        yield table()
        raise KeyboardInterrupt

    path = tmp_path / f"out{ending}"
    path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        write_table(chunks(), path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"


def test_a_workbook_does_not_cut_a_long_text(tmp_path):
    with pytest.raises(ValueError, match="longer than the 32,767"):
        write_table(pd.DataFrame({"text": ["a" * 40_000]}), tmp_path / "a.xlsx")


def test_an_input_is_refused_under_any_name(tmp_path):
    votes = tmp_path / "votes.csv"
    votes.write_text("x")
    (tmp_path / "link.csv").symlink_to(votes)
    (tmp_path / "hard.csv").hardlink_to(votes)
    for out, source in [("votes.csv", votes), ("link.csv", votes), ("hard.csv", votes), (votes, tmp_path)]:
        with pytest.raises(ValueError, match="is one of the inputs"):
            check_output(tmp_path / out, [None, source])
    assert check_output(tmp_path / "labels.CSV", [votes]).name == "labels.CSV"
    with pytest.raises(ValueError, match="End its name with"):
        check_output(tmp_path / "labels.txt")
