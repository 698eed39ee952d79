"""Practice on the question pages, in a real browser."""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from helpers.practice.bank.questions import load_questions

PAGE = "book/interview/questions-training.html"
KEY = "split-decisions-quiz"
IDS = {question.title: question.id for question in load_questions(["training"])}
VERSION_1 = (
    '{"format_version":1,"marks":{"infinite-loss":"missed","gradient-by-hand":"known","other":"known"}}'
)

pytestmark = pytest.mark.slow


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def asked(page):
    """Return the id of the one question on show."""
    titles = page.locator("article h2:visible")
    expect(titles).to_have_count(1)
    return IDS[titles.text_content().removesuffix("#").replace("’", "'")]


def answer(page, mark):
    question = asked(page)
    button(page, "Show the answer").click()
    button(page, mark).click()
    return question


def stored(page):
    return page.evaluate("key => localStorage.getItem(key)", KEY)


def open_with(page, record):
    page.goto(PAGE)
    page.evaluate("([key, record]) => localStorage.setItem(key, record)", [KEY, record])
    page.reload()


def test_a_miss_comes_back_in_the_round_and_on_the_next_visit(page):
    page.goto(PAGE)
    button(page, "Practise, shuffled").click()
    order = [answer(page, "I missed it"), *(answer(page, "I knew it") for _ in IDS)]
    assert order[4] == order[0]
    assert set(order) == set(IDS.values())
    marks = dict.fromkeys(order, "known") | {order[0]: "missed"}
    assert json.loads(stored(page)) == {"format_version": 1, "marks": marks}

    page.reload()
    expect(page.locator(".quiz p")).to_have_text(f"{len(IDS) - 1} known, 1 missed and 0 not tried.")
    button(page, "Practise the missed").click()
    assert answer(page, "I knew it") == order[0]
    expect(button(page, "Practise the missed")).to_be_disabled()
    expect(page.locator("article h2:visible")).to_have_count(len(IDS))


def test_the_order_is_shuffled(page):
    page.goto(PAGE)
    firsts = set()
    for _ in range(12):
        button(page, "Practise, shuffled").click()
        firsts.add(asked(page))
        button(page, "Stop").click()
    assert len(firsts) > 1
    assert stored(page) is None


def test_the_timer_stops_at_the_answer_and_starts_again_for_the_next(page):
    page.clock.install(time=0)
    page.goto(PAGE)
    page.clock.pause_at(3600)
    button(page, "Practise, shuffled").click()
    page.clock.run_for(65_000)
    expect(page.get_by_role("timer")).to_have_text("1:05")
    button(page, "Show the answer").click()
    expect(button(page, "I knew it")).to_be_visible()
    page.clock.run_for(9000)
    expect(page.get_by_role("timer")).to_have_text("1:05")
    button(page, "Skip").click()
    expect(page.get_by_role("timer")).to_have_text("0:00")


def test_it_works_by_keyboard(page):
    def press(name):
        expect(button(page, name)).to_be_visible()
        for _ in range(12):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        return pytest.fail(f"Tab does not reach {name}")

    page.goto(PAGE)
    button(page, "Practise, shuffled").press("Enter")
    question = asked(page)
    press("Show the answer")
    press("I missed it")
    expect(page.locator("article h2:visible")).to_be_focused()
    assert json.loads(stored(page))["marks"] == {question: "missed"}


def test_it_works_by_touch_and_the_contents_bring_the_page_back(phone):
    phone.goto(PAGE)
    for name in ("Practise, shuffled", "Show the answer", "I knew it"):
        assert button(phone, name).bounding_box()["height"] >= 44
        button(phone, name).tap()
        phone.wait_for_timeout(100)
    assert list(json.loads(stored(phone))["marks"].values()) == ["known"]
    phone.locator("button.secondary-toggle:visible").tap()
    phone.locator("dialog[open] a").last.tap()
    expect(phone.locator("article h2").last).to_be_in_viewport()


def test_a_version_1_record_opens_and_forgetting_spares_other_pages(page):
    open_with(page, VERSION_1)
    expect(page.locator(".quiz p")).to_contain_text("1 known, 1 missed")
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Forget my marks").click()
    assert json.loads(stored(page))["marks"] == {"other": "known"}


def test_every_pages_keys_are_the_banks_ids(page):
    questions = load_questions()
    open_with(page, json.dumps({"format_version": 1, "marks": {one.id: "known" for one in questions}}))
    for topic, count in Counter(one.topic for one in questions).items():
        page.goto(f"book/interview/questions-{topic}.html")
        expect(page.locator(".quiz p")).to_have_text(f"{count} known, 0 missed and 0 not tried.")


@pytest.mark.parametrize("shared", ["missed", "known"])
def test_marks_under_sphinxs_ids_go_to_their_questions_but_none_is_known_from_another(page, shared):
    open_with(page, VERSION_1.replace('"other"', f'"id1":"{shared}","id2":"known","other"'))
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Forget my marks").click()
    three = ["fleiss-by-hand", "labels-from-the-review-queue", "ten-minutes-left"]
    missed = dict.fromkeys(three if shared == "missed" else [], "missed")
    assert json.loads(stored(page))["marks"] == {"other": "known", "strengths-by-hand": "known"} | missed
    assert {*three, "strengths-by-hand"} <= {one.id for one in load_questions()}


@pytest.mark.parametrize("record", ['{"format_version":2,"marks":{}}', '{"format_version":1}', "{"])
def test_a_later_or_damaged_record_is_left_alone(page, record):
    open_with(page, record)
    button(page, "Practise, shuffled").click()
    answer(page, "I knew it")
    button(page, "Stop").click()
    expect(page.locator(".quiz p")).to_contain_text("1 known")
    expect(page.locator(".quiz p")).to_contain_text("cannot be saved")
    assert stored(page) == record


def test_without_scripts_the_page_is_a_plain_list(open_page):
    page = open_page(java_script_enabled=False)
    page.goto(PAGE)
    expect(page.locator("article h2:visible")).to_have_count(len(IDS))
    expect(page.locator("article button")).to_have_count(0)
