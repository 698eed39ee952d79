"""A report's page in a browser and on paper."""

import io
import re

import pytest
from pypdf import PdfReader

from helpers import simulate
from helpers.report.folder import open_test_set, write_report

pytestmark = pytest.mark.slow

NAMES = {"A1": "أحمد", "A2": "ليلى", "A3": "x\u202ey"}


@pytest.fixture(scope="module")
def report(browser, tmp_path_factory):
    folder, votes = tmp_path_factory.mktemp("report"), simulate(300).votes
    votes["annotator"] = votes["annotator"].map(NAMES)
    votes.loc[votes["annotator"] == NAMES["A3"], "label"] ^= 1
    write_report(votes, folder)
    open_test_set(folder)
    page = browser.new_page(viewport={"width": 360, "height": 800})
    page.goto((folder / "report.html").as_uri())
    return page


def letters(text):
    return re.sub(r"[^a-z]", "", text.lower().replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff"))


def printed(page, height):
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "15mm")
    paper = page.pdf(width="210mm", height=f"{height}mm", margin=margin)
    return [sheet.extract_text() for sheet in PdfReader(io.BytesIO(paper)).pages]


def test_texts_are_folded_on_a_phone_and_open_on_paper(report):
    texts = report.locator("ol.texts p[dir]").all()
    assert len(texts) >= 10
    assert not any(text.is_visible() for text in texts)
    assert report.evaluate("document.documentElement.scrollWidth") == 360
    paper = letters("".join(printed(report, 297)))
    assert all(letters(text.text_content()) in paper for text in texts)


@pytest.mark.parametrize("height", [297, 279, 260, 240, 220])
def test_no_sheet_ends_with_a_heading(report, height):
    headings = report.locator("main :is(h2, h3, summary), main h2 + .chapter").all_text_contents()
    sheets = [[letters(line) for line in sheet.strip().splitlines()] for sheet in printed(report, height)]
    assert all(letters(heading) in "".join(map("".join, sheets)) for heading in headings)
    last_lines = {"".join(sheet[-lines:]) for sheet in sheets for lines in (1, 2)}
    assert last_lines & set(map(letters, headings)) == set()


def test_no_name_turns_its_neighbours_round(report):
    assert "\u202e" not in report.content()
    assert "\\u202e" in report.locator(".findings").inner_text()
    report.get_by_text("Vote patterns").click()
    names = report.locator("th", has_text="Votes of").locator("bdi").all()
    places = [(round(box["y"] / 10), box["x"]) for box in (name.bounding_box() for name in names)]
    assert len(places) == 3
    assert places == sorted(places)


def test_every_table_fits_on_paper_with_wide_margins(report):
    page = report.context.browser.new_page(
        viewport={"width": round((210 - 2 * 20) / 25.4 * 96), "height": 800}
    )
    page.goto(report.url)
    page.emulate_media(media="print")
    overhang = page.locator(".scroll").evaluate_all(
        "all => all.map(one => one.scrollWidth - one.clientWidth)"
    )
    page.close()
    assert len(overhang) > 5
    assert max(overhang) <= 0
