"""The projects' review, on the synthetic sample: each error of method is named, and a sound study passes."""

import json
import re
import runpy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from helpers import document_table, fit_baseline, simulate, soft_targets, split_votes
from helpers.evaluation.metrics import cross_entropy, ranked_probability_score
from helpers.evaluation.record import AlreadyOpenedError
from helpers.evaluation.thresholds import best_f1_threshold
from helpers.practice.projects import Project, Study, _project, load_project
from helpers.practice.projects._briefs import BRIEFS
from helpers.practice.projects._material import Material
from helpers.practice.projects._project import review_result


def simulated_votes():
    votes = simulate(2000, seed=0, near_duplicates=0.05).votes
    return votes.assign(group=pd.factorize(votes["document"])[0] // 2)


@pytest.fixture(scope="module")
def material():
    return Material(replace(BRIEFS[1], load=simulated_votes, goal=0.5))


@pytest.fixture
def project(material, tmp_path, monkeypatch):
    monkeypatch.setenv("SPLIT_DECISIONS_SEALS", str(tmp_path))
    return Project(1, material)


def study_of(train, validation, fitted_on=None):
    fitted_on = train if fitted_on is None else fitted_on
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 3)), LogisticRegression(C=100))
    model.fit(fitted_on["text"], fitted_on["hard"])
    point = best_f1_threshold(validation["hard"], model.predict_proba(validation["text"])[:, 1])
    baseline = f1_score(validation["hard"], np.ones(len(validation)))
    claims = {"threshold": point.threshold, "estimate": point.f1, "baseline": baseline}
    return Study(train=train, validation=validation, predict=model.predict_proba, **claims)


@pytest.fixture(scope="module")
def parts(material):
    split = split_votes(material.votes, validation=0.15, test=0.15)
    return document_table(split.train), document_table(pd.concat([split.validation, split.test]))


@pytest.fixture(scope="module")
def sound(parts):
    return study_of(*parts)


def test_nothing_that_a_learner_sees_is_related_to_the_test(material):
    for keys in (material.owners, material.families):
        assert not keys[material.open].isin(keys[material.test.union(material.reserve)]).any()


def test_a_sound_study_passes_and_gets_one_look(project, sound):
    assert project.review(sound) == []
    assert project.result is None
    first = project.open_test(sound)
    assert review_result(1, first) == []
    assert project.open_test(sound).replayed
    other = replace(sound, threshold=sound.threshold - 1e-4)
    recorded = f"F1 +{first.scores['F1'].estimate:.3f}"
    with pytest.raises(AlreadyOpenedError, match=recorded):
        project.open_test(other)
    with pytest.raises(ValueError, match=f"(?s)no baseline.*{recorded}"):
        project.open_test(replace(sound, baseline=None))
    assert "second look" in review_result(1, project.open_test(other, reuse="curiosity"))[0]
    assert project.result.scores == first.scores
    assert review_result(1, project.result) == []
    assert "not a result" in review_result(1, replace(first, scores={"F1": 0.99}))[0]


def test_a_study_that_misses_the_goal_is_told_so_and_may_still_be_scored(
    project, material, sound, monkeypatch
):
    monkeypatch.setattr(material, "brief", replace(material.brief, goal=0.99))
    assert "documents in reserve your F1 is" in project.review(sound)[0]
    assert project.open_test(sound).opening == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s, m: {"train": s.train + s.validation[:5]}, "5 of your .* are in train too"),
        (
            lambda s, m: {"train": s.train + s.validation[:1], "validation": s.validation[1:]},
            "share a `group`",
        ),
        (lambda s, m: {"train": (*s.train, m.test[0])}, "leak from the test: you used 1 document "),
        (lambda s, m: {"validation": s.validation[:30]}, "mostly luck"),
        (lambda s, m: {"validation": ["nobody"]}, "no document 'nobody'"),
        (lambda s, m: {"threshold": None}, "needs a threshold"),
        (lambda s, m: {"threshold": 0.99}, "does not support your threshold"),
        (
            lambda s, m: {"threshold": np.sort(m.probabilities(s.predict, m.test))[200]},
            "chosen on the test part",
        ),
        (lambda s, m: {"predict": lambda texts: s.predict(texts)[:, 0]}, "column of class 0"),
        (lambda s, m: {"predict": lambda texts: s.predict(texts).argmax(axis=1)}, "only 0 and 1"),
        (
            lambda s, m: {"refit": lambda texts: s.predict(texts)[:, 0]},
            "refit gives positive texts the lower",
        ),
        (lambda s, m: {"refit": "a model"}, "refit failed with TypeError"),
        (lambda s, m: {"baseline": None}, "no baseline"),
        (lambda s, m: {"baseline": 0.0}, "too easy to beat"),
        (lambda s, m: {"baseline": 0.95}, "too good"),
        (lambda s, m: {"estimate": s.estimate + 0.02}, "You claim"),
        (lambda s, m: {"predict": lambda texts: texts.str.len()}, "predict failed with AttributeError"),
        (lambda s, m: {"predict": lambda texts: [2.0] * len(texts)}, "between 0 and 1"),
    ],
)
def test_an_error_of_method_is_named_and_keeps_the_test_shut(
    project, material, sound, change, message, tmp_path
):
    with pytest.raises(ValueError, match=f"not opened.*{message}"):
        project.open_test(replace(sound, **change(sound, material)))
    assert not list(tmp_path.iterdir())


def test_copies_on_both_sides_are_found(project, material, parts):
    documents = pd.concat(parts)
    held = documents["group"] % 3 == 0
    fault = project.review(study_of(documents[~held], documents[held]))[0]
    copy, original = re.search(r"near-duplicate in train: '(\w+)' with '(\w+)'", fault).groups()
    assert (held[copy], held[original]) == (True, False)
    assert material.families[copy] == material.families[original]


def test_a_leak_names_its_documents(project, material, sound):
    for name in (sound.validation[7], material.reserve[0]):
        assert repr(name) in project.review(replace(sound, train=(*sound.train, name)))[0]


def test_the_goal_is_judged_on_the_reserve_and_by_the_refit(project, material, parts, sound, monkeypatch):
    study = replace(sound, refit=study_of(*parts, fitted_on=pd.concat(parts)).predict)

    def score(predict, ids):
        return f1_score(material.targets[ids], predict(material.texts[ids])[:, 1] >= study.threshold)

    reached = score(study.refit, material.reserve)
    assert reached not in (study.estimate, score(study.predict, material.reserve))
    for goal, passes in [(reached - 1e-6, True), (reached + 1e-6, False)]:
        monkeypatch.setattr(material, "brief", replace(material.brief, goal=goal))
        assert (project.review(study) == []) == passes
    assert project.open_test(study).scores["F1"].estimate == pytest.approx(score(study.refit, material.test))


def test_two_labelled_columns_are_read_by_their_labels(project, sound):
    assert project.review(replace(sound, predict=lambda t: pd.DataFrame(sound.predict(t))[[1, 0]])) == []


def test_training_on_validation_in_secret_is_found(project, parts):
    assert "hidden leak" in project.review(study_of(*parts, fitted_on=pd.concat(parts)))[0]


@pytest.mark.needs("dices")
def test_on_vote_shares_a_secret_refit_and_swapped_columns_are_named():
    project = load_project(4)
    split = split_votes(project.votes, validation=0.125, test=0.125)
    held = pd.concat([split.validation, split.test])

    def review(fitted_on, columns):
        model = make_pipeline(TfidfVectorizer(), Ridge(1))
        model.fit(document_table(fitted_on)["text"], np.log(soft_targets(fitted_on) + 0.02))

        def predict(texts):
            return softmax(model.predict(texts), axis=1)[:, columns]

        estimate = cross_entropy(soft_targets(held), predict(document_table(held)["text"]))
        study = Study(train=split.train, validation=held, predict=predict, estimate=estimate, baseline=0.774)
        return " ".join(project.review(study))

    assert "hidden leak" not in review(split.train, [0, 1, 2])
    assert "hidden leak" in review(project.votes, [0, 1, 2])
    assert "['No', 'Unsure', 'Yes']" in review(split.train, [0, 2, 1])


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/project_leaks.py"))


@pytest.fixture(scope="module")
def tweets(benchmark):
    """Project 3, and its worked study."""
    return load_project(3), replace(benchmark["worked"](3, load_project(3), 0), refit=None)


@pytest.mark.needs("vader")
@pytest.mark.parametrize(
    "order", [range(8, -1, -1), [3, 2, 1, 0, 4, 5, 6, 7, 8]], ids=["reversed", "as text"]
)
def test_columns_out_of_order_are_refused_unless_they_are_labelled(tweets, order, tmp_path, monkeypatch):
    monkeypatch.setenv("SPLIT_DECISIONS_SEALS", str(tmp_path))
    project, study = tweets
    votes = project.votes[project.votes["document"].isin(study.validation)]

    def labelled(texts):
        return pd.DataFrame(study.predict(texts), columns=range(-4, 5)).iloc[:, list(order)]

    def bare(texts):
        return labelled(texts).to_numpy()

    estimate = ranked_probability_score(soft_targets(votes), bare(document_table(votes)["text"]))
    with pytest.raises(ValueError, match=r"not opened.*out of order"):
        project.open_test(replace(study, predict=bare, estimate=estimate))
    assert project.result is None
    assert project.review(replace(study, predict=labelled)) == []
    misnamed = replace(study, predict=lambda texts: labelled(texts).add_prefix("p"))
    assert "Name them after the classes" in project.review(misnamed)[0]


@pytest.mark.needs("vader")
def test_project_3_does_not_take_the_books_own_model(tweets):
    project, study = tweets
    votes = project.votes
    model = fit_baseline(
        *(votes[votes["document"].isin(ids[:60])] for ids in (study.train, study.validation))
    )
    for change in ({"predict": model.predict_proba}, {"refit": lambda texts: model.predict_proba(texts)}):
        assert "comes from fit_baseline" in project.review(replace(study, **change))[0]


@pytest.mark.needs("vader", "cebab", "dices")
@pytest.mark.parametrize("number", BRIEFS)
def test_the_goal_follows_from_the_control_and_no_planted_leak_passes(benchmark, number):
    bench = benchmark["Bench"](load_project(number))
    assert benchmark["goal"](number, bench.control(), BRIEFS[number].sign) == BRIEFS[number].goal
    table = benchmark["reviewed"](bench, bench.planted([0], leaks=[True]))
    plain = table[table["recipe"].str.startswith("plain")]
    assert plain["called a leak"].all()
    # On project 1's small reserve, χ² models pass now and then, whether they leak or not.
    assert not (plain if number == 1 else table)["passed"].any()


@pytest.mark.needs("vader", "cebab", "dices")
@pytest.mark.parametrize(
    ("number", "fingerprint"),
    [(1, "3a9a43c695a2a731"), (2, "a1adf821015bcb06"), (3, "866df3133f5ebecf"), (4, "efeaa4bd90fd9387")],
)
@pytest.mark.filterwarnings("ignore:The interval of gain")  # The study is the constant itself.
def test_the_test_part_has_the_fingerprint_that_learners_records_hold(
    number, fingerprint, tmp_path, monkeypatch
):
    monkeypatch.setenv("SPLIT_DECISIONS_SEALS", str(tmp_path))
    monkeypatch.setattr(_project, "method_faults", lambda material, study: [])
    project = load_project(number)
    ids = project.votes["document"]
    constant = partial(project._material.constant, ids[:500])
    project.open_test(
        Study(train=ids, validation=[], predict=lambda texts: constant(len(texts)), estimate=0, threshold=0.5)
    )
    assert json.loads(next(tmp_path.rglob("test.json")).read_bytes())["data"].startswith(fingerprint)


def test_there_are_four_projects():
    with pytest.raises(ValueError, match="from 1 to 4"):
        load_project(5)
