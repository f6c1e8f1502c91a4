"""Draws the map of the steps with Graphviz."""

import textwrap
from collections.abc import Callable

import streamlit as st

from analysis import chart_data
from analysis.flow import Arrow, Flow
from ui.widgets import charts


def show(flow: Flow, shows_times: bool, is_full_size: bool, link_of: Callable[[str], str]) -> None:
    """Draws the map. `link_of` gives the URL that a click on a step opens."""
    ink, nodes = charts.ink(), {step: str(place) for place, step in enumerate(flow.steps)}
    is_wide = len(nodes) <= 6 and sum(map(len, nodes)) <= 80
    sizes = [arrow.median_hrs if shows_times else arrow.times for arrow in flow.arrows]
    ends = f'shape=oval, style=filled, fillcolor="{chart_data.MUTED}", fontcolor=white, fontsize=11'
    lines = [
        f"rankdir={'LR' if is_wide else 'TB'}; bgcolor=transparent; ranksep=0.12; nodesep=0.3",
        f'node [shape=box, style="rounded,filled", fillcolor="{chart_data.MAIN}18", fontsize=13, '
        f'fontname="sans-serif", height=0.3, margin="0.2,0.04", '
        f'color="{chart_data.MUTED}", fontcolor="{ink}"]',
        f'edge [fontname="sans-serif", fontsize=11, fontcolor="{ink}", arrowsize=0.7]',
        f'start [label="Start", margin=0, height=0.3, {ends}]',
        f'end [label="End", margin=0, height=0.3, {ends}]',
        *(
            f'{nodes[step]} [label="{_label(step)}  ({times:,})", tooltip="List its orders", '
            f'href="{link_of(step).replace("&", "&amp;")}", target="_self"]'
            for step, times in flow.steps.items()
        ),
        *(
            _edge(arrow, nodes, shows_times, size / (max(sizes) or 1))
            for arrow, size in zip(flow.arrows, sizes, strict=True)
        ),
    ]
    with st.container(key="full_map" if is_full_size else "map"):
        st.graphviz_chart("digraph {\n" + "\n".join(lines) + "\n}")


def _edge(arrow: Arrow, nodes: dict[str, str], shows_times: bool, size: float) -> str:
    start = "start" if arrow.start is None else nodes[arrow.start]
    end = "end" if arrow.end is None else nodes[arrow.end]
    direction, colour, style = "forward", chart_data.MAIN, "solid"
    if arrow.leads_back:
        # It is laid out forwards and drawn backwards, so that the main path stays straight.
        start, end = end, start
        direction, colour, style = "back", chart_data.BAD, "dashed"
    elif arrow.start is None or arrow.end is None:
        colour = chart_data.MUTED
    if start == end:
        # A thick loop would be a blob.
        size = 0
    label = arrow.time if shows_times else f"{arrow.times:,}"
    return (
        f'{start} -> {end} [dir={direction}, label="  {label} ", penwidth={1 + 3 * size:.1f}, '
        f'weight={arrow.times.bit_length()}, color="{colour}", style={style}, tooltip=" "]'
    )


def _label(name: str) -> str:
    rows = textwrap.wrap(name, 30, max_lines=2, placeholder="…")
    return "\\n".join(
        row.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for row in rows
    )
