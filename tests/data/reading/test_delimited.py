"""Arrow, a block at a time, gives the rows of the csv module, and a fault keeps its row's number."""

import csv
import io
import random

import pytest

from helpers.data.reading import AmbiguousFileError, read_votes
from helpers.data.reading.load import delimited
from helpers.data.reading.texts import TextFile

PARTS = ["a", "some longer words", "é", " ", "\ufeff", "\0", "\\", ",", ";", "\n", '"', '""']


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 50)


def rows(size=300):
    rng = random.Random(0)
    return [[f"d{n}", "".join(rng.choices(PARTS, k=6)) + ".", "1", "0"] for n in range(size)]


def saved(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([["id", "text", "A1", "A2"], *rows])
    return out.getvalue()


@pytest.mark.parametrize("delimiter", ",;|")
def test_rows_of_any_width_keep_their_order_and_their_texts(write, delimiter):
    uneven = [[row, row[:3], [*row, ""]][n % 3] for n, row in enumerate(rows())]
    path = write(saved(uneven, delimiter))
    expected = [tuple(row[:2]) for row in uneven]
    assert list(read_votes(path).groupby("document", sort=False)["text"].first().items()) == expected
    assert [pair for piece in TextFile(path) for pair in piece.items()] == expected


def test_spaces_after_the_delimiter_go_but_not_those_in_a_quoted_text(write):
    content = "id, text, A1, A2\n" + "".join(f'd{n}, "so,\n so, ", 1, 0\n' for n in range(100))
    assert set(read_votes(write(content))["text"]) == {"so,\n so, "}


@pytest.mark.parametrize("fault", ['x,"Sure" he said,1,0', 'x,"open,1,0\ny,"shut",1,0', 'x,"open,1,0'])
def test_a_late_quotation_mark_is_named_by_its_row(write, fault):
    with pytest.raises(ValueError, match="row 303: a quotation mark"):
        read_votes(write(saved(rows()) + "\n" + fault))
    with pytest.raises(AmbiguousFileError, match="row 303: a quotation mark"):
        list(TextFile(write(saved(rows()) + "\n" + fault)))


def test_a_late_cell_too_many_is_named_by_its_row(write):
    with pytest.raises(ValueError, match="row 302: 5 cells under a header of 4, with '0' left over"):
        read_votes(write(saved(rows()) + "x,so, so,1,0\n"))


def test_a_file_is_read_no_further_than_the_texts_asked_for(write):
    file = TextFile(write(saved(rows(5000))))
    assert next(iter(file)).index[0] == "d0"
    assert file.done < 0.2
