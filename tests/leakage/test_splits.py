import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import find_leaks, hard_targets, load_convabuse, split_votes
from helpers.leakage.groups import document_groups
from helpers.leakage.splits import group_folds


def text(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


def votes_for(texts, labels=None, **metadata):
    labels = np.arange(len(texts)) % 2 if labels is None else labels
    documents = pd.DataFrame({"document": range(len(texts)), "label": labels, "text": texts, **metadata})
    return documents.merge(pd.DataFrame({"annotator": ["a", "b"]}), how="cross")


def parts(split):
    return split.train, split.validation, split.test


@settings(max_examples=15)
@given(
    st.lists(st.integers(0, 12), min_size=3, max_size=40).filter(lambda x: len(set(x)) > 2),
    st.integers(0, 99),
)
@pytest.mark.filterwarnings("ignore:One group")
def test_every_vote_lands_once_and_copies_stay_together(numbers, seed):
    votes = votes_for([text(number) + "!" * (i % 2) for i, number in enumerate(numbers)])
    split = split_votes(votes, seed)
    assert sum(map(len, parts(split))) == len(votes)
    assert min(map(len, parts(split))) > 0
    assert sum(part["text"].str[:64].nunique() for part in parts(split)) == len(set(numbers))


@pytest.mark.parametrize("seed", range(3))
def test_parts_have_their_sizes_and_a_share_of_a_rare_class(seed):
    split = split_votes(votes_for([text(i) for i in range(200)], (np.arange(200) < 10).astype(int)), seed)
    assert [hard_targets(part).agg(["size", "sum"]).tolist() for part in parts(split)] == [
        [120, 6],
        [40, 2],
        [40, 2],
    ]


def test_the_seed_decides_and_row_order_does_not():
    votes = votes_for([text(i % 40) for i in range(60)])
    dealt = split_votes(votes, 1).assignment["part"].to_dict()
    assert split_votes(votes.sample(frac=1, random_state=0), 1).assignment["part"].to_dict() == dealt
    assert split_votes(votes, 2).assignment["part"].to_dict() != dealt


def test_too_few_groups_is_an_error_and_never_an_empty_part():
    with pytest.raises(ValueError, match="only 2 independent group"):
        split_votes(votes_for([text(i % 2) for i in range(20)]))
    with pytest.raises(ValueError, match="only 1 distinct time"):
        split_votes(votes_for([text(i) for i in range(9)], day=1), time="day")
    assert [len(part) for part in parts(split_votes(votes_for([text(i) for i in range(3)])))] == [2, 2, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": 0}, "above 0"),
        ({"test": 0.5, "validation": 0.5}, "less than 1"),
        ({"group": "thread"}, "Cannot group by 'thread'"),
        ({"group": "row"}, "more than one 'row'"),
        ({"time": "when"}, "no column 'when'"),
        ({"time": "day"}, "dates such as"),
        ({"time": "gap"}, "has no 'gap'"),
    ],
)
def test_bad_options_are_named(options, message):
    votes = votes_for([text(i) for i in range(9)], day="01/02/2024", gap=np.nan).assign(row=range(18))
    with pytest.raises(ValueError, match=message):
        split_votes(votes, **options)


def test_a_group_that_straddles_the_cut_goes_whole_to_the_later_part():
    days = pd.date_range("2024-01-01", periods=20)
    split = split_votes(votes_for([text(i % 19) for i in range(20)], day=days), time="day")
    assert set(split.test["document"]) == {0, 17, 18, 19}
    assert split.train["day"].max() < split.validation["day"].min()
    assert find_leaks(*parts(split), time="day").clean


def test_groups_and_texts_chain_but_blanks_link_nothing():
    votes = votes_for([text(0), text(1), text(1), "", " ", None], group=["x", "x", "y", "", "", None])
    assert document_groups(votes)["group"].tolist() == [0, 0, 0, 1, 2, 3]


def test_votes_with_no_text_split_by_document():
    split = split_votes(votes_for([""] * 10).drop(columns="text"))
    assert repr(split) == "Split(train: 6 documents, validation: 2 documents, test: 2 documents)"
    assert find_leaks(*parts(split)).clean


def test_a_stock_phrase_does_not_make_one_giant_group():
    votes = votes_for([text(i) if i % 2 else "yes" for i in range(300)], group=np.arange(300) // 2)
    split = split_votes(votes)
    leaks = find_leaks(*parts(split))
    assert split.assignment["stock_phrase"].sum() == 150
    assert (leaks.clean, len(leaks.stock_phrases)) == (True, 60)
    assert not find_leaks(*parts(split), stock_words=0).clean


def test_a_giant_group_is_warned_of():
    with pytest.warns(UserWarning, match="One group holds 18 of the 20"):
        split_votes(votes_for([text(max(i, 17)) for i in range(20)]))


def test_folds_are_even_and_keep_groups_whole():
    folds = group_folds(votes_for([text(i % 50) for i in range(100)]), 5)
    assert folds.value_counts().tolist() == [20] * 5
    assert folds[:50].tolist() == folds[50:].tolist()


def test_the_leak_check_names_each_cause():
    texts = [text(0), text(1), text(2), text(3), text(1).upper(), text(2) + "!", text(6), text(7), text(8)]
    votes = votes_for(texts, thread=[0, 1, 2, 3, 4, 5, 3, 7, 8], day=[1, 1, 1, 5, 6, 6, 6, 2, 9])
    earlier = votes[1:8]
    leaks = find_leaks(earlier, votes.drop(earlier.index), group="thread", time="day")
    assert vars(leaks) == {
        "same_document": (0,),
        "same_text": (4,),
        "near_duplicate": (5,),
        "same_group": (6,),
        "out_of_order": (7,),
        "stock_phrases": (),
    }
    assert not leaks.clean
    assert "near duplicate: 1" in repr(leaks)


@pytest.mark.needs("convabuse")
def test_convabuse_splits_by_conversation_and_text_without_a_giant_group():
    split = split_votes(load_convabuse())
    assert split.assignment["group"].value_counts().max() < 200
    assert sum(part["group"].nunique() for part in parts(split)) == 2894
    assert find_leaks(*parts(split)).clean


@pytest.mark.parametrize("time", [None, "time"])
def test_each_part_gets_its_own_share(time):
    votes = votes_for([text(i) for i in range(200)], time=range(200))
    split = split_votes(votes, validation=0.1, test=0.3, time=time)
    assert [part["document"].nunique() for part in parts(split)] == [120, 20, 60]


def test_the_threshold_decides_what_is_a_near_duplicate():
    votes = votes_for([text(i // 2) + text(100 + i)[:8] for i in range(40)])
    groups = [split_votes(votes, threshold=limit).assignment["group"].nunique() for limit in (0.7, 0.99)]
    assert groups == [20, 40]


@pytest.mark.parametrize("seed", range(3))
def test_several_classes_are_each_shared_out_and_an_unused_one_does_no_harm(seed):
    labels = pd.Categorical(np.repeat(["a", "b", "c"], [150, 40, 10]), ["unused", "a", "b", "c"])
    votes = votes_for([text(i) for i in range(200)], labels).drop(columns="annotator")
    split = split_votes(votes, seed)
    found = [hard_targets(part).value_counts(sort=False).tolist() for part in parts(split)]
    assert found == [[0, 90, 24, 6], [0, 30, 8, 2], [0, 30, 8, 2]]
    assert find_leaks(*parts(split)).clean
    assert len(find_leaks(split.train, split.train.tail(2)).same_document) == 1


def test_columns_answer_to_the_names_that_they_were_read_by():
    votes = votes_for([text(i) for i in range(20)], time=range(20), group=np.arange(20) // 2)
    votes.attrs["renamed"] = {"when": "time", "thread": "group"}
    split = split_votes(votes, time="when", group="thread")
    assert split.test["time"].min() == 16
    assert find_leaks(*parts(split), time="when", group="thread").clean
    assert split_votes(votes).assignment.equals(split.assignment)
    at_random = split_votes(votes, time=False).assignment
    assert not at_random.equals(split.assignment)
    votes.attrs.clear()  # A table that merely has the column was not told to use it.
    assert split_votes(votes).assignment.equals(at_random)


def test_a_rare_class_reaches_every_part_when_its_groups_allow():
    votes = pd.read_csv(Path(__file__).with_name("rare-class.csv"), dtype={"label": "category"})
    for seed in range(85, 100):
        assert [part["label"].nunique() for part in parts(split_votes(votes, seed))] == [3, 3, 3]


@pytest.mark.parametrize(("rare", "expected"), [(1, [1, 0, 0]), (3, [1, 1, 1])])
def test_a_rare_class_goes_to_train_first(rare, expected):
    votes = votes_for([text(i) for i in range(40)], (np.arange(40) < rare) * 1, group=np.arange(40) % 10)
    for seed in range(8):
        assert [hard_targets(part).sum() for part in parts(split_votes(votes, seed))] == expected


def test_a_published_split_is_kept_and_its_leaks_are_told():
    names = ["Train"] * 12 + ["dev"] * 4 + ["test"] * 4
    votes = votes_for([text(i) for i in range(20)], part=names)
    published = ["train"] * 12 + ["validation"] * 4 + ["test"] * 4
    assert split_votes(votes, part="part").assignment["part"].tolist() == published
    assert split_votes(votes).assignment["part"].tolist() != published
    votes.attrs["renamed"] = {"subset": "part"}
    assert split_votes(votes).assignment["part"].tolist() == published
    assert split_votes(votes, part=False).assignment["part"].tolist() != published
    with pytest.warns(UserWarning, match="gives away 1 held-out document"):
        leaky = split_votes(votes_for([text(i % 19) for i in range(20)], part=names), part="part")
    assert find_leaks(*parts(leaky)).same_text == (19,)


@pytest.mark.parametrize("time", [None, "day"])
def test_a_missing_validation_part_is_cut_from_train(time):
    votes = votes_for([text(i // 2) for i in range(50)], part=["test"] * 10 + ["train"] * 40, day=range(50))
    split = split_votes(votes, part="part", time=time)
    assert set(split.test["document"]) == set(range(10))
    assert [part["document"].nunique() for part in parts(split)] == [30, 10, 10]
    assert find_leaks(split.train, split.validation, time=time).clean


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["train", "test", "extra"], "holds 'extra', as for document 2"),
        (["train", "test", None], "holds '', as for document 2"),
        (["train", "train", "dev"], "no 'test' part"),
    ],
)
def test_a_faulty_published_split_is_named(names, message):
    with pytest.raises(ValueError, match=message):
        split_votes(votes_for([text(i) for i in range(3)], part=names), part="part")


def test_a_document_in_two_published_parts_is_refused():
    with pytest.raises(ValueError, match="Document 0 has more than one 'part'"):
        split_votes(votes_for([text(i) for i in range(3)]).assign(part=["train", "test"] * 3), part="part")


def test_a_group_column_may_share_its_name_with_a_computed_one():
    votes = votes_for([text(i) for i in range(20)], count=np.arange(20) // 2)
    assert document_groups(votes, group="count")["group"].nunique() == 10


def test_known_families_take_the_place_of_the_search():
    votes, families = votes_for([text(i) for i in range(20)]), pd.Series(np.arange(20) // 4)
    assert split_votes(votes, families=families).assignment["group"].nunique() == 5
    assert find_leaks(votes[:4], votes[4:], families=families).near_duplicate == (2, 3)
