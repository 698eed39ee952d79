"""Each explorable in the built book, moved as a reader would, against the Python helpers."""

import runpy
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import binom
from sklearn.metrics import confusion_matrix

from helpers import cohen_kappa, dawid_skene, krippendorff_alpha, loss_gradient, ppi_mean, train
from helpers.evaluation import metrics
from helpers.labels.agreement import raw_agreement

pytestmark = pytest.mark.slow

BOOK = Path(__file__).parents[2] / "book"
PAGES = {
    "losses": "03_soft_and_hard_targets",
    "descent": "04_bce_from_scratch",
    "prevalence": "05_agreement",
    "vote-grid": "05_agreement",
    "threshold": "06_choosing_on_validation",
    "dawid-skene": "10_who_to_trust",
    "power-tuning": "22_prediction_powered",
    "settling": "19_how_many_votes",
    "conformal": "20_wrong_or_disputed",
}


class Explorable:
    def __init__(self, page, name):
        page.goto(f"solutions/{PAGES[name]}.html")
        self.page, self.frame = page, page.locator(f'.explorable[data-name="{name}"]')
        expect(self.frame.locator("svg")).to_be_visible()

    def slide(self, **values):
        for name, value in values.items():
            self.frame.locator(f"input[name={name}]").fill(f"{value:g}")

    def figures(self):
        pairs = self.frame.locator("[data-figure]").evaluate_all(
            "all => all.map(one => [one.dataset.figure, one.textContent])"
        )
        return {name: float(text.replace("−", "-").replace("undefined", "nan")) for name, text in pairs}

    def shows(self, expected):
        shown = self.figures()
        assert {name: shown[name] for name in expected} == pytest.approx(expected, abs=0.0051, nan_ok=True)


def votes_of(by_annotator):
    cells = pd.DataFrame(by_annotator, dtype=float).stack().dropna()
    return cells.rename_axis(["annotator", "document"]).reset_index(name="label")


def test_prevalence(page):
    explorable = Explorable(page, "prevalence")
    for prevalence, accuracy in [(0.5, 0.9), (0.05, 0.9), (0.8, 0.7)]:
        explorable.slide(prevalence=prevalence, accuracy=accuracy)
        pairs = []
        for truth, first, second in product((0, 1), repeat=3):
            chances = [accuracy if vote == truth else 1 - accuracy for vote in (first, second)]
            pairs += [(first, second)] * round(
                2000 * (prevalence if truth else 1 - prevalence) * np.prod(chances)
            )
        votes = votes_of(np.transpose(pairs))
        explorable.shows({"raw agreement": raw_agreement(votes), "κ": cohen_kappa(votes, 0, 1)})

    # The chapter asks what accuracy wins back the first κ when positives are rare.
    explorable.shows({"κ at the start": 0.60})
    for accuracy, kappa in [(0.993, 0.58), (0.994, 0.62)]:
        explorable.slide(prevalence=0.01, accuracy=accuracy)
        explorable.shows({"κ": kappa})


def test_the_grid_of_votes_by_touch_and_by_keyboard(phone):
    explorable = Explorable(phone, "vote-grid")
    cells = explorable.frame.locator("[data-press]")

    def agrees():
        shown = [float(text.strip() or "nan") for text in cells.all_text_contents()]
        explorable.shows({"α": krippendorff_alpha(votes_of(np.reshape(shown, (3, -1))))})
        return shown

    before = agrees()
    cells.nth(2).tap()
    assert (before[2], agrees()[2]) == (0, 1)
    phone.keyboard.press("Tab")
    phone.keyboard.press("Enter")
    assert np.isnan(agrees()[3])
    phone.keyboard.press("Space")
    assert agrees()[3] == 0
    explorable.frame.get_by_role("button", name="Start again").tap()
    expect(cells.nth(2)).to_have_text("0")


def test_losses(page):
    explorable = Explorable(page, "losses")
    for share, p in [(0.67, 0.99), (0.5, 0.2), (0.1, 0.1), (0, 0.6)]:
        explorable.slide(share=share, p=p)
        soft, hard = (metrics.cross_entropy([target], [p]) for target in (share, float(share >= 0.5)))
        explorable.shows({"soft loss": soft, "hard loss": hard})


def test_descent(page):
    explorable = Explorable(page, "descent")
    X, y = np.array(page.evaluate("DESCENT.x"))[:, None], page.evaluate("DESCENT.y")
    for rate, count in [(0.1, 40), (2, 40), (3.5, 9), (1, 0)]:
        explorable.slide(rate=rate, count=count)
        w, b = train(X, y, count, rate, l2=0)
        explorable.shows({"weight": w[0], "bias": b, "loss": loss_gradient(X, y, w, b, 0)[0]})

    explorable.slide(rate=4, count=40)
    losses = [loss_gradient(X, y, *train(X, y, count, 4, l2=0), 0)[0] for count in range(41)]
    heights = explorable.frame.locator(".orange.thick").evaluate("line => [...line.points].map(p => -p.y)")
    assert max(losses) > 2
    assert np.corrcoef(losses, heights)[0, 1] > 0.9999


def test_threshold(page):
    explorable = Explorable(page, "threshold")
    positives, negatives = page.evaluate("[SCORED.positives, SCORED.negatives]")
    labels, p = np.repeat([1, 0], [len(positives), len(negatives)]), np.r_[positives, negatives]
    for threshold, price in [(0.26, 3), (0.8, 0.25), (0, 5)]:
        explorable.slide(threshold=threshold, price=price)
        passes, alarms, misses, hits = confusion_matrix(labels, p >= threshold).ravel()
        explorable.shows({"true negatives": passes, "false alarms": alarms, "misses": misses, "hits": hits})
        explorable.shows({"cost": alarms + price * misses})
        explorable.shows(
            {f.__name__: f(labels, p, threshold=threshold) for f in (metrics.precision, metrics.recall)}
        )


def test_dawid_skene_a_round_for_each_key_press(page):
    explorable = Explorable(page, "dawid-skene")
    votes = votes_of(page.evaluate("PANEL"))
    for rounds in range(1, 5):
        fitted = dawid_skene(votes, rounds, tol=0, smoothing=1)
        explorable.shows({f"text {text + 1}": p for text, p in fitted.posterior.items()})
        for rate in ("sensitivity", "specificity"):
            explorable.shows(
                {f"A{who + 1}'s {rate}": value for who, value in fitted.annotators[rate].items()}
            )
        explorable.frame.locator("input").press("ArrowRight")


def test_settling(page):
    explorable = Explorable(page, "settling")
    for votes, share in [(1, 0.7), (3, 0.8), (25, 0.55), (61, 0.45)]:
        explorable.slide(votes=votes, share=share)
        positives = binom(votes, share)
        explorable.shows({"majority says yes": positives.sf(votes // 2)})
        explorable.shows({"majority says no": positives.cdf(votes // 2)})
        explorable.shows({"standard error of the share": positives.std() / votes})


def test_power_tuning(page):
    explorable = Explorable(page, "power-tuning")
    y = np.repeat([1.0, 0.0], [36, 164])
    noise = np.tile([1, -1], 100) * y.std()  # As varied as the labels, and uncorrelated with them.
    for correlation, others in [(0.7, 3000), (0.2, 10000), (1, 200), (0, 600)]:
        explorable.slide(correlation=correlation, others=others)
        f = correlation * y + np.sqrt(1 - correlation**2) * noise
        result = ppi_mean(y, f, np.tile(f, others // 200))
        explorable.shows({"best λ": result.weight, "width": result.high - result.low})
        explorable.shows({"worth in labels": round(result.effective_labels)})

    # The chapter asks where a weight of 1 becomes worse than no model: below (1 + 200 / 3000) / 2.
    for correlation, worse in [(0.54, False), (0.53, True)]:
        explorable.slide(correlation=correlation, others=3000)
        shown = explorable.figures()
        assert (shown["at a weight of 1"] > shown["people alone"]) == worse


def test_conformal(page):
    explorable = Explorable(page, "conformal")
    calibration, texts = page.evaluate("[CONFORMAL.calibration, CONFORMAL.texts]")
    for coverage, place in [(100, 0), (95, 1), (90, 2), (70, 6), (65, 7), (60, 8), (50, 10)]:
        explorable.slide(coverage=coverage)
        cut = sorted([0, *calibration])[place]
        explorable.shows({"cut": cut})
        explorable.shows(
            {f"classes for the {name} text": sum(np.array(p) >= cut) for name, p in texts.items()}
        )


def test_after_back_the_sliders_and_the_picture_agree(page):
    explorable = Explorable(page, "losses")
    explorable.slide(share=0.1, p=0.2)
    page.goto("book/manual/guideline.html")
    page.go_back()
    share, p = (float(slider.input_value()) for slider in explorable.frame.locator("input").all())
    explorable.shows({"soft loss": metrics.cross_entropy([share], [p])})


def test_a_slider_answers_to_touch_and_leaves_its_picture_in_print(phone):
    explorable = Explorable(phone, "prevalence")
    slider = explorable.frame.locator("input").first
    slider.tap()
    assert float(slider.input_value()) == pytest.approx(0.5, abs=0.03)
    phone.emulate_media(media="print")
    expect(slider).to_be_hidden()
    # The card behind the marks has a size only if none of the theme's classes shares its name.
    expect(explorable.frame.locator("svg > rect").first).to_be_visible()


def test_without_scripts_there_is_a_still(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("solutions/05_agreement.html")
    expect(page.locator(".explorable img:visible")).to_have_count(2)


def test_each_still_is_its_explorables_first_view(browser):
    stills = runpy.run_path(str(BOOK / "explorables/stills.py"))
    assert stills["NAMES"] == sorted(PAGES)
    for name in PAGES:
        stored = (BOOK / f"drawings/{name}.svg").read_text(encoding="utf-8")
        assert stored == stills["still"](browser.new_page(), name), "run `make drawings`"
