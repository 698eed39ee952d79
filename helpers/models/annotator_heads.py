"""Two remedies for many annotators with few votes each: share heads, or keep only the prolific."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from .._common.arrays import as_count
from ..data.votes import validate_and_encode
from ._vote_inputs import featurise, fit_features, named_votes, text_documents


def keep_prolific(votes: pd.DataFrame, *, min_votes: int) -> pd.DataFrame:
    """Return the votes of the annotators who cast at least `min_votes`. A document may lose them all."""
    as_count(min_votes, "min_votes")
    votes, encoded = validate_and_encode(votes)
    encoded.require_annotators("keep_prolific")
    codes = encoded.annotator_codes
    cast = np.bincount(codes)
    if cast.max() < min_votes:
        raise ValueError(f"min_votes is {min_votes}, but the busiest annotator cast {cast.max()}. Lower it.")
    return votes[cast[codes] >= min_votes].reset_index(drop=True)


def cluster_annotators(
    votes: pd.DataFrame, clusters: int, *, features: Callable[[list[str]], Any] | None = None, seed: int = 0
) -> pd.Series:
    """Return each annotator's cluster, for `MultiAnnotatorModel.fit(votes, heads=...)`. 0 is the largest.

    An annotator's profile adds up the features of the texts that they voted on, each multiplied by their
    vote minus the vote share. So two who dissent in the same way on similar texts have similar profiles, even
    with no document in common. k-means groups the profiles' leading directions.

    Args:
        votes: Training votes alone, with a `text` column.
        clusters: How many clusters to make. They are made whether or not there are real camps.
        features: As in `MultiAnnotatorModel`.
        seed: Chooses where the search for directions and clusters starts.
    """
    as_count(clusters, "clusters")
    texts, encoded = text_documents(votes)["text"], named_votes(votes)
    n, k = encoded.counts.sum(axis=1), encoded.counts[:, 1]
    dissent = encoded.labels - (k / n)[encoded.document_codes]
    if (dissenters := len(np.unique(encoded.annotator_codes[dissent != 0]))) < clusters:
        raise ValueError(
            f"clusters is {clusters}, but only {dissenters} annotators voted on a disputed document. "
            "Ask for fewer clusters, or collect more overlapping votes."
        )
    X = featurise(fit_features(votes) if features is None else features, list(texts))
    profiles = normalize(sparse.csr_array((dissent, (encoded.annotator_codes, encoded.document_codes))) @ X)
    directions, strengths, _ = randomized_svd(profiles, clusters, random_state=seed)
    found = KMeans(clusters, n_init=10, random_state=seed).fit_predict(directions * strengths)
    codes = pd.factorize(found)[0]
    rank = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return pd.Series(rank[codes], index=encoded.annotators, name="cluster")
