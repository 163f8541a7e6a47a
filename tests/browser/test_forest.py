import re

from playwright.sync_api import expect

import explorer as ex
from tests.browser.driver import INSTALLED, Visitor, running_app

WATCH_CHART = """() => {
    window.canvases = new Set();
    window.blanks = 0;
    const look = () => {
        const canvas = document.querySelector('.st-key-growing-oob canvas');
        canvas ? window.canvases.add(canvas) : window.blanks++;
        requestAnimationFrame(look);
    };
    look();
}"""


def trees_so_far(page):
    text = page.get_by_text("Trees so far").inner_text()
    return int(re.search(r"[\d,]+", text)[0].strip(",").replace(",", ""))


def test_a_forest_fills_in_steadily_and_cancelling_loses_no_tree(browser, tmp_path):
    ex.generate("waveform", 20_000).to_csv(tmp_path / "waves.csv", index=False)
    with running_app(tmp_path / "log.txt", INSTALLED, [str(tmp_path / "waves.csv")]) as url:
        visitor = Visitor(browser, url)
        page = visitor.open("forest")
        trees = page.get_by_role("spinbutton", name="Trees", exact=True)
        before = int(trees.input_value())
        trees.fill("5000")
        trees.press("Enter")
        expect(page.locator(".st-key-growing-oob canvas")).to_be_visible(timeout=30_000)
        page.evaluate(WATCH_CHART)
        for _ in range(3):
            shown = page.get_by_text("Trees so far").inner_text()
            expect(page.get_by_text("Trees so far")).not_to_have_text(shown, timeout=30_000)
        assert page.evaluate("[window.canvases.size, window.blanks]") == [1, 0]

        visitor.click("Cancel")
        expect(page.get_by_text("Cancelled at")).to_be_visible()
        grown = trees_so_far(page)
        assert before < grown < 5000
        visitor.click("Keep the trees grown so far")
        visitor.go("Tree")
        visitor.go("Forest")
        expect(trees).to_have_value(str(grown))
        expect(page.get_by_text("on 20,000 of 20,000 rows")).to_be_visible()
        visitor.context.close()
    assert not visitor.problems
    assert "Traceback" not in (tmp_path / "log.txt").read_text()


TICK_TOO_SOON = """() => {
    const usual = setInterval;
    window.setInterval = (tick, ms) => (setTimeout(tick), usual(tick, ms));
}"""


def test_play_steps_through_the_rounds_until_paused(visitor):
    page = visitor.open("ensembles")
    page.evaluate(TICK_TOO_SOON)  # as in a busy browser, where it may overtake the slider
    page.get_by_role("button", name="Play").click()
    for number in (1, 2, 3):
        expect(page.get_by_text(f"Bagging's tree {number}:")).to_be_visible(timeout=20_000)
    visitor.click("Pause")
    shown = page.get_by_text("Bagging's tree").inner_text()
    page.wait_for_timeout(2000)
    expect(page.get_by_text("Bagging's tree")).to_have_text(shown)
