from playwright.sync_api import expect


def test_selecting_in_either_tree_explains_the_cut(visitor):
    page = visitor.open("pruning", "votes")
    visitor.click("C4.5")
    expect(page.get_by_text("Unpruned: 19 leaves")).to_be_visible()
    expect(page.get_by_text("Pruned: 6 leaves", exact=True)).to_be_visible()

    page.locator(".st-key-viewer-pruned .node").filter(has_text="253.41 rows").click()
    expect(page.get_by_text("Cut: a leaf costs less than the branches.")).to_be_visible()
    page.locator(".st-key-viewer-unpruned #n0").click()
    expect(page.get_by_text("Kept: the branches cost less than a leaf would.")).to_be_visible()
    assert page.locator(".katex-error").count() == 0

    visitor.click("Overfitting")
    page.get_by_role("slider", name="Label noise").press("ArrowRight")
    expect(page.get_by_text("Unseen, original table")).to_be_visible(timeout=30_000)
