"""Strengths from comparisons of two players at a time, by the Bradley–Terry model.

P(i beats j) = σ(β_i − β_j), which is logistic regression on the gap between two strengths.
"""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components

from .._common.arrays import Floats, Ints, as_finite, require_same_length, undefined
from .._common.wording import listed, quoted
from ..models.bce import losses, sigmoid
from ._inputs import require_aligned

_MAX_REFINEMENTS = 100


def _loss_and_gradient(
    beta: Floats, X: sparse.csr_array, wins: Floats, penalty: float
) -> tuple[float, Floats]:
    """The summed BCE. A row of `X` has +1 under a winner and −1 under a loser, and counts `wins` times."""
    upset = -(X @ beta)  # The logit of the result that did not happen.
    loss = wins @ losses(upset, 0) + penalty / 2 * beta @ beta
    return float(loss), penalty * beta - X.T @ (wins * sigmoid(upset))


def bradley_terry(
    comparisons: pd.DataFrame, *, weights: ArrayLike | None = None, penalty: float = 0.0
) -> pd.Series:
    """Return each player's log-strength β, strongest first, where P(i beats j) = σ(β_i − β_j).

    These are the maximum-likelihood strengths, shifted to have mean 0. They are NaN, with a warning that
    names the players, if two sets of players never meet, or if one set never loses to the rest and there is
    no penalty.

    Args:
        comparisons: A row per comparison, with the columns `winner` and `loser`.
        weights: How many comparisons each row counts for. A tie is two rows, one each way, of weight 0.5.
        penalty: Adds `penalty / 2 * sum(β²)` to the summed loss, which is a normal prior of variance
            `1 / penalty`. It keeps the strength of an unbeaten player finite.
    """
    players, winners, losers = _encode(comparisons)
    if (penalty := float(as_finite(penalty, "penalty", ndim=0))) < 0:
        raise ValueError(f"penalty is {penalty}, but it must be 0 or more.")
    counts = _as_weights(weights, comparisons)
    wins = sparse.csr_array((counts, (winners, losers)), shape=(len(players), len(players)))
    wins.eliminate_zeros()
    if reason := _why_no_estimate(wins, players, penalty):
        strengths = np.full(len(players), undefined("Bradley–Terry strength", reason))
    else:
        strengths = _fit(wins, penalty)
    return pd.Series(strengths, players, name="strength").sort_values(ascending=False, kind="stable")


def _encode(comparisons: pd.DataFrame) -> tuple[pd.Index, Ints, Ints]:
    """The players, and the position among them of each row's winner and loser."""
    if not isinstance(comparisons, pd.DataFrame):
        raise ValueError(
            f"comparisons is a {type(comparisons).__name__}, not a DataFrame. "
            "Pass pd.DataFrame(pairs, columns=['winner', 'loser'])."
        )
    for column in ("winner", "loser"):
        if list(comparisons.columns).count(column) != 1:
            raise ValueError(
                f"comparisons needs one column {column!r}, and has {listed(comparisons.columns)}."
            )
    if comparisons.empty:
        raise ValueError("comparisons has no rows.")
    names = pd.concat([comparisons["winner"], comparisons["loser"]], ignore_index=True)
    codes, found = pd.factorize(names, sort=True)
    players = pd.Index(found.tolist(), name="player", tupleize_cols=False)
    winners, losers = codes.reshape(2, -1)
    for column, side in (("winner", winners), ("loser", losers)):
        if (side < 0).any():
            raise ValueError(
                f"Row {comparisons.index[side.argmin()]} has no {column}. Drop it, or if it is a tie, enter "
                "it once each way with weights of 0.5."
            )
    if (alone := winners == losers).any():
        row = alone.argmax()
        raise ValueError(
            f"Row {comparisons.index[row]} compares {quoted(players[winners[row]])} with itself, which says "
            "nothing of its strength. Drop such rows with comparisons.query('winner != loser')."
        )
    return players, winners, losers


def _as_weights(weights: ArrayLike | None, comparisons: pd.DataFrame) -> Floats:
    if weights is None:
        return np.ones(len(comparisons))
    require_aligned(comparisons=comparisons, weights=weights)
    counts = as_finite(weights, "weights")
    require_same_length(comparisons=comparisons, weights=counts)
    if counts.min() < 0:
        raise ValueError(f"weights[{counts.argmin()}] is {counts.min()}: every value must be 0 or more.")
    return counts


def _why_no_estimate(wins: sparse.csr_array, players: pd.Index, penalty: float) -> str | None:
    """The estimate exists if a chain of wins leads from every player to every other (Ford, 1957)."""
    count, sets = connected_components(wins, connection="weak")
    if count > 1:
        apart = players[sets == np.bincount(sets).argmin()]
        return (
            f"the players fall into {count:,} sets that never meet, and the smallest is {listed(apart)}. "
            "Fit each set by itself, or add comparisons between them"
        )
    count, sets = connected_components(wins, connection="strong")
    if count == 1 or penalty:
        return None
    winners, losers = (sets[side] for side in wins.nonzero())
    across = winners != losers
    unbeaten, winless = (players[~np.isin(sets, side[across])] for side in (losers, winners))
    fault = (
        f"no other player ever beats {listed(unbeaten)}"
        if len(unbeaten) <= len(winless)
        else f"no other player ever loses to {listed(winless)}"
    )
    return f"{fault}, so the gap has no finite estimate. Add comparisons, or pass a penalty such as 0.1"


def _fit(wins: sparse.csr_array, penalty: float) -> Floats:
    """The strengths with the least loss, given how often each row's player beat each column's."""
    pairs, players = wins.tocoo(), sparse.eye_array(wins.shape[0], format="csr")
    X = players[pairs.row] - players[pairs.col]
    # Opponents and split results pin a strength down. In these units, all strengths are about equally sure.
    unit = 1 / np.sqrt((wins + wins.T).sign().sum(axis=1) + wins.minimum(wins.T).sum(axis=1))

    def objective(point: Floats) -> tuple[float, Floats]:
        loss, gradient = _loss_and_gradient(unit * point, X, pairs.data, penalty)
        return loss, unit * gradient

    def change(step: Floats, start: Floats, slope: Floats) -> tuple[float, Floats]:
        """Near the optimum, rounding hides a fall in the loss. The slopes at both ends of a step show it."""
        gradient = objective(start + step)[1]
        return float((slope + gradient) / 2 @ step), gradient

    search = partial(minimize, x0=np.zeros(len(unit)), method="L-BFGS-B", jac=True)
    point = search(objective, tol=1e-14).x
    for _ in range(_MAX_REFINEMENTS):
        step = search(change, args=(point, objective(point)[1]), options={"ftol": 0, "gtol": 1e-10}).x
        point = point + step
        if np.abs(step).max() < 1e-4:
            return np.asarray(unit * point - np.mean(unit * point))
    return np.full(len(point), undefined("Bradley–Terry strength", "the fit did not settle. Raise penalty"))
