"""Reviewers' answers: adding them to a vote table, and taking them from one."""

import pandas as pd

from .votes import FROM_REVIEW, FROM_REVIEWER, REPLACED

UNNAMED = "reviewer"


def add_answers(votes: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """Return the votes followed by the answers, each marked `from_review`.

    `answers` has a row for each `document` and `reviewer`, with a `label`. Nobody counts twice on a
    document: an answer replaces its reviewer's own planned vote, which is kept beside it for agreement.
    """
    # Each is a copy of its document's latest vote, so that it has the metadata and moves no split by time.
    in_order = votes.sort_values("time", kind="stable") if "time" in votes else votes
    latest = in_order.drop_duplicates("document", keep="last").set_index("document", drop=False)
    added = latest.loc[answers["document"]].drop(columns=REPLACED, errors="ignore").reset_index(drop=True)
    added["label"] = pd.Series(answers["label"].to_numpy(), dtype=votes["label"].dtype)
    added[FROM_REVIEW] = True
    added["annotator" if "annotator" in votes else FROM_REVIEWER] = answers["reviewer"].to_numpy()

    every = pd.concat([votes.assign(**{FROM_REVIEW: is_answer(votes)}), added], ignore_index=True)
    if "annotator" in votes and (own := every.duplicated(["document", "annotator"], keep="last")).any():
        pairs = pd.MultiIndex.from_frame(every[["document", "annotator"]])
        first_said = every["label"].astype(object).set_axis(pairs)[own.to_numpy()].reindex(pairs).to_numpy()
        first_said = pd.Series(first_said, dtype=object)
        every[REPLACED] = first_said.where(first_said.notna(), every.get(REPLACED))
        every = every[~own].reset_index(drop=True)
    every.attrs = votes.attrs
    return every


def answers_in(votes: pd.DataFrame) -> pd.DataFrame:
    """Return the `document`, `reviewer` and `label` of each answer in a vote table."""
    answers = votes[is_answer(votes)]
    who = answers.get("annotator", answers.get(FROM_REVIEWER, pd.Series(UNNAMED, answers.index)))
    return answers.assign(reviewer=who)[["document", "reviewer", "label"]].reset_index(drop=True)


def is_answer(votes: pd.DataFrame) -> pd.Series:
    """Return whether each row is a reviewer's answer."""
    return votes[FROM_REVIEW].isin([True]) if FROM_REVIEW in votes else pd.Series(False, votes.index)
