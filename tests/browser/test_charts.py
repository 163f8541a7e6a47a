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
    points = page.locator(".st-key-left-out .scatterlayer .point")
    bars = page.locator(".st-key-vote-weights .barlayer .point path")
    for position, rim, opacity in ((5, "7px", "0.9"), (4, "0px", "0.35")):
        expect(points.nth(position)).to_have_css("stroke-width", rim)
        expect(bars.nth(position)).to_have_css("fill-opacity", opacity)
