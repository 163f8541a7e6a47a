import re

from playwright.sync_api import expect

ON_SHOW = ".viewer .node:not(.hidden)"


def camera(page):
    return page.locator(".canvas > svg").get_attribute("viewBox")


def test_stepping_through_the_weather_tree(visitor):
    page = visitor.open("tree", "weather")
    visitor.click("ID3")
    page.get_by_role("button", name="Zoom out").click()
    zoom, place = camera(page), page.locator("#n1 .outline").bounding_box()
    for _ in range(3):
        visitor.click("Back")
    expect(page.locator(ON_SHOW)).to_have_count(1)
    visitor.click("Next")
    expect(page.locator(ON_SHOW)).to_have_count(4)
    expect(page.get_by_text("Gain(outlook) = 0.247")).to_be_visible()
    expect(page.locator(".katex-html").last).to_have_text(re.compile(r"0\.940−0\.694.*0\.247"))
    assert (camera(page), page.locator("#n1 .outline").bounding_box()) == (zoom, place)

    page.get_by_role("button", name="Play").click()
    expect(page.locator(ON_SHOW)).to_have_count(8, timeout=30_000)
    expect(page.get_by_text("Gain(windy) = 0.971")).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_nodes_can_be_selected_by_click_and_by_keyboard(visitor):
    page = visitor.open("tree", "iris")
    page.locator("#n1").click()
    expect(page.get_by_role("heading", name="Leaf: setosa · 50 rows")).to_be_visible()
    for keys, rows in (("Right Down", 54), ("Up Left Right Down Right", 46), ("Up Up", 150)):
        for key in keys.split():
            page.keyboard.press(f"Arrow{key}")
        expect(page.get_by_role("heading", level=3)).to_contain_text(f"{rows} rows")


def test_a_late_answer_takes_back_no_key(visitor):
    held, servers, is_slow = [], [], False

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda sent: (held.append if is_slow else server.send)(sent))
        servers.append(server)

    visitor.page.route_web_socket("**/_stcore/stream", relay)
    page = visitor.open("tree", "iris")
    page.locator("#n1").click()
    visitor.settle()
    is_slow = True
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
        page.wait_for_timeout(100)
    servers[-1].send(held[0])  # the server hears of the first key only
    expect(page.get_by_role("heading", level=3)).to_contain_text("100 rows")
    page.wait_for_timeout(300)
    is_slow = False
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", level=3)).to_contain_text("46 rows")
    page.keyboard.press("Home")
    expect(page.get_by_role("heading", level=3)).to_contain_text("150 rows")


def test_a_drag_pans_and_selects_nothing(visitor):
    page = visitor.open("tree", "iris")
    fitted = camera(page)
    page.locator("#n1").drag_to(page.locator("#n4"))
    visitor.settle()
    assert camera(page) != fitted
    expect(page.get_by_role("heading", level=3)).to_contain_text("Root")
    page.get_by_role("button", name="Fit the whole tree").click()
    assert camera(page) == fitted


def test_a_large_tree_opens_further_and_downloads(visitor):
    page = visitor.open("tree", "german_credit")
    before = page.locator(ON_SHOW).count()
    page.get_by_role("button", name="Fit the whole tree").click()
    page.locator('.node[id^="f"]').first.click()
    expect(page.locator(ON_SHOW)).not_to_have_count(before)
    visitor.click("Download")
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert "nodes</text>" not in download.value.path().read_text("utf-8")  # nothing is folded
    assert "checking_status" in download.value.path().read_text("utf-8")
