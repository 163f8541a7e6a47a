"""The parts that charts of an ensemble's error share: axis, baseline and bands of spread."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.algorithms.schema import Task
from explorer.figures import formats
from explorer.figures.language import _
from explorer.figures.palette import MUTED, translucent


def error_format(task: Task) -> dict[str, str]:
    """Keywords for an axis of error rates, or of mean squared errors."""
    if task == "classification":
        return {"tickformat": ".1~%", "hoverformat": ".1%"}
    return {"tickformat": ",.4~g", "hoverformat": ",.4~g"}


def add_baseline(
    figure: go.Figure, baseline: float, task: Task, x: np.ndarray, highest: float, **cell: int
) -> None:
    """Scales the error axis too. A far baseline is only named: it would flatten the curves."""
    in_view = baseline <= 2 * highest or not highest > 0
    value = formats.error(baseline, task)
    figure.add_scatter(
        x=[x[0], x[-1]],
        y=[baseline] * 2,
        name=_("Baseline, {error}", error=value)
        if in_view
        else _("Baseline, {error} (above the chart)", error=value),
        mode="lines",
        line={"color": MUTED, "dash": "dot", "width": 1.5},
        hoverinfo="skip",
        **cell,
    )
    top = 1.08 * (np.fmax(baseline, highest) if in_view else highest)
    figure.update_yaxes(range=[-0.015 * top, top], **error_format(task), **cell)


def add_spread(
    figure: go.Figure, x: np.ndarray, runs: np.ndarray, look: dict[str, Any], **cell: int
) -> float:
    """The mean of (runs, x) values in a band of one standard deviation; returns the band's top."""
    mean, spread = runs.mean(axis=0), runs.std(axis=0, ddof=min(1, len(runs) - 1))
    figure.add_scatter(
        x=np.append(x, x[::-1]),
        y=np.append(mean + spread, (mean - spread)[::-1]),
        mode="none",
        fill="toself",
        fillcolor=translucent(look["line"]["color"], 0.13),
        legendgroup=look["name"],
        showlegend=False,
        hoverinfo="skip",
        **cell,
    )
    figure.add_scatter(x=x, y=mean, legendgroup=look["name"], **look, **cell)
    return float((mean + spread).max())
