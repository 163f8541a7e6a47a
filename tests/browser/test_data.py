"""What only a browser can do on the Data page: paste, and edit the grid of columns."""

from playwright.sync_api import expect

NAME = "![x](http://127.0.0.1:9/x.png) <b>*$1$*</b>"


def edit_grid(visitor, *keys):
    """The grid is a canvas, so it is driven by keyboard from its first cell."""
    visitor.page.get_by_test_id("stDataFrame").first.click(position={"x": 120, "y": 50})
    for key in ("Home", *keys):
        visitor.page.wait_for_timeout(150)
        visitor.page.keyboard.press(key)
    visitor.settle()


def test_pasted_cells_load_and_their_names_stay_text(visitor):
    page = visitor.open("data")
    visitor.click("Paste cells")
    page.get_by_role("dialog").get_by_role("textbox").fill(
        f"{NAME}\tx\ty\nk\t1\ta\nk\t2\ta\nk\t3\tb\n"
    )
    visitor.click("Use these cells")
    expect(page.get_by_text("3 rows, 3 columns")).to_be_visible()
    expect(page.get_by_text(f"“{NAME}” is the same in every row")).to_be_visible()


def test_the_grid_changes_a_columns_use_and_kind(visitor):
    page = visitor.open("data", "penguins")
    grid, sidebar = page.get_by_test_id("stDataFrame").first, page.get_by_test_id("stSidebar")
    edit_grid(visitor, "Space")
    expect(sidebar).to_contain_text("Inputs: 6")
    visitor.click("Back to the default inputs")
    expect(sidebar).to_contain_text("Inputs: 7")

    def choose_kind(row, kind):
        edit_grid(visitor, *["ArrowDown"] * row, *["ArrowRight"] * 3, "Enter")
        page.get_by_role("option", name=kind, exact=True).click()
        visitor.settle()

    choose_kind(1, "Category")
    expect(grid.get_by_test_id("glide-cell-7-1")).to_contain_text("41.1, ")
    expect(grid.get_by_test_id("glide-cell-0-0")).to_have_text("true")
    choose_kind(0, "Number")
    expect(page.get_by_text("Nothing was changed")).to_be_visible()
    expect(grid.get_by_test_id("glide-cell-3-0")).to_have_text("Category")
