"""How often the report calls a batch weak: sound ones, simulated or cut from public sets, and coin flips."""

import warnings

import numpy as np
import pandas as pd

from helpers import load_cebab, load_convabuse
from helpers.data.votes import encode_votes
from helpers.labels.batches import weak_batches

RUNS, EARLIER = 200, 600
# A batch's error rate and prevalence. The earlier documents have 0.1 and 0.3, for an α of about 0.6.
BATCHES = {"alike": (0.1, 0.3), "few positives": (0.1, 0.03), "coin flips": (0.5, 0.3)}


def simulated(size, errors, prevalence, rng):
    """Two votes a document."""
    later = np.arange(EARLIER + size)[:, None] >= EARLIER
    truth = rng.random(later.shape) < np.where(later, prevalence, 0.3)
    labels = truth ^ (rng.random((len(later), 2)) < np.where(later, errors, 0.1))
    votes = pd.DataFrame({"document": np.repeat(range(len(later)), 2), "label": labels.ravel() * 1})
    return encode_votes(votes), pd.Series(later[:, 0] * 1)


def cut_from(votes, size, rng):
    """Whole groups, in a random order."""
    groups = votes.groupby("document")["group"].first()
    order = pd.Series(rng.permutation(groups.nunique()), groups.unique())
    documents = groups.map(order).sort_values().index[: EARLIER + size]
    return pd.Series((np.arange(len(documents)) >= EARLIER) * 1, documents)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    rng, rates = np.random.default_rng(0), {}
    public = {"ConvAbuse": load_convabuse(), "CEBaB": load_cebab()}
    for size in (30, 100, 300):
        for name, batch in BATCHES.items():
            rates[name, size] = np.mean(
                [bool(weak_batches(*simulated(size, *batch, rng))) for _ in range(RUNS)]
            )
        for name, votes in public.items():
            encoded, documents = encode_votes(votes), votes.drop_duplicates("document")[["document", "group"]]
            found = [bool(weak_batches(encoded, cut_from(documents, size, rng))) for _ in range(RUNS)]
            rates[name, size] = np.mean(found)
    print(pd.Series(rates).unstack().to_string())
