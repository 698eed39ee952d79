"""Files that could be read wrongly without a word: each reads rightly, or stops with the ways to read it."""

import unicodedata

import numpy as np
import pandas as pd
import pytest

from helpers.data.reading import read_votes, read_votes_with_account

PANEL = ["Ann", "Bob", "Cy"]


def simulated(names=PANEL, size=60, seed=0):
    """Simulated annotators who are right 85% of the time, and a text for each row."""
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.5
    votes = {name: (truth ^ (random.random(size) < 0.15)).astype(int) for name in names}
    return pd.DataFrame({"text": [f"This is the made-up text number {row}" for row in range(size)], **votes})


def coin(size=60, seed=9):
    return np.random.default_rng(seed).integers(2, size=size)


def majority(table):
    return (table[PANEL].sum(axis=1) > 1).astype(int)


def by_vote(table, name="vote"):
    return table.melt(id_vars="text", var_name="annotator", value_name=name)


@pytest.fixture
def save(write):
    return lambda table: write(table.to_csv(index=False))


@pytest.mark.parametrize("size", [16, 200])
@pytest.mark.parametrize("name", ["majority_class", "MV", "Final decision", "Resolved", "agg", "Mehrheit"])
def test_a_verdict_is_no_annotator(save, choices, name, size):
    table = simulated(size=size)
    options = choices(save(table.assign(**{name: majority(table)})))[1]
    assert options == [{"annotators": PANEL}, {"annotators": [*PANEL, name]}]


def test_a_verdict_among_the_annotators_or_between_two(save, choices):
    table = simulated(size=200)
    assert choices(save(table.assign(Bob=majority(table), Di=table["Bob"])))[1][0] == {
        "annotators": ["Ann", "Cy", "Di"]
    }
    assert choices(save(table.assign(Cy=majority(table))))[1][0] == {"annotators": ["Ann", "Bob"]}


@pytest.mark.parametrize("names", [PANEL, [*PANEL, "Di"], [f"P{letter}" for letter in "abcdefgh"]])
@pytest.mark.parametrize("seed", range(4))
def test_a_true_panel_is_read_and_marked_as_a_guess(save, names, seed):
    path = save(simulated(names, seed=seed))
    account = read_votes_with_account(path)[1]
    assert account.columns["annotators"] == names
    assert account.guesses[0].endswith(f"pass --annotators {','.join(names)}.")
    assert f"Guess: {account.guesses[0]}" in account.describe()
    assert read_votes_with_account(path, annotators=names)[1].guesses == []


@pytest.mark.parametrize("flags", [["verified", "retweet"], ["Verified", "Retweet"]])
def test_flags_are_no_annotators(save, choices, flags):
    table = simulated(size=150).assign(**{name: coin(150, 5 + seed) for seed, name in enumerate(flags)})
    assert choices(save(table))[1] == [{"annotators": PANEL}, {"annotators": PANEL + flags}]


def test_the_likely_reading_mends_every_doubt_at_once(save, choices):
    table = simulated(size=150).assign(MV=majority, verified=coin(150))
    table["Di"] = table["Ann"].map({0: "N", 1: "Y"}).where(table.index % 7 > 0, "N")
    assert choices(save(table))[1][0] == {"annotators": [*PANEL, "Di"]}


def test_a_flag_with_other_labels_stays_metadata(save):
    table = simulated().replace({0: "no", 1: "yes"}).assign(verified=coin())
    assert read_votes_with_account(save(table))[1].metadata == ["verified"]


def test_flags_do_not_hide_a_panel_on_a_scale(save, choices):
    table = (simulated()[PANEL] * 2 + 2).assign(
        verified=coin(), retweet=coin(seed=1), text=simulated()["text"]
    )
    assert {"annotators": ["verified", "retweet"]} in choices(save(table))[1]
    assert read_votes_with_account(save(table), scale="2..4")[1].columns["annotators"] == PANEL


@pytest.mark.parametrize("words", [("N", "Y"), (0, 1)])
def test_an_annotator_who_types_otherwise_is_not_dropped(save, choices, words):
    table = simulated().replace({0: "no", 1: "yes"})
    table["Cy"] = table["Cy"].map(dict(zip(["no", "yes"], words, strict=True)))
    assert choices(save(table))[1] == [{"annotators": PANEL}, {"annotators": ["Ann", "Bob"]}]


@pytest.mark.parametrize("names", [["Ann", "Bob"], [*PANEL, "Di"]])
def test_half_a_panel_that_types_otherwise_is_offered_whole(save, choices, names):
    table = simulated(names)
    for place, name in enumerate(names):
        table[name] = table[name].map({0: "no", 1: "yes"} if place % 2 else {0: "N", 1: "Y"})
    assert {"annotators": names} in choices(save(table))[1]


def test_a_numbered_annotator_with_a_remark_is_not_dropped(save, choices):
    names = ["Rater 1", "Rater 2", "Rater 3 (expert)"]
    assert choices(save(simulated(names)))[1] == [{"annotators": names}, {"annotators": names[:2]}]
    account = read_votes_with_account(save(simulated(["Rater 1", "Rater 2", "Rater 2 sure", "model"])))[1]
    assert (account.annotators, len(account.guesses)) == (2, 1)
    assert "--annotators 'Rater 1,Rater 2,model'" in account.guesses[0]


def test_a_pattern_does_not_take_the_verdict(save, choices):
    table = (
        simulated().assign(all=majority).rename(columns=lambda name: f"by_{name}".replace("by_text", "text"))
    )
    assert choices(save(table), annotators="by_*")[1][0] == {"annotators": ["by_Ann", "by_Bob", "by_Cy"]}


def test_a_majority_or_a_mean_is_no_metadata(save):
    table = simulated().assign(
        MV=majority, share=lambda table: table[PANEL].mean(axis=1).round(2), new=coin()
    )
    assert read_votes_with_account(save(table), annotators=PANEL)[1].metadata == ["new"]


@pytest.mark.parametrize("flagged", [np.tile(coin(), 3), coin(180)])
def test_a_flag_is_not_taken_for_the_label(save, choices, flagged):
    table = by_vote(simulated(), "call").replace({0: "ham", 1: "spam"}).assign(flagged=flagged)
    options = choices(save(table))[1]
    assert [one["label"] for one in options] == ["call", "call", "flagged"]
    assert read_votes_with_account(save(table), positive="spam")[1].columns["label"] == ["call"]


def test_a_team_is_no_rival_to_the_label_but_a_confidence_is(save, choices):
    table = by_vote(simulated(), "toxic").assign(
        team=lambda votes: np.where(votes["annotator"] == "Cy", "east", "west")
    )
    assert "--label toxic" in read_votes_with_account(save(table))[1].guesses[0]
    table["sure"] = np.random.default_rng(0).integers(1, 6, len(table))
    assert choices(save(table))[1][0] == {"label": "toxic"}


def test_the_gold_label_is_not_taken_for_the_votes(save, choices):
    gold = np.tile(majority(simulated()), 3)
    table = by_vote(simulated(), "annotator_label").assign(label=gold)
    problem, options = choices(save(table))
    assert ("never differs" in problem, options) == (True, [{"label": "annotator_label"}, {"label": "label"}])
    alone = table.drop(columns="annotator_label").assign(team=["east"] * 120 + ["west"] * 60)
    assert "may be the gold label" in read_votes_with_account(save(alone))[1].guesses[0]
    assert choices(save(alone.rename(columns={"label": "toxic"})))[1] == [{"label": "toxic"}]


def test_a_comment_is_not_taken_for_the_text(save, choices):
    table = simulated(["A1", "A2"]).rename(columns={"text": "Post text (English)"})
    options = choices(save(table.assign(Comment=[f"Hard to tell in row {row}" for row in range(60)])))[1]
    assert options == [{"text": "Post text (English)"}, {"text": "Comment"}]
    votes = by_vote(simulated()).rename(columns={"text": "comment"}).assign(title="A thread about the rain")
    assert read_votes_with_account(save(votes))[1].columns["text"] == ["comment"]
    votes["title"] = np.where(votes.index % 2, votes["title"], "A thread about the bus")
    assert choices(save(votes))[1] == [{"text": "comment"}]  # With the title as the text, votes would repeat.


@pytest.mark.parametrize(
    ("first", "raters", "items"),
    [
        ("id", 3, [f"x{number}" for number in range(12)]),
        ("rater", 3, ["a", "b", "c"]),
        ("Name", 12, ["a", "b", "c"]),
        ("id", 12, ["item 1", "item 2", "item 3"]),
        ("who", 12, [f"Oh good, it is raining for day {number}" for number in range(3)]),
    ],
)
def test_raters_in_rows_are_not_read_as_documents(save, choices, first, raters, items):
    table = simulated([f"person{letter}x" for letter in "abcdefghijkl"[:raters]], size=len(items))
    path = save(table.assign(text=items).set_index("text").T.rename_axis(first).reset_index())
    assert choices(path)[1][0] == {"raters_in_rows": True}
    votes = read_votes(path, raters_in_rows=True)
    assert (
        votes.pivot_table("label", "document", "annotator", sort=False).to_numpy().tolist()
        == table.iloc[:, 1:].to_numpy().tolist()
    )
    assert ("text" in votes) == (first == "who")


def test_one_id_spelt_two_ways(write, triples):
    jose = unicodedata.normalize("NFD", "José")
    path = write(f"id,text,annotator,label\n1,One,José,1\n1.0,One,2,0\n2.0,Two,{jose},0\n2.0,Two,2.0,0\n")
    votes, account = read_votes_with_account(path)
    assert triples(votes) == [("1", "José", 1), ("1", "2", 0), ("2.0", "José", 0), ("2.0", "2", 0)]
    assert [note.split(",")[0] for note in account.notes] == [
        "Merged two spellings of 1 document",
        "Merged two spellings of 2 annotators",
    ]


def test_ids_with_different_texts_stay_apart(write):
    votes, account = read_votes_with_account(write("id,text,A1,A2\n1,One,1,0\n1.0,Two,1,1\n"))
    assert (votes["document"].nunique(), "stay apart" in account.notes[0]) == (2, True)


@pytest.mark.parametrize("orient", [None, "index", "split", "records"])
@pytest.mark.parametrize("names", [["A1", "A2"], ["Ann", "Bob"]])
def test_every_json_that_pandas_writes(write, save, orient, names):
    table = simulated(names, size=2).assign(id=["x", "y"], **{names[0]: [0, 1]})
    votes = read_votes(write(table.to_json(orient=orient), "votes.json"))
    expected = read_votes(save(table))
    pd.testing.assert_frame_equal(votes[list(expected)], expected)


@pytest.mark.parametrize(
    ("when", "utc"),
    [
        ("2024/02/01 9:30:00 PM GMT+1", "2024-02-01 20:30"),
        ("2024/02/01 9:30:00 PM GMT-10", "2024-02-02 07:30"),
        ("2024-02-01 21:30 UTC+02:00", "2024-02-01 19:30"),
        ("25/02/2024 21:30:00 GMT+5:30", "2024-02-25 16:00"),
        ("Thu Feb 01 2024 21:30:00 GMT+0100 (Central European Time)", "2024-02-01 20:30"),
        ("2024-02-01 21:30 UTC", "2024-02-01 21:30"),
    ],
)
def test_a_named_offset_keeps_its_sign(write, when, utc):
    assert read_votes(write(f"id,A1,A2,when\nx,1,0,{when}\n"), time="when")["time"][0] == pd.Timestamp(utc)


@pytest.mark.parametrize(
    ("rows", "documents", "guesses"),
    [
        ("One,1,0\nTwo,0,0\nSum,1,0\n", 2, 0),
        ("One,1,1\nTwo,1,1\nThree,0,1\nSumme,2,3\n", 3, 0),
        ("One,1,0\nTwo,0,0\nSumme,1,0\n", 3, 1),
        ("One,1,0\nTwo,0,0\nThree,1,1\n", 3, 0),
    ],
)
def test_a_row_of_sums(write, rows, documents, guesses):
    account = read_votes_with_account(write("text,A1,A2\n" + rows))[1]
    assert (account.documents, len(account.guesses)) == (documents, guesses)


def test_a_mark_for_nothing_is_no_group(write):
    votes, account = read_votes_with_account(write("id,chat,A1,A2\nx,NA,1,\ny,NA,0,\nz,c,0,\n"), group="chat")
    assert (votes["group"].nunique(), "blank or 'NA' for 2 documents" in account.notes[0]) == (3, True)
