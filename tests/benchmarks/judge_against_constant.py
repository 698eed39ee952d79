"""How often `alt_test` passes judges that read nothing, and judges that are as good as a person.

The votes are simulated: three people see each document's hidden level through their own noise. Each cell is
the share of runs with a winning rate of a half or more, which is the paper's pass, and then the share that
`passed`.
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from split_decisions import alt_test
from split_decisions.data.votes import encode_votes

RUNS = 200
# The cut points on the hidden level, as shares of the documents, and the people's noise.
TASKS = {
    "5% positive": ([0.95], 0.3),
    "15% positive": ([0.85], 0.3),
    "half positive, low agreement": ([0.5], 1.5),
    "five points, most in the middle": ([0.02, 0.1, 0.9, 0.98], 0.3),
}


def run(task, size, seed):
    rng, (shares, noise) = np.random.default_rng(seed), TASKS[task]
    felt = rng.normal(size=(size, 1)) + rng.normal(0, noise, (size, 4))
    labels = np.digitize(felt, stats.norm.ppf(shares, scale=np.hypot(1, noise)))
    documents, people = np.divmod(np.arange(3 * size), 3)
    label = labels[:, :3].ravel()
    if len(shares) > 1:
        label = pd.Categorical(label, range(len(shares) + 1), ordered=True)
    votes = encode_votes(pd.DataFrame({"document": documents, "annotator": people, "label": label}))
    constant = np.full(size, np.bincount(labels[:, :3].ravel()).argmax())
    guesses = rng.integers(len(shares) + 1, size=size)
    judges = {
        "constant": constant,
        "with 5% guesses": np.where(rng.random(size) < 0.05, guesses, constant),
        "a fourth person": labels[:, 3],
    }
    for name, judge in judges.items():
        result = alt_test(votes, pd.Series(judge))
        yield task, size, name, result.winning_rate >= 0.5, result.passed


if __name__ == "__main__":
    rows = [row for case in product(TASKS, (100, 1000), range(RUNS)) for row in run(*case)]
    table = pd.DataFrame(rows, columns=["task", "documents", "judge", "paper", "passed"])
    print(table.groupby(["task", "documents", "judge"], sort=False).mean().round(2).to_string())
