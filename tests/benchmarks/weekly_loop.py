"""Three batches, two rounds of review and `final`: python tests/benchmarks/weekly_loop.py [SET...]

A document keeps one or two of its votes. Another of its real votes answers the review queue.
"""

import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from split_decisions import load_cebab, load_convabuse

SETS = {
    "convabuse": (load_convabuse, []),
    "cebab": (load_cebab, ["--scale", "1..5"]),
}


def run(*arguments):
    command = [sys.executable, "-m", "split_decisions.cli", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def weekly_loop(name):
    load, options = SETS[name]
    rng = np.random.default_rng(0)
    votes = load()[["document", "annotator", "label", "text", "group"]].astype(
        {"document": str, "label": int}
    )
    votes = votes.sample(frac=1, random_state=0)
    documents = votes["document"].unique()
    kept, week = (
        votes["document"].map(pd.Series(rng.integers(1, n, len(documents)), documents)) for n in (3, 4)
    )
    planned = votes.groupby("document").cumcount() < kept
    spare = votes[~planned].groupby("document")["label"].first()

    def report(*files):
        run(
            "report",
            *files,
            *options,
            "--group",
            "group",
            "--out",
            "study",
            *["--extend"] * Path("study").exists(),
        )
        content = json.loads(Path("study/report.json").read_bytes())
        assert not any(content["split"]["leaks"].values()), content["split"]["leaks"]
        return content

    def labels(*files):
        run("labels", *files, *options, "--out", "labels.csv")
        return pd.read_csv("labels.csv", dtype={"document": str}).set_index("document")["label"]

    files, parts = [], pd.Series(dtype=str)
    for number in (1, 2, 3):
        files.append(f"week{number}.csv")
        votes[planned & (week == number)].to_csv(files[-1], index=False)
        before = report(*files)
        earlier, parts = parts, pd.read_csv("study/split.csv", dtype=str).set_index("document")["part"]
        assert (parts[earlier.index] == earlier).all()
        left_out = len(before["split"]["left_out"])
        print(f"{name}, batch {number}: {len(parts):,} documents, {left_out} left out, no leak", flush=True)
        if number == 3:
            break
        was, queue = labels(*files, "study"), pd.read_csv(f"study/{before['review']['file']}", dtype=str)
        queue["answer"] = queue["document"].map(spare).astype("Int64")
        queue.to_csv(f"answers{number}.csv", index=False)
        after, now = report(*files, f"answers{number}.csv"), labels(*files, "study")
        assert after["agreement"] == before["agreement"]
        answers = queue.set_index("document")["answer"].dropna().astype(int)
        cast = votes[planned].groupby("document")["label"].agg(["min", "max"]).loc[answers.index]
        # One vote gives way to the answer, and two are followed as far as they reach.
        expected = answers.where(
            kept.groupby(votes["document"]).first()[answers.index] == 1,
            answers.clip(cast["min"], cast["max"]),
        )
        assert (now[answers.index] == expected).all()
        moved = now - was
        print(
            f"  {len(answers)} answers: {(moved > 0).sum()} labels up, {(moved < 0).sum()} down, "
            f"{was.isna().sum() - now.isna().sum()} ties broken; "
            f"α {before['krippendorff_alpha']:.4f} before and {after['krippendorff_alpha']:.4f} after",
            flush=True,
        )
    print(run("final", "study"))


if __name__ == "__main__":
    for chosen in sys.argv[1:] or SETS:
        with TemporaryDirectory() as scratch, chdir(scratch):
            weekly_loop(chosen)
