"""The export, as Anki's own importer reads it."""

import dataclasses
import re

import pytest

from helpers.practice.bank.anki import write_anki
from helpers.practice.bank.questions import load_questions

anki = pytest.importorskip("anki.collection", reason="Anki installs up to Python 3.14")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cards.txt"


@pytest.fixture
def collection(request, tmp_path):
    from anki.lang import set_lang

    set_lang(getattr(request, "param", "en_US"))
    collection = anki.Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


def imported(questions, path, collection):
    write_anki(questions, path)
    metadata = collection.get_csv_metadata(str(path), None)
    collection.import_csv(anki.ImportCsvRequest(path=str(path), metadata=metadata))
    return [collection.get_note(number) for number in collection.find_notes("")]


@pytest.mark.parametrize("collection", ["en_US", "de_DE", "fr_FR", "es_ES", "ja_JP"], indirect=True)
def test_every_card_has_both_sides_in_any_language(path, collection):
    notes = {note.guid: note for note in imported(load_questions(), path, collection)}
    assert len(notes) == len(load_questions())
    for question in load_questions():
        note = notes[f"split-decisions:{question.id}"]
        [card] = note.cards()
        assert "In a minute." not in card.question()
        assert "In a minute." in card.answer()
        assert {"split-decisions", f"topic::{question.topic}"} <= set(note.tags)
        assert collection.decks.name(card.did) == "Split Decisions"


def test_no_card_shows_raw_markdown(path, collection):
    sides = [side for note in imported(load_questions(), path, collection) for side in note.fields]
    assert any("<table" in side for side in sides)
    prose = [re.sub(r"<code.*?</code>", "", side, flags=re.DOTALL) for side in sides]
    assert not [side for side in prose if re.search(r"\|\s*:?--|\*\*|```|\]\(", side)]


def test_a_reworded_question_updates_its_note_and_its_text_stays_text(path, collection):
    question = next(question for question in load_questions() if question.id == "infinite-loss")
    [before] = imported([question], path, collection)
    reworded = dataclasses.replace(question, question='Is <b>"p"</b>\t& κ low?', code="if p < t:\n    x()\n")
    [after] = imported([reworded], path, collection)
    assert (after.id, after.guid) == (before.id, "split-decisions:infinite-loss")
    assert "Is &lt;b&gt;&quot;p&quot;&lt;/b&gt;\t&amp; κ low?" in after["Front"]
    assert "if p &lt; t:\n    x()" in after["Front"]


@pytest.mark.parametrize("size", [0, 9, 500])
def test_an_export_that_was_cut_off_is_written_again(path, size):
    write_anki(load_questions()[:2], path)
    whole = path.read_bytes()
    path.write_bytes(whole[:size])
    write_anki(load_questions()[:2], path)
    assert path.read_bytes() == whole


def test_another_file_is_not_overwritten(path):
    path.write_text("my notes", encoding="utf-8")
    with pytest.raises(ValueError, match="not an earlier export"):
        write_anki(load_questions(), path)
    assert path.read_text(encoding="utf-8") == "my notes"
