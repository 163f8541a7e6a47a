"""The app as Chromium sees it: launch to the first tree, and click to the updated page.

python -m benchmarks.clicks [launch iris german_credit concrete loans]
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import Browser, sync_playwright

import explorer as ex
from explorer.views.table import BUILT_IN
from tests.browser.driver import INSTALLED, Visitor, running_app

PAGES = (
    "Data",
    "Tree",
    "Pruning",
    "Ensembles",
    "Forest",
    "Proximity",
    "Importance",
    "Predict",
    "Report",
)

# From the latest click or key to the last change of the page, and whether a progress bar showed.
STOPWATCH = """() => {
    const start = () => { window.lap = {from: performance.now(), to: performance.now()} };
    addEventListener('pointerup', start, true);
    addEventListener('keydown', start, true);
    start();
    new MutationObserver((changes) => {
        // A grid updates its unseen copy for screen readers a while after it has drawn.
        if (changes.every((change) => change.target.parentElement?.closest('canvas')
                                      || change.target.nodeName == 'CANVAS')) return;
        lap.to = performance.now();
        lap.job ||= !!document.querySelector('[class*="st-key-working-"]');
    }).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def served(*arguments: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        with running_app(log := Path(folder, "log.txt"), INSTALLED, arguments) as url:
            yield url
        assert "Traceback" not in log.read_text(), log.read_text()


def visit(browser: Browser, url: str) -> Visitor:
    visitor = Visitor(browser, url)
    visitor.context.unroute_all()  # watching requests would turn off the browser's cache
    return visitor


def launch(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        for title in ("First launch ever", "A later launch"):
            start = time.perf_counter()
            with served() as url:
                visitor = visit(browser, url)
                visitor.page.goto(url)
                visitor.page.locator("g.node").first.wait_for(timeout=120_000)
                print(f"{title}: {time.perf_counter() - start:.1f} s to the first tree", flush=True)
                visitor.settle()
                visitor.context.close()


def actions(visitor: Visitor) -> Iterator[tuple[str, Callable[[], None]]]:
    """Every page, each of its tabs, and a few nodes of the tree."""
    page = visitor.page
    for title in PAGES:
        yield title, partial(visitor.go, title)
        for k in range(1, 4 if title == "Tree" else 0):
            yield "Tree: a node", page.locator("g.node").nth(k).click
        tabs = page.get_by_role("tablist").first.get_by_role("tab").all_inner_texts()
        for tab in tabs[1:] + tabs[:1]:
            yield f"{title}: {tab}", partial(visitor.click, tab)


def clicks(browser: Browser, table: str) -> None:
    """A round on another table first loads the browser's scripts and the kernels."""
    with served() as url, tempfile.TemporaryDirectory() as folder:
        visitor = visit(browser, url)
        page = visitor.open("", "wine")
        for _name, act in actions(visitor):
            act()
            visitor.settle()
        visitor.go("Data")
        if table == "loans":
            loans = ex.generate("loans", 200_000).drop(columns="collection_fee")  # the leak
            loans.to_csv(path := Path(folder, "loans.csv"), index=False)
            page.locator("input[type=file]").set_input_files(path)
            page.get_by_text("200,000 rows").first.wait_for()
        else:
            visitor.choose("Table", str(BUILT_IN[table].title))
        visitor.go("Report")
        page.evaluate(STOPWATCH)
        laps = []
        for name, act in actions(visitor):
            act()
            visitor.settle()
            laps.append((*page.evaluate("[(lap.to - lap.from) / 1000, !!lap.job]"), name))
        visitor.context.close()
    direct = sorted((seconds, name) for seconds, job, name in laps if not job)
    median = statistics.median(seconds for seconds, _name in direct)
    print(f"\n{table}: {len(direct)} clicks, median {median:.2f} s. Slowest:")
    print("; ".join(f"{name} {seconds:.2f}" for seconds, name in direct[:-9:-1]))
    print(
        "With progress:", "; ".join(f"{name} {s:.1f}" for s, job, name in laps if job), flush=True
    )


if __name__ == "__main__":
    with chromium() as shared_browser:
        for chosen in sys.argv[1:] or ("launch", "iris", "german_credit", "concrete", "loans"):
            launch(shared_browser) if chosen == "launch" else clicks(shared_browser, chosen)
