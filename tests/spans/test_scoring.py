from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from helpers._common.arrays import UndefinedStatisticWarning
from helpers.evaluation.record import AlreadyOpenedError
from helpers.spans.essays import Essay, essay_from_text, split_by_essay
from helpers.spans.scoring import SealedEssays, match_counts, recall_by_type, token_errors, token_scores
from helpers.spans.synthetic import synthetic_essays
from helpers.spans.tags import to_tags

ESSAYS = synthetic_essays(60)
TRUTH = np.concatenate([essay.classes for essay in ESSAYS])
TAGS = ["O", "B-NAME_STUDENT", "I-NAME_STUDENT", "B-EMAIL"]


@given(st.lists(st.lists(st.tuples(st.sampled_from(TAGS), st.integers(0, 2))), min_size=1))
def test_counts_equal_a_comparison_of_sets(documents):
    essays = [Essay(0, ("a",) * len(d), (True,) * len(d), tuple(tag for tag, _ in d)) for d in documents]
    counts = match_counts(essays, [number for d in documents for _, number in d])
    for essay, document, row in zip(essays, documents, counts, strict=True):
        sides = essay.labels, to_tags([number for _, number in document])
        truth, guesses = ({pair for pair in enumerate(tags) if pair[1] != "O"} for tags in sides)
        assert row.tolist() == [len(truth & guesses), len(guesses - truth), len(truth - guesses)]


def test_scores_and_tables_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    noisy = np.where(rng.random(len(TRUTH)) < 0.1, rng.integers(0, 8, len(TRUTH)), TRUTH)
    truth = [tag for essay in ESSAYS for tag in essay.labels]
    guesses = [tag for part in split_by_essay(ESSAYS, noisy) for tag in to_tags(part)]
    tags = sorted({*truth, *guesses} - {"O"})
    expected = precision_recall_fscore_support(truth, guesses, beta=5, labels=tags, average="micro")[:3]
    assert list(token_scores(ESSAYS, noisy).values()) == pytest.approx(expected)
    assert len(token_errors(ESSAYS, noisy)) == np.sum(np.array(truth) != guesses)
    totals = recall_by_type(ESSAYS, noisy).sum()
    assert totals["found"] / totals["tokens"] == pytest.approx(expected[1])


def test_flagging_nothing_scores_zero_with_no_precision():
    with pytest.warns(UndefinedStatisticWarning, match="no token is flagged"):
        scores = token_scores(ESSAYS, 0 * TRUTH)
    assert scores["f5"] == 0
    assert np.isnan(scores["precision"])


def test_sealed_essays_replay_one_model_and_refuse_a_second(tmp_path):
    def perfect(essays):
        assert all(essay.labels is None for essay in essays)
        return TRUTH

    path = tmp_path / "sealed.json"
    assert SealedEssays(ESSAYS, path).evaluate(SimpleNamespace(predict=perfect)).scores["f5"].estimate == 1
    assert SealedEssays(ESSAYS, path).evaluate(SimpleNamespace(predict=perfect)).replayed
    other = SimpleNamespace(predict=lambda essays: np.maximum(TRUTH, 1))
    with pytest.raises(AlreadyOpenedError):
        SealedEssays(ESSAYS, path).evaluate(other)
    assert SealedEssays(ESSAYS, path).evaluate(other, reuse="a second model").opening == 2


def test_a_comparison_is_one_opening_with_paired_differences(tmp_path):
    eager = np.maximum(TRUTH, 1)
    models = {
        "eager": SimpleNamespace(predict=lambda essays: eager),
        "twin": SimpleNamespace(predict=lambda essays: eager),
        "perfect": SimpleNamespace(predict=lambda essays: TRUTH),
    }
    sealed = SealedEssays(ESSAYS, tmp_path / "sealed.json")
    with pytest.raises(ValueError, match="at least two"):
        sealed.compare({"eager": models["eager"]})
    result = sealed.compare(models)
    assert result.opening == 1
    assert result.scores["perfect minus eager"].estimate == pytest.approx(
        1 - token_scores(ESSAYS, eager)["f5"]
    )
    assert result.scores["eager"].low < result.scores["eager"].high
    assert str(result.scores["twin minus eager"]) == "0.000 (no interval)"
    assert sealed.compare(models).replayed
    with pytest.raises(AlreadyOpenedError):
        sealed.compare(models | {"twin": models["perfect"]})


def test_sealed_essays_need_distinct_ids(tmp_path):
    with pytest.raises(ValueError, match="same document id"):
        SealedEssays([essay_from_text("a", []), essay_from_text("b", [])], tmp_path / "sealed.json")


def test_a_comparison_records_its_pairs_and_the_model_to_report(tmp_path):
    eager = np.maximum(TRUTH, 1)
    models = {
        "eager": SimpleNamespace(predict=lambda essays: eager),
        "perfect": SimpleNamespace(predict=lambda essays: TRUTH),
    }
    sealed = SealedEssays(ESSAYS, tmp_path / "sealed.json")
    for plan in [{"report": "best"}, {"pairs": [("eager", "best")]}]:
        with pytest.raises(ValueError, match="no model 'best'"):
            sealed.compare(models, **plan)
    plan = {"report": "eager", "pairs": [("eager", "perfect")]}
    scores, expected = sealed.compare(models, **plan).scores, token_scores(ESSAYS, eager)
    assert {name: score.estimate for name, score in scores.items()} == pytest.approx(
        {
            "eager": expected["f5"],
            "perfect": 1,
            "eager minus perfect": expected["f5"] - 1,
            "precision of eager": expected["precision"],
            "recall of eager": expected["recall"],
        }
    )
    assert sealed.compare(models, **plan).replayed
    with pytest.raises(AlreadyOpenedError):
        sealed.compare(models, **plan | {"report": "perfect"})
