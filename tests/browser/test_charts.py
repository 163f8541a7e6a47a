from playwright.sync_api import expect

COUNT_DRAWINGS = """() => {
    window.drawings = new Map();
    const count = (plot) => drawings.set(plot, 1 + (drawings.get(plot) ?? 0));
    const react = Plotly.react;
    Plotly.react = (plot, ...rest) => {
        const drawn = react(plot, ...rest);
        if (!drawings.has(plot)) {
            count(plot);
            drawn.then(() => plot.on("plotly_afterplot", () => count(plot)));
        }
        return drawn;
    };
}"""
FILL_THEIR_PLACES = """() => [...document.querySelectorAll(".js-plotly-plot")].every(
    (plot) => Math.abs(plot.querySelector("svg").clientWidth - plot.parentElement.clientWidth) <= 1
)"""


def test_a_chart_is_drawn_once_and_still_follows_the_window(visitor):
    page = visitor.open("ensembles", "iris")
    page.evaluate(COUNT_DRAWINGS)
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_text("AdaBoost's tree 6:")).to_be_visible()
    visitor.settle()
    assert page.evaluate("[...drawings.values()]") == [1]  # the charts of all rounds stay
    page.wait_for_function(FILL_THEIR_PLACES)
    page.set_viewport_size({"width": 1700, "height": 900})
    visitor.settle()
    page.wait_for_function(FILL_THEIR_PLACES)


def test_the_charts_of_all_rounds_mark_the_present_one(visitor):
    page = visitor.open("ensembles", "iris")
    page.get_by_role("slider").press("ArrowRight")
    page.locator(".st-key-left-out").scroll_into_view_if_needed()
    points = page.locator(".st-key-left-out .scatterlayer .point")
    bars = page.locator(".st-key-vote-weights .barlayer .point path")
    for position, rim, opacity in ((5, "7px", "0.9"), (4, "0px", "0.35")):
        expect(points.nth(position)).to_have_css("stroke-width", rim)
        expect(bars.nth(position)).to_have_css("fill-opacity", opacity)


def test_a_chart_below_the_screen_waits_until_it_is_scrolled_to_or_printed(visitor):
    page = visitor.open("ensembles", "iris")
    charts = page.get_by_test_id("stPlotlyChart")
    drawn = charts.filter(has=page.locator(".main-svg:visible"))
    expect(charts).to_have_count(3)
    expect(drawn).to_have_count(1)
    page.pdf()
    expect(drawn).to_have_count(3)

    visitor.choose("Table", "Wine")
    expect(drawn).to_have_count(1)
    charts.last.scroll_into_view_if_needed()
    expect(drawn).to_have_count(3)
    page.wait_for_function(FILL_THEIR_PLACES)
