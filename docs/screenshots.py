"""Takes the README's pictures from the running app: python -m docs.screenshots"""

import io
from pathlib import Path

from PIL import Image

from benchmarks.clicks import chromium, served
from tests.browser.driver import Visitor

FOLDER = Path(__file__).with_name("images")
VIEWS = {
    "tree": ("tree?table=iris", "light"),
    "pruning": ("pruning?table=titanic", "dark"),
    "forest": ("forest?table=sonar", "light"),
    "proximity": ("proximity?table=wine", "dark"),
}


def photograph(visitor: Visitor) -> Image.Image:
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(700)  # hover effects and entrances fade
    return Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")


def film_growth(visitor: Visitor) -> list[Image.Image]:
    page = visitor.open("tree?table=contact_lenses&tree.algorithm=id3&tree.step=0")
    frames = [photograph(visitor)]
    while page.get_by_role("button", name="Next").is_enabled():
        visitor.click("Next")
        frames.append(photograph(visitor))
    return [frame.crop((230, 150, 1366, 716)) for frame in frames]


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with chromium() as browser, served() as url:
        for name, (path, scheme) in VIEWS.items():
            tab = Visitor(browser, url, color_scheme=scheme)
            tab.open(path)
            photograph(tab).save(FOLDER / f"{name}.png", optimize=True)
            tab.context.close()
        first, *rest = film_growth(Visitor(browser, url))
        first.save(FOLDER / "growing.gif", save_all=True, append_images=rest, duration=1400, loop=0)
