"""Made-up votes on six made-up texts, in files as the tools write them."""

import json
from pathlib import Path

import pandas as pd
import pytest

from helpers.data.reading import read_votes, read_votes_with_account

EXPORTS = Path(__file__).parent / "exports"


@pytest.mark.parametrize(
    ("name", "options", "annotators", "votes", "positives", "guesses"),
    [
        ("label-studio/tick-box.json", {}, 3, 18, 6, 1),
        ("label-studio/tick-box.json", {"positive": "toxic", "unticked": "negative"}, 3, 18, 6, 0),
        ("label-studio/tick-box.json", {"positive": "toxic", "unticked": "missing"}, None, 6, 6, 0),
        ("label-studio/rating.csv", {"positive": [4, 5]}, 3, 18, 7, 0),
        ("label-studio/rating.min.json", {"positive": [4, 5]}, 3, 18, 7, 0),
        ("label-studio/several-choices.min.json", {"positive": "toxic"}, 3, 18, 7, 1),
        ("label-studio/taxonomy.json", {}, 3, 18, 9, 0),
        ("label-studio/own-id.csv", {}, 3, 18, 11, 0),
        ("label-studio/installs", {"file_is_annotator": True}, 2, 12, 7, 0),
        ("label-studio/projects", {}, 2, 12, 7, 0),
        ("label-studio/storage", {}, 3, 18, 11, 0),
        ("prodigy/several-choices.jsonl", {"positive": "TOXIC"}, 3, 18, 4, 0),
        ("prodigy/unnamed", {}, 2, 12, 7, 1),
        ("prodigy/unnamed", {"file_is_annotator": True}, 2, 12, 7, 0),
        ("prodigy/review.jsonl", {}, 3, 18, 12, 0),
        ("other/mturk-task-answers.csv", {}, 3, 18, 10, 0),
        ("other/doccano-username.zip", {}, 2, 12, 7, 0),
        ("other/argilla.json", {}, 3, 18, 10, 1),
        ("other/argilla-flat.jsonl", {}, 3, 18, 10, 0),
        *((f"other/potato{name}", {}, 3, 18, 10, 0) for name in ("1.tsv", "2.csv", "2.jsonl")),
    ],
)
def test_each_export_has_its_right_reading(name, options, annotators, votes, positives, guesses):
    table, account = read_votes_with_account(EXPORTS / name, **options)
    assert (len(table), table["label"].sum(), len(account.guesses)) == (votes, positives, guesses)
    assert annotators in (None, account.annotators)
    assert account.documents + account.documents_without_votes == 6
    assert "potato2" in name or table["text"].str.startswith("This is made up").all()


def test_an_unticked_vote_is_counted_as_negative_and_not_as_missing():
    account = read_votes_with_account(EXPORTS / "label-studio/tick-box.json")[1]
    assert (account.negative, account.missing["blank"]) == ({"nothing ticked": 12}, 0)


def test_an_uploaded_id_stays_beside_the_tools():
    first = read_votes(EXPORTS / "label-studio/own-id.csv").iloc[0]
    assert (first["document"], first["id"]) == ("1", "d0")


def test_one_install_each_is_never_cured_by_dropping_a_person(choices):
    problem, options = choices(EXPORTS / "label-studio/installs")
    assert "--repeats" not in problem
    assert options == [{"file_is_annotator": True, "annotator": None}]
    account = read_votes_with_account(EXPORTS / "label-studio/installs", repeats="last")[1]
    assert "--file-is-annotator" in account.notes[0]


def test_one_persons_file_cannot_show_which_column_was_uploaded(choices):
    assert choices(EXPORTS / "label-studio/projects/first.csv")[1] == [
        {"label": "label"},
        {"label": "sarcasm"},
    ]


def test_sessions_that_may_be_the_same_people_say_how_to_join_them():
    path = EXPORTS / "prodigy/two-datasets.jsonl"
    assert "--annotator _session_name" in read_votes_with_account(path)[1].guesses[0]
    assert set(read_votes(path, annotator="_session_name")["annotator"]) == {"ann", "ben"}
    assert (
        "--file-is-annotator"
        in read_votes_with_account(EXPORTS / "prodigy/unnamed/first.jsonl")[1].guesses[0]
    )


def test_nothing_chosen_among_single_choices_is_a_question(write, choices):
    text = (EXPORTS / "label-studio/tick-box.json").read_text().replace("toxic", "spam", 2)
    options = choices(write(text, "export.json"), positive="spam")[1]
    assert options == [{"unticked": "negative"}, {"unticked": "missing"}]


def test_argilla_responses_that_were_not_submitted(write):
    record = json.loads((EXPORTS / "other/argilla-flat.jsonl").read_text().splitlines()[0])
    record |= {"label.responses.status": ["draft", "submitted", "discarded"], "label.suggestion": "no"}
    votes, account = read_votes_with_account(write([record], "records.jsonl"))
    assert (votes["label"].tolist(), account.metadata) == ([1], [])
    assert account.missing == {"blank": 0, "skipped": 1, "cancelled": 1, "rejected": 0}


def test_argilla_in_parquet(tmp_path):
    source = EXPORTS / "other/argilla-flat.jsonl"
    pd.read_json(source, lines=True).to_parquet(tmp_path / "train.parquet")
    pd.testing.assert_frame_equal(read_votes(tmp_path / "train.parquet"), read_votes(source))


def test_a_members_empty_doccano_file_casts_no_unticked_votes():
    votes = read_votes(EXPORTS / "other/doccano-username.zip", unticked="negative")
    assert set(votes["annotator"]) == {"ann", "ben"}


def test_blanks_of_a_plain_table_are_negative_only_on_request(write):
    path = write("id,A1,A2\nx,x,\ny,,\n")
    assert read_votes(path, unticked="negative")["label"].tolist() == [1, 0, 0, 0]
    votes, account = read_votes_with_account(path, positive="x")
    assert (len(votes), "--unticked negative" in account.guesses[0]) == (1, True)
