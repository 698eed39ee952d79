import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from helpers import bradley_terry, load_pandalm
from helpers._common.arrays import UndefinedStatisticWarning


def games(results):
    """ "AB BC" is A beating B, and B beating C."""
    return pd.DataFrame(map(list, results.split()), columns=["winner", "loser"])


def tournament(players, rows, spread=1.0, seed=0):
    rng = np.random.default_rng(seed)
    truth, first = rng.normal(0, spread, players), rng.integers(players, size=rows)
    second = (first + rng.integers(1, players, size=rows)) % players
    won = rng.random(rows) < expit(truth[first] - truth[second])
    table = pd.DataFrame({"winner": np.where(won, first, second), "loser": np.where(won, second, first)})
    return table, truth - truth.mean()


def test_a_chain_has_the_log_odds_of_each_link():
    strengths = bradley_terry(games("BC BC BC CB AB AB AB BA"))
    assert list(strengths.index) == ["A", "B", "C"]
    assert strengths.to_numpy() == pytest.approx([np.log(3), 0, -np.log(3)], abs=1e-10)


def test_a_cycle_is_level():
    assert bradley_terry(games("AB BC CA")).to_dict() == {"A": 0, "B": 0, "C": 0}


@pytest.mark.neural
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("players", "rows"), [(2, 30), (5, 200), (40, 3000)])
def test_matches_choix(players, rows):
    import choix

    table = tournament(players, rows)[0]
    pairs = list(table.itertuples(index=False, name=None))
    peer = choix.ilsr_pairwise(players, pairs, tol=1e-12)
    assert bradley_terry(table).sort_index().to_numpy() == pytest.approx(peer, abs=1e-8)
    penalised = choix.opt_pairwise(players, pairs, alpha=0.25, tol=1e-9)
    assert bradley_terry(table, penalty=0.5).sort_index().to_numpy() == pytest.approx(penalised, abs=1e-5)


@pytest.mark.needs("pandalm")
def test_pandalms_leaderboard():
    pairs = load_pandalm().groupby("document")
    majority = pairs["label"].agg(lambda votes: votes.mode()[0])
    first, second = pairs["model1"].first(), pairs["model2"].first()
    won = majority == 1
    table = pd.DataFrame({"winner": first.where(won, second), "loser": second.where(won, first)})
    strengths = bradley_terry(table[majority != 0])
    assert strengths.to_numpy() == pytest.approx([0.805, 0.090, -0.018, -0.281, -0.595], abs=6e-4)


def test_many_players_each_win_as_often_as_expected():
    table, truth = tournament(2000, 200_000, spread=0.7)
    strengths = bradley_terry(table).sort_index().to_numpy()
    upset = expit(strengths[table["loser"]] - strengths[table["winner"]])
    assert np.bincount(table["winner"], upset) == pytest.approx(np.bincount(table["loser"], upset), abs=1e-8)
    assert np.corrcoef(strengths, truth)[0, 1] > 0.95


def test_a_long_and_lopsided_ladder():
    upper, lower = np.arange(99), np.arange(1, 100)
    ladder = pd.DataFrame({"winner": np.r_[upper, lower], "loser": np.r_[lower, upper]})
    odds = 10.0 ** np.random.default_rng(0).integers(7, size=99)
    strengths = bradley_terry(ladder, weights=np.r_[odds, np.ones(99)]).sort_index()
    assert -np.diff(strengths) == pytest.approx(np.log(odds), abs=1e-6)


def test_weights_count_rows_and_halves_make_a_tie():
    tied = bradley_terry(games("AB AB BA"), weights=[1, 0.5, 0.5])
    assert tied.to_dict() == pytest.approx(bradley_terry(games("AB AB AB BA")).to_dict())


def test_names_of_any_type_and_row_order_change_nothing():
    table = games("AB AB BA BC CB CA")
    expected = bradley_terry(table)
    assert bradley_terry(table[::-1]).equals(expected)
    unused = table.astype(pd.CategoricalDtype(list("ABCD")))
    assert bradley_terry(unused).to_dict() == expected.to_dict()
    mixed = table.map({"A": 7, "B": "B", "C": "C"}.get)
    assert bradley_terry(mixed).to_dict() == pytest.approx(expected.rename({"A": 7}).to_dict())


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        ("AB", {}, "ever beats 'A'"),
        ("AB BC CB", {}, "ever beats 'A', so"),
        ("AB BA AC CD DE EC", {}, "ever beats 'A', 'B', so"),
        ("AB BC CA CD", {}, "ever loses to 'D', so"),
        ("AB BA", {"weights": [1, 0]}, "ever beats 'A'"),
        ("AB BC CA DE ED", {}, "2 sets that never meet, and the smallest is 'D', 'E'"),
        ("AB BC CA DE ED", {"penalty": 1}, "never meet"),
    ],
)
def test_strengths_with_no_estimate_are_nan_and_say_why(results, options, message):
    with pytest.warns(UndefinedStatisticWarning, match=message):
        strengths = bradley_terry(games(results), **options)
    assert strengths.isna().all()
    assert set(strengths.index) == set(results) - {" "}


@pytest.mark.parametrize("penalty", [1e-6, 0.1, 100])
def test_a_penalty_keeps_the_unbeaten_finite(penalty):
    best, worst = bradley_terry(games("AB AB"), penalty=penalty)
    assert best == pytest.approx(-worst)
    assert penalty * best == pytest.approx(2 * expit(-2 * best))


@pytest.mark.parametrize(
    ("comparisons", "options", "message"),
    [
        ([("A", "B")], {}, "is a list, not a DataFrame"),
        (games("AB").rename(columns={"loser": "lost"}), {}, "one column 'loser', and has 'winner', 'lost'"),
        (games("AB")[:0], {}, "no rows"),
        (games("AB BA CC"), {}, "Row 2 compares 'C' with itself"),
        (pd.DataFrame({"winner": ["A", None], "loser": ["B", "A"]}, [5, 9]), {}, "Row 9 has no winner"),
        (games("AB BA"), {"weights": [1]}, "comparisons has 2, weights has 1"),
        (games("AB BA"), {"weights": [1, -1]}, r"weights\[1\] is -1"),
        (games("AB BA"), {"weights": pd.Series([1, 2], [1, 0])}, "different orders"),
        (games("AB BA"), {"penalty": -1}, "penalty is -1"),
        (games("AB BA"), {"penalty": np.nan}, "penalty is nan"),
    ],
)
def test_bad_input_is_named(comparisons, options, message):
    with pytest.raises(ValueError, match=message):
        bradley_terry(comparisons, **options)


def test_counts_of_very_different_sizes_leave_no_slope_in_the_loss():
    rng = np.random.default_rng(0)
    for seed in range(10):
        table, counts = tournament(10, 25, spread=3, seed=seed)[0], 10.0 ** rng.integers(6, size=25)
        beta = bradley_terry(table, weights=counts, penalty=1e-4)
        upset = counts * expit(beta[table["loser"]].to_numpy() - beta[table["winner"]].to_numpy())
        surplus = np.bincount(table["winner"], upset, 10) - np.bincount(table["loser"], upset, 10)
        assert surplus[beta.index] == pytest.approx(1e-4 * beta.to_numpy(), abs=1e-6)
