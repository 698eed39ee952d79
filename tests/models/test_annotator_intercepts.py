"""The model with an intercept per annotator, against its objective and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from helpers.models.annotator_intercepts import InterceptModel

SCORES = {"kind": -2.0, "teasing": 0.0, "rude": 2.0}
INTERCEPTS = {"strict": -1.0, "plain": 0.0, "lenient": 1.0}
WORDS = CountVectorizer(vocabulary=list(SCORES)).transform


@pytest.fixture(scope="module")
def votes():
    rng = np.random.default_rng(0)
    rows = [
        (document, who, int(rng.random() < expit(SCORES[text] + INTERCEPTS[who])), text)
        for document, text in enumerate(list(SCORES) * 600)
        for who in rng.choice(list(INTERCEPTS), 2, replace=False)
    ]
    return pd.DataFrame(rows, columns=["document", "annotator", "label", "text"])


@pytest.mark.parametrize("features", [WORDS, lambda texts: WORDS(texts).toarray(), None])
def test_it_recovers_the_intercepts_and_ranks_texts_alike_for_everyone(votes, features):
    model = InterceptModel(features=features).fit(votes)
    assert model.intercepts_.to_dict() == pytest.approx(INTERCEPTS, abs=0.15)
    shared = logit(model.predict_heads(SCORES)) - model.intercepts_
    assert np.allclose(shared, shared[["plain"]])


def test_it_is_a_logistic_regression_with_a_column_per_annotator(votes):
    inputs = np.hstack([WORDS(votes["text"]).toarray(), pd.get_dummies(votes["annotator"])])
    oracle = LogisticRegression(C=1, tol=1e-10).fit(inputs, votes["label"])
    model = InterceptModel(features=WORDS, l2=1 / len(votes), spread=1).fit(votes)
    assert np.allclose(model.predict_votes(votes), oracle.predict_proba(inputs)[:, 1], atol=1e-4)


@pytest.mark.parametrize("features", [WORDS, lambda texts: WORDS(texts).toarray()])
def test_deviations_are_a_copy_of_the_features_for_each_annotator(votes, features):
    X, who = WORDS(votes["text"]).toarray(), pd.get_dummies(votes["annotator"]).to_numpy()
    inputs = np.hstack([X, who, *(0.3 * X * own[:, None] for own in who.T)])
    oracle = LogisticRegression(C=1, tol=1e-10).fit(inputs, votes["label"])
    model = InterceptModel(features=features, l2=1 / len(votes), spread=1, weight_spread=0.3).fit(votes)
    assert np.allclose(model.predict_votes(votes), oracle.predict_proba(inputs)[:, 1], atol=1e-3)
    assert np.allclose(model.deviations_.toarray().T.ravel(), 0.3 * oracle.coef_[0, 6:], atol=1e-2)


def test_only_deviations_let_annotators_flag_different_texts():
    flags = {"first": "rude", "second": "teasing"}
    rows = [
        (at, who, int(flags[who] == text), text) for at, text in enumerate([*SCORES] * 30) for who in flags
    ]
    votes = pd.DataFrame(rows, columns=["document", "annotator", "label", "text"])
    plain, own = (InterceptModel(features=WORDS, weight_spread=sd).fit(votes) for sd in (0, 2))
    assert np.allclose(*plain.predict_heads(SCORES).to_numpy().T, atol=1e-3)
    assert ((own.predict_votes(votes) > 0.5) == votes["label"]).all()


def test_spread_is_the_standard_deviation_of_the_prior(votes):
    model = InterceptModel(features=WORDS, l2=0.01, spread=0.1).fit(votes)
    pull = (votes["label"] - model.predict_votes(votes)).groupby(votes["annotator"]).sum()
    assert np.allclose(pull, model.intercepts_ / 0.1**2, atol=0.05)
    assert not InterceptModel(features=WORDS, spread=0).fit(votes).intercepts_.any()


def test_a_stranger_gets_the_average(votes):
    model = InterceptModel(features=WORDS).fit(votes)
    stranger = votes.drop_duplicates("text").assign(annotator="new")
    assert np.allclose(model.predict_votes(stranger), model.predict_heads(stranger["text"]).mean(axis=1))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"l2": 0}, "l2 is 0"),
        ({"spread": -1}, "spread is -1"),
        ({"spread": np.nan}, "spread"),
        ({"weight_spread": -1}, "weight_spread is -1"),
    ],
)
def test_bad_settings(votes, settings, message):
    with pytest.raises(ValueError, match=message):
        InterceptModel(**settings).fit(votes)


def test_one_class_is_refused(votes):
    with pytest.raises(ValueError, match="Every training vote is 1"):
        InterceptModel().fit(votes.assign(label=1))
