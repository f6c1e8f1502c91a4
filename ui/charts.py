"""Charts. One colour means one thing, and all are from the Okabe-Ito set or near it."""

import html
from collections.abc import Sequence
from datetime import date
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ui.view import View, period_end
from warehouse.selection import GRAINS

MAIN = "#2B8CCB"  # The page's headline measure.
SECOND = "#009E73"  # The measures beside it.
THIRD = "#E69F00"
BAD = "#D55E00"  # Missed, late, worse.
MANUAL = "#CC79A7"  # Done by hand.
MUTED = "#8C959F"  # Targets, context and what is unknown.
SERIES = (MAIN, SECOND, THIRD, "#7E6BC4", "#56B4E9", "#A6761D", "#4D6A85", "#B5B83A")
LONGEST_LABEL = 36
MOST_TICKS = 8
PROVISIONAL = "Hollow points are provisional: the period is incomplete or has orders still pending."


def ink() -> str:
    return "#FAFAFA" if st.context.theme.type == "dark" else "#31333F"


def plain(text: object) -> str:
    """Plotly reads tags and links in labels and hovers."""
    return html.escape(str(text), quote=False)


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def short(text: object) -> str:
    return plain(cut(str(text), LONGEST_LABEL))


def figure(height: int = 320, **layout: Any) -> go.Figure:
    defaults = {
        "height": height,
        "margin": {"l": 0, "r": 8, "t": 12, "b": 0},
        "legend": {
            "orientation": "h",
            "yanchor": "bottom",
            "y": 1.02,
            "x": 0,
            "traceorder": "normal",
        },
        "dragmode": False,
        "separators": ".,",
    }
    return go.Figure(layout=defaults | layout)


def show(chart: go.Figure, key: str) -> None:
    st.plotly_chart(chart, key=key, config={"displayModeBar": False})


def choose(chart: go.Figure, key: str) -> dict[str, Any] | None:
    """Shows a chart, and returns the point that was clicked."""
    event = st.plotly_chart(
        chart, key=key, on_select="rerun", selection_mode="points", config={"displayModeBar": False}
    )
    return next(iter(event.selection.points), None)


def grain_picker(view: View, key: str) -> str:
    first_day, last_day = view.selection.first_day, view.selection.last_day
    days = (last_day - first_day).days if first_day and last_day else 9999
    usual = "day" if days <= 45 else "week" if days <= 400 else "month"
    chosen = st.segmented_control(
        "By",
        GRAINS,
        default=usual,
        format_func=str.capitalize,
        key=f"{key}_{usual}",
        label_visibility="collapsed",
    )
    return chosen or usual


def heading_with_grain(view: View, title: str, key: str) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False)
        return grain_picker(view, key)


def is_partial(view: View, frame: pd.DataFrame, grain: str) -> "pd.Series[bool]":
    """Periods that the selection cuts short, or that are not over yet."""
    starts = frame["period"].dt.date
    ends = starts.map(lambda start: period_end(start, grain))
    first_day, last_day = view.selection.first_day or date.min, view.selection.last_day or date.max
    partial: pd.Series[bool] = (starts < first_day) | (ends > last_day) | (ends >= view.today)
    return partial


def dated(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.dropna(subset="period")


def line(
    frame: pd.DataFrame,
    values: "pd.Series[float]",
    name: str,
    colour: str,
    provisional: "pd.Series[bool]",
    hover: "pd.Series[str]",
) -> go.Scatter:
    return go.Scatter(
        x=frame["period"],
        y=values,
        name=plain(name),
        mode="lines+markers",
        line={"color": colour, "width": 2},
        marker={
            "size": provisional.map({True: 10, False: 4 if len(frame) < 60 else 1}),
            "symbol": provisional.map({True: "circle-open", False: "circle"}),
            "opacity": 1,
            "line": {"width": 2, "color": colour},
        },
        hovertext=hover,
        hovertemplate="%{hovertext}",
    )


def over_time(periods: "pd.Series[Any]", grain: str, height: int = 320, **layout: Any) -> go.Figure:
    """Ticks fall on the periods themselves, so that none is labelled with its neighbour's date."""
    hover = {"day": "%a %-d %b %Y", "week": "Week of %-d %b %Y", "month": "%B %Y"}[grain]
    axis: dict[str, Any] = {"hoverformat": hover, "type": "date"}
    if len(starts := sorted(set(periods))):
        is_long = grain == "month" or (starts[-1] - starts[0]).days > 365
        axis["tickvals"] = starts[:: 1 + len(starts) // MOST_TICKS]
        axis["tickformat"] = "%b %Y" if is_long else "%-d %b"
    return figure(height, xaxis=axis, hovermode="x unified", showlegend=True, **layout)


def ranking(
    names: Sequence[object],
    values: Sequence[float],
    texts: Sequence[str],
    colours: str | Sequence[str] = MAIN,
    **axis: Any,
) -> go.Figure:
    """Horizontal bars, the first on top. A click's `point_index` is the bar's place."""
    # The room on the right is for the texts, which within a bar could be cut off or hard to read.
    room = (
        {"range": [0, 1.3 * (max(values, default=0) or 1)]} if min(values, default=0) >= 0 else {}
    )
    chart = figure(max(70 + 30 * len(names), 130), yaxis=_rows(names), xaxis=room | axis)
    return chart.add_bar(
        y=list(range(len(names))),
        x=list(values),
        orientation="h",
        marker_color=colours,
        text=list(texts),
        textposition="outside",
        constraintext="none",
        textfont_size=12,
        cliponaxis=False,
        hovertext=[f"{plain(name)}: {text}" for name, text in zip(names, texts, strict=True)],
        hoverinfo="text",
    )


def _rows(names: Sequence[object]) -> dict[str, Any]:
    """An axis by place and not by name, as names can repeat or look like numbers."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(short, names))}
    return ticks | {"autorange": "reversed", "zeroline": False, "showgrid": False}


def time_unit(hours: "pd.Series[float]") -> tuple[str, float]:
    """The unit in which an axis of these durations reads best, and its hours."""
    return ("Days", 24.0) if hours.max() >= 96 else ("Hours", 1.0)


def heat_map(
    names: Sequence[str], ratios: pd.DataFrame, texts: pd.DataFrame, orders: pd.DataFrame
) -> go.Figure:
    """Coloured by a ratio around 1."""
    chart = figure(
        50 + 36 * len(names), xaxis={"side": "top", "showgrid": False}, yaxis=_rows(names)
    )
    return chart.add_heatmap(
        x=list(ratios.columns),
        y=list(range(len(names))),
        z=ratios.to_numpy(),
        text=texts.to_numpy(),
        customdata=orders.to_numpy(),
        texttemplate="%{text}",
        textfont={"size": 13, "color": ink()},
        hovertemplate="%{text} over %{customdata:,} orders<extra></extra>",
        hoverongaps=False,
        colorscale=[
            [0, "rgba(43,140,203,0.7)"],
            [0.5, "rgba(140,149,159,0.15)"],
            [1, "rgba(213,94,0,0.7)"],
        ],
        zmin=0.5,
        zmax=1.5,
        showscale=False,
        xgap=3,
        ygap=3,
    )
