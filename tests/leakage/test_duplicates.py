import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from helpers import load_cebab, load_yorsarc, near_duplicate_groups
from helpers.leakage import duplicates
from helpers.leakage.ngrams import character_ngrams
from helpers.leakage.similarity import text_views
from helpers.leakage.text import normalise_text, words
from helpers.practice.chapters import read_notebook


def random_texts(count, length=12):
    rng = np.random.default_rng(0)
    vocabulary = ["".join(rng.choice(list("abcdefghijklmnop"), 5)) for _ in range(2000)]
    return [" ".join(row) for row in rng.choice(vocabulary, (count, length))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (unicodedata.normalize("NFD", "Yorùbá"), ["yorùbá"]),
        ("xe\u0323\u0301x, xo\u0323\u0300x!", ["x\u1eb9\u0301x", "x\u1ecd\u0300x"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("中文ok", ["中", "文", "ok"]),
        ("❤️ !", []),
    ],
)
def test_words_stay_whole(text, expected):
    assert words(text) == expected


@given(st.lists(st.text("ab 😀é", max_size=12), max_size=5))
def test_ngram_counts_match_plain_counting(texts):
    counts = character_ngrams(texts, (2, 4), bits=30)
    assert counts.shape[0] == len(texts)
    for row, text in enumerate(f" {text} " for text in texts):
        expected = Counter(text[i : i + n] for n in (2, 4) for i in range(len(text) - n + 1))
        assert sorted(counts[[row]].data) == sorted(expected.values())


def test_similarity_is_scikit_learns_tfidf_cosine():
    texts = random_texts(30)
    texts += [text[:-cut] for cut, text in enumerate(texts[:20], start=1)]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(3, 5)).fit_transform(
        f" {t.strip()} " for t in texts
    )
    cosines = (vectors @ vectors.T).toarray()
    pairs = duplicates.near_duplicate_pairs(texts)
    assert len(pairs) == np.count_nonzero(np.triu(cosines, 1) > 0.7) > 10
    np.testing.assert_allclose(pairs["similarity"], cosines[pairs["first"], pairs["second"]], atol=0.01)


def test_case_spacing_and_unicode_form_do_not_hide_a_copy():
    texts = ["Café  open", "other", "cafe\u0301 OPEN\n", "", "a"]
    assert normalise_text(texts[0]) == "café open"
    assert near_duplicate_groups(texts).tolist() == [0, 1, 0, 2, 3]
    assert near_duplicate_groups([]).tolist() == []


def test_groups_are_transitive():
    *others, long = random_texts(41, length=30)
    texts = [long[:120], long[20:140], long[40:160], *others]
    assert len(duplicates.near_duplicate_pairs(texts)) == 2
    assert near_duplicate_groups(texts)[:4].tolist() == [0, 0, 0, 1]


def test_unspaced_script():
    texts = ["今天的火车又晚点了我真是太高兴了", "今天的火车又晚点了我真是太高兴了！", "图书馆周末照常开放"]
    assert near_duplicate_groups(texts).tolist() == [0, 0, 1]


def test_the_approximate_search_finds_planted_pairs_and_no_others():
    texts = random_texts(6000)
    groups = near_duplicate_groups(texts + [text[:-5] + "zzzzz" for text in texts[:300]] + ["", "a"])
    assert np.mean(groups[:300] == groups[6000:6300]) >= 0.98
    assert len(set(groups[:6000])) == 6000


@pytest.mark.parametrize("run", ["!", "ha", "好"])
def test_the_approximate_search_finds_copies_that_a_repeated_run_dominates(monkeypatch, run):
    monkeypatch.setattr(duplicates, "_COMPARE_ALL_UP_TO", 0)
    texts = random_texts(300)
    groups = near_duplicate_groups([*texts, *(f"{texts[i][:40]} {run * (30 + i)}" for i in range(5))])
    assert (len(set(groups[:300])), len(set(groups[300:]))) == (300, 1)


def test_unrelated_messages_under_a_shared_prompt_are_no_copies():
    texts = pd.read_csv(Path(__file__).with_name("shared-prompts.csv"))["text"].tolist()
    assert near_duplicate_groups([*texts, texts[7][:-3]]).tolist() == [*range(120), 7]


@pytest.mark.parametrize("form", ["{0} {2}", "{2} {0}", "{1} {2} {0}", "{3} {0} {2}", "{0} {2} {3}"])
def test_a_prompt_may_come_first_or_last_or_under_a_common_instruction(form):
    passages, messages = random_texts(4, length=150), random_texts(100, length=8)[76:]
    texts = [
        form.format(passages[i % 2], passages[i % 2][:40], m, passages[3]) for i, m in enumerate(messages)
    ]
    copy = texts[5].replace(messages[5], messages[5][:-2])
    assert near_duplicate_groups([*texts, copy]).tolist() == [*range(24), 5]


@pytest.mark.parametrize("typos", [0, 1, 3, 10])
def test_a_flood_of_copies_is_no_prompt(typos):
    rng, (text, *others) = np.random.default_rng(0), random_texts(200, length=100)
    copies = np.tile(list(text), (40, 1))
    copies[np.arange(40)[:, None], rng.integers(len(text), size=(40, typos))] = "z"
    signed = [f"{''.join(copy)} {number}" for number, copy in enumerate(copies)]
    assert set(near_duplicate_groups(signed + others)[:40]) == {0}


def test_many_copies_of_one_text():
    assert set(near_duplicate_groups(["the same"] * 50_000)) == {0}
    assert len(duplicates.near_duplicate_pairs(["the same"] * 50_000)) == 49_999


@pytest.mark.parametrize("threshold", [0, 1.5, np.nan])
def test_a_bad_threshold_is_refused(threshold):
    with pytest.raises(ValueError, match="threshold"):
        near_duplicate_groups(["a", "b"], threshold)


def chapters():
    paths = sorted((Path(__file__).parents[2] / "solutions").glob("[0-9]*.ipynb"))
    return ["\n".join(cell.source for cell in read_notebook(path).cells) for path in paths]


def with_every_20th_word_dropped(text):
    return " ".join(word for place, word in enumerate(text.split()) if place % 20)


@pytest.mark.parametrize("compare_all_up_to", [5000, 0])
def test_long_texts_on_one_subject_stay_apart_and_their_copies_are_found(monkeypatch, compare_all_up_to):
    monkeypatch.setattr(duplicates, "_COMPARE_ALL_UP_TO", compare_all_up_to)
    texts = chapters()
    groups = near_duplicate_groups([*texts, *map(with_every_20th_word_dropped, texts[:3])])
    assert groups.tolist() == [*range(len(texts)), 0, 1, 2]


def test_two_texts_of_fifty_pages_stay_apart():
    book = " ".join(chapters())
    first, second = book[:150_000], book[-150_000:]
    assert near_duplicate_groups([first, second, with_every_20th_word_dropped(first)]).tolist() == [0, 1, 0]


@pytest.mark.parametrize("length", [100, 480, 520, 1000, 1950, 2050, 5000])
def test_a_copy_is_found_at_any_length_even_across_a_border(length):
    first, second = (normalise_text(text)[:length] for text in chapters()[:2])
    assert near_duplicate_groups([first, second, first[: length * 9 // 10]]).tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "texts",
    [
        ["我很喜欢它", "我很喜欢她", "明天会下雨"],
        ["这家餐厅的服务真是太好了", "那家餐厅的服务真是太棒了", "这家书店的老板是我朋友"],
        ["今日は電車が遅れました", "昨日は電車が遅れました", "今日は本を読みました"],
        ["오늘 날씨가 정말 좋네요", "오늘 날씨가 정말 좋군요", "오늘 회의가 길었어요"],
    ],
)
def test_a_short_sentence_with_a_character_or_two_changed(texts):
    assert near_duplicate_groups(texts).tolist() == [0, 0, 1]


def test_the_approximate_search_finds_short_chinese_copies():
    rng = np.random.default_rng(0)
    texts = ["".join(map(chr, row)) for row in 0x4E00 + rng.integers(2000, size=(6000, 10))]
    groups = near_duplicate_groups(texts + [f"{text[:4]}龍{text[5:]}" for text in texts[:300]])
    assert np.mean(groups[:300] == groups[6000:]) >= 0.95
    assert len(set(groups[:6000])) == 6000


def test_only_the_start_of_a_huge_text_is_compared():
    start = " ".join(random_texts(3000))[:200_000]
    assert near_duplicate_groups([start + "a" * 300_000, start + "b" * 300_000, "other"]).tolist() == [
        0,
        0,
        1,
    ]


@pytest.mark.needs("yorsarc")
def test_yorsarc_has_its_17_pairs():
    assert len(duplicates.near_duplicate_pairs(load_yorsarc().drop_duplicates("document")["text"])) == 17


@pytest.mark.needs("cebab")
def test_a_review_with_a_run_of_exclamation_marks_is_found_among_all_of_cebab():
    texts = load_cebab().groupby("document")["text"].first()
    groups = pd.Series(near_duplicate_groups(texts), texts.index)
    assert (groups == groups["000393_000006"]).sum() >= 8


def test_texts_of_any_length_and_script_get_unit_vectors_and_an_empty_one_gets_none():
    views = text_views(["a short text", "A short text", "今天天气很好", "long words " * 100, ""])
    cosines = sum((vectors @ vectors.T).toarray() for vectors, _ in views)
    assert np.diag(cosines) == pytest.approx([1, 1, 1, 1, 0], abs=1e-5)
    assert cosines[0, 1] > 0.5 > cosines[0, 2]
    assert text_views(["", ""]) == []
