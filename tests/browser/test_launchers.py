import pytest
from playwright.sync_api import expect

from tests.browser.driver import FROM_CHECKOUT, INSTALLED, Visitor, running_app

DARK_BACKGROUND = "rgb(17, 24, 21)"


@pytest.mark.parametrize("launcher", [FROM_CHECKOUT, INSTALLED], ids=["checkout", "installed"])
def test_both_launchers_are_private_and_themed(browser, tmp_path, launcher):
    """Usage statistics would show up as an outside request."""
    log = tmp_path / "log.txt"
    with running_app(log, launcher, cwd=tmp_path) as url:
        visitor = Visitor(browser, url, color_scheme="dark")
        page = visitor.open()
        expect(page.locator(".stApp")).to_have_css("background-color", DARK_BACKGROUND)
        visitor.context.close()
    assert f"  URL: {url}" in log.read_text() and "Network URL" not in log.read_text()
    assert "usage statistics" not in log.read_text()
    assert not visitor.problems


def test_the_command_opens_a_file_with_its_target(browser, tmp_path):
    (tmp_path / "soil.csv").write_bytes("发芽,土壤\n否,沙土\n否,沙土\n是,黏土\n".encode("gb18030"))
    arguments = ("soil.csv", "--target", "发芽")
    with running_app(tmp_path / "log.txt", INSTALLED, arguments, tmp_path) as url:
        visitor = Visitor(browser, url)
        expect(visitor.open().get_by_text("Target: 发芽, 2 classes")).to_be_visible()
        visitor.context.close()


@pytest.mark.parametrize("path", ["", "tree"])
def test_the_tree_page_has_two_addresses(visitor, path):
    page = visitor.open(path)
    expect(page.get_by_role("heading", level=1)).to_have_text("Tree")
    expect(page.get_by_text("Page not found")).to_have_count(0)
