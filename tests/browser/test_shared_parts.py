from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Visitor, running_app

AWKWARD = [
    'size "L" <cm> & up\\',
    "$1-$2 *x* __y__ `z` ~~s~~",
    "![](http://127.0.0.1:9/x.png) [a](b) www.example.com a@example.com",
    ":smile: :streamlit: :red[x] :material/home:",
    "a -> b <= c -- d >= e <- f ~= g",
    "# 1. {a|b} <b>x</b> &lt; %{x}",
    "1. 土壤",
    "- x",
]


@pytest.fixture(scope="module")
def workbench(browser, tmp_path_factory):
    script = str(Path(__file__).with_name("workbench.py"))
    launcher = ("streamlit", "run", script, "--server.headless=true", "--server.port")
    with running_app(tmp_path_factory.mktemp("workbench") / "log.txt", launcher) as url:
        yield url


@pytest.fixture
def visitor(browser, workbench):
    visitor = Visitor(browser, workbench)
    yield visitor
    visitor.context.close()
    assert not visitor.problems


def test_markup_stays_text_in_markdown_maths_and_charts(visitor):
    page = visitor.open("?" + urlencode({"text": AWKWARD}, doseq=True))
    for position, text in enumerate(AWKWARD):
        shown = page.locator(f".st-key-text-{position}")
        assert shown.locator("p").all_text_contents() == [text, f"Of {text}."]
        assert shown.locator("a, img").count() == 0
        typeset = text.replace("`", "‘")  # TeX's fonts draw a backtick so
        expect(page.locator(f".st-key-maths-{position} .katex-html")).to_have_text(typeset)
    expect(page.locator(".ytick text")).to_have_text(AWKWARD)


def test_closing_the_tab_cancels_its_job(visitor):
    leaver = visitor.context.new_page()
    leaver.goto(f"{visitor.url}/?job=left")
    expect(leaver.get_by_text("half of left")).to_be_visible(timeout=30_000)
    expect(visitor.open().get_by_text("Ended: []")).to_be_visible()
    leaver.close()
    expect(visitor.open().get_by_text("Ended: ['left']")).to_be_visible()


def test_restored_settings_reach_widgets_that_were_out_of_sight(visitor):
    page = visitor.open()
    visitor.click("Restore")
    expect(page.get_by_role("tab", name="Second")).to_have_attribute("aria-selected", "true")
    visitor.click("First")
    visitor.click("More")
    expect(page.get_by_label("Size", exact=True)).to_have_value("4")
    page.get_by_label("Size", exact=True).fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Settings: {}")).to_be_visible()


def test_a_choice_follows_its_label_into_another_language(visitor):
    page = visitor.open()
    page.get_by_text("French").click()
    visitor.settle()
    visitor.click("Second")  # a rerun, in which the browser sends what it holds
    expect(page.get_by_role("combobox")).to_have_value("Grand")
    expect(page.get_by_role("radio", name="Grand")).to_be_checked()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "Grand")
    expect(page.get_by_text("Settings: {'test.tab': 'b'}")).to_be_visible()
