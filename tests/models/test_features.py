import pickle
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers.models.features import TextFeatures, tokens

SCRIPTS = ["Yorùbá", "ẹ̀kọ́", "हिन्दी भाषा", "我喜欢这本书", "ภาษาไทย", "🙄🙄", "a", "?", ""]
PLAIN = ["the cat sat", "the dog sat down", "a dog and a cat and a hen", "hens peck"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ẹ̀kọ́ Yorùbá", ["ẹ̀kọ́", "Yorùbá"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("好书ok", ["好", "书", "ok"]),
        ("Oh, GREAT!!", ["Oh", ",", "GREAT", "!", "!"]),
        ("❤️you 👩‍🔬👍🏽", ["❤️", "you", "👩‍🔬", "👍🏽"]),
        ("cut \ud83d", ["cut", "?"]),
        (" \n", []),
    ],
)
def test_tokens_keep_marks_punctuation_and_emoji(text, expected):
    assert tokens(text) == expected


@given(st.text())
@settings(max_examples=50)
def test_composed_and_decomposed_text_have_the_same_tokens(text):
    assert tokens(unicodedata.normalize("NFC", text)) == tokens(unicodedata.normalize("NFD", text))


def test_every_script_gets_features_of_its_own():
    features = TextFeatures()
    X = features.fit_transform(SCRIPTS).toarray()
    assert X[:, features.word_columns_].any(axis=1).all()
    assert X[:, ~features.word_columns_].any(axis=1).all()
    assert len(np.unique(X, axis=0)) == len(SCRIPTS)
    decomposed = [unicodedata.normalize("NFD", text) for text in SCRIPTS]
    np.testing.assert_array_equal(features.transform(decomposed).toarray(), X)


def test_tone_marks_and_case_make_a_difference():
    X = TextFeatures().fit_transform(["ọkọ́", "ọkọ̀", "fine", "Fine", "FINE"]).toarray()
    assert len(np.unique(X, axis=0)) == 5


def test_word_columns_match_scikit_learn_up_to_order():
    oracle = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\S+", sublinear_tf=True, norm=None)
    expected = oracle.fit_transform([f"<start> {text} <end>" for text in PLAIN]).toarray()
    squares = (expected**2).sum(axis=1, keepdims=True)
    expected /= np.sqrt(squares + squares.mean())
    features = TextFeatures()
    X = features.fit_transform(PLAIN).toarray()[:, features.word_columns_]
    assert X.shape == expected.shape
    np.testing.assert_allclose(X @ X.T, expected @ expected.T)


def test_a_row_depends_on_its_own_text_alone():
    features = TextFeatures().fit(PLAIN)
    together = features.transform(["the hen sat", "zebras everywhere", *PLAIN]).toarray()
    np.testing.assert_array_equal(features.transform(["the hen sat"]).toarray(), together[:1])
    np.testing.assert_array_equal(TextFeatures().fit_transform(PLAIN).toarray(), together[2:])


def test_max_features_keeps_the_commonest():
    every, few = TextFeatures().fit(PLAIN), TextFeatures(max_features=5).fit(PLAIN)
    assert few.transform(PLAIN).shape == (4, 10)
    np.testing.assert_allclose(np.sort(few.idf_[:5]), np.sort(every.idf_[every.word_columns_])[:5])


def test_it_works_in_a_pipeline_that_is_cloned_and_pickled():
    pipeline = clone(make_pipeline(TextFeatures(), LogisticRegression(C=100))).fit(PLAIN, [0, 0, 1, 1])
    assert pickle.loads(pickle.dumps(pipeline)).predict(PLAIN).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("texts", "message"), [([], "empty"), ("one", "single string"), (["a", None], r"texts\[1\]")]
)
def test_bad_texts_are_refused(texts, message):
    with pytest.raises(ValueError, match=message):
        TextFeatures().fit(texts)


def test_misuse_is_refused():
    with pytest.raises(NotFittedError):
        TextFeatures().transform(PLAIN)
    with pytest.raises(ValueError, match="max_features is 0"):
        TextFeatures(max_features=0).fit(PLAIN)


def test_beside_long_texts_a_short_or_partly_unknown_one_keeps_its_full_length():
    words = [f"{a}{b}{c}" for a in "bcdfg" for b in "aeiou" for c in ("st", "nd", "mp", "lk", "rch", "x")]
    new = ["bast", "bast 你好 qqq", "你好"]
    long = TextFeatures().fit([" ".join(words), " ".join(words[10:])])
    characters = long.transform(new)[:, ~long.word_columns_].toarray()
    assert np.linalg.norm(characters, axis=1) == pytest.approx(1)
    short = TextFeatures().fit([" ".join(words[:20]), " ".join(words[10:30])])
    lengths = np.linalg.norm(short.transform(new)[:, ~short.word_columns_].toarray(), axis=1)
    assert lengths.max() < 0.5


def test_ascii_is_cut_as_it_is_beside_other_letters():
    text = "".join(f"{chr(code)}a{chr(code)}{chr(code)} " for code in range(128))
    assert tokens(text) == tokens(f"{text}é")[:-1]


def test_batches_make_no_difference(monkeypatch):
    texts = [f"Text number {n} of {n * n}, and {n % 3} more" for n in range(25)]
    whole = TextFeatures().fit_transform(texts).toarray()
    monkeypatch.setattr("helpers.models.features._BATCH", 7)
    fitted = TextFeatures()
    assert [batch.shape[0] for batch in fitted.fit_batches(texts)] == [7, 7, 7, 4]
    assert fitted.transform(texts).toarray() == pytest.approx(whole)
