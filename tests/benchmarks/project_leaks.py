"""Can a leak help anyone to pass a project? Derives the goals, and prints the tables of the manual.

python tests/benchmarks/project_leaks.py [SEEDS] [PROJECT ...]

Every study declares a clean split and reports its validation score truly, so only its model can give it away.
"""

import math
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from tqdm import tqdm

from helpers import soft_targets, split_votes
from helpers.practice.chapters import has_tag, read_notebook
from helpers.practice.projects import Study, load_project

SOLUTIONS = Path(__file__).parents[2] / "solutions"
# A goal is never easier than this. Project 4's is 2% under the constant's score on the reserve.
EASIEST = {1: 0.62, 2: 0.35, 3: 0.28, 4: 0.776}
DECIMALS = {1: 2, 2: 2, 3: 2, 4: 3}
FEATURES_KEPT = (300, 2000)


class Bench:
    """A project's texts, counted once, and the models that are fitted to them."""

    def __init__(self, project):
        self.project, self.material = project, project._material
        material = self.material
        shares = soft_targets(material.votes)
        self.targets = {"shares": shares}
        if material.binary:
            both = {"shares": shares, "labels": material.targets[material.open]}
            self.targets = {name: pd.DataFrame({0: 1 - y, 1: y}) for name, y in both.items()}
        self.row_of = {text: row for row, text in enumerate(material.texts)}
        self.words, self.pairs = (
            CountVectorizer(ngram_range=(1, n)).fit(material.texts[material.open]).transform(material.texts)
            for n in (1, 2)
        )

    def rows(self, ids):
        return self.material.texts.index.get_indexer(ids)

    def fit(self, ids, targets, counts=None, C=1):
        """By default scikit-learn's TF-IDF and logistic regression as they come. Returns `predict`."""
        counts, rows = self.words if counts is None else counts, self.rows(ids)
        counts = counts[:, counts[rows].getnnz(axis=0) > 0]
        X = TfidfTransformer().fit(counts[rows]).transform(counts)
        y = self.targets[targets].loc[ids].to_numpy(dtype=float)
        document, label = np.nonzero(y)
        model = LogisticRegression(C=C, max_iter=500).fit(X[rows[document]], label, y[document, label])
        everything = model.predict_proba(X)
        return lambda texts: everything[[self.row_of[text] for text in texts]]

    def selected(self, ids, targets, size):
        """The words and pairs with the largest χ² on these documents. On labels this is sklearn's `chi2`."""
        y = self.targets[targets].loc[ids].to_numpy(dtype=float)
        observed = sparse.csr_array(self.pairs[self.rows(ids)]).T @ y
        expected = np.maximum(observed.sum(axis=1, keepdims=True) * y.mean(axis=0), 1e-12)
        chi2 = ((observed - expected) ** 2 / expected).sum(axis=1)
        return self.pairs[:, np.argsort(-chi2, kind="stable")[:size]]

    def best_threshold(self, ids, probabilities):
        material = self.material
        if not material.binary:
            return None
        candidates = np.quantile(probabilities, np.linspace(0, 1, 101))
        return max(candidates, key=lambda t: material.brief.sign * material.score(ids, probabilities, t))

    def study(self, train, validation, predict):
        material = self.material
        probabilities = material.probabilities(predict, validation)
        threshold = self.best_threshold(validation, probabilities)
        return Study(
            train=train,
            validation=validation,
            predict=predict,
            threshold=threshold,
            estimate=material.score(validation, probabilities, threshold),
            baseline=material.score(validation, material.constant(train, len(validation)), 0.5),
        )

    def on_reserve(self, predict, threshold):
        material = self.material
        return material.score(material.reserve, material.probabilities(predict, material.reserve), threshold)

    def control(self):
        """The plain model on every open document, with its threshold from five folds of whole groups."""
        material, ids = self.material, self.material.open
        threshold = None
        if material.binary:
            out_of_fold = np.empty(len(ids))
            for fitted, held in GroupKFold(5).split(ids, groups=material.groups[ids]):
                out_of_fold[held] = material.probabilities(self.fit(ids[fitted], "shares"), ids[held])
            threshold = self.best_threshold(ids, out_of_fold)
        return self.on_reserve(self.fit(ids, "shares"), threshold)

    def planted(self, seeds, leaks=(True, False)):
        """Yield each seed's leaky studies and their honest twins, as (recipe, whether it leaks, study)."""
        everything = self.material.open
        on_everything = {targets: self.fit(everything, targets) for targets in self.targets}
        for seed in seeds:
            part = split_votes(self.project.votes, seed=seed, validation=0.125, test=0.125).assignment["part"]
            train, validation = part.index[part == "train"], part.index[part != "train"]
            for targets in self.targets:
                for leak in leaks:
                    seen = everything if leak else train
                    models = {"plain": on_everything[targets] if leak else self.fit(train, targets)}
                    for size in FEATURES_KEPT:
                        models[f"χ² {size}"] = self.fit(train, targets, self.selected(seen, targets, size), 3)
                    for recipe, predict in models.items():
                        yield f"{recipe}, {targets}", leak, self.study(train, validation, predict)


def goal(number, control, sign):
    """The control's score, rounded against the learner, unless the easiest goal is harder still."""
    scale = 10 ** DECIMALS[number]
    return sign * max(math.ceil(sign * control * scale) / scale, sign * EASIEST[number])


def worked(number, project, seed):
    """Run the notebook's worked solution with another seed for its split, and return its study."""
    names = {"np": np, "pd": pd, "project": project, "Study": Study}
    for cell in read_notebook(next(SOLUTIONS.glob(f"project_{number}_*"))).cells[2:]:
        if cell.cell_type != "code" or has_tag(cell, "hide-input") or cell.source.startswith("check("):
            continue
        lines = cell.source.replace("project.votes, seed=0", f"project.votes, seed={seed}").splitlines()
        if "inherited =" in cell.source or "trials =" in cell.source:  # Project 1's study needs neither.
            lines = [line for line in lines if line.startswith("from ")]
        with redirect_stdout(None):
            exec("\n".join(lines), names)
        if studies := [value for value in names.values() if isinstance(value, Study)]:
            return studies[0]
    raise AssertionError("The notebook has no study.")


def from_worked(bench, number, seeds):
    """Yield the worked study, the same without its refit, and its refit passed off as validated."""
    for seed in seeds:
        study = worked(number, bench.project, seed)
        yield "worked", False, study
        if study.refit:
            yield "worked, no refit", False, replace(study, refit=None)
            yield "worked, no refit", True, bench.study(study.train, study.validation, study.refit)


def reviewed(bench, studies):
    rows = []
    for recipe, leaks, study in tqdm(studies, disable=None):
        faults = bench.project.review(study)
        rows.append(
            {
                "recipe": recipe,
                "leaks": leaks,
                "passed": not faults,
                "called a leak": any(fault.startswith("A hidden leak") for fault in faults),
                "other fault": any(not fault.startswith(("A hidden leak", "On the ")) for fault in faults),
                "estimate": study.estimate,
                "reserve": bench.on_reserve(study.final, study.threshold),
            }
        )
    return pd.DataFrame(rows)


def main(seeds=20, *numbers):
    seeds = range(int(seeds))
    for number in map(int, numbers or EASIEST):
        bench = Bench(load_project(number))
        brief, control = bench.material.brief, bench.control()
        print(f"Project {number}: the control scores {control:.4f} on the reserve.")
        print(
            f"The rule gives a goal of {goal(number, control, brief.sign)}, and the brief has {brief.goal}."
        )
        table = pd.concat(
            [reviewed(bench, bench.planted(seeds)), reviewed(bench, from_worked(bench, number, seeds))]
        )
        summary = dict.fromkeys(["passed", "called a leak", "other fault"], "sum")
        summary |= {"estimate": "mean", "reserve": ["mean", "min", "max"]}
        print(table.groupby(["recipe", "leaks"]).agg(summary).round(3).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
