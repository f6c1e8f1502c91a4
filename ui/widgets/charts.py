"""Draws chart data with Plotly."""

import html
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from analysis import chart_data, words
from analysis.chart_data import Band, HeatMap, Ranking, Series, Style, TimeChart
from ui.core import url_state
from ui.core.url_state import Changes
from workspace.plurals import counted

LONGEST_LABEL = 36
MOST_TICKS = 8
FEWEST_DAYS = 6
MOST_COLUMNS_ON_A_PHONE = 3
HOVER_DATES = {"day": "%a %-d %b %Y", "week": "Week of %-d %b %Y", "month": "%B %Y"}
DASHES = {Style.DASHED: "dash", Style.DOTTED: "dot"}


def show(chart: go.Figure, key: str) -> None:
    st.plotly_chart(chart, key=key, config={"displayModeBar": False})


def clickable(chart: go.Figure, key: str, changes: Callable[[dict[str, Any]], Changes]) -> None:
    """Draws a chart in which a click on a point or a bar makes these changes to the URL."""

    # A click goes to the first trace under the pointer, and a bare line has no point to choose.
    chart.update_traces({"hoverinfo": "skip", "hovertemplate": None}, {"mode": "lines"})

    def on_select() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            url_state.change(changes(point))

    st.plotly_chart(
        chart,
        key=key,
        on_select=on_select,
        selection_mode="points",
        config={"displayModeBar": False},
    )


def clickable_bars(
    data: Ranking, key: str, changes: Callable[[str], Changes], chart: go.Figure | None = None
) -> None:
    """Draws a ranking, or another chart of its bars. `changes` gets the clicked bar's key."""
    drawn = ranking(data) if chart is None else chart
    # The whole row takes the click, as the worst bar may be too short to hit.
    drawn.update_layout(hovermode="y")
    clickable(drawn, key, lambda point: changes(data.bars[point["point_index"]].key))


def clickable_heat_map(data: HeatMap, key: str, changes: Callable[[str, str], Changes]) -> None:
    """Draws a heat map. `changes` gets the keys of the clicked cell's row and column."""
    rows, columns = list(data.rows), list(data.columns)
    # A phone scrolls a wide one sideways, or its cells would print over each other.
    with st.container(key="wide_chart" if columns[MOST_COLUMNS_ON_A_PHONE:] else None):
        clickable(heat_map(data), key, lambda cell: changes(rows[cell["y"]], columns[cell["x"]]))


def ink() -> str:
    return "#FAFAFA" if st.context.theme.type == "dark" else "#31333F"


def over_time(data: TimeChart, height: int = 320) -> go.Figure:
    values: dict[str, Any] = {"ticksuffix": "%"} if data.unit == "%" else {"title": data.unit}
    if data.is_from_zero:
        values["rangemode"] = "tozero"
    elif data.unit == "%":
        values["rangemode"] = "nonnegative"
    chart = _figure(
        height,
        xaxis=_time_axis(data),
        yaxis=values,
        hovermode="x unified",
        showlegend=True,
        barmode="stack",
    )
    chart.add_traces([_trace(series) for series in data.series])
    if len({point.day for series in data.series for point in series.points}) == 1:
        # Plotly takes a bar's width from the distance to the next, and draws a lone one as a hair.
        chart.update_traces({"width": timedelta(1) / timedelta(milliseconds=1)}, {"type": "bar"})
    if data.band:
        chart.add_trace(_band(data.band))
    chart.update_layout(
        shapes=[_days_out(*days, place == 0) for place, days in enumerate(data.days_out)]
    )
    return chart


def _band(band: Band) -> go.Scatter:
    outline = [*band.low, *reversed(band.high)]
    return go.Scatter(
        x=[point.day for point in outline],
        y=[point.value for point in outline],
        name=band.name,
        mode="none",
        fill="toself",
        fillcolor=band.colour,
        opacity=0.2,
        hoverinfo="skip",
    )


def _days_out(first_day: date, last_day: date, is_in_legend: bool) -> dict[str, Any]:
    return {
        "type": "rect",
        "x0": first_day - timedelta(1),
        "x1": last_day,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "layer": "below",
        "line_width": 0,
        "fillcolor": chart_data.BAD,
        "opacity": 0.2,
        "name": "Out of stock",
        "showlegend": is_in_legend,
    }


def _time_axis(data: TimeChart) -> dict[str, Any]:
    """Lays out the time axis.

    Ticks fall on the periods themselves, so that none is labelled with its neighbour's date.
    """
    axis: dict[str, Any] = {"hoverformat": HOVER_DATES[data.grain or "day"], "type": "date"}
    starts = sorted({point.day for series in data.series for point in series.points})
    if data.grain and starts:
        is_long = data.grain == "month" or (starts[-1] - starts[0]).days > 365
        axis["tickvals"] = starts[:: 1 + len(starts) // MOST_TICKS]
        axis["tickformat"] = "%b %Y" if is_long else "%-d %b"
    if starts and (starts[-1] - starts[0]).days < FEWEST_DAYS:
        # Left alone, the axis of a day or two is marked in hours, or even milliseconds.
        margin = timedelta(FEWEST_DAYS // 2)
        axis["range"] = [starts[0] - margin, starts[-1] + margin]
        axis.setdefault("tickformat", "%-d %b")
    return axis


def _trace(series: Series) -> go.Scatter | go.Bar:
    points = series.points
    common = {
        "x": [point.day for point in points],
        "y": [point.value for point in points],
        "name": _short(series.name, 2 * LONGEST_LABEL),
        "hovertext": [point.text for point in points],
        "hovertemplate": "%{hovertext}",
    }
    if series.style is Style.BARS:
        opacity = [0.45 if point.is_provisional else 1.0 for point in points]
        return go.Bar(marker={"color": series.colour, "opacity": opacity}, **common)
    line = {"color": series.colour, "width": 2, "dash": DASHES.get(series.style)}
    if series.style is not Style.LINE:
        return go.Scatter(mode="lines", line=line, **common)
    dot = 4 if len(points) < 60 else 1
    marker = {
        "size": [10 if point.is_provisional else dot for point in points],
        "symbol": ["circle-open" if point.is_provisional else "circle" for point in points],
        "opacity": 1,
        "line": {"width": 2, "color": series.colour},
    }
    return go.Scatter(mode="lines+markers", line=line, marker=marker, **common)


def ranking(data: Ranking, height: int | None = None) -> go.Figure:
    """Draws horizontal bars. A click's `point_index` is the bar's place."""
    bars = data.bars
    values = [bar.value for bar in bars]
    # The room on the right is for the texts, which within a bar could be cut off or hard to read.
    axis = {"title": data.unit, "range": [0, 1.3 * (max(values, default=0) or 1)]}
    if data.unit == "%":
        axis = {"range": [0, 118], "tickvals": [0, 25, 50, 75, 100], "ticksuffix": "%"}
    chart = _figure(
        height or max(70 + 30 * len(bars), 130), xaxis=axis, yaxis=_rows([bar.name for bar in bars])
    )
    # On a phone, that room is not enough.
    chart.update_layout(margin_r=55)
    return chart.add_bar(
        y=list(range(len(bars))),
        x=values,
        orientation="h",
        marker_color=[bar.colour for bar in bars],
        text=[bar.text for bar in bars],
        textposition="outside",
        constraintext="none",
        textfont_size=12,
        cliponaxis=False,
        hovertext=[f"{_plain(bar.name)}: {bar.text}" for bar in bars],
        hoverinfo="text",
    )


def stacked(first: Ranking, first_name: str, second: list[float], second_name: str) -> go.Figure:
    """Draws horizontal bars, each with a second value stacked on it."""
    chart = ranking(first, 110 + 30 * len(second))
    chart.update_traces(name=first_name, showlegend=True, textposition="none")
    chart.add_bar(
        y=list(range(len(second))),
        x=second,
        orientation="h",
        name=second_name,
        marker_color=chart_data.THIRD,
        hovertemplate="%{x:.1f}%<extra></extra>",
    )
    return chart.update_layout(barmode="stack", xaxis_autorange=True)


def on_one_scale(rankings: Sequence[Ranking]) -> list[go.Figure]:
    longest = max((bar.value for each in rankings for bar in each.bars), default=0)
    return [ranking(each).update_xaxes(range=[0, 1.6 * (longest or 1)]) for each in rankings]


def bridge(data: Ranking) -> go.Figure:
    """Draws the steps from the first rate to the last.

    The axis is cut, or they would be too small to see.
    """
    first, last = data.bars[0].value, data.bars[-1].value
    gain = last - first
    ticks = {"tickvals": [first, last], "tickformat": ".1f", "tickmode": "array"}
    chart = ranking(data).update_traces(base=[bar.start for bar in data.bars])
    return chart.update_xaxes(range=[max(first - gain, 0), last + gain / 2], **ticks)


def ranking_in_two_parts(first: Ranking, second_name: str, second: list[float]) -> go.Figure:
    """Draws bars to either side of zero, each with a second value in grey."""
    chart = ranking(first, 130 + 30 * len(second))
    chart.update_traces(showlegend=False, textposition="none")
    chart.add_bar(
        y=list(range(len(second))),
        x=second,
        orientation="h",
        name=second_name,
        marker_color=chart_data.MUTED,
        hovertemplate="%{x:+.2f} points",
        showlegend=True,
    )
    return chart.update_layout(barmode="relative", xaxis_autorange=True)


def heat_map(data: HeatMap) -> go.Figure:
    places = list(range(len(data.columns)))
    longest = max(110 // max(len(places), 1), 9)
    headings = {
        "tickvals": places,
        "ticktext": [_short(name, longest) for name in data.columns.values()],
    }
    chart = _figure(
        60 + 30 * len(data.rows),
        xaxis=headings | {"side": "top", "showgrid": False, "zeroline": False},
        yaxis=_rows(list(data.rows.values())),
        margin={"l": 0, "r": 8, "t": 40, "b": 20},
    )
    chart.add_heatmap(
        x=places,
        y=list(range(len(data.rows))),
        z=[[cell.heat for cell in cells] for cells in data.cells],
        text=[[cell.text for cell in cells] for cells in data.cells],
        texttemplate="%{text}",
        textfont={"size": 13, "color": ink()},
        hoverinfo="skip",
        colorscale=[
            [0, "rgba(43,140,203,0.7)"],
            [0.5, "rgba(140,149,159,0.15)"],
            [1, "rgba(213,94,0,0.7)"],
        ],
        zmin=-1,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=3,
    )
    # Plotly reports no click on a heat map, so each cell has an invisible point.
    filled = [
        (x, y, cell)
        for y, cells in enumerate(data.cells)
        for x, cell in enumerate(cells)
        if cell.orders
    ]
    chart.add_scatter(
        x=[x for x, _, _ in filled],
        y=[y for _, y, _ in filled],
        mode="markers",
        marker={"size": 28, "symbol": "square", "color": "rgba(0,0,0,0)"},
        hovertext=[f"{cell.text} over {counted(cell.orders, 'order')}" for _, _, cell in filled],
        hoverinfo="text",
    )
    chart.update_xaxes(range=[-0.5, len(places) - 0.5])
    chart.update_yaxes(range=[len(data.rows) - 0.5, -0.5], autorange=False)
    return chart.update_layout(hoverdistance=80)


def _figure(height: int, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0, "traceorder": "normal"}
    defaults = {
        "height": height,
        "margin": {"l": 0, "r": 8, "t": 12, "b": 0},
        "legend": legend,
        "dragmode": False,
        "separators": ".,",
    }
    return go.Figure(layout=defaults | layout)


def _rows(names: Sequence[str]) -> dict[str, Any]:
    """Lays out an axis by place and not by name, as names can repeat or look like numbers."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(_short, names))}
    return ticks | {"autorange": "reversed", "zeroline": False, "showgrid": False}


def _plain(text: str) -> str:
    """Escapes text, as Plotly reads tags and links in labels and hovers."""
    return html.escape(text, quote=False)


def _short(text: str, length: int = LONGEST_LABEL) -> str:
    return _plain(words.cut(text, length))
