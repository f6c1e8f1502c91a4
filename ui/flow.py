"""The picture of how orders flow between states."""

import textwrap
from graphlib import CycleError, TopologicalSorter

import pandas as pd
import streamlit as st

from ui import charts, words

MOST_ARROWS = 18


def show(moves: pd.DataFrame) -> int:
    """`moves` is the states report by next_state. Returns how many arrows were drawn."""
    top = moves.sort_values(["stays", "state", "next_state"], ascending=[False, True, True])
    arrows = top.head(MOST_ARROWS).to_dict("records")
    names = list(
        dict.fromkeys(name for arrow in arrows for name in (arrow["state"], arrow["next_state"]))
    )
    is_wide = len(names) <= 10 and sum(map(len, names)) <= 110
    ink = charts.ink()
    lines = [
        f"rankdir={'LR' if is_wide else 'TB'}; bgcolor=transparent; ranksep=0.25; nodesep=0.4",
        f'node [shape=box, style=rounded, fontname="sans-serif", fontsize=13, margin="0.16,0.08", '
        f'color="{charts.MUTED}", fontcolor="{ink}"]',
        f'edge [fontname="sans-serif", fontsize=11, fontcolor="{ink}", arrowsize=0.7]',
        *(f'{place} [label="{_label(name)}"]' for place, name in enumerate(names)),
    ]
    forward: dict[str, set[str]] = {}
    for arrow in arrows:
        is_loop = not _added_without_cycle(forward, arrow["state"], arrow["next_state"])
        ends = [names.index(arrow["state"]), names.index(arrow["next_state"])]
        # A loop is laid out forwards and drawn backwards, so that the main path stays straight.
        start, end = reversed(ends) if is_loop else ends
        lines.append(
            f"{start} -> {end} [dir={'back' if is_loop else 'forward'}, "
            f'label=" {arrow["stays"]:,} \\n {words.duration(arrow["median_hrs"])} \\n ", '
            f"penwidth={1 + 3 * arrow['stays'] / arrows[0]['stays']:.1f}, "
            f"weight={1 + 20 * arrow['stays'] // arrows[0]['stays']}, "
            f'color="{charts.BAD if is_loop else charts.MAIN}", '
            f"style={'dashed' if is_loop else 'solid'}]"
        )
    st.graphviz_chart(
        "digraph {\n" + "\n".join(lines) + "\n}",
        width="stretch" if is_wide and len(names) > 5 else "content",
    )
    return len(arrows)


def _added_without_cycle(forward: dict[str, set[str]], start: str, end: str) -> bool:
    """Arrows come commonest first, so one that would close a circle is the way back."""
    forward.setdefault(start, set()).add(end)
    try:
        TopologicalSorter(forward).prepare()
    except CycleError:
        forward[start].discard(end)
        return False
    return True


def _label(name: str) -> str:
    rows = textwrap.wrap(name, 22, max_lines=3, placeholder="…")
    return "\\n".join(
        row.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for row in rows
    )
