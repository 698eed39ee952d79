from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import alt_test, load_convabuse, load_llmfao, load_pandalm
from helpers._common.arrays import UndefinedStatisticWarning


def slow_alt_test(votes, judge, epsilon, score):
    """The definition, a document at a time and in exact arithmetic."""

    def merit(label, rest):
        if label == "unreadable":
            return -np.inf
        if score == "accuracy":
            return sum(label == other for other in rest)
        return -sum((Fraction(str(label)) - Fraction(str(other))) ** 2 for other in rest)

    raw_votes, rows, verdicts = {}, {}, judge.dropna().to_dict()
    for document, annotator, label in votes[["document", "annotator", "label"]].itertuples(index=False):
        raw_votes.setdefault(document, {})[annotator] = label
    for person in votes["annotator"].unique():
        wins = []
        for document, cast in raw_votes.items():
            rest = [label for annotator, label in cast.items() if annotator != person]
            if person in cast and rest and document in verdicts:
                theirs, its = merit(cast[person], rest), merit(verdicts[document], rest)
                wins.append((int(theirs >= its), int(its >= theirs)))
        if len(wins) >= 30:
            person_wins, judge_wins = np.array(wins).T
            p = stats.ttest_1samp(person_wins - judge_wins, epsilon, alternative="less").pvalue
            rows[person] = (len(wins), judge_wins.mean(), person_wins.mean(), p)
    table = pd.DataFrame(rows, index=["documents", "judge_wins", "person_wins", "p_value"]).T
    m, in_order = len(table), sorted(table["p_value"])
    harmonic = sum(1 / rank for rank in range(1, m + 1))
    cut = max((p for rank, p in enumerate(in_order, 1) if p <= 0.05 * rank / m / harmonic), default=-1)
    return table.assign(replaceable=table["p_value"] <= cut)


def panel(classes, *, ordered=False, seed=0, judge_noise=0.3):
    """Shuffled votes of seven people, who cover from a tenth to all of 150 documents, and a judge."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(classes, 150)

    def noisy(noise):
        return pd.Series(np.where(rng.random(150) < noise, rng.choice(classes, 150), truth)).add_prefix("d")

    votes = pd.concat(
        noisy(rng.uniform(0.1, 0.6))
        .sample(frac=share, random_state=rng)
        .rename_axis("document")
        .reset_index(name="label")
        .assign(annotator=f"A{number}")
        for number, share in enumerate([0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 1])
    ).sample(frac=1, random_state=rng)
    if len(classes) > 2:
        votes["label"] = pd.Categorical(votes["label"], classes, ordered=ordered)
    return votes, noisy(judge_noise).sample(frac=0.9, random_state=rng)


def table_of(**labels):
    wide = pd.DataFrame(labels).rename_axis("document").reset_index()
    return wide.melt("document", var_name="annotator", value_name="label").dropna()


def assert_as_defined(result, expected):
    pd.testing.assert_frame_equal(
        result.annotators, expected, check_dtype=False, check_names=False, check_index_type=False
    )
    assert result.winning_rate == expected["replaceable"].mean()
    assert result.advantage == pytest.approx(expected["judge_wins"].mean())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("classes", "ordered", "score", "used"),
    [
        ([0, 1], False, None, "accuracy"),
        (["cat", "dog", "eel"], False, None, "accuracy"),
        ([1, 2, 3, 4, 5], True, None, "rmse"),
        ([1, 2, 3, 4, 5], True, "accuracy", "accuracy"),
        ([9, 1, 2], False, "rmse", "rmse"),
        ([0.1, 0.2, 0.3, 0.4, 0.7], True, None, "rmse"),
    ],
)
def test_it_follows_the_definition(classes, ordered, score, used, seed):
    votes, judge = panel(classes, ordered=ordered, seed=seed, judge_noise=0.3 * seed)
    result = alt_test(votes, judge, 0.15, score=score)
    assert_as_defined(result, slow_alt_test(votes, judge, 0.15, used))
    assert result.score == used
    assert "A0" in result.untested
    assert len(result.untested) + len(result.annotators) == 7


def test_a_rating_may_be_fractional_or_off_the_scale():
    votes, judge = panel([1, 2, 3, 4, 5], ordered=True)
    judge = judge + np.random.default_rng(0).choice([0, 0.5, -0.25, 3], len(judge))
    result = alt_test(votes, judge)
    assert_as_defined(result, slow_alt_test(votes, judge, 0.2, "rmse"))
    assert result.unusable == 0


def test_a_scale_of_words_has_equal_steps():
    votes, judge = panel([1, 2, 3], ordered=True)
    words = {1: "low", 2: "mid", 3: "high"}
    in_words = alt_test(votes.assign(label=votes["label"].cat.rename_categories(words)), judge.map(words))
    pd.testing.assert_frame_equal(in_words.annotators, alt_test(votes, judge).annotators)


@pytest.mark.parametrize("score", ["accuracy", "rmse"])
def test_a_verdict_that_is_no_class_loses_and_a_missing_one_is_left_out(score):
    votes, judge = panel([1, 2, 3], ordered=True)
    sizes = votes["document"].value_counts()
    shared = sizes.index[sizes > 1]
    spoilt = judge.index.intersection(shared)[:20]
    garbled = judge.astype(object).mask(judge.index.isin(spoilt), "unreadable")
    kept, dropped = (alt_test(votes, one, score=score) for one in (garbled, judge.drop(spoilt)))
    assert_as_defined(kept, slow_alt_test(votes, garbled, 0.2, score))
    assert (kept.unusable, kept.skipped) == (20, len(shared.difference(judge.index)))
    assert (dropped.unusable, dropped.skipped) == (0, kept.skipped + 20)
    assert kept.advantage < dropped.advantage


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda judge: judge.astype(bool),
        lambda judge: judge.astype(str),
        lambda judge: judge.astype("category"),
        lambda judge: judge.astype("Int64").reindex([f"d{number}" for number in range(200)]),
        lambda judge: pd.concat([judge, judge, pd.Series({"elsewhere": 1})]),
    ],
)
def test_the_form_of_the_verdicts_does_not_matter(rewrite):
    votes, judge = panel([0, 1])
    pd.testing.assert_frame_equal(
        alt_test(votes, rewrite(judge)).annotators, alt_test(votes, judge).annotators
    )


@pytest.mark.parametrize(
    ("flip", "epsilon", "p_value", "advantage"), [(0, 0.1, 0, 1), (0, 0, 1, 1), (1, 0.2, 1, 0)]
)
def test_one_outcome_on_every_document_is_decided_by_its_sign(flip, epsilon, p_value, advantage):
    labels = pd.Series([0, 1] * 15)
    result = alt_test(table_of(A=labels, B=labels, C=labels), labels ^ flip, epsilon)
    assert result.annotators["p_value"].tolist() == [p_value] * 3
    assert (result.advantage, result.passed) == (advantage, p_value == 0)


def test_replacing_exactly_half_passes():
    first = pd.Series([0, 1] * 20)
    second = first.where(first.index < 20, 1 - first)
    votes = table_of(A=first, B=first, C=first.set_axis(range(40, 80)), D=second.set_axis(range(40, 80)))
    result = alt_test(votes, pd.concat([first, 1 - first], ignore_index=True))
    assert result.annotators["replaceable"].tolist() == [True, True, False, False]
    assert result.passed


def test_one_tested_annotator_is_scored_against_the_untested():
    labels = pd.Series([0, 1] * 15)
    result = alt_test(table_of(A=labels, B=labels[:15], C=labels[15:]), labels)
    assert (result.annotators.index.tolist(), result.untested.tolist()) == (["A"], ["B", "C"])
    assert result.passed


@pytest.mark.parametrize(
    ("classes", "score"), [(["cat", "dog", "eel"], "accuracy"), ([1, 2, 3, 4, 5], "rmse")]
)
def test_the_constant_is_the_one_with_the_highest_advantage(classes, score):
    votes, judge = panel(classes, ordered=score == "rmse")
    result = alt_test(votes, judge)
    advantages = {
        one: slow_alt_test(votes, pd.Series(one, judge.index), 0.2, score)["judge_wins"].mean()
        for one in classes
    }
    assert result.constant == max(advantages, key=advantages.get)
    assert result.constant_advantage == pytest.approx(max(advantages.values()))


@pytest.mark.parametrize("seed", range(5))
def test_on_a_rare_class_only_a_judge_that_reads_passes(seed):
    rng = np.random.default_rng(seed)
    *people, good = map(pd.Series, (rng.normal(size=1500) + rng.normal(0, 0.2, (4, 1500)) > 1.5).astype(int))
    votes = table_of(**dict(zip("ABC", people, strict=True)))
    guessing = pd.Series(rng.random(1500) < 0.02)
    results = [alt_test(votes, judge) for judge in (good * 0, guessing, good)]
    assert [(one.winning_rate, one.passed) for one in results] == [(1, False), (1, False), (1, True)]


def test_a_lead_over_the_constant_that_chance_could_give_is_no_pass():
    labels = pd.Series([1] * 5 + [0] * 95)
    result = alt_test(table_of(A=labels, B=labels, C=labels), labels.mask(labels.index >= 2, 0))
    assert (result.advantage, result.constant_advantage) == pytest.approx((0.97, 0.95))
    gains = [1] * 2 + [0] * 98
    assert result.constant_p_value == pytest.approx(stats.ttest_1samp(gains, 0, alternative="greater").pvalue)
    assert (result.winning_rate, result.passed) == (1, False)


def test_a_constant_between_the_points_of_a_scale_does_not_pass():
    rng = np.random.default_rng(0)
    votes = table_of(**{name: rng.integers(0, 2, 300) for name in "ABCDEFGHI"})
    result = alt_test(votes, pd.Series(0.5, range(300)), score="rmse")
    assert (result.winning_rate, result.constant, result.passed) == (1, 0.5, False)


def test_answers_from_a_review_are_left_out():
    votes, judge = panel([0, 1])
    answers = (1 - judge).rename_axis("document").reset_index(name="label")
    reviewed = pd.concat([votes.assign(from_review=False), answers.assign(annotator="R", from_review=True)])
    pd.testing.assert_frame_equal(alt_test(reviewed, judge).annotators, alt_test(votes, judge).annotators)


@pytest.mark.parametrize("second", [0, 29])
@pytest.mark.parametrize("score", ["accuracy", "rmse"])
def test_too_little_overlap_is_undefined(second, score):
    labels = pd.Series([0, 1] * 30)
    with pytest.warns(UndefinedStatisticWarning, match="no annotator has 30 documents"):
        result = alt_test(table_of(A=labels, B=labels[:second]), labels, score=score)
    assert np.isnan([result.winning_rate, result.advantage]).all()
    assert result.annotators.empty
    assert not result.passed


def test_bad_input_is_named():
    votes, judge = panel([0, 1])
    animals, named = panel(["cat", "dog", "eel"])
    for message, arguments, options in [
        ("who voted", (votes.drop(columns="annotator"), judge), {}),
        ("must be a pandas Series", (votes, judge.to_numpy()), {}),
        ("labelled none of these", (votes, judge.reset_index(drop=True)), {}),
        ("more than one label", (votes, pd.concat([judge, 1 - judge])), {}),
        ("gives probabilities", (votes, judge * 0.9), {}),
        ("None of the judge's labels .*'CAT'", (animals, named.str.upper()), {}),
        ("needs a scale", (animals, named), {"score": "rmse"}),
        ("The score is 'f1'", (votes, judge), {"score": "f1"}),
        ("epsilon is 20", (votes, judge, 20), {}),
        ("epsilon is nan", (votes, judge, np.nan), {}),
    ]:
        with pytest.raises(ValueError, match=message):
            alt_test(*arguments, **options)


@pytest.mark.needs("pandalm")
@pytest.mark.parametrize("epsilon", [0.1, 0.2])
def test_both_of_pandalms_judges_fail(epsilon):
    votes = load_pandalm()
    verdicts = votes.set_index("document")
    gpt, pandalm = (alt_test(votes, verdicts[name], epsilon) for name in ("gpt_result", "pandalm_result"))
    assert (gpt.winning_rate, pandalm.winning_rate) == (0, 0)
    assert (gpt.skipped, gpt.unusable, pandalm.unusable) == (0, 25, 0)
    readable = alt_test(votes, verdicts["gpt_result"].loc[lambda said: said >= 0], epsilon)
    assert (readable.advantage, pandalm.advantage) == pytest.approx((0.758, 0.715), abs=5e-4)
    assert gpt.advantage < readable.advantage


@pytest.mark.needs("convabuse")
def test_never_saying_abusive_does_not_pass():
    votes = load_convabuse()
    result = alt_test(votes, pd.Series(0, votes["document"].unique()))
    assert (result.winning_rate, round(result.advantage, 3), result.passed) == (1, 0.898, False)


@pytest.mark.needs("llmfao")
def test_only_one_of_llmfaos_judges_beats_always_calling_a_tie():
    votes = load_llmfao()
    old, new = (alt_test(votes, votes.set_index("document")[f"gpt{n}_result"], 0.1) for n in (3, 4))
    assert (old.advantage, new.advantage) == pytest.approx((0.655, 0.695), abs=5e-4)
    assert (new.constant, round(new.constant_advantage, 3)) == (0, 0.639)
    assert (old.beats_constant, new.beats_constant, new.passed) == (False, True, False)
