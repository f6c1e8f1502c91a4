"""Draws the flow between states with Graphviz."""

import textwrap

import streamlit as st

from analysis import chart_data, words
from analysis.flow import Arrow, Flow
from ui import charts


def show(flow: Flow) -> None:
    states, ink = flow.states, charts.ink()
    is_wide = len(states) <= 10 and sum(map(len, states)) <= 110
    lines = [
        f"rankdir={'LR' if is_wide else 'TB'}; bgcolor=transparent; ranksep=0.25; nodesep=0.4",
        f'node [shape=box, style=rounded, fontname="sans-serif", fontsize=13, margin="0.16,0.08", '
        f'color="{chart_data.MUTED}", fontcolor="{ink}"]',
        f'edge [fontname="sans-serif", fontsize=11, fontcolor="{ink}", arrowsize=0.7]',
        *(f'{place} [label="{_label(state)}"]' for place, state in enumerate(states)),
        *(_edge(arrow, states, flow.arrows[0].times) for arrow in flow.arrows),
    ]
    st.graphviz_chart(
        "digraph {\n" + "\n".join(lines) + "\n}",
        width="stretch" if is_wide and len(states) > 5 else "content",
    )


def _edge(arrow: Arrow, states: list[str], most_times: int) -> str:
    start, end = states.index(arrow.start), states.index(arrow.end)
    direction, colour, style = "forward", chart_data.MAIN, "solid"
    if arrow.leads_back:
        # It is laid out forwards and drawn backwards, so that the main path stays straight.
        start, end = end, start
        direction, colour, style = "back", chart_data.BAD, "dashed"
    return (
        f"{start} -> {end} [dir={direction}, "
        f'label=" {arrow.times:,} \\n {words.duration(arrow.median_hrs)} \\n ", '
        f"penwidth={1 + 3 * arrow.times / most_times:.1f}, "
        f'weight={1 + 20 * arrow.times // most_times}, color="{colour}", style={style}]'
    )


def _label(name: str) -> str:
    rows = textwrap.wrap(name, 22, max_lines=3, placeholder="…")
    return "\\n".join(
        row.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for row in rows
    )
