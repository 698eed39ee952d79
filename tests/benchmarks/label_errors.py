"""Count the wrong labels that each ordering finds in real votes, for book/manual/review.md.

python tests/benchmarks/label_errors.py [--draws 5] [--effort 200]
"""

import argparse

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.multiannotator import _get_consensus_stats
from cleanlab.rank import get_label_quality_scores

from helpers import binarise, load_vader
from helpers.data.votes import encode_votes
from helpers.evaluation.intervals import summarise_repeats
from helpers.evaluation.label_errors import agreeing_classes, label_positions, rank_label_errors
from helpers.labels.targets import document_metadata
from helpers.leakage.groups import document_groups, text_families
from helpers.models.out_of_fold import out_of_fold_probabilities
from helpers.report.sections.review.ranking import review_queue

CLEANLAB = ["self-confidence", "margin", "find_label_issues", "CROWDLAB"]


def tasks(votes):
    sides = pd.Categorical(np.sign(votes["label"].astype(int)))
    return {
        "2 classes": binarise(votes, [1, 2, 3, 4]),
        "3 classes": votes.assign(label=sides),
        "scale": votes,
    }


def cleanlab_orders(encoded, labels, p):
    """Each of cleanlab's orderings, as positions. Its list of issues is followed by the other documents."""
    confidence = get_label_quality_scores(labels, p)
    orders = {
        "self-confidence": np.argsort(confidence),
        "margin": np.argsort(get_label_quality_scores(labels, p, method="normalized_margin")),
        "find_label_issues": np.lexsort((confidence, ~find_label_issues(labels, p, n_jobs=1))),
    }
    ballots = encoded.labels[np.argsort(encoded.document_codes, kind="stable")].reshape(len(labels), -1)
    if ballots.shape[1] > 1:
        # The public function chooses labels of its own. This one scores those that the other orderings get.
        _, quality, *_ = _get_consensus_stats(ballots.astype(float), p, encoded.counts.sum(axis=1), labels)
        orders["CROWDLAB"] = np.argsort(quality)
    return orders


def one_draw(votes, depth, effort, rng, groups, families):
    """Give each document `depth` of its votes, and judge its label by the rest."""
    place = pd.Series(rng.random(len(votes))).groupby(votes["document"].to_numpy()).rank().to_numpy()
    bought = votes[place <= depth]
    encoded, others = encode_votes(bought), encode_votes(votes[place > depth])
    labels = label_positions(encoded)
    truth = label_positions(others)[others.documents.get_indexer(encoded.documents)]
    agreeing = agreeing_classes(encoded)
    wrong = ~agreeing[labels, truth]

    p = out_of_fold_probabilities(bought, groups=groups)
    queue = review_queue(bought, groups=groups, families=families)
    support = encoded.counts.sum(axis=1, where=agreeing[labels])
    orders = {
        "votes alone": np.lexsort((rng.random(len(labels)), support)),
        **cleanlab_orders(encoded, labels, p.to_numpy()),
        "rank_label_errors": encoded.documents.get_indexer(rank_label_errors(bought, p).index),
        "review.csv": encoded.documents.get_indexer(queue.reasons.index),
    }
    found = {name: wrong[order[:effort]].sum() for name, order in orders.items()}
    return {"wrong": wrong.sum(), "random": effort * wrong.mean()} | found


def main(draws, effort):
    rng = np.random.default_rng(0)
    for name in ("amazon", "tweets"):
        full = load_vader(name)
        documents = document_metadata(full)
        families = pd.Series(text_families(documents), index=documents.index)
        groups = document_groups(full, families=families)["group"]
        for task, votes in tasks(full).items():
            for depth in (1, 3):
                runs = pd.DataFrame(
                    one_draw(votes, depth, effort, rng, groups, families) for _ in range(draws)
                )
                best = runs.filter(CLEANLAB).mean().idxmax()
                print(f"\n{name}, {task}, {depth} a document: wrong labels among the first {effort}")
                print(runs.agg(["mean", "std"]).round(1).to_string())
                for ours in ("rank_label_errors", "review.csv"):
                    print(
                        f"{ours} minus {best}: {summarise_repeats(runs[ours] - runs[best]):+.1f}", flush=True
                    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--effort", type=int, default=200)
    main(**vars(parser.parse_args()))
