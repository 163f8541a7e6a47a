import pandas as pd
from playwright.sync_api import expect


def click_on(visitor, mark):
    """Plotly finds its point by hovering, on a layer that covers the marks."""
    box = mark.bounding_box()
    visitor.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    visitor.page.locator(".hovertext").first.wait_for()
    hover = visitor.page.locator(".hovertext .nums").first.inner_html()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    visitor.settle()
    return hover


def test_a_lasso_describes_and_downloads_its_rows_and_survives_a_change_of_page(visitor):
    page = visitor.open("proximity", "iris")
    visitor.choose("Drag round some points, or choose a group", "Class virginica")
    setosa = page.locator(".scatterlayer .trace").first.bounding_box()
    left, top = setosa["x"] - 6, setosa["y"] - 6
    right, bottom = left + setosa["width"] + 12, top + setosa["height"] + 12
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in [(right, top), (right, bottom), (left, bottom), (left, top + 2)]:
        page.mouse.move(*corner, steps=6)
    page.mouse.up()
    summary = page.get_by_text("50 of 150 rows. Class setosa makes up 100.0%")
    expect(summary).to_be_visible()
    expect(page.get_by_text("petal_length ≤ 2.45").first).to_be_visible()

    with page.expect_download() as download:
        visitor.click("Download")
    rows = pd.read_excel(download.value.path(), engine="calamine")
    assert rows["Row"].tolist() == [*range(1, 51)]

    visitor.go("Importance")
    visitor.go("Proximity")
    expect(summary).to_be_visible()


def test_a_click_on_a_point_lists_its_neighbours(visitor):
    page = visitor.open("proximity", "iris")
    visitor.click("Click a row")
    hover = click_on(visitor, page.locator(".scatterlayer .point").nth(70))
    number = page.get_by_label("Click a point, or type a row number").input_value()
    assert number != "1"
    assert f"Row {number}<" in hover
    expect(page.get_by_text(f"The nearest neighbours of row {number}")).to_be_visible()


def test_a_click_on_a_bar_shows_that_column_s_dependence(visitor):
    page = visitor.open("importance", "iris")
    click_on(visitor, page.locator(".barlayer .point").nth(2))
    expect(page.locator(".g-x2title").last).to_have_text("sepal_length")
