"""The look that every Plotly figure shares."""

import plotly.graph_objects as go

from explorer.figures.palette import ACCENT, CONTRAST, FONT, GRID, MUTED, class_colour

_AXIS = {"gridcolor": GRID, "zerolinecolor": GRID, "automargin": True, "title": {"standoff": 8}}

# Backgrounds are clear and text has no colour of its own: the app supplies that of its theme,
# and in a stand-alone page Plotly's dark grey applies.
_TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": FONT, "size": 13},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)


def new_figure(x_title: str = "", y_title: str = "", height: int = 380) -> go.Figure:
    """An empty figure. Titles that hold the user's text must be escaped already."""
    figure = go.Figure(layout={"xaxis": {"title": x_title}, "yaxis": {"title": y_title}})
    return styled(figure, height)


def styled(figure: go.Figure, height: int = 380) -> go.Figure:
    """Gives the shared look to a figure made elsewhere, by `make_subplots` for instance."""
    figure.layout.template = _TEMPLATE
    return figure.update_layout(
        height=height,
        colorway=[ACCENT, CONTRAST, class_colour(0), class_colour(1), class_colour(3), MUTED],
        margin={"l": 8, "r": 8, "t": 28, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        hoverlabel={"namelength": -1},
    )
